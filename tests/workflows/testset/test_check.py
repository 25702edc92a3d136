"""A good problem is copied, one thing is broken, and `check` must say what."""

import shutil
from xml.etree import ElementTree

import pytest

from tests.driver import BFS, ROOT, SOLUTIONS

PLAN = """
from generators import basic, forced, rules
from harness import Plan

PLAN = Plan(
    families=[basic.sample, forced.forced_snake],
    bounds={"the least board": rules.BOUNDS["N = 1 and M = 1"]},
    malformed=rules.MALFORMED,
)
"""
RIGHT = "reference/solutions/accepted/bfs.py"
WRONG = "reference/solutions/wrong_answer/optional_jumps.py"


@pytest.fixture
def problem(harness):
    for name in ("reference", "generators"):
        leave = shutil.ignore_patterns("solutions", "__pycache__")
        shutil.copytree(ROOT / name, harness.folder / name, ignore=leave)
    harness.write("generators/plan.py", PLAN)
    for name in (RIGHT, WRONG):
        harness.write(name, (ROOT / name).read_bytes())
    assert harness("gen").code == 0
    return harness


def findings(harness, level="error"):
    done = harness("check", "--json", "-")
    assert done.json["passed"] == (done.code == 0)
    found = [each for each in done.json["findings"] if each["level"] == level]
    return done.code, "\n".join(f"[{each['check']}] {each['message']}" for each in found)


def test_a_good_problem_passes_and_gets_its_table(problem):
    done = problem("check")
    assert done.code == 0
    assert "optional_jumps.py WA · ✗" in done.out
    assert "1=sample, 2=forced-snake" in done.out
    assert "0 errors, 0 warnings" in done.out


@pytest.mark.parametrize(
    ("name", "old", "new", "complaint"),
    [
        ("cases/001-sample-1.in", "32 62", "32 100", "[inputs] cases/001-sample-1.in:2:"),
        ("cases/001-sample-1.in", "\n", "\r\n", "CRLF"),
        ("cases/001-sample-1.out", "3", "4", "[answers] cases/001-sample-1.out"),
        ("generators/forced.py", "(3, 8)", "(3, 7)", "forced-snake-3.in: stale"),
        ("reference/validator.py", "cell in taken", "False", "malformed input 'jumps chain'"),
        ("generators/plan.py", "N = 1 and", "N = 15 and", "[bounds] no case reaches"),
        (RIGHT, "cell + 7", "cell + 6", "accepted/bfs.py got WA"),
        (RIGHT, "print(", "print((", "accepted/bfs.py does not compile"),
        (WRONG, "(landing, jump.get(landing, landing))", "[jump.get(landing, landing)]", "passes"),
        (WRONG, "print(", "exit(", "got RTE on 001-sample-1"),
    ],
)
def test_one_broken_thing_is_named(problem, name, old, new, complaint):
    problem.replace(name, old, new)
    code, errors = findings(problem)
    assert code == 1
    assert complaint in errors


def test_a_duplicate_case(problem):
    for suffix in ("in", "out"):
        problem.write(f"cases/copy.{suffix}", (ROOT / f"cases/001-sample-1.{suffix}").read_bytes())
    code, errors = findings(problem)
    assert code == 1
    assert "[duplicates] copy has the same input as 001-sample-1" in errors


def test_a_missing_answer(problem):
    (problem.folder / "cases/002-sample-2.out").unlink()
    code, errors = findings(problem)
    assert code == 1
    assert "002-sample-2.out: missing" in errors


def test_answers_that_are_all_the_same(problem):
    problem.replace(
        "generators/plan.py", "basic.sample, forced.forced_snake", "forced.forced_snake"
    )
    problem.replace("generators/forced.py", "count=3", "count=1")
    problem("gen")
    assert findings(problem) == (
        1,
        "[variety] the answers are all the same, so a constant would pass",
    )
    assert "caught by only one case" in findings(problem, "warning")[1]


def test_a_slow_accepted_solution_is_a_warning(problem):
    problem.replace("reference/problem.py", "seconds=1", "seconds=0.6, allowance=False")
    problem.write(RIGHT, f"import time\nwhile time.process_time() < 0.31: pass\n{BFS.read_text()}")
    code, warnings = findings(problem, "warning")
    assert code == 0
    assert "over half the time limit" in warnings


def test_a_missing_compiler_is_no_pass(problem):
    problem.write("reference/solutions/accepted/a.zig", "")
    row = "[zig]\nextensions = ['.zig']\nrun = 'absent-zig {main}'"
    problem.environment["HARNESS_LANGUAGES"] = str(problem.write("mine.toml", row))
    code, errors = findings(problem)
    assert code == 2
    assert "absent-zig" in errors


def test_solvers_that_disagree_write_nothing(problem):
    before = problem.snapshot("cases")
    problem.replace("reference/relaxation.py", "cell + 7", "cell + 6")
    assert problem("gen").refused("reference/problem.py:", "disagree", code=3)
    assert problem.snapshot("cases") == before


@pytest.mark.needs("g++", "javac")
def test_every_wrong_solution_passes_the_samples_and_names_its_mistake(samples):
    wrong = [path for path in SOLUTIONS.glob("*/*.*") if path.parent.name != "accepted"]
    assert len(wrong) >= 20
    assert all(path.read_text().split()[1] == "Mistake:" for path in wrong)
    assert {each["verdict"] for each in samples.judge(*wrong).json["solutions"]} == {"AC"}


def test_reports_count_a_caught_solution_as_a_pass(problem):
    problem.replace(RIGHT, "cell + 7", "cell + 6")
    problem("check", "--junit", "r.xml", "--html", "r.html", GITHUB_STEP_SUMMARY="summary.md")
    tests = ElementTree.parse(problem.folder / "r.xml").iter("testcase")
    assert {test.get("name"): test.find("failure") is None for test in tests} == {
        "the test set": True,
        "accepted/bfs.py": False,
        "wrong_answer/optional_jumps.py": True,
    }
    for name in ("r.html", "summary.md"):
        assert "accepted/bfs.py got WA" in (problem.folder / name).read_text()
