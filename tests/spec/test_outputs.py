"""A spec with `output:` as a checker."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.authoring.reader import InvalidInput
from harness.spec.check.jury import JuryAtFault, check
from harness.spec.check.transcript import Leniency, Rejected
from harness.spec.check.validator import validate
from harness.spec.syntax.parser import parse
from harness.spec.syntax.source import SpecError

PARITY = """\
t
t times:
    n k
    output one of:
        'NO'
        'YES'
            b[k]
            > assert sum(b) == n and len({v % 2 for v in b}) == 1
where
1 <= t <= 100
1 <= n <= 10^9
1 <= k <= 100
1 <= b
"""
PATH = """\
n m
m times: u v
> edges = {*zip(u, v), *zip(v, u)}
output one of:
    -1
    k
        p[k]
        > assert p[0] == 1 and p[-1] == n and edges.issuperset(zip(p, p[1:]))
where
2 <= n <= 1000
0 <= m <= 2000
1 <= u, v <= n
1 <= k, p <= n
minimize k
"""
BELOW = "t\nt times:\n    n\n    a[n]\n    output one of:\n        -1\n        b[n]\nwhere\n1 <= t, n, a <= 9\n0 <= b < a\nsum(b) == n"
COST = """\
t
t times:
    n
    output: p[n]
    > cost = sum(abs(x - y) for x, y in zip(p, p[1:]))
where
1 <= t, n <= 9
permutation(p)
maximize cost
"""
ROOT = "n\noutput: x word\nwhere\n1 <= n <= 9\ndecimals(x) <= 6\nx * x == n\nword in ('odd', 'even')\nsame word"
QUERIES = "q\nq times one of:\n    1 x\n    2\n        output: y\nwhere\n1 <= q, x <= 9\nsame y"
MOVES = "n\noutput:\n    k\n    k times one of:\n        'L' x\n        'R'\n    > assert kind.count('R') == n\nwhere\n1 <= n <= 9\n0 <= k <= 20\n1 <= x <= n"
TWO_TESTS = "2\n10 3\n8 7\n", "YES\n2 2 6\nNO\n"
TRIANGLE = "3 3\n1 2\n2 3\n1 3\n"


def verdict(text, data, answer, output, **leniency):
    jury = None if answer is None else answer.encode()
    printed = output if isinstance(output, bytes) else output.encode()
    try:
        unconfirmed = check(parse(text, "s"), data.encode(), jury, printed, Leniency(**leniency))
    except Rejected as rejected:
        return f"WA: {rejected}"
    except JuryAtFault as fault:
        return f"JE: {fault}"
    return f"AC but for {unconfirmed}" if unconfirmed else "AC"


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("YES 4 4\r\n2\n\nNO", "AC"),
        ("YES\n1 1 8\nNO\n", "WA: in test 1, b is [1, 1, 8] and n is 10, which breaks `assert sum"),
        ("YES\n0 2 8\nNO\n", "WA: in test 1, b is 0, which breaks the rule `1 <= b` (s:13)"),
        ("NO\nNO\n", "WA: in test 1, the output has 'NO', but the jury has 'YES'"),
        ("YES\n2 2 6\nno\n", "WA: in test 2, expected 'NO' or 'YES', but found 'no'"),
        ("YES\n2 8\nNO\n", "WA: in test 1, expected the integer b, but found 'NO'"),
        ("YES\n2 2 06\nNO\n", "WA: in test 1, expected the integer b, but found '06'"),
        ("YES\n2 2", "WA: in test 1, expected 3 values of b, but found 2"),
        ("YES\n2 2 6\n", "WA: in test 2, expected 'NO' or 'YES', but the output ended"),
        ("YES\n2 2 6\nNO\nNO", "WA: the output should end, but goes on with 'NO'"),
    ],
)
def test_a_bad_output_gets_its_test_its_rule_and_its_values(output, expected):
    assert verdict(PARITY, *TWO_TESTS, output).startswith(expected)


@pytest.mark.parametrize(
    ("text", "data", "answer", "output", "expected"),
    [
        (
            PATH,
            TRIANGLE,
            "2 1 3",
            "3 1 2 3",
            "WA: in the output, k is 3, but the jury's is 2, which breaks `minimize",
        ),
        (
            PATH,
            TRIANGLE,
            "3 1 2 3",
            "2 1 3",
            "JE: in the output, k is 2, but the jury's is 3. The output is valid",
        ),
        (PATH, TRIANGLE, "-1", "2 1 3", "JE: the output has k, but the jury has '-1'"),
        (PATH, TRIANGLE, "2 1 3", "-1", "WA: the output has '-1', but the jury has k"),
        (PATH, TRIANGLE, "2 1 3", "1 3", "WA: in the output, p is [3]"),
        (
            PATH,
            TRIANGLE,
            "2 1 3",
            f"{10**18} 1",
            "WA: in the output, k is 1000000000000000000 and n is 3",
        ),
        (
            PATH,
            TRIANGLE,
            "2 1 2",
            "2 1 3",
            "JE: the spec refuses the jury's answer: in the output, p is [1, 2]",
        ),
        (PATH, "3 1\n1\n", "-1", "-1", "JE: the spec refuses line 2 of the input"),
        (PATH, "3 1 \n1 3\n\n", "2 1 3", "2\n1 3", "AC"),
        (PATH, TRIANGLE, None, "3 1 2 3", "AC but for 1"),
        (PATH, TRIANGLE, None, "2 1 2", "WA"),
        (PARITY, TWO_TESTS[0], None, "NO NO", "AC but for 2"),
        (PARITY, "1\n4 2\n", None, "YES 2 2", "AC"),
        (BELOW, "2\n1\n1\n2\n2 3\n", "-1 1 1", "-1 0 2", "AC"),
        (BELOW, "2\n1\n1\n2\n2 3\n", "-1 1 1", "-1 2 0", "WA: in test 2, b is 2 and a is 2"),
        (BELOW, "2\n1\n1\n2\n2 3\n", "-1 1 1", "-1 0 1", "WA: in test 2, sum(b) is 1"),
        (COST, "2\n1\n3\n", "1 1 3 2", "1 2 1 3", "AC"),
        (COST, "2\n1\n3\n", "1 1 3 2", "1 1 2 3", "WA: in test 2, cost is 2, but the jury's is 3"),
        (COST, "2\n1\n3\n", "1 1 2 3", "1 2 1 3", "JE: in test 2, cost is 3"),
        (QUERIES, "3\n2\n1 4\n2\n", "0 4", "0 5", "WA: in query 3, y is 5, but the jury's is 4"),
        (MOVES, "1\n", "1 R", "3 L 1 R L 1", "AC"),
        (MOVES, "1\n", "1 R", "2 L 2 R", "WA: in the output, x is 2 and n is 1"),
        ("n\noutput one of:\n    -1\n    k\nwhere\n1 <= n <= 9\nsame k", "1\n", "-1", "5", "WA"),
    ],
)
def test_an_output_is_held_against_the_jurys(text, data, answer, output, expected):
    assert verdict(text, data, answer, output).startswith(expected)


def test_words_and_real_numbers_obey_the_comparison():
    given = ROOT, "2\n", "1.414214 even"
    assert verdict(*given, "-14142135623e-10 even", absolute=1e-5) == "AC"
    assert verdict(*given, "1.41 even", absolute=1e-5).startswith("WA: in the output, x is 1.41")
    assert verdict(*given, "nan even", absolute=1e-5).startswith("WA: expected the number x")
    assert verdict(*given, "1.414214 EVEN", absolute=1e-5).startswith(
        "WA: in the output, word is 'EVEN'"
    )
    assert verdict(*given, "1.414214 EVEN", absolute=1e-5, ignores_case=True) == "AC"
    assert verdict(PARITY, *TWO_TESTS, "yes 2 2 6 No", ignores_case=True) == "AC"
    letters = "n\noutput: s\n> assert s.count('A') == n\nwhere\n1 <= n <= 9\ns matches [AB]{1,9}"
    assert verdict(letters, "2\n", "AA", "abA", ignores_case=True) == "AC"
    assert verdict(letters, "2\n", "AA", "abA").startswith("WA")


TOKENS = ["YES", "NO", "L", "R", "-1", "0", "1", "2", "3", "9" * 30, "9" * 5000, "1e999", "-", "é"]


@given(st.one_of(st.binary(max_size=30), st.lists(st.sampled_from(TOKENS)).map(" ".join)))
def test_no_output_makes_the_check_crash(output):
    for text, data, answer in (
        (PARITY, *TWO_TESTS),
        (PATH.replace("1 <= k, p <= n\n", ""), TRIANGLE, "2 1 3"),
        (MOVES.replace("0 <= k <= 20\n", ""), "1\n", "1 R"),
        (COST, "1\n3\n", "1 3 2"),
    ):
        assert verdict(text, data, answer, output)[:2] in ("AC", "WA")


def test_what_is_printed_is_no_part_of_the_input():
    assert list(validate(parse(COST, "s"), b"1\n3\n").columns) == ["t", "n"]


def test_code_never_sees_what_was_printed_for_an_earlier_test():
    text = BELOW.replace("where", "    > assert len(b) in (0, n) and all(b)\nwhere")
    assert verdict(text, "2\n1\n2\n2\n1 1\n", "1 -1", "1\n-1") == "AC"


def test_a_token_with_two_meanings_is_no_verdict():
    text = "n\noutput one of:\n    -1\n    b[n]\nwhere\n1 <= n <= 9\n|b| <= n"
    with pytest.raises(SpecError, match="s:4: b may be -1"):
        verdict(text, "2\n", "1 1", "-1 1")


def test_a_rule_about_both_still_holds_for_the_input():
    text = "n\nx[n]\noutput: y[n]\nwhere\n1 <= n, x <= 9\ndistinct(x, y)"
    with pytest.raises(InvalidInput, match="4 occurs twice"):
        validate(parse(text, "s"), b"2\n4 4\n")


@pytest.mark.parametrize(
    ("layout", "rules", "words"),
    [
        ("output: x", "", "s:2: x is printed, but nothing checks it"),
        ("output:\n    one of:\n        'A'\n        'B'", "", "write `output one of:`"),
        ("output one of:\n    x\n    y", "", "Only one may begin with a name"),
        ("output: k\na[k]", "1 <= k, a <= 9", "k is printed, and so cannot be a count"),
        ("output: x", "1 <= x\nminimize n", "`n` names nothing that is printed"),
        ("output: s", "s matches [a ]+", "an output is read by tokens"),
        ("output:", "", "say what is printed"),
    ],
)
def test_what_cannot_be_checked_is_refused(layout, rules, words):
    with pytest.raises(SpecError) as caught:
        parse(f"n\n{layout}\nwhere\n1 <= n <= 9\n{rules}", "s")
    assert words in str(caught.value)


def test_the_new_words_are_still_names():
    text = "output same\nwhere\n1 <= output <= 9\nsame in (1, 2)\nsame - 1 <= output"
    assert validate(parse(text, "s"), b"1 2\n").columns == {"output": [1], "same": [2]}
