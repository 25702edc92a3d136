"""A rule that is pasted from a statement means what its plain spelling does."""

import pytest

from harness.authoring.spec.syntax.parser import parse

LAYOUT = "N M x_1\nA[N]\nB[N]\nS\nwhere\nS matches [a-z#]+  # a comment\n"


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
    ],
)
def test_a_pasted_rule(pasted, plain):
    assert meaning(pasted) == meaning(plain)


def test_quotes_keep_their_text():
    [_, test], _ = meaning("'a = 2N # ≤' != S  # a comment")
    assert test == "'a = 2N # ≤' != S"
