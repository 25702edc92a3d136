"""How often `slowest` and `gen --spec` break solutions that pass a uniform largest input.

It also finds the exponents of programs whose growth is known.

python -m benchmarks.slowest [growth] [PROBLEM ...]
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from benchmarks.speed import HARNESS, PROGRAMS

LIMITS = ("-t", "2", "-m", "512")


def harness(*arguments: object) -> Any:
    argv = [str(HARNESS), *map(str, arguments)]
    done = subprocess.run(
        argv, capture_output=True, text=True, check=False, cwd=tempfile.gettempdir()
    )
    if done.returncode > 1:
        sys.exit(done.stderr)
    return json.loads(done.stdout) if "--json" in argv else None


def verdict(solution: Path, cases: Path) -> str:
    [result] = harness("judge", solution, "--cases", cases, *LIMITS, "--json", "-")["solutions"]
    return f"{result['verdict']} {result['cases'][-1]['name']}"


def measure(folder: Path, cases: Path) -> None:
    spec = folder / "input.spec"
    [right] = folder.glob("right.*")
    harness("gen", "--spec", spec, "--reference", right, "--out", cases)
    for solution in sorted(path for path in folder.glob("*.*") if path != spec):
        start = time.monotonic()
        found = harness("slowest", solution, *LIMITS, "--seed", 1, "--json", "-")
        seconds = time.monotonic() - start
        print(
            f"{folder.name}/{solution.name}",
            f"uniform: {verdict(solution, cases / 'largest-1.in')}",
            f"gen: {verdict(solution, cases)}",
            f"slowest: {found['verdict']} in {seconds:.0f} s, growth {found['growth']}",
            found["shape"],
            sep=" | ",
            flush=True,
        )


def measure_growth(folder: Path) -> None:
    for solution in sorted(path for path in folder.glob("*.*") if path.suffix != ".spec"):
        found = harness("slowest", solution, *LIMITS, "--budget", 8, "--seed", 1, "--json", "-")
        print(f"{solution.name} | growth {found['growth']} | {found['shape']}", flush=True)


if __name__ == "__main__":
    if "growth" in sys.argv[1:] or len(sys.argv) == 1:
        measure_growth(PROGRAMS / "growth")
    for problem in sorted((PROGRAMS / "slow").iterdir()):
        if problem.name in sys.argv[1:] or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as scratch:
                measure(problem, Path(scratch))
