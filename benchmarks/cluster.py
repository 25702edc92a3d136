"""A rejudge on two one-core Dask workers, against a local `-j 2`. Linux only.

    python -m benchmarks.cluster

Every submission is another source file, and every round begins with no build in any cache.
"""

import contextlib
import os
import shutil
import statistics
import tempfile
from pathlib import Path
from typing import Any

import psutil

from benchmarks.speed import ACCEPTED, HARNESS, Command, boards, report
from tests.cluster.scheduler import Cluster

SUBMISSIONS, CASES, ROUNDS = 500, 100, 3


def submissions() -> None:
    """One in five is wrong, and stops early."""
    wrong = ACCEPTED.parent / "wrong_answer" / "finish_at_99.py"
    os.mkdir("contest")
    for number in range(SUBMISSIONS):
        source = (ACCEPTED / "bfs.py" if number % 5 else wrong).read_text()
        Path(f"contest/{number}.py").write_text(f"{source}# {number}\n")


def loopback_bytes() -> int:
    return psutil.net_io_counters(pernic=True)["lo"].bytes_sent


def main() -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PATH"] = f"{HARNESS.parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ["HARNESS_CACHE"] = f"{folder}/cache"
        submissions()
        # The exit code is 1, since some are wrong.
        judge = [
            "sh",
            "-c",
            '"$@"; test $? = 1',
            "-",
            HARNESS,
            "judge",
            "contest",
            "--cases",
            boards(CASES),
        ]
        start: Any = Cluster
        cluster = start(f"{folder}/cluster", os.environ)
        with contextlib.closing(cluster):
            for name in ("one", "two"):
                cluster.add(name)
            cluster.settle()
            scheduler, rounds = psutil.Process(cluster.scheduler.pid), []
            for _ in range(ROUNDS):
                for builds in list(Path().glob("**/cache/builds")):
                    shutil.rmtree(builds)
                local = Command([*judge, "-j", 2]).seconds()
                before = loopback_bytes(), sum(scheduler.cpu_times()[:2]), os.times()
                remote = Command([*judge, "--scheduler", cluster.address]).seconds()
                sent, busy = (
                    loopback_bytes() - before[0],
                    sum(scheduler.cpu_times()[:2]) - before[1],
                )
                client = sum(os.times()[2:4]) - sum(before[2][2:4])
                rounds.append((remote, local, sent, busy, client))
    remote, local, traffic, busy, client = map(statistics.median, zip(*rounds, strict=True))
    report(
        f"{SUBMISSIONS} submissions on two workers, against -j 2",
        f"{remote / local:.2f}x",
        "1.25x",
        remote,
        local,
    )
    report("Traffic for each submission", f"{traffic / SUBMISSIONS / 1000:.1f} kB", "")
    report("The scheduler's CPU time for each", f"{busy / SUBMISSIONS * 1000:.1f} ms", "")
    report("The client's CPU time for each", f"{client / SUBMISSIONS * 1000:.1f} ms", "")


if __name__ == "__main__":
    main()
