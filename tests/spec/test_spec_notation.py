"""A rule that is pasted from a statement means what its plain spelling does."""

import textwrap
from random import Random

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from harness.authoring.reader import InvalidInput
from harness.spec.check.validator import validate
from harness.spec.syntax.parser import parse
from harness.spec.syntax.source import SpecError
from harness.spec.wording import rules_as_read
from tests.spec import pasted_rules

LAYOUT = """\
N M x_1
A[N]
B[N]
P[N - 1]
N times: G[N]
M times: u v
S
N times: W
where
S, W matches [a-z#]+  # a comment
"""


def meaning(rules):
    description = parse(LAYOUT + rules, "input.spec")
    aggregates = [(one.function, one.arguments) for one in description.aggregates.values()]
    return [condition.test.source for condition in description.conditions], aggregates


@pytest.mark.parametrize(
    ("pasted", "plain"),
    [
        ("1 ≤ A_i ≤ 2×10^5", "1 <= A <= 2*10**5"),
        (r"$1 \leq N \leq 2 \cdot 10^{5}$", "1 <= N <= 2*10**5"),
        (r"- \(1 \le N \lt 2 \times 10 ^ {5}\)", "1 <= N < 2*10**5"),
        ("1 ≦ N ≦ 10⁹", "1 <= N <= 10**9"),
        ("−5 ≤ Aᵢ", "-5 <= A"),
        ("N <= 200 000", "N <= 200000"),
        (r"N \le 200\,000", "N <= 200000"),
        ("N <= 200,000", "N <= 200000"),
        ("N <= min(M, 200,000)", "N <= min(M, 200000)"),
        ("N in [100,200]", "N in [100, 200]"),
        ("1≤Ai≤N", "1 <= A <= N"),
        ("N <= 2e5", "N <= 200000"),
        ("N in (100,200)", "N in (100, 200)"),
        ("1 ≤ |S| ≤ N", "1 <= len(S) <= N"),
        (r"\lvert A_i \rvert \leq 9", "abs(A) <= 9"),
        ("N ≠ M", "N != M"),
        ("N = M", "N == M"),
        ("x_{1} <= 2N", "x_1 <= 2*N"),
        ("NM <= 9", "N*M <= 9"),
        (r"M \le \min\left(\frac{N(N-1)}{2}, 9\right)", "M <= min(N*(N-1)/2, 9)"),
        (r"0 \le A_i \le 9 \ (1 \le i \le N)", "0 <= A <= 9"),
        (r"1 \le A_1 < A_2 < \dots < A_N \le 9", "1 <= A <= 9\nincreasing(A)"),
        ("0 <= A_1, A_2, ..., A_N <= 9", "0 <= A <= 9"),
        (r"A_i \neq A_j (i \neq j)", "distinct(A)"),
        ("(A_i, B_i) ≠ (A_j, B_j)", "distinct((A, B))"),
        (r"\sum_{i=1}^{N} A_i \le 9", "sum(A) <= 9"),
        (r"A_i \in \{0, 1\}", "A in (0, 1)"),
        ("A_1 = 0", "A[1] == 0"),
        ("1 <= N, M <= 9", "1 <= N\n1 <= M\nN <= 9\nM <= 9"),
        ("1 <= N <= 9, 2 <= M <= 8.", "1 <= N <= 9\n2 <= M <= 8"),
        ("1 ≤ u, v ≤ N, u ≠ v", "1 <= u, v <= N\nu != v"),
        (r"($1 \le u$, $v \le N$; $u \ne v$)", "1 <= u, v <= N\nu != v"),
        (r"1 \le u \ne v \le N", "1 <= u, v <= N\nu != v"),
        ("1 ≤ u ≤ N, v ≤ 9", "1 <= u <= N\nv <= 9"),
        ("1 ≤ M ≤ N, MN ≤ 99", "1 <= M <= N\nM*N <= 99"),
        ("2 ≤ x_1 ≤ N, M ≤ 99", "2 <= x_1\nx_1 <= N\nx_1 <= M\nN <= 99\nM <= 99"),
        ("-N ≤ u, v ≤ N", "-N <= u\n-N <= v\nu <= N\nv <= N"),
        ("1 ≤ A_i ≤ 9, distinct(A)", "1 <= A <= 9\ndistinct(A)"),
        ("N <= min(M, 262,144)", "N <= min(M, 262144)"),
        ("$N ≤ 200$ $000$", "N <= 200000"),
        (r"N \le 2^{17} (= 131{,}072)", "N <= 2^17 == 131072"),
        (r"N \in [1, 50]", "1 <= N <= 50"),
        ("N in [0, M)", "0 <= N < M"),
        (r"N \in \{1, 2, \dots, M\}", "1 <= N <= M"),
        (r"u \in \{A_1, \dots, A_N\}", "u in set(A)"),
        ("A_i = 1, 2, 3", "A in (1, 2, 3)"),
        ("N = 0 or 1", "N in (0, 1)"),
        (r"N \equiv 1 \pmod{4}", "N % 4 == 1"),
        (r"M \mid N", "N % M == 0"),
        (r"\sum A_i \bmod 2 = 0", "sum(A) % 2 == 0"),
        (r"\sum_{i=1}^{N-1} A_i \le M", "sum(A if i <= N - 1 else 0) <= M"),
        (r"\sum_{j=1}^{N} G_{i,j} \le A_i", "sum(G) <= A"),
        (r"\sum G_{i,j} \le M", "sum(sum(G)) <= M"),
        ("|W_1| + … + |W_N| ≤ 99", "sum(len(W)) <= 99"),
        (r"\max(A_1, \ldots, A_N) = M", "max(A) == M"),
        ("For each i = 2, 3, …, N, A_1 ≤ A_i.", "i < 2 or A[1] <= A"),
        (r"M \le \frac12 N", "M <= 1*N/2"),
        ("A_iB_i ≤ 9", "A*B <= 9"),
        ("1 ≤ P_i < i (2 ≤ i ≤ N)", "1 <= P < i + 1"),
        ("A_i ≠ i (0 ≤ i < N)\nA_1 = 5", "A != i - 1\nA[2] == 5"),
        ("1 ≤ A ≤ 9 (1 ≤ i ≤ N)", "1 <= A <= 9"),
        ("1 ≤ A_i, 1 ≤ i < N", "i >= N or 1 <= A"),
        ("A_{i+1} > A_i", "increasing(A)"),
        ("A_i ≤ A_j (1 ≤ i < j ≤ N)", "nondecreasing(A)"),
        ("A_i ≠ B_j (1 ≤ i, j ≤ N)", "B not in set(A)"),
        ("If i ≠ j, either A_i ≠ A_j or B_i ≠ B_j.", "distinct((A, B))"),
        ("(u_i, v_i) ≠ (v_j, u_j) (i ≠ j)", "apart((u, v), (v, u))"),
        ("G_{i,1} < … < G_{i,N}", "increasing(G)"),
        ("v_i ≤ A_{u_i}", "v <= A[u]"),
        ("S_1 ≠ S_N", "S[0] != S[N - 1]"),
        (r"\mathbf{1 \le N} \le {\rm min}(M, 5)．", "1 <= N <= min(M, 5)"),
    ],
)
def test_a_pasted_rule(pasted, plain):
    assert meaning(pasted) == meaning(plain)


def test_quotes_keep_their_text():
    [*_, test], _ = meaning("'a = 2N # ≤' != S  # a comment")
    assert test == "'a = 2N # ≤' != S"


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("A_i ≤ B_i, u_i ≤ v_i ≤ u_i + 1, N ≤ M, x_1 ≤ 2M", "put `;` between two rules"),
        ("1 ≤ N ≤ 9 M ≤ 5", "write `;` or `*`"),
        ("1 ≤ N ≤ 9,5", "a comma stands beside a number"),
        ("1 ≤ N ≤ 10,100 ≤ M", "one number or several"),
        ("N in (1, 100,200)", "one number or several"),
        ("N ≤ 100.000", "may mark the thousands"),
        ("1 ≤ N ≤ 2⋅105", "write 10^5"),
        ("- 1 ≤ N", "a bullet or a minus"),
        ("N ≠ M ≠ x_1", "distinct(a, b, c)"),
        ("N ≤ M/2x_1", "what is divided by"),
        ("N ≤ 2^MN", "where the exponent ends"),
        ("N + M mod 2 = 0", "(a + b) % m"),
        ("N = 1 mod 2", "a % m == 1"),
        (r"\sum A_i + B_i \le 9", "where the sum ends"),
        ("A_1 + A_3 + … + A_N ≤ 9", "the dots are unclear"),
        ("A_N < … < A_1", "the dots are unclear"),
        ("|A_i - A_j| ≥ 2", "add `(i != j)`"),
        ("1 ≤ u, v ≤ N (u ≠ v)", "another rule or a condition"),
        ("1 ≤ A_i, A_i < B_i (1 ≤ i < N)", "the last rule only"),
        ("A_i ≠ A_j if i ≠ j (1 ≤ i, j ≤ N), A_i ≠ 0", "where the condition ends"),
        ("N = 1, M = 2 or N = 2, M = 1", "commas are unclear"),
        ("N = M or x_1", "states no condition"),
        ("A_0 = 0", "one position from 1"),
        ("A_{i-1} < A_i (1 ≤ i ≤ N)", "a value before the first"),
        ("A_n ≤ 9", "write N"),
        ("G_{12} = 0", "a comma between two subscripts"),
        ("A_{i,j} = 0", "more subscripts"),
        ("W_i = 0", "W is text"),
        ("A_i = A_i", "always holds"),
        ("N ≤ N + 1", "always holds"),
        ("1 ≤ 2", "names no value"),
        ("x_{1) ≤ 9", "`)` is not understood"),
        (r"S_i \in \{0 - 9\}", "the dash may mean a range"),
        ("S = -1", "S is text"),
        (r"M \le \frac{N}10", "both parts in braces"),
        ("M ≤ [N/2]", "write `floor(x)`"),
        ("N! ≤ 9", "the sign ! is unknown"),
        (r"A_i \oplus B_i = 0", r"\oplus is unknown"),
        ("All A_i are different.", "write `distinct(a)`"),
        ("N is even", "n % 2 == 0"),
        ("x_1 in ('TURN LEFT', 'STOP')", "is not one word"),
    ],
)
def test_what_is_unclear_is_refused_with_a_cure(rule, words):
    with pytest.raises(SpecError) as refusal:
        meaning(rule)
    assert words in str(refusal.value)


def is_valid(description, text):
    try:
        validate(description, text.encode())
    except InvalidInput:
        return False
    return True


@pytest.mark.parametrize(
    ("rule", "data", "expected"),
    [
        ("x <= a[i]", "2 1\n5 1\n3\n", True),
        ("x <= a[i]", "2 1\n1 5\n3\n", False),
        ("all(a[i] > 1 for i in range(1, 2))", "2 1\n5 1\n3\n", True),
        ("all(a[k] > 1 for k in range(0, 3))", "2 1\n1 1\n3\n", False),
        ("2/3 * x <= n", "2 1\n1 1\n3\n", True),
    ],
)
def test_a_plain_rule(rule, data, expected):
    assert is_valid(parse(f"n m\na[n]\nx[m]\nwhere\n{rule}", "input.spec"), data) == expected


@pytest.mark.parametrize("style", pasted_rules.STYLES)
@settings(max_examples=250)
@given(seed=st.integers(0, 2**32))
def test_a_random_rule_means_what_it_says(style, seed):
    """So does its plain spelling, and both do in a test among others."""
    random = Random(seed)
    rule = pasted_rules.Writer(random, style).rule()
    has_tests = random.random() < 0.3
    layout = pasted_rules.LAYOUT
    if has_tests:
        layout = f"T\nT times:\n{textwrap.indent(layout, '  ')}"
    try:
        pasted = parse(f"{layout}where\n{rule.text}", "input.spec")
    except SpecError as error:
        if "always holds" in str(error):
            reject()
        raise
    [as_read] = rules_as_read(pasted)
    plain = parse(f"{layout}where\n", "input.spec", as_read.conditions)
    for _ in range(12):
        tests = [pasted_rules.values(random) for _ in range(1 + has_tests)]
        text = "2\n" * has_tests + "".join(map(pasted_rules.written, tests))
        expected = all(map(rule.meaning, tests))
        assert is_valid(pasted, text) == expected, (rule.text, as_read.conditions, text)
        assert is_valid(plain, text) == expected, (rule.text, as_read.conditions, text)
