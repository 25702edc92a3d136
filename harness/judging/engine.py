"""One open problem, and the means to build and run things for it."""

from __future__ import annotations

import errno
import math
import os
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from harness.data.blob import Blob
from harness.errors import UsageError
from harness.model.comparison import Comparison
from harness.model.events import Caution, Listener
from harness.model.limits import Limits
from harness.model.problem import Project
from harness.model.tools import Function, programs_of
from harness.process import inherited
from harness.process.executor import Executor
from harness.process.host import Call, Hosts, Reply
from harness.process.job import Protections, Run
from harness.process.sandbox import Sandbox
from harness.programs import places
from harness.programs.build import Builder
from harness.programs.languages import Tuning
from harness.programs.runnable import Runnable
from harness.tools.cache import Memo
from harness.tools.hiding import what_to_hide
from harness.workflows.search.budget import Budget, Clock

_NOT_STARTABLE = {
    errno.ENOENT: "check that the interpreter in its #! line exists, and that the line ends in LF",
    errno.ENOEXEC: "it is not a program for this machine",
    errno.EACCES: "check its permissions",
}
# Beyond this, starting an interpreter is a small part of a run.
_FORKED_SECONDS = 0.2
# A forked run that settles nothing wastes about as much as this many good ones save.
_COST_OF_A_MISS = 10


class Choices(NamedTuple):
    """What the user has asked for, whatever the problem is. The two limits are exact."""

    seconds: float | None = None
    memory_mib: int | None = None
    fresh: bool = False
    contained: bool = True
    tuning: Tuning = Tuning()
    # Keep the whole of each run's input, output and standard error.
    verbose: bool = False
    # The same, but only for a sample that fails.
    whole_samples: bool = False
    # More that no program may read, and what stays readable directly inside that.
    hidden: tuple[str, ...] = ()
    spared: tuple[str, ...] = ()


@dataclass
class Engine:
    project: Project
    executor: Executor
    hosts: Hosts
    choices: Choices
    emit: Listener
    clock: Clock = time.monotonic
    # Whether the results of the problem's tools are kept, and whether those kept earlier are used.
    remembers: bool = False
    trusts: bool = True
    # The programs that have too much to say for their conversations to be relayed.
    talkative: set[Runnable] = field(default_factory=set)
    _rooms: dict[tuple[Sandbox, int], Sandbox] = field(default_factory=dict)
    cautions: set[str] = field(default_factory=set)
    _needed: set[str] = field(default_factory=set)
    _contained_at: float = math.inf
    # For each program, what its forked runs have wasted, less what they have saved.
    _waste: Counter[Runnable] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self.store = self.executor.workspace.store
        self.memo = Memo(places.cache_folder(), self.store)

    def budget(self, seconds: float) -> Budget:
        return Budget(seconds, self.clock)

    def caution(self, text: str) -> None:
        if text not in self.cautions:
            self.cautions.add(text)
            self.emit(Caution(text))

    def limits(self, runnable: Runnable, base: Limits | None = None) -> Limits:
        return runnable.limits(
            base or self.project.limits, self.choices.seconds, self.choices.memory_mib
        )

    def need(self, paths: Iterable[str | os.PathLike[str]]) -> None:
        """Make a new sandbox, if the one in use may keep a program from these files.

        It hides /dev/shm unless told not to, and Landlock alone allows only what it has seen.
        """
        real = set(filter(os.path.exists, map(os.path.realpath, paths)))
        shared = {path for path in real if path.startswith("/dev/shm/")} - self._needed
        # Files are stamped by a clock that lags a little.
        if shared or any(os.path.getctime(path) > self._contained_at - 0.05 for path in real):
            self._needed |= shared
            self._contain_anew()

    def hide(self, hidden: Iterable[str], spared: Iterable[str]) -> None:
        self.choices = self.choices._replace(hidden=tuple(hidden), spared=tuple(spared))
        self._contain_anew()

    def _contain_anew(self) -> None:
        for name in ("sandbox", "builder"):
            vars(self).pop(name, None)

    @cached_property
    def sandbox(self) -> Sandbox:
        """Its programs cannot read the answers in use, or any other known copy of them."""
        project, self._contained_at = self.project, time.time()
        self._warn_before_running()
        others = [project.case_folder, project.kept_folder]
        hidden, spared = what_to_hide(project.cases, others, project.hides_inputs)
        with suppress(OSError):
            self.memo.folder.mkdir(parents=True, exist_ok=True)
        hidden += (str(self.memo.folder), *self.choices.hidden)
        spared += self.choices.spared
        hidden, spared = tuple(set(hidden)), tuple(set(spared).difference(hidden))
        tools = [each.path for each in programs_of(project.checker)]
        needed = (*self._needed, *map(os.path.realpath, (project.root, *tools)))
        return Sandbox(self.choices.contained, hidden, spared, (), needed, self._granted)

    def room(self, runnable: Runnable, number: int = 0) -> Sandbox:
        """Each pass has launchers of its own, since the kernel keeps things from run to run."""
        sandbox = runnable.sandbox or self.sandbox
        if not number:
            return sandbox
        return self._rooms.setdefault((sandbox, number), replace(sandbox))

    def _warn_before_running(self) -> None:
        project = self.project
        doubt = project.checker.doubt if isinstance(project.checker, Comparison) else ""
        for warning in filter(None, (*project.cases.warnings, doubt)):
            self.caution(warning)
        memory_mib = self.choices.memory_mib or project.limits.memory_mib
        # macOS always bounds the stack, so there it is only named beside a crash.
        for shortfall in inherited.shortfalls(memory_mib if sys.platform == "linux" else 0):
            self.caution(shortfall)

    def _granted(self, protections: Protections) -> None:
        if self.choices.contained and (gaps := "; ".join(protections.gaps)):
            self.caution(
                f"containment is partial here. A program could {gaps}. See `harness doctor`."
            )

    @cached_property
    def builder(self) -> Builder:
        return Builder(self.executor, self.sandbox, self.project.includes)

    async def run(
        self,
        runnable: Runnable,
        limits: Limits,
        arguments: Sequence[str] = (),
        *,
        alone: bool = False,
        room: int = 0,
        **details: Any,
    ) -> Run:
        """Start the program anew. `details` are further fields of its job."""
        while True:
            version = runnable.as_read()
            job = version.job(limits, arguments, **details)
            run = await self.executor.run(self.room(runnable, room), job, alone=alone)
            if version is runnable.as_read():
                return self.started(runnable, run)

    def started(self, runnable: Runnable, run: Run) -> Run:
        """The run, unless this machine failed to give it a fair start."""
        if run.errno in _NOT_STARTABLE:
            raise UsageError(f"{runnable.name} {run.ending}: {_NOT_STARTABLE[run.errno]}")
        if run.stopped == "starved":
            raise UsageError(f"{runnable.name} {run.ending}: try again")
        return run

    async def run_forked(
        self,
        runnable: Runnable,
        limits: Limits,
        arguments: Sequence[str] = (),
        *,
        room: int = 0,
        **details: Any,
    ) -> Run | None:
        """A run as a fork of a started interpreter, if it ended far inside its limits."""
        if self.choices.fresh or not runnable.fork or self._waste[runnable] >= 2 * _COST_OF_A_MISS:
            return None
        seconds, version = min(limits.seconds / 2, _FORKED_SECONDS), runnable.as_read()
        job = version.job(limits, arguments, fork=runnable.fork, wall_seconds=seconds, **details)
        run = await self.executor.run(self.room(runnable, room), job)
        far_inside = (
            not (run.stopped or run.error or run.reopened or run.exit_code < 0)
            and run.cpu_seconds + run.start_seconds <= limits.seconds / 2
            and run.memory_kib + run.start_kib <= job.memory_kib / 2
            and run.output_bytes <= job.output_bytes
        )
        self._waste[runnable] += -1 if far_inside else _COST_OF_A_MISS
        return run if far_inside and version is runnable.as_read() else None

    async def run_quickly(
        self,
        runnable: Runnable,
        limits: Limits,
        arguments: Sequence[str],
        settles: Callable[[Run], bool],
        **details: Any,
    ) -> Run:
        """A forked run if that `settles` the matter, and otherwise a fresh one."""
        run = await self.run_forked(runnable, limits, arguments, **details)
        if run and settles(run):
            return run
        return await self.run(runnable, limits, arguments, **details)

    async def call(
        self,
        function: Function,
        data: Blob | None = None,
        *arguments: Any,
        hosts: Hosts | None = None,
        limits: Limits | None = None,
    ) -> Reply:
        call = Call(function.key, limits or self.project.tool_limits, data, arguments)
        return await self.executor.run(hosts or self.hosts, call)
