import pytest

from harness import Family
from harness.spec import wording
from harness.spec.analysis.blueprint import Blueprint
from harness.spec.extremes import constant_bounds
from harness.spec.guarantees import guarantees
from harness.spec.syntax.parser import parse
from tests.specs import SPECS

LAYOUT = "n k\na[n]\ns\nwhere\n1 <= n, k <= 9\n0 <= a < 100\ns matches [ab]{2,n}\n"


def said(text):
    description = parse(text, "input.spec")
    phrases = wording.phrases(description, text, wording.rules_of(description))
    phrases += guarantees(description, text)
    return [
        "".join(f"${part}$" if kind == "math" else part for kind, part in phrase)
        for phrase in phrases
    ]


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("1 ≤ k ≤ 2×10^5", r"$1 \le k \le 2 \cdot 10^{5}$"),
        ("k <= n * (n - 1) // 2", r"$k \le \lfloor n \cdot (n - 1) / 2 \rfloor$"),
        ("k - (n - 1) <= 2e5", r"$k - (n - 1) \le 2 \cdot 10^{5}$"),
        ("sum(a) != 5", r"$\sum a_i \ne 5$"),
        ("k in (1, 2)", r"$k \in \{1, 2\}$"),
        ("1 ≤ n, k ≤ 9, n ≠ k", r"$1 \le n, k \le 9$, $n \ne k$"),
        ("a_i < a_{i+1} (1 ≤ i < k)", r"$a_i < a_{i + 1}$ for $1 \le i < k$"),
        ("0 = a_1 < a_2 < … < a_n", r"$0 = a_1 < \dots < a_n$"),
        (r"\sum_{i=2}^{n} a_i \le 9", r"$a_2 + \dots + a_n \le 9$"),
        ("sum(a)^2 != sum(a^2)", r"$(\sum a_i)^{2} \ne \sum a_i^{2}$"),
        ("(-1)^n < (k^2)^3", r"$(-1)^{n} < (k^{2})^{3}$"),
        ("sum(a) % k != sum(a % k)", r"$(\sum a_i) \bmod k \ne \sum (a_i \bmod k)$"),
        ("distinct(a)", "All $a_i$ are distinct"),
        ("increasing(a)", r"$a_1 < a_2 < \dots < a_n$"),
        ("2 <= n, k", r"$n, k \ge 2$"),
        ("n * k <= 200000", r"$n \cdot k \le 200\,000$"),
        ("not (n == 3)", r"$n \ne 3$"),
        ("k <= (n if n > 2 else 1)", r"$k \le n$ if $n > 2$, and otherwise $k \le 1$"),
        ("'a' in s", "$s$ contains a"),
        ("'bb' not in s", "$s$ does not contain bb"),
        ("s.count('a') <= k", "a occurs at most $k$ times in $s$"),
        ("s[0] != s[-1]", r"$s_1 \ne s_{\lvert s \rvert}$"),
        ("max(counts(a)) <= 2", "Each value occurs at most twice among the $a_i$"),
        ("holds(lambda a: a[0], a)  # The first of $a$ is not 0", "The first of $a$ is not 0"),
        ("holds(lambda a: a[0], a)", "holds(lambda a: a[0], a)"),
    ],
)
def test_a_rule(rule, words):
    assert said(LAYOUT + rule)[-1] == words


TESTS = "t\nt times:\n    n\n    s\nwhere\n1 <= t <= 9\ns matches [a-z]{n}\n"
LIST = "n\np[n]\nwhere\n1 <= n <= 9\n"
GRID = "h w\nh times: a[w]\nwhere\n1 <= h, w, a <= 9\n"
QUERIES = "q\nq times one of:\n    1 l r\n    2 x\nwhere\n1 <= q, l, r, x <= 9\n"
TEXT = "n\nn times: s\nwhere\n1 <= n <= 9\n"


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        (TESTS + "1 <= n <= 9", r"$1 \le n \le 9$"),
        (
            TESTS + "1 <= n; sum(n) <= 50",
            r"$n \ge 1$; the sum of $n$ over all tests is at most $50$",
        ),
        ("t\nt times: a b\nwhere\n1 <= t, a, b <= 9", r"$1 \le t, a, b \le 9$"),
        ("n\nn times: a b\nwhere\n1 <= n, a, b <= 9", r"$1 \le n, a_i, b_i \le 9$"),
        ("n\nn times: k a[k]\nwhere\n1 <= n, k, a <= 9", r"$1 \le n, k_i, a_{i, j} \le 9$"),
        ("n m\na[n]\nb[m]\nwhere\n1 <= n, m <= 9\n1 <= a < b <= 9", r"$1 \le a_i < b_j \le 9$"),
        (LIST + "permutation(p)", r"The values $p_i$ are a permutation of $1, 2, \dots, n$"),
        (
            LIST + "0 <= p\npermutation(p)",
            r"The values $p_i$ are a permutation of $0, 1, \dots, n - 1$",
        ),
        (GRID + "a <= i", r"$a_{i, j} \le j$"),
        (GRID + "sum(a) <= 20", r"$\sum_{j} a_{i, j} \le 20$"),
        (GRID + "sum(sum(a)) <= 99", r"$\sum a_{i, j} \le 99$"),
        (GRID + "distinct(a)", "All $a_{i, j}$ are distinct, for each $i$"),
        (QUERIES + "kind == 1", "Every query is of type 1"),
        (QUERIES + "kind != 1", "No query is of type 1"),
        (QUERIES + "any(kind == 2)", "At least one query is of type 2"),
        (QUERIES + "kind[1] == 1", "The first query is of type 1"),
        (QUERIES + "sum(kind == 2) <= 5", "At most $5$ queries are of type 2"),
        (QUERIES + "l < r if kind = 1", "$l < r$ in a query of type 1"),
        (QUERIES + "kind != 1 or l < r", "$l < r$ in a query of type 1"),
        (QUERIES.replace("2 x", "2 x\n        > assert x != q"), r"In a query 2 x, $x \ne q$"),
        (
            TEXT + "s matches [a-z.#]{3}",
            r"$s_i$ consists of lowercase English letters and the characters . and #, "
            r"and $\lvert s_i \rvert = 3$",
        ),
        (
            TEXT + "s matches [.S]{3}\nsum(s.count('S')) == 1",
            "S occurs exactly once in all the $s_i$ together",
        ),
        (
            TEXT + "s matches [1-9][0-9]{0,99}",
            "$s_i$ is a positive integer with no leading zeros, and is less than $10^{100}$",
        ),
        (TEXT + "s matches (ab){1,4}  # $s_i$ alternates", "$s_i$ alternates"),
    ],
)
def test_a_rule_reads_as_a_setter_would_write_it(spec, words):
    assert said(spec)[-1] == words


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("assert sum(p) % 2 == 0", r"$(\sum p_i) \bmod 2 = 0$"),
        # As a rule, each of these would mean something else.
        ("assert n ^ 1 != 3", "n ^ 1 != 3"),
        ("assert p[1] < 5", "p[1] < 5"),
        ("if n > 2: assert n % 2 == 0", "n % 2 == 0"),
    ],
)
def test_an_assert_is_mathematics_only_if_it_means_the_same(code, words):
    assert said(f"n\np[n]\n> {code}\nwhere\n1 <= n, p <= 9")[-1] == words


@pytest.mark.parametrize("name", SPECS)
def test_every_spec_has_words(name):
    assert all(said(SPECS[name]))


def test_bounds():
    bounds = constant_bounds(Blueprint(parse(LAYOUT, "input.spec")))
    assert [bounds[name] for name in ("n.low", "a.high", "s.low", "s.high")] == [
        "2",
        "99",
        "2",
        "9",
    ]


def test_a_command_varies_in_every_combination():
    family = Family.command(
        "f", "", "gen {n} -{kind} {seed}", 2, vary={"n": [1, 2], "kind": ["a b"]}
    )
    assert family.count == 4
    assert family.variants == (("1", "-a b", "{seed}"), ("2", "-a b", "{seed}"))
    with pytest.raises(ValueError, match="has no"):
        Family.command("f", "", "gen", vary={"n": [1]})


@pytest.mark.parametrize(
    ("rules", "name", "value"),
    [
        ("2 <= n <= 1000; 1 <= k <= 10^9; k < n", "k.high", "999"),
        ("1 <= n < k <= 99", "n.high", "98"),
        ("1 <= n <= 10; 0 <= k <= n*(n - 1)/2", "k.high", "45"),
        ("1 <= n <= 10^9; 2 <= k <= 10^9; n*k <= 1000", "n.high", "500"),
        ("1 <= n <= 10; -n <= k <= n", "k.low", "-10"),
    ],
)
def test_a_bound_is_one_that_all_the_rules_allow(rules, name, value):
    assert constant_bounds(Blueprint(parse(f"n k\nwhere\n{rules}", "input.spec")))[name] == value
