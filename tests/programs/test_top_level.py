"""Which statements of a Python solution run before its function is called."""

import pytest

from harness.programs.calls.top_level import parts_to_run
from harness.programs.definition import Definition

FUNCTION = "def f(n):\n    return TABLE[n] + helper(n)\n"


def is_run(statement, before=""):
    parts = parts_to_run(f"{FUNCTION}{before}\n{statement}", Definition("f", "", ""))
    return statement in [text for _, text in parts]


@pytest.mark.parametrize(
    "statement",
    [
        "TABLE = [0] * 10",
        "TABLE[1] = f(0)",
        "for n in range(5): TABLE.append(f(n))",
        "f = functools.cache(f)",
        "sys.setrecursionlimit(10**6)",
        "@decorated\ndef test():\n    print(f(input()))",
    ],
)
def test_what_sets_the_function_up_is_run(statement):
    assert is_run(statement)


@pytest.mark.parametrize(
    ("statement", "before"),
    [
        ("n = int(input())", ""),
        ("n = sys.stdin.read()", ""),
        ("print(f(3))", ""),
        ("print(TABLE, f(3))", ""),
        ("main()", "def main():\n    test()\ndef test():\n    assert f(1) == 2"),
        ("print(n * 2)", "n = int(input())"),
        ("unittest.main()", ""),
        ("sys.exit(f(1))", "def helper(n): return sys.maxsize"),
    ],
)
def test_what_tries_it_out_is_not(statement, before):
    assert not is_run(statement, before)


def test_a_part_keeps_its_place_in_the_file():
    text = "print(f(1))\n\nx = (1,\n2); y = 3\ndef f(n): pass"
    assert parts_to_run(text, Definition("f", "", "")) == [
        (3, "x = (1,\n2); y = 3"),
        (5, "def f(n): pass"),
    ]
