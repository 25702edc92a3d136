"""A fork of a started interpreter gives the verdict that a new one would."""

import os
import random
import subprocess
import sys

import pytest

from harness import Judge
from tests.driver import SUM

# A fork is the child of an interpreter that runs with -c.
FORKED = "import sys\nforked = '-c' in sys.orig_argv\n"
DOWN = "def f(n): return f(n - 1) if n else 3\n"
RIGHT = {
    "open(0)": "print(sum(map(int, open(0).read().split())))",
    "buffer": "sys.stdout.buffer.write(b'%d' % sum(map(int, sys.stdin.buffer.read().split())))",
    "os.read": "import os; os.write(1, b'%d' % sum(map(int, os.read(0, os.fstat(0).st_size).split())))",
    "/dev/stdin": "print(sum(map(int, open('/dev/stdin').read().split())))",
    "wrapped": f"import io\nsys.stdout = io.TextIOWrapper(open(1, 'wb', closefd=False))\n{SUM}",
    "unclosed": "out = open(1, 'w'); out.write('3')",
    "own stream": f"import io\nclass Fast(io.IOBase): writable = True\nkept = Fast()\n{SUM}",
    "thread": "import threading, time; threading.Thread(target=lambda: (time.sleep(0.01), print(3))).start()",
    "atexit": "import atexit; atexit.register(print, 3)",
    "exit()": f"{SUM}exit()",
    "names": "import os; assert __name__ == '__main__' and sys.argv == [__file__]\n"
    f"assert sys.path[0] == os.path.dirname(__file__) and not os.listdir()\n{SUM}",
    "globals": f"assert [name for name in dir() if name[0] != '_'] == ['forked', 'sys']\n{SUM}",
    "recursion": f"sys.setrecursionlimit(10**6)\n{DOWN}print(f(50_000))",
    "just deep enough": f"{DOWN}n = f(998); print(n)",
    "just deep enough, by its own limit": f"sys.setrecursionlimit(50)\n{DOWN}n = f(48); print(n)",
    "own module": "import helper; helper.seen.append(1); print(len(helper.seen) + 2)",
    "module state": "import math; math.tau += 1; print(int(math.tau) - 4)",
    "file state": "open('f', 'a').write('abc'); print(len(open('f').read()))",
    "leaves a child": "import os, time\nif not os.fork(): time.sleep(9); os._exit(0)\nprint(3)",
}
WRONG = {
    "unclosed, extra": (f"out = open(1, 'w', closefd=False); out.write('4')\n{SUM}", "WA"),
    "finalizer": (f"class A:\n    def __del__(self): print(4)\na = A()\n{SUM}", "WA"),
    "generator": (
        f"def f():\n    try: yield\n    finally: print(4)\ng = f(); next(g)\n{SUM}",
        "WA",
    ),
    "late atexit": (f"import atexit; atexit.register(print, 4)\n{SUM}", "WA"),
    "os._exit": (f"import os\n{SUM}os._exit(0)", "WA"),
    "exit(1)": (f"{SUM}exit(1)", "RTE"),
    "exit(0.0)": (f"{SUM}sys.exit(0.0)", "RTE"),
    "closed output": (f"import os\n{SUM}os.close(1)", "RTE"),
    "just too deep": (f"{DOWN}n = f(999); print(n)", "RTE"),
    "just too deep, by its own limit": (f"sys.setrecursionlimit(50)\n{DOWN}n = f(49)", "RTE"),
}


@pytest.fixture
def three(sums, monkeypatch):
    add_cases(sums, 3)
    for name in ("HARNESS_CACHE", "XDG_CONFIG_HOME", "PATH"):
        monkeypatch.setenv(name, sums.environment[name])
    monkeypatch.chdir(sums.folder)
    return sums


def add_cases(sums, count):
    for number in range(2, count + 1):
        sums.write(f"sums/{number}.in", "1 2\n")
        sums.write(f"sums/{number}.out", "3\n")


def verdicts(paths, **options):
    with Judge(cases="sums", **options) as judge:
        results = judge.submit_all(paths, all_cases=True)
    return [[case.verdict for case in result.cases] for result in results]


def test_verdicts_are_those_of_a_fresh_interpreter(three):
    three.write("helper.py", "seen = []")
    programs = {name: (source, "AC") for name, source in RIGHT.items()} | WRONG
    sources = [FORKED + source for source, _ in programs.values()]
    paths = [three.write(f"{number}.py", source) for number, source in enumerate(sources)]
    expected = {name: [verdict] * 3 for name, (_, verdict) in programs.items()}
    for fresh in (False, True):
        assert dict(zip(programs, verdicts(paths, jobs=1, fresh=fresh), strict=True)) == expected


IMPORTS = ["import collections", "import typing", "import json", "from math import *", "import re"]
USES = [
    "collections.abc.Mapping",
    "json.decoder",
    "x = isqrt(9)",
    "sys.setrecursionlimit(5000)",
    "input = sys.stdin.readline",
    "seen = {1, 2}; assert 1 in seen",
    "print(end=' ')",
    "sys.stderr.write('note')",
    "def deep(n): return deep(n - 1) if n else 0\ndeep(2000)",
    "log = open('log', 'w'); log.write('x')",
]
ENDS = [SUM] * 5 + [SUM + "sys.exit()", SUM + "sys.exit('no')", SUM + "[][0]", "print(4)", ""]


def in_plain_python(path):
    command = [sys.executable, "-W", "ignore", path]
    done = subprocess.run(command, input=b"1 2\n", capture_output=True, env={}, timeout=60)
    if done.returncode:
        return "RTE"
    return "AC" if done.stdout.split() == [b"3"] else "WA"


def test_ordinary_programs_get_one_verdict_forked_fresh_and_in_plain_python(three):
    rng = random.Random(19)
    paths = []
    for number in range(40):
        lines = rng.sample(IMPORTS, 4) + rng.sample(USES, 2)
        if number % 2:
            rng.shuffle(lines)
        paths.append(
            three.write(f"{number}.py", "\n".join(["import sys", *lines, rng.choice(ENDS)]))
        )
    plain = [in_plain_python(path) for path in paths]
    assert set(plain) == {"AC", "WA", "RTE"}
    expected = [[verdict] * 3 for verdict in plain]
    assert verdicts(paths) == verdicts(paths, fresh=True) == expected


def test_a_later_import_is_not_made_early(three):
    """Whether `typing` imports `collections.abc` first depends on the order of the lines alone."""
    source = "import collections\nif not hasattr(collections, 'abc'): print(3)\nimport typing"
    path = three.write("a.py", source)
    assert verdicts([path]) == [[in_plain_python(path)] * 3]


@pytest.mark.skipif(not os.path.exists("/proc/thread-self/children"), reason="only Linux forks")
def test_a_plain_program_is_forked_unless_that_is_turned_off(three):
    three.write("a.py", FORKED + "print(3 * forked)")
    assert three.judge("a.py").verdict == "AC"
    assert three.judge("a.py", "--fresh").verdict == "WA"


def test_the_traceback_of_a_fork_is_that_of_a_fresh_run(three):
    three.write("a.py", "def f():\n    return 1 / 0\nf()")
    forked, fresh = (three.judge("a.py", *flag).solution["cases"][0] for flag in ([], ["--fresh"]))
    assert "line 2, in f" in forked["stderr"]
    assert forked["stderr"] == fresh["stderr"]


@pytest.mark.parametrize(
    ("burden", "limit"),
    [
        ("import time\nwhile time.process_time() < 0.16: pass", ["-t", 0.3]),
        ("kept = b'x' * (20 << 20)", ["-m", 48]),
    ],
)
def test_a_pass_near_a_limit_is_not_left_to_a_fork(three, burden, limit):
    three.write("a.py", f"{FORKED}{burden}\nprint(3 * forked)")
    assert [case["verdict"] for case in three.judge("a.py", *limit).solution["cases"]] == ["WA"]


@pytest.mark.parametrize("fault", ["print(4)", "1 / 0", "while True: pass"])
def test_a_fork_that_fails_is_not_run_again(three, fault):
    three.write("a.py", f"{FORKED}if forked:\n    {fault}\nprint(3)")
    assert three.judge("a.py", "-t", 0.2, "-j", 1).verdict != "AC"


def test_a_solution_that_is_wrong_now_and_then_is_caught(three):
    add_cases(three, 200)
    source = (
        "a, b = map(int, input().split()); import random; print(a + b + (random.random() < 0.1))"
    )
    assert three.submit("a.py", source).verdict == "WA"


@pytest.mark.parametrize(
    "choice",
    [
        "import random; last = random.choice('34')",
        "for last in {'3', '4'}: pass",
        "kx = ky = dict.fromkeys('34').keys()\nfor last in kx & ky: pass",
    ],
)
def test_each_run_has_its_own_random_numbers_and_hashes(three, choice):
    """With one hash seed for all, or a second chance for each, nearly all would go one way."""
    add_cases(three, 60)
    [results] = verdicts([three.write("a.py", f"{choice}\nprint(last)")], jobs=1)
    assert 10 <= results.count("AC") <= 48
