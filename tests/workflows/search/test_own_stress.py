"""Stress-testing with a contestant's own generator and brute force."""

import pytest

from tests.contest import ARRAY, KADANE, MANY, TASKS, stress
from tests.driver import SUM

PAIR = "import random, sys; random.seed(sys.argv[-1]); print(random.randint(0, 99), random.randint(0, 99))"
SHELL_PAIR = "#!/bin/sh\necho $(($1 * 7919 % 1000)) $(($1 * 31 % 1000))"


@pytest.mark.needs("g++")
@pytest.mark.parametrize("name", TASKS)
def test_a_failure_shrinks_with_no_validator(harness, name):
    # It ends once the input is minimal, which on a busy machine can outlast the usual budget.
    done = stress(harness, TASKS[name], "--save", "--budget", 200)
    failure = done.json["failure"]
    assert done.code == 1, done.err
    assert failure["verdict"] == "WA", done.err
    assert len(failure["input"].split()) <= TASKS[name].words
    assert name != "string" or failure["input"] == "ababa\n"
    assert failure["expected"] != failure["output"]
    assert [each["verdict"] for each in harness.judge("sol.py", "brute.py").json["solutions"]] == [
        "WA",
        "AC",
    ]


def test_a_fixed_number_of_tests_is_cut_down_to_one(harness):
    generator = "import random, sys\nrandom.seed(sys.argv[-1])\nprint(6)\nfor _ in range(6): n = random.randint(1, 3); print(n); print(*random.choices('12', k=n))"
    wrong = "for _ in range(int(input())): input(); print(len(input().split()))"
    done = stress(harness, MANY._replace(generator=("gen.py", generator), wrong=wrong))
    assert done.json["failure"]["input"] in ("1\n2\n1 1\n", "1\n2\n2 2\n")


def test_any_other_generator_is_searched_longer_or_shrunk_by_its_validator(harness):
    task = ARRAY._replace(
        generator=("gen", SHELL_PAIR),
        brute=SUM,
        wrong="print(min(sum(map(int, input().split())), 1500))",
    )
    harness.write("gen", SHELL_PAIR, executable=True)
    done = stress(harness, task)
    pairs = {f"{seed * 7919 % 1000} {seed * 31 % 1000}\n" for seed in range(1000)}
    assert done.json["failure"]["input"] in pairs
    assert "smallest" in done.err
    harness.write("valid.py", "a, b = map(int, input().split()); assert a >= 0 <= b")
    assert (
        sum(
            map(
                int,
                stress(harness, task, "--validator", "valid.py").json["failure"]["input"].split(),
            )
        )
        == 1501
    )


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"generator": ("gen.py", "1 / 0")}, ["generator gen.py", "'1'", "ZeroDivisionError"]),
        (
            {
                "generator": (
                    "gen.py",
                    "import random; random.seed(5); print(1); print(random.randint(1, 9))",
                )
            },
            ["gen.py", "same input"],
        ),
        (
            {"brute": "input(); 1 / 0"},
            ["brute force brute.py", "the input '9\\n", "ZeroDivisionError"],
        ),
    ],
)
def test_a_failing_tool_is_the_culprit(harness, change, words):
    done = stress(harness, ARRAY._replace(**change))
    assert done.code == 3, done.err
    assert [word for word in words if word not in done.err] == [], done.err


def test_a_brute_force_that_fails_a_sample_is_not_believed(harness):
    harness.write("tests/1.in", "1\n-5\n")
    harness.write("tests/1.out", "-5\n")
    done = stress(harness, ARRAY._replace(brute="print(0)", wrong=KADANE))
    assert done.code == 3
    assert "the brute force is wrong" in done.err


def test_without_a_brute_force_it_finds_crashes_or_asks_the_checker(harness):
    harness.write("gen.py", PAIR)
    harness.write("sol.py", "a, b = map(int, input().split()); print(a // (b - 5))")
    done = harness("stress", "sol.py", "--gen", "python3 gen.py x {seed}", "--json", "-", "--save")
    assert [done.json["failure"][key] for key in ("verdict", "input", "expected")] == [
        "RTE",
        "0 5\n",
        None,
    ]
    assert harness.judge("sol.py").verdict == "RTE"
    harness.write("sol.py", SUM)
    harness.write("small.py", "exit(42 if int(input()) < 100 else 43)")
    done = harness("stress", "sol.py", "--gen", "gen.py", "--checker", "small.py", "--json", "-")
    assert done.json["failure"]["verdict"] == "WA"
    assert int(done.json["failure"]["output"]) >= 100


def test_the_comparison_options_apply(harness):
    task = ARRAY._replace(
        generator=("gen.py", PAIR), brute="print('Yes 1')", wrong="print('YES 1.001')"
    )
    done = stress(harness, task, "--ignore-case", "--tolerance", 0.01, "--budget", 1)
    assert done.code == 0
    assert done.json["failure"] is None
    assert done.json["tried"] > 0
    assert stress(harness, task, "--tolerance", 0.01).code == 1


def test_one_part_of_a_problem_folder_is_replaced(streak):
    streak.write("gen.py", "import sys; print(1); print(777 - int(sys.argv[1]) % 3)")
    streak.write("sol.py", KADANE.replace("print(", "print(0 if a == [775] else "))
    assert (
        streak("stress", "sol.py", "--gen", "gen.py", "--json", "-").json["failure"]["expected"]
        == "775\n"
    )
    streak.write("brute.py", "print(-7777)")
    assert "brute force is wrong" in streak("stress", "sol.py", "--brute", "brute.py").err


def test_a_package_brings_its_checker_validator_and_solution(package):
    """The generator draws nothing, so only the validator lets its input be shrunk."""
    package.write("gen.py", "import sys; print(60 + int(sys.argv[1]), 9)")
    package.write("sol.py", "a, b = map(int, input().split()); print(a + b if a < 50 else 0)")
    done = package("stress", "sol.py", "--problem", "p", "--gen", "gen.py", "--json", "-")
    assert done.json["failure"]["input"] == "50 0\n"


def test_stress_and_judge_see_the_same_bytes(harness):
    harness.write("gen.py", "import sys; print(sys.argv[1], end='')")
    harness.write("brute.py", "print(input())")
    harness.write("sol.py", "import sys; print(sys.stdin.read()[:-1])")
    done = harness("stress", "sol.py", "--gen", "gen.py", "--brute", "brute.py", "--budget", 0.5)
    assert done.code == 0
    assert "No failure" in done.out
