"""The engine as scripts use it, and the setter's code in its own process."""

import os
import pickle
import re
import subprocess
import sys

import pytest

from harness import HarnessError, Judge
from tests.driver import ROOT, SUM, is_running
from tests.launcher.test_containment import eventually, refused, require

RIGHT = "reference/solutions/accepted/running_best.py"
WRONG = "reference/solutions/wrong_answer/empty_streak.py"
PEAK = "import atexit; atexit.register(lambda: print(re.search(r'VmHWM:\\s*(\\d+)', open('/proc/self/status').read())[1]))"


def script(harness, code):
    options = {"cwd": harness.folder, "env": harness.environment, "timeout": 200}
    return subprocess.check_output([sys.executable, "-c", code], text=True, **options)


def test_the_example_of_the_manual(harness):
    page = (ROOT / "docs/python.md").read_text()
    code, printed = re.search(r"```python\n(.*?)```.*?```text\n(.*?)```", page, re.DOTALL).groups()
    for name, content in {
        "tests/1.in": "1 2",
        "tests/1.out": "3",
        "sum.py": SUM,
        "four.py": "print(4)",
    }.items():
        harness.write(name, content)
    assert script(harness, code) == printed


def test_a_script_gets_the_same_containment(sums):
    require(sums, "read the answers")
    sums.write("a.py", refused(f"open('{sums.folder}/sums/1.out').read()"))
    code = (
        "from harness import Judge\nwith Judge(cases='sums') as j: print(j.submit('a.py').verdict)"
    )
    assert script(sums, code) == "AC\n"


def test_several_problems_are_open_at_once_and_each_can_be_pickled(streak, package):
    from harness.workflows.testset.plan import load_plan

    with Judge(streak.folder) as one, Judge(ROOT) as two, Judge(package.folder / "p") as three:
        assert len(two.perform(load_plan).families) > len(one.perform(load_plan).families) == 3
        assert one.submit(streak.folder / RIGHT).verdict == "AC"
        for judge in (one, two, three):
            assert pickle.loads(pickle.dumps(judge.problem)) == judge.problem
        assert "reference.solvers" not in sys.modules
    with pytest.raises(HarnessError, match="closed"):
        one.submit("a.py")


@pytest.mark.parametrize("checker", [None, "Checker('checker.py')"])
def test_a_large_case_does_not_pass_through_the_judges_memory(sums, checker):
    for name in ("1.in", "1.out"):
        sums.write(f"sums/{name}", b"1234567 89\r\n" * 6_000_000)
    sums.write("cat", "#!/bin/sh\ncat; echo 1", executable=True)
    sums.write("checker.py", "exit(43)")
    code = f"""import re; {PEAK}
from harness import Checker, Judge
with Judge(cases='sums', checker={checker}, seconds=20) as j: print(j.submit('cat').verdict)"""
    verdict, kib = script(sums, code).split()
    assert verdict == "WA"
    assert int(kib) < 50_000


def test_solutions_and_checkers_all_run_side_by_side(sums):
    """Each waits for three others of its kind, so one that runs in turn never ends."""

    def meet(kind):
        (folder := sums.folder / kind).mkdir()
        return f"import os, time\nopen(f'{folder}/{{os.getpid()}}', 'w')\nwhile len(os.listdir('{folder}')) < 4: time.sleep(0.01)\n"

    source = meet("solutions") + SUM
    paths = [sums.write(f"{number}.py", source) for number in range(4)]
    checker = sums.write("checker.py", meet("checkers") + "exit(42)")
    done = sums.judge(*paths, "--checker", checker, "-j", 4, "--no-sandbox", "--fresh")
    assert [each["verdict"] for each in done.json["solutions"]] == ["AC"] * 4


def plant(streak, statement, function="def solve(data: bytes) -> str:\n"):
    streak.replace("reference/solvers.py", function, f"{function}    {statement}\n")
    streak.replace("reference/problem.py", "limits=", "tool_limits=Limits(2, 200), limits=")


def test_a_print_is_harmless(streak):
    plant(streak, "print('debug')")
    assert streak("check", "--json", "-").json["passed"]


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("while True: pass", "ran out of time"),
        ("import time; time.sleep(60)", "ran out of time"),
        ("import time; kept = b'x' * (300 << 20); time.sleep(1.5)", "ran out of memory"),
        ("import ctypes; ctypes.string_at(0)", "SIGSEGV"),
        ("import os; os._exit(0)", "exited with code 0"),
        ("solve(data)", "RecursionError"),
    ],
)
def test_a_hang_or_a_crash_names_the_function_and_the_input(streak, statement, words):
    plant(streak, statement)
    assert streak("gen").refused("solvers.py:", "solve ", words, "3 -5 4", code=3)


def test_a_killed_judge_takes_the_setters_code_along(streak):
    note_pid = "import os, time; os.symlink(str(os.getpid()), 'started'); time.sleep(60)"
    plant(streak, note_pid)
    with streak.start("gen", "-j", 1) as judge:
        eventually((streak.folder / "started").is_symlink)
        host = int(os.readlink(streak.folder / "started"))
        assert is_running(host)
        judge.kill()
    eventually(lambda: not is_running(host))


@pytest.mark.parametrize(
    "fault", ["1 / 0", "__import__('os').abort()", "__import__('time').sleep(60)"]
)
def test_a_failure_to_explain_costs_no_verdict_and_no_report(streak, fault):
    plant(streak, "1 / 0", "def try_every_streak(data: bytes) -> str:\n")
    streak.replace(
        "reference/problem.py",
        "tool_limits=",
        f"explain=lambda data: {fault}, svg=lambda data: 1 / 0, tool_limits=",
    )
    done = streak.judge(WRONG, RIGHT, "--html", "r.html")
    assert done.code == 1
    assert [each["verdict"] for each in done.json["solutions"]] == ["WA", "AC"]
    assert "unexplained" in done.err
    assert b"empty_streak" in streak.snapshot()["r.html"]


def test_a_family_that_keeps_state_is_made_in_order(streak):
    streak.replace(
        "generators/families.py", "SIZES =", "import random\nSHARED = random.Random(5)\nSIZES ="
    )
    streak.replace(
        "generators/families.py", "rng.between(-MOST_PROFIT, -1)", "-SHARED.randint(1, 999)"
    )
    assert streak("gen", "-j", 1).err == ""
    assert streak("gen", "--check", "-j", 4).code == 0


def test_a_solution_that_is_written_after_the_judge_has_opened(sums):
    sums.environment["HARNESS_DISABLE"] = "namespaces"
    code = f"""from harness import Judge
with Judge(cases='sums', on_event=id) as judge:
    for name in 'a.py', 'b.py':
        open(name, 'w').write({SUM!r} + '#' + name)
        print(judge.submit(name).verdict)"""
    assert script(sums, code) == "AC\nAC\n"
