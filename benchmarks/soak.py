"""Judge right programs on a very busy machine, and count the verdicts that are wrong.

    python -m benchmarks.soak

Each program uses half of its time limit, and is built with an empty cache. A sleeper must still
get TLE.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

PROGRAMS = Path(__file__).with_name("programs")
LOOPS_A_CORE = 10
# Ends by itself if this process is killed.
_BUSY_LOOP = "while kill -0 $PPID; do :; done"


class Entry(NamedTuple):
    name: str
    tool: str
    seconds: float
    runs: int
    verdict: str = "AC"


ENTRIES = (
    Entry("threads.c", "gcc", 0.4, 50),
    Entry("children.c", "gcc", 0.4, 50),
    Entry("thread.py", "python3", 0.4, 50),
    Entry("Spin.java", "javac", 1, 25),
    Entry("spin.js", "node", 0.6, 25),
    Entry("header.cpp", "g++", 0.4, 5),
    Entry("cold.go", "go", 0.4, 5),
    Entry("sleeper.py", "python3", 0.4, 2, "TLE"),
)


@contextmanager
def busy_machine(loops: int) -> Iterator[None]:
    """Each loop has a session of its own, since the kernel may share a core out by sessions."""
    with ExitStack() as stack:
        for _ in range(loops):
            loop = subprocess.Popen(["sh", "-c", _BUSY_LOOP], start_new_session=True)
            stack.enter_context(loop)
            stack.callback(loop.kill)
        yield


def verdicts(entry: Entry, folder: Path, jobs: int) -> Counter[str]:
    """The input of each case is how many milliseconds to work for."""
    cases = folder / entry.name
    cases.mkdir()
    for number in range(entry.runs):
        (cases / f"{number}.in").write_text(f"{entry.seconds * 500:.0f}\n")
        (cases / f"{number}.out").write_text("done\n")
    options = ["--cases", cases, "-t", entry.seconds, "-j", jobs, "--all", "--json", "-"]
    done = subprocess.run(
        [sys.executable, "-m", "harness", "judge", str(PROGRAMS / entry.name), *map(str, options)],
        cwd=folder,
        env=os.environ | {"HARNESS_CACHE": str(folder / "cache")},
        capture_output=True,
        text=True,
    )
    if not done.stdout:
        return Counter({done.stderr.strip(): entry.runs})
    [solution] = json.loads(done.stdout)["solutions"]
    found = Counter(case["verdict"] for case in solution["cases"])
    return found or Counter({solution["verdict"]: entry.runs})


def main() -> int:
    cores, runs, wrong = len(os.sched_getaffinity(0)), 0, 0
    with tempfile.TemporaryDirectory() as folder, busy_machine(LOOPS_A_CORE * cores):
        for entry in ENTRIES:
            if not shutil.which(entry.tool):
                print(f"{entry.name:12} not run: {entry.tool} is missing")
                continue
            found = verdicts(entry, Path(folder), 2 * cores)
            runs += entry.runs
            wrong += entry.runs - found[entry.verdict]
            print(f"{entry.name:12} must get {entry.verdict}: {dict(found)}", flush=True)
    print(f"{wrong} wrong verdicts in {runs} runs, beside {LOOPS_A_CORE * cores} busy loops")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main())
