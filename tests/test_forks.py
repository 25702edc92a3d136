"""A fork of a started interpreter gives the verdict that a new one would."""

import sys

import pytest

from harness import Judge
from tests.driver import SUM

# A fork is the child of an interpreter that runs with -c.
FORKED = "import sys\nforked = '-c' in sys.orig_argv\n"
PROGRAMS = {
    "open(0)": "print(sum(map(int, open(0).read().split())))",
    "buffer": "sys.stdout.buffer.write(b'%d' % sum(map(int, sys.stdin.buffer.read().split())))",
    "os.read": "import os; os.write(1, b'%d' % sum(map(int, os.read(0, os.fstat(0).st_size).split())))",
    "/dev/stdin": "print(sum(map(int, open('/dev/stdin').read().split())))",
    "wrapped": f"import io\nsys.stdout = io.TextIOWrapper(open(1, 'wb', closefd=False))\n{SUM}",
    "unclosed": "out = open(1, 'w'); out.write('3')",
    "unclosed, extra": f"out = open(1, 'w', closefd=False); out.write('4')\n{SUM}",
    "finalizer": f"class A:\n    def __del__(self): print(4)\na = A()\n{SUM}",
    "generator": f"def f():\n    try: yield\n    finally: print(4)\ng = f(); next(g)\n{SUM}",
    "thread": "import threading, time; threading.Thread(target=lambda: (time.sleep(0.01), print(3))).start()",
    "late thread": f"import threading, time; threading.Thread(target=lambda: (time.sleep(0.01), print(4))).start()\n{SUM}",
    "atexit": "import atexit; atexit.register(print, 3)",
    "late atexit": f"import atexit; atexit.register(print, 4)\n{SUM}",
    "exit()": f"{SUM}exit()",
    "exit(1)": f"{SUM}exit(1)",
    "exit(0.0)": f"{SUM}sys.exit(0.0)",
    "os._exit": f"import os\n{SUM}os._exit(0)",
    "names": "import os; assert __name__ == '__main__' and sys.argv == [__file__]\n"
    f"assert sys.path[0] == os.path.dirname(__file__) and not os.listdir()\n{SUM}",
    "globals": f"assert len([name for name in globals() if name[0] != '_']) == 2\n{SUM}",
    "unimported": f"import os\nassert not {{'ctypes', '_socket', 'gc'}} - {{'gc'}} <= sys.modules.keys()\n{SUM}",
    "submodule": f"import importlib\nimportlib.machinery\n{SUM}",
    "recursion": "sys.setrecursionlimit(10**6)\ndef f(n): return f(n - 1) if n else 3\nprint(f(50_000))",
    "too deep": "def f(n): return f(n - 1) if n else 3\nprint(f(1000))",
    "own module": "import helper; helper.seen.append(1); print(len(helper.seen) + 2)",
    "module state": "import math; math.seen = getattr(math, 'seen', 2) + 1; print(math.seen)",
    "file state": "open('f', 'a').write('abc'); print(len(open('f').read()))",
    "kills its parent": f"import os\nif forked: os.kill(os.getppid(), 9)\n{SUM}",
    "leaves a child": "import os, time\nif not os.fork(): time.sleep(9); os._exit(0)\nprint(3)",
}


@pytest.fixture
def three(sums, monkeypatch):
    for number in (2, 3):
        sums.write(f"sums/{number}.in", "1 2\n")
        sums.write(f"sums/{number}.out", "3\n")
    for name in ("HARNESS_CACHE", "XDG_CONFIG_HOME", "PATH"):
        monkeypatch.setenv(name, sums.environment[name])
    monkeypatch.chdir(sums.folder)
    return sums


def test_verdicts_are_those_of_a_fresh_interpreter(three):
    three.write("helper.py", "seen = []")
    paths = [three.write(f"{n}.py", FORKED + source) for n, source in enumerate(PROGRAMS.values())]

    def verdicts(fresh):
        with Judge(cases="sums", jobs=1, fresh=fresh) as judge:
            results = judge.submit_all(paths, all_cases=True)
        return {
            name: [case.verdict for case in each.cases]
            for name, each in zip(PROGRAMS, results, strict=True)
        }

    forked = verdicts(False)
    assert forked == verdicts(True)
    failing = {
        "unclosed, extra",
        "finalizer",
        "generator",
        "late thread",
        "late atexit",
        "exit(1)",
        "exit(0.0)",
        "os._exit",
        "too deep",
    }
    assert {name for name in forked if forked[name] != ["AC"] * 3} - {"submodule"} == failing


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_quick_passes_are_forked_unless_that_is_turned_off(three):
    three.write("a.py", FORKED + "print(3 * forked)")
    # On a very busy machine a forked run is given up, so one pass is enough to show it.
    assert "AC" in [case["verdict"] for case in three.judge("a.py", "--all").solution["cases"]]
    assert three.judge("a.py", "--fresh").verdict == "WA"


@pytest.mark.parametrize(
    ("trouble", "options"),
    [
        ("import time\nwhile time.process_time() < 0.06: pass", ["-t", 0.1]),
        ("kept = b'x' * (20 << 20)", ["-m", 48]),
    ],
)
def test_a_run_near_a_limit_is_not_left_to_a_fork(three, trouble, options):
    assert (
        three.submit(
            "a.py", f"{FORKED}if forked:\n    exec({trouble!r})\nprint(3 * forked)", *options
        ).verdict
        != "AC"
    )


def test_each_run_has_its_own_random_numbers_and_hashes(three):
    for number in range(4, 40):
        three.write(f"sums/{number}.in", "")
        three.write(f"sums/{number}.out", "3\n")
    three.write("coin.py", "import random; print(random.choice([3, 4]))")
    three.write("order.py", "for word in {'3', '4'}: last = word\nprint(last)")
    for each in three.judge("coin.py", "order.py", "--all", "-j", 1).json["solutions"]:
        assert 3 <= sum(case["verdict"] == "AC" for case in each["cases"]) <= 36
