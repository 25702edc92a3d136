"""Interactive and multi-pass problems. The hidden input is a number, to be doubled that often."""

import pytest

from tests.launcher.test_containment import require

ICPC = """import sys
def end(code, text=""):
    open(sys.argv[3] + "judgemessage.txt", "w").write(text); sys.exit(code)
for number in range(int(open(sys.argv[1]).read())):
    print(number, flush=True)
    if (said := sys.stdin.readline().strip()) != str(2 * number): end(43, f"got {said[:9]!r}")
print(-1, flush=True)
end(42)"""
TESTLIB = """import sys
print(20, flush=True)
open(sys.argv[2], "w").write(sys.stdin.readline())
print(-1, flush=True)"""
RIGHT = "while (n := int(input())) >= 0: print(2 * n, flush=True)\n"
DEFAULT_SIGPIPE = "import signal; signal.signal(signal.SIGPIPE, signal.SIG_DFL)\n"


@pytest.fixture
def talks(harness):
    harness.write("c/1.in", "3\n")
    harness.judge_options = ["--cases", "c", "--interactor", harness.write("i.py", ICPC), "-t", 0.5]
    return harness


def test_the_side_that_failed_first_is_blamed(talks):
    expected = {
        RIGHT: "AC",
        "": "WA",
        "input(); print(0)": "WA",
        "input(); 1 / 0": "RTE",
        "input(); print(0, flush=True); input(); exit(1)": "RTE",
        "import os; os.write(1, b'7\\n'); os.abort()": "WA",
        "print(7, flush=True)\nwhile True: pass": "WA",
        DEFAULT_SIGPIPE + "while True: print(7, flush=True)": "WA",
        "while True: print('7' * 10**5, end='')": "OLE",
        "while True: pass": "TLE",
        "import time; time.sleep(20)": "TLE",
        "kept = b'x' * (200 << 20)": "MLE",
        RIGHT + "exit(1)": "RTE",
        RIGHT + "while True: pass": "TLE",
        DEFAULT_SIGPIPE + RIGHT + "import sys; sys.stdin.read(); print('bye', flush=True)": "AC",
    }
    for number, source in enumerate(expected):
        talks.write(f"s/{number}.py", source)
    solutions = talks.judge("s", "--output-limit", 1, "-m", 100).json["solutions"]
    assert dict(zip(expected, (each["verdict"] for each in solutions), strict=True)) == expected


def test_when_both_wait_flushing_is_suggested(talks):
    source = "import sys\nwhile (n := int(sys.stdin.readline())) >= 0: print(2 * n)"
    [case] = talks.submit("a.py", source, "-t", 100).solution["cases"]
    assert case["verdict"] == "TLE"
    assert case["conversation"] == "<0"
    assert "both waiting" in case["message"]
    assert "Flush" in case["hint"]


def test_the_interactors_time_is_not_the_solutions(talks):
    talks.write(
        "i.py", "import time\ntime.sleep(1.5)\nwhile time.process_time() < 0.7: pass\n" + ICPC
    )
    assert talks.submit("a.py", RIGHT).verdict == "AC"


@pytest.mark.parametrize("turns", [0, 1500])
def test_an_interactor_may_close_its_output(talks, turns):
    talk = f"for _ in range({turns}): print(1, flush=True); input()"
    talks.write(
        "i.py",
        f"import os\n{talk}\nprint(5, flush=True); os.close(1)\nos._exit(42 + (input() != '5'))",
    )
    echo = f"for _ in range({turns}): print(input(), flush=True)"
    assert talks.submit("a.py", f"{echo}\nprint(__import__('sys').stdin.read())").verdict == "AC"


@pytest.mark.parametrize("turns", [0, 1500])
def test_a_solution_may_close_its_output_and_read_on(talks, turns):
    talk = f"import os, sys\nfor _ in range({turns}): print(input(), flush=True)\n"
    ask = f"import sys\nfor _ in range({turns}): print(1, flush=True); input()\n"
    talks.write("i.py", ask + "sys.exit(42 if sys.stdin.read() == '5\\n' else 43)")
    source = talk + "print(5, flush=True); os.close(1); sys.stdin.read()"
    assert talks.submit("a.py", source, "-t", 5).verdict == "AC"


def test_a_long_conversation_is_judged_and_its_end_shown(talks):
    talks.write("c/1.in", "3000\n")
    talks.write("right.py", RIGHT)
    talks.write("wrong.py", RIGHT.replace("2 * n", "2 * n + (n == 2500)"))
    done = talks.judge("right.py", "wrong.py", "-t", 5)
    right, wrong = done.json["solutions"]
    assert right["verdict"] == "AC"
    assert wrong["verdict"] == "WA"
    assert wrong["cases"][0]["conversation"].endswith("<2499\n>4998\n<2500\n>5001")
    assert "│ >5001" in done.err


def test_the_solution_cannot_read_the_hidden_input(talks):
    require(talks, "read the answers")
    talks.write("c/notes.txt", "so that the folder is not hidden whole")
    done = talks.submit("a.py", f"open('{talks.folder}/c/1.in')\n{RIGHT}")
    assert done.verdict == "RTE"
    assert "PermissionError" in done.err


def test_what_a_testlib_interactor_writes_is_checked(talks):
    talks.write("i.py", TESTLIB)
    talks.write("c/1.out", "40\n")
    talks.write("a.py", RIGHT)
    talks.write("b.py", RIGHT.replace("2 *", "3 *"))
    solutions = talks.judge("a.py", "b.py", "--checker-style", "testlib").json["solutions"]
    assert [each["verdict"] for each in solutions] == ["AC", "WA"]


def test_stress_needs_no_brute_force_with_an_interactor(talks):
    talks.write(
        "gen.py", "import random, sys; random.seed(sys.argv[1]); print(random.randint(1, 50))"
    )
    talks.write("a.py", RIGHT.replace("2 * n", "2 * n + (n == 6)"))
    done = talks("stress", "a.py", "--gen", "gen.py", "--interactor", "i.py", "--json", "-")
    assert done.json["failure"]["input"] == "7\n"


def as_package(harness, kind, validator, limits=""):
    settings = f"problem_format_version: 2025-09\ntype: {kind}\nlimits: {{time_limit: 1, {limits}}}"
    harness.write("p/problem.yaml", settings)
    harness.write("p/output_validator/v.py", validator)
    harness.write("p/data/secret/1.in", "3\n")
    harness.write("p/data/secret/1.ans", "3\n")
    harness.judge_options = ["--problem", "p"]


@pytest.mark.parametrize(
    "source",
    ["1 / 0", "print(0, flush=True); input()", "while True: pass", "import time; time.sleep(20)"],
)
def test_a_broken_interactor_is_not_the_contestants_fault(harness, source):
    as_package(harness, "interactive", source, "validation_time: 0.3")
    done = harness.submit("a.py", RIGHT)
    assert done.verdict == "JE"
    assert done.code == 3
    assert "The interactor" in done.err


# The solution hears a number and then a 0, and must give back the number each time.
TWO_PASSES = """import os, sys
data, feedback = open(sys.argv[1]).read(), sys.argv[3]
if INTERACTIVE: print(data.strip(), flush=True)
said = input()
if os.path.exists(feedback + "state"): sys.exit(42 if said == open(feedback + "state").read() else 43)
open(feedback + "state", "w").write(data.strip())
open(feedback + "nextpass.in", "w").write(said + "\\n")
sys.exit(42)"""
SMUGGLER = """import ctypes, os
libc, n = ctypes.CDLL(None), int(input())
places = ["note", "/dev/shm/harness-test-note"]
if n:
    libc.shmget(0x48415200 + n, 64, 0o1666), [open(each, "w").close() for each in places]
print(0 if n else 3 * (libc.shmget(0x48415203, 64, 0) >= 0 or any(map(os.path.exists, places))))"""


@pytest.mark.parametrize("kind", ["multi-pass", "[multi-pass, interactive]"])
def test_only_the_validator_carries_anything_between_passes(harness, kind):
    require(harness, "write to /dev/shm")
    as_package(harness, kind, f"INTERACTIVE = {'interactive' in kind}\n{TWO_PASSES}")
    harness.write("a.py", "print(input())")
    harness.write("b.py", SMUGGLER)
    right, smuggler = harness.judge("a.py", "b.py", "-j", 1, "--fresh").json["solutions"]
    assert right["verdict"] == "AC"
    assert smuggler["verdict"] == "WA"
    assert smuggler["cases"][0]["message"].startswith("in pass 2")


@pytest.mark.parametrize(
    ("code", "words"), [(42, "more than the problem's 2"), (43, "nextpass.in")]
)
def test_a_validator_that_breaks_the_rules_of_passes(harness, code, words):
    as_package(
        harness, "multi-pass", f"import sys; open(sys.argv[3] + 'nextpass.in', 'w'); exit({code})"
    )
    done = harness.submit("a.py", "")
    assert done.verdict == "JE"
    assert words in done.err


def test_the_template_passes_check_and_can_be_exported(harness):
    assert harness("new", ".", "--template", "interactive").code == harness("check").code == 0
    assert "halving.py passes" in harness("export", "--format", "icpc", "--out", "p").out
    assert harness.snapshot("p/data/sample")["001-sample-1.interaction"].startswith(b"<10\n>5\n")


def test_an_exported_testlib_interactor_keeps_its_verdicts(harness):
    harness.write("reference/i.py", TESTLIB)
    harness.write("reference/solutions/accepted/a.py", RIGHT)
    harness.write("reference/valid.py", "exit(42)")
    harness.write("reference/statement.tex", "Double it.")
    harness.write(
        "reference/problem.py",
        "from harness import Problem, Program\n"
        "PROBLEM = Problem(name='Double', validator=Program('reference/valid.py'), interactor=Program('reference/i.py', 'testlib'),"
        " reference=Program('reference/solutions/accepted/a.py'))",
    )
    harness.write(
        "generators/plan.py",
        "from harness import *\nPLAN = Plan(families=[Family('a', '', lambda *_: '1\\n', 1)])",
    )
    assert "a.py passes" in harness("export", "--format", "domjudge", "--out", "p.zip").out
    assert harness.submit("b.py", RIGHT.replace("2 *", "3 *"), "--problem", "p.zip").verdict == "WA"
