"""The judge's speed, as ratios to a bare spawn-and-wait loop and to `oj t`. Linux only.

    python -m benchmarks.speed [PART...]

The commands of each comparison take turns, so that the machine's noise falls on all alike.
"""

import contextlib
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
ACCEPTED = ROOT / "reference" / "solutions" / "accepted"
PROGRAMS = ROOT / "benchmarks" / "programs"
HARNESS = Path(sys.executable).with_name("harness")
LIBRARIES = (
    "import click, dataclasses, hashlib, json, pathlib, pickle, platformdirs, subprocess, tomllib"
)
PEER = "online-judge-tools==11.5.1"


class Command(NamedTuple):
    argv: Sequence[object]
    stdin: bytes = b""
    environment: dict[str, str] | None = None

    def seconds(self) -> float:
        argv, started = list(map(str, self.argv)), time.perf_counter()
        subprocess.run(
            argv, input=self.stdin, env=self.environment, capture_output=True, check=True
        )
        return time.perf_counter() - started


def medians(rounds: int, *commands: Command) -> list[float]:
    times = [[command.seconds() for command in commands] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def judge(solution: object, cases: object, *options: object, jobs: int = 1) -> Command:
    return Command([HARNESS, "judge", solution, "--cases", cases, "-j", jobs, *options])


def floor(argv: Sequence[object], cases: int) -> Command:
    inputs = b"".join(bytes(path) + b"\n" for path in Path(str(cases)).glob("*.in"))
    return Command(["./floor", *argv], inputs, {"LANG": "C.UTF-8"})


def peak_mib(command: Command) -> float:
    """Of the judge's own process, since the kernel's figure takes in every descendant."""
    process, peak = subprocess.Popen(list(map(str, command.argv)), stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
            peak = int(found[1])
        time.sleep(0.005)
    return peak / 1024


def report(measure: str, figure: str, target: str, *seconds: float) -> None:
    times = (f"{each:.3f} s" for each in seconds)
    print(f"{measure:46}{figure:>14}   target {target:9}", *times, flush=True)


def boards(count: int) -> int:
    if not os.path.exists(str(count)):
        Command([HARNESS, "gen", "--family", "uniform", "--count", count, "--out", count]).seconds()
        # oj refuses a folder that holds any other file.
        os.remove(f"{count}/manifest.json")
    return count


def peer() -> None:
    Command([sys.executable, "-m", "venv", "peer"]).seconds()
    Command(["peer/bin/pip", "install", PEER, "setuptools"]).seconds()
    # oj looks for an update when it starts, so it gets no network.
    oj = Command(["unshare", "-rn", "peer/bin/oj", "t", "-c", "./bfs", "-d", boards(200)])
    disabled = os.environ | {"HARNESS_DISABLE": "namespaces,landlock,proc"}
    command = judge("./bfs", 200)
    ours, plain, theirs = medians(9, command, command._replace(environment=disabled), oj)
    report("200 C++ cases, against oj t", f"{theirs / ours:.1f}x faster", "7x", ours, theirs)
    report("The same on the plain backend", f"{theirs / plain:.1f}x faster", "2x", plain, theirs)


def cpp() -> None:
    commands = (judge("./bfs", boards(1000)), judge("./bfs", boards(10_000)))
    few, many, few_least, many_least = medians(
        5, *commands, floor(["./bfs"], 1000), floor(["./bfs"], 10_000)
    )
    further = (many - few) / (many_least - few_least)
    report("Each further C++ case, against the floor", f"{further:.2f}x", "1.3x", many, many_least)
    in_c = floor(["./bfs"], 10_000)
    in_python = in_c._replace(argv=[sys.executable, ROOT / "benchmarks" / "floor.py", "./bfs"])
    python_least, least = medians(3, in_python, in_c)
    report("A floor in Python, against that in C", f"{python_least / least:.2f}x", "", python_least)
    report("The judge at 10,000 cases", f"{peak_mib(commands[1]):.0f} MiB", "150 MB")


def python() -> None:
    source = ACCEPTED / "bfs.py"
    Command([sys.executable, "-m", "venv", "--without-pip", "clean"]).seconds()
    environment = os.environ | {"PATH": f"{os.path.abspath('clean/bin')}:{os.environ['PATH']}"}
    commands = (
        judge(source, boards(200), *options)._replace(environment=environment)
        for options in ([], ["--fresh"])
    )
    forked, fresh, least = medians(7, *commands, floor(["clean/bin/python", source], 200))
    report(
        "200 Python cases, against their floor", f"{forked / least:.2f}x", "0.25x", forked, least
    )
    report("The same with --fresh", f"{fresh / least:.2f}x", "", fresh, least)


def java() -> None:
    Command(["javac", "-d", "classes", source := ACCEPTED / "FloydWarshall.java"]).seconds()
    argv = [
        shutil.which("java"),
        "-XX:+UseSerialGC",
        "-XX:-UsePerfData",
        "-cp",
        "classes",
        source.stem,
    ]
    ours, least = medians(3, judge(source, boards(50)), floor(argv, 50))
    report("50 Java cases, against their floor", f"{ours / least:.2f}x", "", ours, least)


def batch() -> None:
    Command(["gcc", "-O2", "-o", "work", PROGRAMS / "children.c"]).seconds()
    for name, text in {"one/1.in": "50\n", "one/1.out": "done\n"}.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    os.mkdir("class")
    for number in range(200):
        shutil.copy("work", f"class/{number}")
    one, two = medians(3, judge("class", "one"), judge("class", "one", jobs=2))
    report(
        "200 submissions of 50 ms, -j 2 against -j 1", f"{one / two:.2f}x faster", "1.7x", two, one
    )


def large() -> None:
    os.mkdir("large")
    for name in ("1.in", "1.out"):
        Path("large", name).write_bytes(b"123456789 123456789\r\n" * 10**7)
    Path("checker.py").write_text("exit(42)")
    for title, options in {"": [], ", with a checker": ["--checker", "checker.py"]}.items():
        command = judge("--command=cat", "large", *options)
        report(
            f"The judge on 200 MB with CRLF{title}",
            f"{peak_mib(command):.0f} MiB",
            "100 MB",
            command.seconds(),
        )


def stress() -> None:
    """Inputs a second, against the loop that contestants write."""
    sources = {
        "py": (
            "import random, sys; random.seed(sys.argv[1]); print(*random.sample(range(99), 9))",
            "print(sum(map(int, input().split())))",
        ),
        "cpp": (
            '#include <cstdio>\n#include <cstdlib>\nint main(int, char **v) { srand(atoi(v[1])); for (int n = 9; n--;) printf("%d ", rand() % 99); }',
            '#include <cstdio>\nint main() { int s = 0; for (int n; scanf("%d", &n) > 0;) s += n; printf("%d\\n", s); }',
        ),
    }
    for (kind, (generator, solution)), target in zip(sources.items(), ("10x", "3x"), strict=True):
        names = [f"{role}.{kind}" for role in ("gen", "sol", "brute")]
        for name, source in zip(names, (generator, solution, solution), strict=True):
            Path(name).write_text(source)
            if kind == "cpp":
                Command(["g++", "-O2", "-o", f"{name}.exe", name]).seconds()
        gen, sol, brute = (f"python3 {name}" if kind == "py" else f"./{name}.exe" for name in names)
        turns = 60 if kind == "py" else 500
        loop = f"for i in $(seq {turns}); do {gen} $i >in; {sol} <in >a; {brute} <in >b; diff a b || break; done"
        ours = [
            HARNESS,
            "stress",
            names[1],
            "--gen",
            names[0],
            "--brute",
            names[2],
            "-j",
            1,
            "--budget",
            3,
            "--json",
            "found.json",
        ]
        ratios = []
        for _ in range(3):
            Command(ours).seconds()
            rate = json.loads(Path("found.json").read_text())["tried"] / 3
            ratios.append(rate * Command(["bash", "-c", loop]).seconds() / turns)
        report(
            f"stress on {kind}, against a shell loop",
            f"{statistics.median(ratios):.1f}x faster",
            target,
        )


def sets() -> None:
    """A generator that uses a set, against one that does not."""
    Path("sum.py").write_text("print(sum(map(int, input().split())))")
    start = "import random, sys; random.seed(sys.argv[1]); numbers = random.sample(range(99), 9)\n"
    Path("plain.py").write_text(start + "print(*numbers)")
    Path("with_a_set.py").write_text(start + "print(*set(numbers))")
    ratios = []
    for _ in range(3):
        tried = []
        for generator in ("with_a_set.py", "plain.py"):
            options = "--brute", "sum.py", "-j", 1, "--budget", 2, "--json", "found.json"
            Command([HARNESS, "stress", "sum.py", "--gen", generator, *options]).seconds()
            tried.append(json.loads(Path("found.json").read_text())["tried"])
        ratios.append(tried[0] / tried[1])
    report("stress with a set, against without", f"{statistics.median(ratios):.2f}x as fast", "1x")


def interaction() -> None:
    """The whole command, against the same two programs on bare pipes."""
    for side in ("asker", "answerer"):
        Command(["gcc", "-O2", "-static", "-o", side, PROGRAMS / f"{side}.c"]).seconds()
    os.mkdir("talk")
    Path("talk/1.in").write_text("100000\n")
    os.mkfifo("back")
    bare = Command(["sh", "-c", "./answerer <back | ./asker talk/1.in >back; test $? = 42"])
    ours, least = medians(
        15, judge("./answerer", "talk", "--interactor", "./asker", "-t", 20), bare
    )
    report("100,000 exchanges, against bare pipes", f"{ours / least:.2f}x", "1.5x", ours, least)


def calls() -> None:
    """The same function is called by harness, and by a few lines that read the input."""
    function = "def scale(a, k):\n    return [x * k for x in a]\n"
    reading = (
        "n, k = map(int, input().split())\n"
        "a = list(map(int, input().split()))\n"
        "print(' '.join(map(str, scale(a, k))))\n"
    )
    Path("function.py").write_text(function)
    Path("whole.py").write_text(function + reading)
    for most in (100, 200_000):
        spec = Path(f"{most}.spec")
        spec.write_text(f"n k\na[n]\nwhere\n1 <= n <= {most}\n-10^9 <= a, k <= 10^9\n")
        cases = f"scale-{most}"
        Command(
            [HARNESS, "gen", "--spec", spec, "--reference", "whole.py", "--out", cases]
        ).seconds()
        called = judge("function.py", cases, "--spec", spec, "--call", "scale(a, k)")
        called.seconds()
        ours, own = medians(15, called, judge("whole.py", cases))
        measure = f"--call with n <= {most:,}, against own reading"
        report(measure, f"{ours / own:.2f}x", "1.3x", ours, own)


def start() -> None:
    bare, with_click, with_libraries, ours = medians(
        21,
        *(Command([sys.executable, "-c", code]) for code in ("", "import click", LIBRARIES)),
        judge(ACCEPTED / "bfs.cpp", boards(1)),
    )
    report("judge on one case, against bare Python", f"{ours / bare:.1f}x", "8x", ours, bare)
    report("Importing click alone", f"{with_click / bare:.1f}x", "", with_click)
    report("Importing all its libraries", f"{with_libraries / bare:.1f}x", "", with_libraries)


PARTS = (peer, cpp, python, java, batch, large, stress, sets, interaction, calls, start)


def main() -> None:
    # As after `pip install`: bytecode is cached, and python3 is this environment's.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PATH"] = f"{HARNESS.parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Command(["gcc", "-O2", "-o", "floor", ROOT / "benchmarks" / "floor.c"]).seconds()
        Command(["g++", "-O2", "-static", "-o", "bfs", ACCEPTED / "bfs.cpp"]).seconds()
        for part in PARTS:
            if part.__name__ in sys.argv or not sys.argv[1:]:
                part()


if __name__ == "__main__":
    main()
