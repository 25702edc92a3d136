"""The judge's speed, as ratios to a bare spawn-and-wait loop and to `oj t`. Linux only.

    python -m benchmarks.speed

The commands of each comparison take turns, so that the machine's noise falls on all alike.
"""

import contextlib
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from harness.core.model import Limits
from harness.process.sandbox import Sandbox
from harness.process.workspace import Workspace
from harness.programs.build import Builder
from harness.programs.program import Program

ROOT = Path(__file__).resolve().parents[1]
ACCEPTED = ROOT / "reference" / "solutions" / "accepted"
HARNESS = Path(sys.executable).with_name("harness")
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


def judge(solution: object, cases: int, jobs: int = 1) -> Command:
    return Command([HARNESS, "judge", solution, "--cases", cases, "-j", jobs])


def floor(program: Program, cases: int) -> Command:
    job = program.job(program.limits(Limits()))
    inputs = b"".join(bytes(path) + b"\n" for path in Path(str(cases)).glob("*.in"))
    return Command(["./floor", *job.argv], inputs, dict(job.environment))


def peak_mib(command: Command) -> float:
    process = subprocess.Popen(list(map(str, command.argv)), stdout=subprocess.DEVNULL)
    return os.wait4(process.pid, 0)[2].ru_maxrss / 1024


def prepare() -> list[Program]:
    for count in (200, 1000, 10_000):
        Command([HARNESS, "gen", "--family", "uniform", "--count", count, "--out", count]).seconds()
    # oj refuses a folder that holds any other file.
    os.remove("200/manifest.json")
    Command(["gcc", "-O2", "-o", "floor", ROOT / "benchmarks" / "floor.c"]).seconds()
    Command([sys.executable, "-m", "venv", "peer"]).seconds()
    Command(["peer/bin/pip", "install", PEER, "setuptools"]).seconds()
    names = ("bfs.cpp", "bfs.py", "FloydWarshall.java")
    with Builder(Sandbox(), 1, Workspace(Path())) as builder:
        return [builder.build_tool(ACCEPTED / name, "solution") for name in names]


def report(measure: str, figure: str, target: str, *seconds: float) -> None:
    print(f"{measure:42}{figure:>16}   target {target:12}", *(f"{each:.3f} s" for each in seconds))


def measure() -> None:
    cpp, python, java = prepare()
    binary = shutil.copy(cpp.argv[0], "./solution")
    # oj looks for an update when it starts, so it gets no network.
    peer = Command(["unshare", "-rn", "peer/bin/oj", "t", "-c", binary, "-d", 200])
    ours, theirs, least = medians(9, judge(binary, 200), peer, floor(cpp, 200))
    report("200 cases, against oj t", f"{theirs / ours:.1f}x faster", "4x", ours, theirs, least)

    few, many, few_least, many_least = medians(
        5, judge(binary, 1000), judge(binary, 10_000), floor(cpp, 1000), floor(cpp, 10_000)
    )
    further = (many - few) / (many_least - few_least)
    report("Each further case, against the floor", f"{further:.2f}x", "3x", many, many_least)
    report("10,000 cases against 1,000", f"{many / few:.1f}x", "10x", many, few)
    report("The judge at 10,000 cases", f"{peak_mib(judge(binary, 10_000)):.0f} MiB", "150 MB")

    one, two, least = medians(
        7, judge(python.name, 200), judge(python.name, 200, 2), floor(python, 200)
    )
    report("Python, against its floor", f"{one / least - 1:+.0%}", "+10%", one, least)
    report("Python, -j 2 against -j 1", f"{one / two:.2f}x faster", "1.7x", two, one)
    ours, least = medians(3, judge(java.name, 200), floor(java, 200))
    report("Java, against its floor", f"{ours / least - 1:+.0%}", "+10%", ours, least)

    ours, least = medians(21, Command([HARNESS, "--help"]), Command([sys.executable, "-c", ""]))
    report("--help, over bare Python", f"{(ours - least) * 1000:.0f} ms", "100 ms", ours, least)


def main() -> None:
    # As after `pip install`: bytecode is cached, and python3 is this environment's.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PATH"] = f"{HARNESS.parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        measure()


if __name__ == "__main__":
    main()
