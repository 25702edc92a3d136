"""The sandbox in which one problem's programs are built and run."""

import math
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from harness.errors import UsageError
from harness.model.problem import ResolvedProblem
from harness.process.job import Protections
from harness.process.sandbox import Sandbox, idle_job, is_plain
from harness.process.workspace import BuildArea
from harness.programs.build import Builder
from harness.programs.languages import Language
from harness.programs.runnable import Runnable
from harness.tools.hiding import what_to_hide
from harness.tools.runner import Runner

# Files are stamped by a clock that lags a little.
_CLOCK_LAG_SECONDS = 0.05


class Isolation:
    """Its programs cannot read the answers in use, any other known copy of them, or `hidden`."""

    def __init__(
        self,
        runner: Runner,
        problem: ResolvedProblem,
        hidden: Iterable[str] = (),
        spared: Iterable[str] = (),
    ) -> None:
        self._runner = runner
        self._problem = problem
        self._hidden = tuple(hidden)
        self._spared = tuple(spared)
        self._in_shared_memory: set[str] = set()
        self._sandbox: Sandbox | None = None
        self._builder: Builder | None = None
        self._made_at = math.inf
        self._hides_files = False
        self._for_later_passes: dict[tuple[Sandbox, int], Sandbox] = {}

    @property
    def sandbox(self) -> Sandbox:
        self._sandbox = self._sandbox or self._new_sandbox()
        return self._sandbox

    @property
    def builder(self) -> Builder:
        if self._builder is None:
            folders = self._problem.include_folders
            self._builder = Builder(self._runner.executor, self.sandbox, folders)
        return self._builder

    async def private_builder(self, area: BuildArea, language: Language | None) -> Builder:
        """Make a builder for a student's program, which reads only that and what it needs."""
        from harness.programs.runtime import readable_for

        if self._runner.options.contained:
            await self._runner.executor.loop.once((self, "containment"), self._require_containment)
        problem = self._problem
        secrets = [problem.root, *(known.path.parent for known in problem.solutions)]
        return self.builder.private(area, readable_for(language), secrets)

    async def _require_containment(self) -> None:
        await self._runner.executor.run(self.sandbox, idle_job())
        if not self._hides_files:
            raise UsageError(
                "nothing here keeps a student's program from reading the answers and your files: "
                "grade on Linux (see `harness doctor`), or give --no-sandbox if you trust them all"
            )

    def sandbox_for(self, program: Runnable, pass_index: int = 0) -> Sandbox:
        """Give each pass launchers of its own, since the kernel keeps things from run to run."""
        sandbox = program.sandbox or self.sandbox
        if pass_index == 0:
            return sandbox
        return self._for_later_passes.setdefault((sandbox, pass_index), replace(sandbox))

    def allow(self, paths: Iterable[str | os.PathLike[str]]) -> None:
        """Make sure that programs can read these files, by a new sandbox if need be.

        A sandbox hides /dev/shm unless told not to, and Landlock allows only what it has seen.
        """
        real = {path for path in map(os.path.realpath, paths) if os.path.exists(path)}
        shared = {path for path in real if path.startswith("/dev/shm/")} - self._in_shared_memory
        is_new = any(os.path.getctime(path) > self._made_at - _CLOCK_LAG_SECONDS for path in real)
        if shared or is_new:
            self._in_shared_memory |= shared
            self._sandbox = self._builder = None

    def _new_sandbox(self) -> Sandbox:
        runner = self._runner
        problem = self._problem
        self._made_at = time.time()
        runner.warn_of_inherited_limits(problem.exact.memory_mib or problem.limits.memory_mib)
        others = [problem.case_folder, problem.kept_folder]
        hidden, spared = what_to_hide(problem.cases, others, not problem.protocol.is_batch)
        hidden.update(self._hidden)
        # Only what exists can be hidden.
        with suppress(OSError):
            runner.cache.folder.mkdir(parents=True, exist_ok=True)
            hidden.add(str(runner.cache.folder))
        tools = [tool.path for tool in problem.protocol.programs]
        return Sandbox(
            runner.options.contained,
            hidden=tuple(hidden),
            spared=tuple(spared.union(self._spared) - hidden),
            needed=(*self._in_shared_memory, *map(os.path.realpath, (problem.root, *tools))),
            granted=self._on_granted,
        )

    def _on_granted(self, protections: Protections) -> None:
        self._hides_files = protections.hides_files
        if self._runner.options.contained and protections.gaps and not is_plain():
            gaps = "; ".join(protections.gaps)
            self._runner.warn(
                f"containment is partial here. A program could {gaps}. See `harness doctor`."
            )
