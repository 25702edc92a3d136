"""Running programs on this machine. One runner serves any number of problems."""

from __future__ import annotations

import errno
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from harness import system
from harness.errors import UsageError
from harness.model.events import Listener, Warned
from harness.model.limits import Limits
from harness.process import inherited
from harness.process.executor import Executor
from harness.process.job import Run
from harness.process.sandbox import Sandbox
from harness.process.tasks import Work
from harness.process.workspace import Workspace
from harness.programs import places
from harness.programs.languages import Tuning
from harness.programs.runnable import Runnable
from harness.tools.cache import ResultCache

if TYPE_CHECKING:
    from harness.tools.scouts import Scouts

T = TypeVar("T")

_NOT_STARTABLE = {
    errno.ENOENT: "check that the interpreter in its #! line exists, and that the line ends in LF",
    errno.ENOEXEC: "it is not a program for this machine",
    errno.EACCES: "check its permissions",
}
# Beyond this, starting an interpreter is a small part of a run.
_WORTH_FORKING_SECONDS = 0.2


class RunOptions(NamedTuple):
    """What the user has asked for, whatever the problem is."""

    fresh: bool = False
    contained: bool = True
    tuning: Tuning = Tuning()
    # Keep the whole of each run's input, output and standard error.
    verbose: bool = False
    # The same, but only for a sample that fails.
    whole_samples: bool = False
    # Take even a problem's settings and its plan from the cache, if none of their files changed.
    remembers_plans: bool = False


class Runner:
    def __init__(self, executor: Executor, options: RunOptions, emit: Listener) -> None:
        self.executor = executor
        self.options = options
        self.emit = emit
        self.workspace = executor.workspace
        self.store = executor.workspace.store
        self.cache = ResultCache(places.cache_folder(), self.store)
        self.warnings: set[str] = set()
        # What has been settled about single programs: that they get a new interpreter for each
        # run, that they write to a pipe, and that their conversations are too long to relay.
        self.unforked: set[Runnable] = set()
        self._piped: set[Runnable] = set()
        self.talkative: set[Runnable] = set()

    def finish(self, work: Work[T]) -> T:
        """Carry out a workflow, and return its result."""
        return self.executor.loop.finish(work)

    def warn(self, text: str) -> None:
        if text not in self.warnings:
            self.warnings.add(text)
            self.emit(Warned(text))

    def warn_of_inherited_limits(self, memory_mib: int) -> None:
        for shortfall in inherited.shortfalls(memory_mib):
            self.warn(shortfall)

    async def run(
        self,
        program: Runnable,
        limits: Limits,
        sandbox: Sandbox,
        arguments: Sequence[str] = (),
        *,
        alone: bool = False,
        may_fork: bool = False,
        scouts: Scouts | None = None,
        **details: Any,
    ) -> Run:
        """Run a program once. `details` are further fields of its job.

        A run that had no fair start is void, whatever it printed: see judging/reruns.py.
        """
        while True:
            version = program.as_read()
            piped = program in self._piped
            forks = may_fork and not (self.options.fresh or piped or program in self.unforked)
            fork = program.fork if forks else None
            job = version.job(limits, arguments, fork=fork, piped=piped, **details)
            if scouts and not alone:
                run = await scouts.run(program, limits, sandbox, job)
            else:
                run = await self.executor.run(sandbox, job, alone=alone)
            if run.stopped == "unforked":
                self.unforked.add(program)
            elif run.succeeded and run.reopened and not piped:
                self._piped.add(program)
            elif version is program.as_read():
                if run.forked and run.cpu_seconds > _WORTH_FORKING_SECONDS:
                    self.unforked.add(program)
                require_fair_start(program, run)
                return run


def require_fair_start(program: Runnable, run: Run) -> None:
    """Raise UsageError if this machine could not start the program, or give it any time."""
    if run.errno in _NOT_STARTABLE:
        raise UsageError(f"{program.name} {run.ending}: {_NOT_STARTABLE[run.errno]}")
    if run.stopped == "starved":
        raise UsageError(f"{program.name} {run.ending}: try again")


@contextmanager
def open_runner(jobs: int | None, options: RunOptions, emit: Listener) -> Iterator[Runner]:
    """Leaving the block ends every process that the runner started, and removes its files."""
    wanted = jobs or system.core_count()
    size = min(wanted, inherited.most_jobs())
    if size < wanted:
        emit(Warned(f"running {size} jobs at once, not {wanted}: raise `ulimit -n` for more"))
    with (
        closing(Workspace(places.cache_folder())) as workspace,
        closing(Executor(size, workspace)) as executor,
    ):
        yield Runner(executor, options, emit)
