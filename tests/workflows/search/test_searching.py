"""What every search shares: its idea of an answer, of a budget and of a failure."""

import pytest

from harness import HarnessError, Judge
from harness.workflows.search.coverage import Coverage
from harness.workflows.search.stress import Stress, require_enough

NUMBER = "n\nwhere\n1 <= n <= 50\n"
ECHO = "print(input())\n"


@pytest.fixture
def task(harness):
    harness.write("input.spec", NUMBER)
    harness.write("echo.py", ECHO)
    return harness


def stress(task, *arguments):
    return task("stress", *arguments, "--seed", 1, "--json", "-")


def test_a_checker_gets_no_input_that_the_brute_force_gave_up_on(task):
    task.write("input.spec", "n\nwhere\n1 <= n <= 10^6\n")
    task.write("brute.py", "n = int(input())\nassert n < 100\nprint(n)")
    task.write(
        "same.py", "import sys\nexit(42 if open(sys.argv[2]).read() == input() + '\\n' else 43)"
    )
    done = stress(task, "echo.py", "--brute", "brute.py", "--checker", "same.py", "--budget", 1)
    assert done.code == 0
    assert done.json["unanswered"] > 0


def test_a_brute_force_that_never_answers_is_no_pass():
    coverage = Coverage(tried=9, fresh=8, unanswered=8, first_defeat="it took too long")
    with pytest.raises(HarnessError, match=r"no new input got an answer .*: it took too long"):
        require_enough(Stress(1, coverage=coverage, stored_cases=1))


@pytest.mark.parametrize(
    ("answer", "output", "cure"),
    [("YES", "Yes", "--ignore-case"), ("2.000", "2", "--tolerance"), ("1 3", "3 1", "--checker")],
)
def test_a_brute_force_that_differs_from_a_sample_is_told_the_option(task, answer, output, cure):
    task.write("tests/1.in", "4\n")
    task.write("tests/1.out", answer)
    task.write("brute.py", f"print('{output}')")
    assert cure in stress(task, "echo.py", "--brute", "brute.py").err


@pytest.mark.parametrize("brute", ["files.py", "echo.py"])
def test_a_brute_force_may_use_the_files_of_the_solution(task, brute):
    task.write("files.py", "open('out', 'w').write(open('in').read())")
    task.write("capped.py", "open('out', 'w').write(str(min(int(open('in').read()), 30)))")
    done = stress(task, "capped.py", "--brute", brute, "--files", "in", "out")
    assert done.json["failure"]["input"] == "31\n"


def test_a_failure_is_shown_with_its_input_before_it_is_shrunk(task):
    task.write("crash.py", "assert int(input()) < 30")
    lines = stress(task, "crash.py").err.splitlines()
    first = next(place for place, line in enumerate(lines) if line.startswith("RTE on"))
    assert lines[first + 1].strip() == "Input"


def test_a_rule_that_is_slow_to_check_does_not_hold_up_the_end(task):
    """Checking the rule on a large input would take hours, and the test would time out."""
    rule = "holds(lambda a: all(sum(a[:k]) >= 0 for k in range(len(a))), a)"
    task.write("input.spec", f"n\na[n]\nwhere\n1 <= n <= 10^6\n0 <= a <= 9\n{rule}\n")
    done = stress(task, "echo.py", "--budget", 1.5, "-j", 1)
    assert done.code == 0


def test_a_refused_sample_is_named_before_any_input_is_drawn(task):
    task.write("input.spec", f"{NUMBER}n % 100 == 0\n")
    task.write("tests/1.in", "4\n")
    task.write("tests/1.out", "4\n")
    assert stress(task, "echo.py").refused("the spec refuses a sample")


def test_a_failure_too_large_to_shrink_keeps_the_warning_of_a_guess(task):
    task.write("input.spec", "s\nwhere\ns matches a{3000000}  # guessed\n")
    task.write("crash.py", "exit(1)")
    assert "This input may be invalid" in stress(task, "crash.py").err


def test_a_seed_gives_one_sequence_however_slow_the_programs_are(task):
    task.write("input.spec", "n\nwhere\n1 <= n <= 10^9\n")
    task.write("quick.py", "assert int(input()) % 97 != 5")
    task.write("slow.py", "import time\ntime.sleep(0.01)\nassert int(input()) % 97 != 5")
    quick = stress(task, "quick.py", "-j", 1).json
    slow = stress(task, "slow.py", "-j", 3).json
    assert quick["tried"] == slow["tried"]
    assert quick["failure"]["input"] == slow["failure"]["input"]


def test_a_variant_gets_the_real_time_limit_on_a_new_input(task):
    """The solution is far slower on the input that no case has."""
    task.write("input.spec", "n\nwhere\nn in (1, 5000000)\n")
    task.write("tests/1.in", "1\n")
    task.write("tests/1.out", "1\n")
    task.write("a.py", "n = input()\nunused = None\nprint(n[: len(list(map(str, range(int(n)))))])")
    done = task("mutate", "a.py", "--cases", "tests", "--json", "-")
    assert done.json["gaps"] == 0
    assert done.json["undistinguished"] > 0


def test_mutate_in_a_package_answers_by_its_accepted_solution(package):
    package.write(
        "p/submissions/accepted/sum.py", "a, b = input().split()\nprint(min(int(a) + int(b), 15))"
    )
    package.write("input.spec", "a b\nwhere\n1 <= a, b <= 9\n")
    done = package("mutate", "--problem", "p", "--spec", "input.spec", "-t", 1, "--json", "-")
    assert done.json["gaps"] > 0


def test_searching_from_python(task, monkeypatch):
    monkeypatch.chdir(task.folder)
    task.write("capped.py", "print(min(int(input()), 30))")
    with Judge(spec="input.spec") as judge:
        found = judge.stress("capped.py", brute="echo.py", budget=10, seed=1)
        passed = judge.stress("echo.py", brute="echo.py", budget=0.2)
        worst = judge.slowest("echo.py", budget=0.2)
    assert found.failure.verdict == "WA"
    assert found.failure.input == "31\n"
    assert found.failure.output == "30\n"
    assert passed.failure is None
    assert worst.verdict == "AC"
    assert worst.cpu_ms > 0
