import pytest

from harness import Family
from harness.spec import wording
from harness.spec.analysis.blueprint import Blueprint
from harness.spec.extremes import constant_bounds
from harness.spec.syntax.parser import parse
from tests.specs import SPECS

LAYOUT = "n k\na[n]\ns\nwhere\n1 <= n, k <= 9\n0 <= a < 100\ns matches [ab]{2,n}\n"


def said(text):
    description = parse(text, "input.spec")
    phrases = wording.phrases(description, text, wording.rules_of(description))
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
        ("a_i < a_{i+1} (1 ≤ i < k)", r"$a_{i} < a_{i + 1}$ where $1 \le i < k$"),
        ("0 = a_1 < a_2 < … < a_n", r"$0 = a_{1} < \dots < a_{n}$"),
        (r"\sum_{i=2}^{n} a_i \le 9", r"$a_{2} + \dots + a_{n} \le 9$"),
        ("sum(a)^2 != sum(a^2)", r"$(\sum a_i)^{2} \ne \sum a_i^{2}$"),
        ("(-1)^n < (k^2)^3", r"$(-1)^{n} < (k^{2})^{3}$"),
        ("sum(a) % k != sum(a % k)", r"$(\sum a_i) \bmod k \ne \sum (a_i \bmod k)$"),
        ("distinct(a)", "All $a_i$ are different"),
        ("holds(lambda a: a[0], a)  # The first of $a$ is not 0", "The first of $a$ is not 0"),
        ("holds(lambda a: a[0], a)", "holds(lambda a: a[0], a)"),
    ],
)
def test_a_rule(rule, words):
    assert said(LAYOUT + rule)[-1] == words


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
