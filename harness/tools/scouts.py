"""When a search may use a scout in place of an ordinary run. docs/stress.md gives the rules.

A scout only shows that an input is not worth an ordinary run. No failure comes from it.
"""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from time import monotonic

from harness.data.blob import CHUNK
from harness.model.limits import Limits
from harness.process.executor import Executor
from harness.process.job import Job, Run
from harness.process.sandbox import Sandbox
from harness.process.scout import MOST_BYTES, Errand, ScoutPool
from harness.process.tasks import Task
from harness.programs.build import Builder
from harness.programs.runnable import Runnable
from harness.programs.scouting import scout_of

# Most mistakes are found sooner than a scout could be built.
_WARM_UP_SECONDS = 0.5
# The parts of a search that go to ordinary runs all the same, and that a scout may waste.
_ORDINARY_SHARE, _WASTED_SHARE = 0.01, 0.1
# The parts of its time limit that a program may take in an ordinary run, and as a scout.
_START_SHARE, _RUN_SHARE = 0.25, 0.05
_SECONDS_TO_START = 1


@dataclass
class _Record:
    """How a program has done so far, on the inputs that a scout could have had."""

    since: float = field(default_factory=monotonic)
    ordinary_seconds: float = 0
    wasted_seconds: float = 0
    # There is none until an ordinary run has shown that starting it is well within its limits.
    pool: Task[ScoutPool | None] | None = None
    is_dismissed: bool = False

    @property
    def age(self) -> float:
        return monotonic() - self.since

    def pool_to_use(self) -> ScoutPool | None:
        if self.is_dismissed or self.pool is None or not self.pool.done:
            return None
        age = self.age
        if self.ordinary_seconds < age * _ORDINARY_SHARE:
            return None
        return self.pool.result() if self.wasted_seconds < age * _WASTED_SHARE else None


class Scouts:
    def __init__(self, executor: Executor, builder: Builder, warn: Callable[[str], None]) -> None:
        self._executor = executor
        self._builder = builder
        self._warn = warn
        self._records: defaultdict[Runnable, _Record] = defaultdict(_Record)
        self.were_used = False

    async def run(self, program: Runnable, limits: Limits, sandbox: Sandbox, job: Job) -> Run:
        """Carry out a job of a program, by its scout if that ends well and far from any limit."""
        if not _is_simple(program, job):
            return await self._executor.run(sandbox, job)
        record = self._records[program]
        pool = record.pool_to_use()
        if pool is None:
            return await self._ordinary(program, limits, sandbox, job)
        started = monotonic()
        patience = _SECONDS_TO_START + limits.seconds * _RUN_SHARE
        scouted = await self._executor.run(pool, Errand(bytes(job.stdin), patience))
        if scouted and scouted.succeeded and _is_within(scouted, limits, _RUN_SHARE):
            self.were_used = True
            return scouted
        record.wasted_seconds += monotonic() - started
        run = await self._ordinary(program, limits, sandbox, job)
        if not run.succeeded:
            return run
        if scouted is None or scouted.cpu_seconds > limits.seconds:
            # It may have passed a limit by chance, but more likely it did something unusual.
            record.is_dismissed = True
        elif not scouted.succeeded:
            self.dismiss(program)
        return run

    def dismiss(self, program: Runnable) -> None:
        """Its scout has failed where it passes. If that was chance, only ordinary runs can tell."""
        self._records[program].is_dismissed = True
        self._warn(
            f"{program.name} has failed as a scout, and then passed the same input. "
            "It may not be deterministic, so from here on it only gets ordinary runs"
        )

    async def _ordinary(self, program: Runnable, limits: Limits, sandbox: Sandbox, job: Job) -> Run:
        record = self._records[program]
        run = await self._executor.run(sandbox, job)
        record.ordinary_seconds += run.wall_seconds
        is_due = record.pool is None and record.age > _WARM_UP_SECONDS
        if is_due and run.succeeded and _is_within(run, limits, _START_SHARE):
            record.pool = self._executor.loop.start(self._pool(program, limits, sandbox))
        return run

    async def _pool(self, program: Runnable, limits: Limits, sandbox: Sandbox) -> ScoutPool | None:
        scout = await scout_of(self._builder, program)
        if scout is None:
            return None
        # One that has grown too large to be believed is of no more use.
        memory_kib = _believed_kib(limits)
        job = scout.job(limits, memory_kib=memory_kib, file_bytes=MOST_BYTES, output_bytes=0)
        return ScoutPool(sandbox, replace(job, cpu_seconds=math.inf, wall_seconds=math.inf))


def _is_simple(program: Runnable, job: Job) -> bool:
    """Whether it gets nothing but a small input, and gives nothing but its output."""
    has_arguments = len(job.argv) > len(program.argv)
    has_more = has_arguments or job.files or job.links or job.collect or job.piped or job.tripwire
    return not has_more and len(job.stdin) <= CHUNK


def _is_within(run: Run, limits: Limits, share_of_time: float) -> bool:
    is_quick = run.cpu_seconds <= limits.seconds * share_of_time
    return is_quick and run.memory_kib <= _believed_kib(limits)


def _believed_kib(limits: Limits) -> int:
    return limits.memory_mib * 1024 // 2
