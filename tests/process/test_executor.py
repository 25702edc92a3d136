"""The executor and its tasks, with real processes where there are any."""

import sys
from contextlib import closing

import pytest

from harness.process.executor import Executor
from harness.process.job import Job
from harness.process.sandbox import Sandbox
from harness.process.tasks import Future, InOrder, Loop
from harness.process.workspace import Workspace
from harness.workflows.search.budget import Budget

OPEN = Sandbox(enabled=False)


class Gates:
    """A loop whose every wait opens the gate that was asked for last."""

    def __init__(self):
        self.waiting, self.started, self.ended = [], [], []
        self.loop = Loop(lambda: self.waiting.pop().succeed(None))

    async def work(self, number):
        self.started.append(number)
        self.waiting.append(gate := Future())
        try:
            await gate
        finally:
            self.ended.append(number)
        return 10 // number


def collect(gates, numbers, width, lead, stop=None):
    async def main():
        found = []
        with InOrder(gates.loop, map(gates.work, numbers), lambda: width, lead) as results:
            async for result in results:
                found.append(result)
                if result == stop:
                    break
        return found

    return gates.loop.finish(main())


def test_results_keep_their_order_whatever_order_they_end_in():
    assert collect(gates := Gates(), [1, 2, 5], 3, 0) == [10, 5, 2]
    assert gates.ended == [5, 2, 1]


def test_work_is_started_only_so_far_ahead_and_is_cancelled_on_leaving():
    assert collect(gates := Gates(), range(1, 1000), 2, 3, stop=10) == [10]
    assert gates.started == sorted(gates.ended) == [1, 2, 3, 4, 5]


def test_an_error_comes_in_its_turn():
    assert collect(Gates(), [1, 0], 2, 0, stop=10) == [10]
    with pytest.raises(ZeroDivisionError):
        collect(Gates(), [1, 0], 2, 0)


def test_shared_work_is_done_once():
    gates = Gates()

    async def twice():
        return [await gates.loop.once("key", lambda: gates.work(2)) for _ in range(2)]

    assert gates.loop.finish(twice()) == [5, 5]
    assert gates.started == [2]


def test_a_budget_follows_its_clock():
    now = [100.0]
    budget = Budget(10, lambda: now[0])
    taken = []
    for item in budget.spend_on(range(99)):
        taken.append((item, budget.share(0.5).left))
        now[0] += 4
    assert taken == [(0, 5), (1, 3), (2, 1)]
    assert budget.left == 0


@pytest.fixture
def executor(tmp_path):
    with closing(Workspace(tmp_path)) as workspace, closing(Executor(3, workspace)) as executor:
        yield executor


def job(code, **details):
    limits = {"cpu_seconds": 20, "wall_seconds": 20, "memory_kib": 1 << 18, "output_bytes": 1 << 22}
    return Job(argv=[sys.executable, "-S", "-c", code], environment={}, **limits, **details)


def meeting(folder, name, count):
    """Ends only once `count` such jobs have started."""
    return job(
        f"import os\nopen('{folder}/{name}', 'w')\nwhile len(os.listdir('{folder}')) < {count}: pass"
    )


def test_as_many_jobs_run_at_once_as_were_asked_for_and_no_more(executor, tmp_path):
    runs = executor.loop.finish(
        executor.gather(executor.run(OPEN, meeting(tmp_path, n, 3)) for n in range(3))
    )
    assert all(run.succeeded and run.crowded for run in runs)
    span = job("import time; print(time.monotonic()); time.sleep(0.1); print(time.monotonic())")
    runs = executor.loop.finish(executor.gather(executor.run(OPEN, span) for _ in range(9)))
    spans = [tuple(map(float, run.stdout.split())) for run in runs]
    assert max(sum(start <= moment < end for start, end in spans) for moment, _ in spans) <= 3


def test_a_job_that_runs_alone_restarts_the_timed_ones_in_its_way(executor, tmp_path):
    log = tmp_path / "log"
    waiter = (
        f"import os\nopen('{log}', 'a').write('w')\nwhile 'a' not in open('{log}').read(): pass"
    )
    started = job(f"import os\nwhile not os.path.exists('{log}') or not open('{log}').read(): pass")

    async def second():
        await executor.run(OPEN, started)
        return await executor.run(OPEN, job(f"open('{log}', 'a').write('a')"), alone=True)

    runs = executor.loop.finish(
        executor.gather([executor.run(OPEN, job(waiter, timed=True)), second()])
    )
    assert log.read_text() == "waw"
    assert runs[0].succeeded is True
    assert runs[1].crowded is False


def test_an_abandoned_job_is_stopped_and_its_worker_goes_on(executor):
    async def main():
        work = [
            executor.run(OPEN, job(code)) for code in ("", *["import time; time.sleep(15)"] * 2)
        ]
        with executor.in_order(work) as results:
            await anext(results)
        return await executor.run(OPEN, job("print(1)"), alone=True)

    assert executor.loop.finish(main()).stdout == b"1\n"


def test_files_of_any_size_go_in_and_come_back(executor):
    large = bytes(range(256)) * 5000
    code = "import os, sys; os.rename('in/a', 'out/b'); sys.stdout.buffer.write(sys.stdin.buffer.read())"
    order = job(code, stdin=large, files={"in/a": large[::-1], "out/": b""}, collect=["out"])
    run = executor.loop.finish(executor.run(OPEN, order))
    assert bytes(run.stdout) == large
    assert bytes(run.files["out/b"]) == large[::-1]
    del run, order
    assert list(executor.workspace.store.folder.iterdir()) == []
