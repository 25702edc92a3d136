"""Waiting for the machine is nobody's fault."""

import os
import sys

import pytest

from benchmarks import soak
from harness.launcher.deadline import Deadline
from harness.process.probe import probe
from tests.driver import is_running
from tests.launcher.test_containment import eventually


def stop_of(samples):
    """`samples` are the seconds since the last, the CPU seconds used in them, and if it is awake."""
    deadline, elapsed, cpu = Deadline(2), 0, 0
    for passed, used, awake in samples:
        elapsed, cpu = elapsed + passed, cpu + used
        if stopped := deadline.check(elapsed, cpu, awake):
            return stopped
    return None


@pytest.mark.parametrize(
    ("samples", "stopped"),
    [
        ([(0.1, 0, False)] * 25, "wall"),
        ([(1, 0.01, True)] * 100, None),
        ([(1, 0.01, True)] * 130, "starved"),
        ([(0.1, 0.1, True)] * 10 + [(0.1, 0, False)] * 12, "wall"),
        ([(0.1, 0.1, True), (30, 0, False)], None),
    ],
    ids=["sleeps", "starves", "starves for good", "works, then sleeps", "ends unwatched"],
)
def test_only_running_and_sleeping_count_towards_the_deadline(samples, stopped):
    assert stop_of(samples) == stopped


@pytest.fixture
def one_busy_core():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        with soak.busy_machine(soak.LOOPS_A_CORE):
            yield
    finally:
        os.sched_setaffinity(0, cores)


@pytest.mark.needs("gcc")
@pytest.mark.usefixtures("one_busy_core")
def test_a_short_soak(tmp_path):
    for entry in soak.ENTRIES:
        if entry.name in ("threads.c", "sleeper.py"):
            assert soak.verdicts(entry._replace(runs=2), tmp_path, 2) == {entry.verdict: 2}


@pytest.mark.usefixtures("one_busy_core")
def test_a_starved_tool_is_waited_for():
    """It works until well past its deadline, but gets a tenth of the core."""
    work = (
        "import time\nend = time.monotonic() + 2\nwhile time.monotonic() < end: pass\nprint('1.0')"
    )
    assert probe([sys.executable, "-S", "-c", work], 1).stdout == "1.0\n"


def test_a_tool_that_hangs_is_ended_with_its_children(tmp_path):
    with pytest.raises(TimeoutError):
        probe(["sh", "-c", f"sleep 60 >/dev/null 2>&1 & echo $! >{tmp_path}/child; wait"], 0.5)
    child = int((tmp_path / "child").read_text())
    eventually(lambda: not is_running(child))


def test_a_compiler_that_is_killed_from_outside_has_not_judged_the_source(sums):
    settings = sums.write("l.toml", "[cpp]\ncompile = ['sh', '-c', 'kill -9 $$']")
    assert sums.submit("a.cpp", "", HARNESS_LANGUAGES=settings).refused("this machine failed")
