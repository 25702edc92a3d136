"""`slowest` and `time`. No test here holds a time to a figure: the gaps are a hundredfold."""

import pytest

from harness.model.shapes import ShapeSpace
from harness.workflows.search.sources.shapes import Shapes
from tests.driver import ROOT

SLOW = ROOT / "benchmarks" / "programs" / "slow"
LIST = "n\na[n]\nwhere\n1 <= n <= 20000\n1 <= a <= 10^9\n"
READ = "input()\na = list(map(int, input().split()))\n"
# Only a list that falls all the way makes it walk far.
SCAN = f"{READ}for i in range(len(a)):\n    j = i - 1\n    while j >= 0 and a[j] > a[i]:\n        j -= 1\nprint(max(a))\n"


@pytest.fixture
def task(harness):
    harness.write("input.spec", LIST)
    harness.write("scan.py", SCAN)
    harness.write("right.py", f"{READ}print(max(a))\n")
    return harness


def slowest(task, *arguments):
    return task("slowest", *arguments, "--seed", 1, "--json", "-")


def test_a_slow_shape_is_found_described_and_saved(task):
    done = slowest(task, "scan.py", "-t", 1, "--brute", "right.py", "--save", "--html", "a.html")
    assert done.code == 1
    assert done.json["verdict"] == "TLE"
    assert done.json["shape"].startswith("n = 20000, a ")
    page = (task.folder / "a.html").read_text()
    assert "<polyline" in page
    assert "of CPU time" in page
    results = task.judge("scan.py", "right.py", "-t", 1).json["solutions"]
    assert [result["verdict"] for result in results] == ["TLE", "AC"]


def test_the_first_input_with_state_is_below_the_greatest_size(task):
    task.write(
        "input.spec", "n\nn times:\n    x\n    > assert x\nwhere\n1 <= n <= 10^6\n1 <= x <= 9"
    )
    task.write("bad.py", "assert int(input()) < 50000\n")
    done = slowest(task, "bad.py")
    assert done.json["verdict"] == "RTE"
    assert int(done.json["shape"].split()[2].rstrip(",")) < 500_000


@pytest.mark.parametrize(
    ("is_slow_to_make", "share_of_limit", "scales"),
    [(True, 0.03, [0.1, 1]), (True, 0.0003, [1]), (True, 0, [1]), (False, 0.03, [1])],
)
def test_a_step_up_aims_past_the_limit(is_slow_to_make, share_of_limit, scales):
    shapes = Shapes(None, None, ShapeSpace((), 0.01, is_slow_to_make), 1, None)
    assert shapes.steps_up(0.01, share_of_limit) == pytest.approx(scales)


def test_a_solution_that_holds_gets_its_margin(task):
    done = slowest(task, "right.py", "--budget", 1)
    assert done.code == 0
    assert done.json["verdict"] == "AC"
    assert "a margin of" in done.err
    assert "stayed untried" in done.err
    assert "guessed" not in done.err


def test_the_progress_goes_to_standard_error(task):
    task.write("busy.py", "import time\nwhile time.process_time() < 0.03:\n    pass\n")
    done = task("slowest", "busy.py", "--budget", 0.3)
    assert "ms so far" in done.err
    assert "so far" not in done.out


def test_a_margin_on_guessed_bounds_comes_with_a_note(task):
    task.replace("input.spec", "20000", "10  # guessed")
    assert "the spec has guessed rules" in slowest(task, "right.py", "--budget", 0.3).err


@pytest.mark.parametrize(
    ("fault", "verdict"),
    [("assert len(set(a)) > 1", "RTE"), ("b = b'x' * (a.count(a[0]) * 9000)", "MLE")],
)
def test_a_crash_and_memory_are_failures_too(task, fault, verdict):
    task.write("bad.py", f"{READ}if len(a) > 9:\n    {fault}\n")
    done = slowest(task, "bad.py", "-m", 64)
    assert done.code == 1
    assert done.json["verdict"] == verdict


def test_a_generator_stands_in_for_a_spec(task):
    task.write(
        "gen.py",
        "import sys\nn = 30000 if sys.argv[1] == '4' else 9\nprint(n)\nprint(*range(n, 0, -1))",
    )
    done = slowest(task, "scan.py", "--gen", "gen.py", "-t", 0.5)
    assert done.json["verdict"] == "TLE"
    assert done.json["growth"] is None
    assert done.json["shape"] == "an input from gen.py, with seed 4"


def test_a_solution_that_does_not_compile(task):
    task.write("broken.py", "def (")
    done = slowest(task, "broken.py")
    assert done.code == 1
    assert done.json["verdict"] == "CE"
    assert done.json["tried"] == 0


@pytest.mark.parametrize(("table", "solution"), [("dict", "counter.py"), ("set", "hash_set.py")])
def test_the_hash_tables_of_python_are_attacked(harness, table, solution):
    distinct = SLOW / "distinct"
    options = "--reference", distinct / "right.py", "--family", f"against-python-{table}"
    assert harness("gen", "--spec", distinct / "input.spec", *options).code == 0
    results = harness.judge(distinct / solution, distinct / "right.py", "--cases", "tests", "-t", 1)
    assert [result["verdict"] for result in results.json["solutions"]] == ["TLE", "AC"]


@pytest.mark.needs("g++")
def test_a_test_set_holds_a_graph_that_hurts_a_queue(harness):
    paths = SLOW / "paths"
    options = "--reference", paths / "right.cpp", "--family", "detours-fan"
    assert harness("gen", "--spec", paths / "input.spec", *options).code == 0
    assert harness.judge(paths / "spfa.cpp", "--cases", "tests", "-t", 0.5).verdict == "TLE"


@pytest.fixture
def problem(harness):
    harness.write("reference/input.spec", LIST)
    harness.write(
        "reference/problem.py",
        "from harness import *\nSPEC = Spec('reference/input.spec')\n"
        "PROBLEM = Problem(name='Max', spec=SPEC, limits=Limits(0.5, allowance=False),\n"
        "    reference=lambda data: str(max(SPEC.read(data)['a'])))",
    )
    harness.write(
        "generators/plan.py",
        "from harness import Plan\nfrom reference.problem import SPEC\nPLAN = Plan(families=SPEC.families(7))",
    )
    harness.write("reference/solutions/accepted/right.py", f"{READ}print(max(a))\n")
    assert harness("gen").code == 0
    return harness


def spinning(seconds):
    """It takes so much CPU time on one case, on any machine."""
    return f"import time\n{READ}while a == [1] and time.process_time() < {seconds}: pass\nprint(max(a))"


def test_check_leads_to_a_case_that_catches_a_slow_solution(problem):
    path = "reference/solutions/time_limit_exceeded/scan.py"
    problem.write(path, SCAN)
    done = problem("check")
    assert done.code == 1
    assert f"`harness slowest {path} --save`" in done.out
    assert "`harness gen` adds it" in problem("slowest", path, "--save").out
    assert problem("gen").code == problem("check").code == 0


@pytest.mark.parametrize(("seconds", "warns"), [(0.55, True), (2, False)])
def test_check_warns_of_a_solution_that_is_only_just_too_slow(problem, seconds, warns):
    problem.write("reference/solutions/time_limit_exceeded/spin.py", spinning(seconds))
    done = problem("check")
    assert done.code == 0
    assert ("is under 1.5 times the time limit" in done.out) == warns


def test_time_suggests_a_limit_or_names_the_two_that_clash(problem):
    problem.write("reference/solutions/accepted/steady.py", spinning(0.3))
    problem.write("reference/solutions/time_limit_exceeded/spin.py", spinning(9))
    done = problem("time", "--json", "-", "--html", "time.html")
    assert done.code == 0
    assert done.json["suggested"] == 1
    assert [solution["stopped"] for solution in done.json["solutions"]] == [False, False, True]
    assert 'class="bar TLE"' in (problem.folder / "time.html").read_text()
    problem.write("reference/solutions/time_limit_exceeded/spin.py", spinning(0.6))
    done = problem("time", "--json", "-")
    assert done.code == 1
    assert done.json["suggested"] is None
    assert all(name in done.json["message"] for name in ("steady.py", "spin.py"))
