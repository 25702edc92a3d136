"""Every command, on a usual job and on one ten times as large. Linux only.

    python -m benchmarks.commands [COMMAND...]

Time and memory should grow no faster than the job. Memory is the peak of the largest process.
"""

import contextlib
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.specs import LIST, SUM_IN_CPP, SUM_IN_JAVA
from benchmarks.speed import ACCEPTED, HARNESS

SUM = "import sys\nprint(sum(map(int, sys.stdin.buffer.read().split())))\n"
# It is only wrong on a long list.
CAPPED = "import sys\nprint(sum(map(int, sys.stdin.buffer.read().split()[:{}])))\n"
SUBMIT = "import harness\nwith harness.Judge(cases='tests') as judge: assert judge.submit('sum.cpp').verdict.name == 'AC'"
# A process begins with the peak of its parent, so that must be a small one.
PEAK = """\
import os, resource, sys
status = os.system(f"{sys.argv[1]} >&2")
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(os.waitstatus_to_exitcode(status))
"""
SEARCH = "import harness\nwith harness.Judge(spec='input.spec') as judge: judge.{}('sum.cpp', budget=3, seed=1)"


def shell(command: str) -> tuple[float, float]:
    """Return its seconds and its peak MiB."""
    started = time.perf_counter()
    done = subprocess.run([sys.executable, "-S", "-c", PEAK, command], capture_output=True)
    assert done.returncode in (0, 1), done.stderr
    return time.perf_counter() - started, int(done.stdout) / 1024


def write(name: str, text: str) -> None:
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def lists(cases: int, length: int) -> None:
    """Lay out a problem whose answer is the sum of its input."""
    rng = random.Random(0)
    write("input.spec", LIST.format(length))
    for case in range(cases):
        numbers = [length, *rng.choices(range(1, 10**9), k=length)]
        write(f"tests/{case}.in", f"{length}\n{' '.join(map(str, numbers[1:]))}\n")
        write(f"tests/{case}.out", f"{sum(numbers)}\n")
    write("sum.py", SUM)
    write("sum.cpp", SUM_IN_CPP)
    write("Main.java", SUM_IN_JAVA)
    shell("harness run sum.cpp </dev/null")


def students(count: int) -> None:
    lists(12, 10)
    for number in range(count):
        write(f"class/student{number}/main.py", f"# {number}\n{SUM}")
    write("roster.csv", "Name\n" + "".join(f"student{number}\n" for number in range(count)))


def problem(cases: int) -> None:
    shell("harness new a")
    plan = Path("a/generators/plan.py")
    more = f"""
@family(count={cases})
def more(rng: Rng, index: int) -> str:
    "Random days."
    return SPEC.write(n=200, profits=[rng.between(-1000, 1000) for _ in range(200)])
PLAN = Plan(families=[more, """
    plan.write_text(plan.read_text().replace("PLAN = Plan(families=[", more))
    shell("harness gen --problem a")


def contest(problems: int) -> None:
    shell("harness new . --contest")
    for number in range(problems):
        shell(f"harness new p{number}")


def graded(count: int) -> None:
    students(count)
    shell("harness grade class --cases tests --csv grades.csv")


def capped(length: int) -> None:
    lists(0, length * 2)
    write("capped.py", CAPPED.format(length))


Job = tuple[Callable[[int], object], str]
JOBS: dict[str, Job] = {
    "judge, 200 cases": (lambda k: lists(200 * k, 10), "harness judge sum.cpp --cases tests"),
    "judge, 200,000 numbers": (lambda k: lists(5, 200_000 * k), "harness judge sum.cpp --cases tests"),
    "judge, 20 solutions": (lambda k: students(20 * k), "harness judge class/*/main.py --cases tests --html a.html"),
    "Judge.submit, 200 cases": (lambda k: lists(200 * k, 10), f'python -c "{SUBMIT}"'),
    "run, 200,000 numbers": (lambda k: lists(1, 200_000 * k), "harness run sum.cpp <tests/0.in"),
    "validate, 200,000 numbers": (lambda k: lists(1, 200_000 * k), "harness validate --spec input.spec tests/0.in"),
    "draft, 500 numbers": (lambda k: lists(3, 500 * k), "harness draft --out -"),
    "stress, failing at 30 numbers": (lambda k: capped(30 * k), "harness stress capped.py --brute sum.py --seed 1"),
    "Judge.stress, 3 s, 200,000 numbers": (lambda k: lists(0, 200_000 * k), f'python -W ignore -c "{SEARCH.format("stress")}"'),
    "slowest, 3 s, 200,000 numbers": (lambda k: lists(0, 200_000 * k), "harness slowest sum.cpp --budget 3 --seed 1"),
    "Judge.slowest, the same": (lambda k: lists(0, 200_000 * k), f'python -c "{SEARCH.format("slowest")}"'),
    "audit, 5 s, 20 cases": (lambda k: lists(20 * k, 1000), "harness audit sum.py --cases tests --reference sum.cpp --budget 5"),
    "gen --spec, 200,000 numbers": (lambda k: lists(0, 200_000 * k), "harness gen --spec input.spec --reference sum.py --out made"),
    "gen --spec, a reference in Java": (lambda k: lists(0, 20_000 * k), "harness gen --spec input.spec --reference Main.java --out made"),
    "grade, 30 students": (lambda k: students(30 * k), "harness grade class --cases tests --csv grades.csv --feedback pages"),
    "grade --only, 30 students": (lambda k: graded(30 * k), "harness grade class --cases tests --csv grades.csv --only student1"),
    "gen, 100 cases": (lambda k: problem(100 * k), "harness gen --problem a --seed 1"),
    "check, 100 cases": (lambda k: problem(100 * k), "harness check --problem a"),
    "time, 100 cases": (lambda k: problem(100 * k), "harness time --problem a"),
    "mutate, 100 cases": (lambda k: problem(100 * k), "harness mutate --problem a --budget 5"),
    "export, 100 cases": (lambda k: problem(100 * k), "harness export --problem a --format icpc --out a.zip"),
    "statement, 2 problems": (lambda k: contest(2 * k), "harness statement --out a.pdf"),
    "new, after 2 problems": (lambda k: contest(2 * k), "harness new last"),
    "show": (lambda k: shutil.copy(next((ACCEPTED.parents[2] / "cases").glob("*.in")), "1.in"), "harness show 1.in"),
    "doctor": (lambda k: None, "harness doctor"),
}  # fmt: skip


def measure(job: Job, scale: int) -> tuple[float, float]:
    prepare, command = job
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        # Builds are kept from job to job, and results are not.
        shutil.rmtree(Path(os.environ["HARNESS_CACHE"], "results"), ignore_errors=True)
        prepare(scale)
        return shell(command)


def compare(name: str, job: Job) -> None:
    (seconds, mib), (more_seconds, more_mib) = measure(job, 1), measure(job, 10)
    usual = f"{seconds:6.2f} s {mib:5.0f} MiB"
    larger = f"{more_seconds / seconds:4.1f}x the time, {more_mib / mib:4.1f}x the memory"
    print(f"{name:38}{usual}   ten times as large: {larger}", flush=True)


def main() -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PATH"] = f"{HARNESS.parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as cache:
        os.environ["HARNESS_CACHE"] = cache
        for name, job in JOBS.items():
            if name.startswith(tuple(sys.argv[1:] or [""])):
                compare(name, job)


if __name__ == "__main__":
    main()
