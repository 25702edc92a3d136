"""Compiling sources side by side, under limits, and once only."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from harness import system
from harness.data.blob import digest
from harness.data.excerpt import Excerpt
from harness.errors import UsageError
from harness.process.executor import Executor
from harness.process.job import Job, Run
from harness.process.sandbox import Sandbox
from harness.process.workspace import BuildArea
from harness.programs import places
from harness.programs.cache import BuildCache
from harness.programs.diagnosis import Diagnosis
from harness.programs.failure import FailedBuild
from harness.programs.languages import Language, Tune, languages
from harness.programs.recipe import (
    COMPILE_MIB,
    COMPILE_SECONDS,
    FIRST_HEADER,
    BuildRecipe,
    compile_job,
)
from harness.programs.runnable import Runnable
from harness.programs.source import Source

# GCC passes over a precompiled header that it cannot use. clang stops, as when one has moved.
_HEADER_REFUSED = re.compile(rf"error: .*(?:{re.escape(FIRST_HEADER)}|PCH file|precompiled header)")


class Compiler:
    """One with a `parent` works in a private area, and can read nothing of other builds."""

    def __init__(
        self, executor: Executor, sandbox: Sandbox, area: BuildArea, parent: Compiler | None
    ) -> None:
        self._executor = executor
        self._outer_sandbox = sandbox
        self._area = area
        self._parent = parent
        self._diagnosis = Diagnosis(self._run, area.staging_folder)
        self.cache: BuildCache = parent.cache if parent else self._open_cache()
        # The compilers' own cache.
        self._shared = area.staging_folder() if parent else self.cache.shared

    def _open_cache(self) -> BuildCache:
        try:
            return BuildCache(places.cache_folder())
        except OSError:
            return BuildCache(self._area.readable_folder())

    @cached_property
    def _sandbox(self) -> Sandbox:
        """It is only made once something has to be compiled, which is also the time to prune."""
        writable = [str(self._area.staging)]
        if self._parent is None:
            self.cache.prune()
            writable.append(str(self._shared))
        return replace(self._outer_sandbox, writable=tuple(writable))

    async def _run(self, job: Job) -> Run:
        return await self._executor.run(self._sandbox, job)

    async def run_script(self, argv: Sequence[str], folder: Path) -> Run:
        return await self._run(compile_job(argv, folder, {}))

    async def build(
        self, source: Source, tune: Tune, rivals: Collection[Path]
    ) -> Runnable | FailedBuild:
        """Take a build from the cache, or else compile the source and keep the build there."""
        name = source.name
        recipe = self._recipe(source, tune(source.language), rivals)
        # A build that could read more than a private one can must not stand in for it.
        is_contained = self._outer_sandbox.enabled
        key = digest(recipe.key, "private", is_contained) if self._parent else recipe.key
        build = self._area.readable_folder()
        headers = self.cache.fetch(key, source.folder, build)
        if headers is not None:
            return recipe.program(build, headers)

        job, run = await self._attempt(recipe, await self._header_flags(recipe))
        if not all(file.is_current() for file in source.files):
            raise UsageError(f"{name} changed while it was being compiled: judge it again")
        if not run.succeeded:
            return await self._failed(recipe, tune, job, run)
        stage = Path(job.folder)
        cause = await self._diagnosis.runtime_failure(recipe, stage)
        if cause:
            raise UsageError(f"cannot run {name}: {cause}")
        headers = recipe.headers(stage)
        recipe.keep_warnings(stage, run.stderr)
        _move(stage, build)
        if recipe.knows_its_headers:
            self.cache.store(key, build, source.folder, headers)
        return recipe.program(build, headers)

    async def build_variant(self, source: Source) -> Runnable | None:
        """Build a source without keeping it. Returns None if it does not compile."""
        recipe = self._recipe(source, source.language)
        job, run = await self._attempt(recipe, await self._header_flags(recipe))
        if run.succeeded:
            return recipe.program(_move(Path(job.folder), self._area.readable_folder()))
        cause = await self._diagnosis.compiler_failure(recipe, job, run)
        if cause:
            raise UsageError(f"this machine failed to build a variant of {source.name}: {cause}")
        return None

    async def build_again_with(self, program: Runnable, shim: Path) -> Runnable | None:
        """Build a program with one more source file. Returns None if that fails."""
        source = program.source
        assert source is not None
        recipe = self._recipe(source, source.language)
        key = digest(recipe.key, shim.read_bytes())
        build = self._area.readable_folder()
        if self.cache.fetch(key, source.folder, build) is None:
            job, run = await self._attempt(recipe, [*await self._header_flags(recipe), str(shim)])
            if not (run.succeeded and all(file.is_current() for file in source.files)):
                return None
            self.cache.store(key, _move(Path(job.folder), build), source.folder, program.headers)
        return recipe.program(build)

    def _recipe(self, source: Source, row: Language, rivals: Collection[Path] = ()) -> BuildRecipe:
        return BuildRecipe(source._replace(language=row), self._area, self._shared, rivals)

    async def _failed(self, recipe: BuildRecipe, tune: Tune, job: Job, run: Run) -> FailedBuild:
        source = recipe.source
        name = source.name
        cause = await self._diagnosis.compiler_failure(recipe, job, run)
        if cause:
            raise UsageError(f"this machine failed to build {name}: {cause}")
        message = run.said
        other = None
        if run.stopped or not message.strip():
            limits = f"{COMPILE_SECONDS} s, {COMPILE_MIB} MiB"
            message = f"the compiler {run.ending} ({limits})\n{message}"
        else:
            other = await self._row_that_compiles(source, tune)
        if other:
            advice = f"This compiles as {other.title}: judge it with --lang {other.name}"
            message = f"{advice}\n{message}"
        # The compiler saw absolute paths, or a copy.
        if len(source.files) == 1:
            message = message.replace(recipe.paths(Path(job.folder))[0], name)
        folder = name if os.path.isdir(name) else os.path.dirname(name)
        message = message.replace(f"{recipe.folder}{os.sep}", os.path.join(folder, ""))
        excerpt = Excerpt.head(message.encode(errors="surrogateescape"))
        return FailedBuild(name, source.language.name, excerpt, fits=other, said=message)

    def _job(self, recipe: BuildRecipe, extra_flags: Sequence[str]) -> Job:
        stage = self._area.staging_folder()
        recipe.copy_sources(stage)
        command = recipe.language.compile or system.IDLE_COMMAND
        return recipe.job(
            [*command, *recipe.language.link_flags, *extra_flags], stage, recipe.paths(stage)
        )

    async def _attempt(self, recipe: BuildRecipe, extra_flags: Sequence[str]) -> tuple[Job, Run]:
        """Compile, and again without a flag that the compiler refuses, or with one it misses."""
        job = self._job(recipe, extra_flags)
        run = await self._run(job)
        if extra_flags and not run.succeeded and _HEADER_REFUSED.search(run.said):
            return await self._attempt(recipe, [])
        for flag, complaint in recipe.language.optional_flags.items():
            if not run.succeeded and flag in job.argv and re.search(complaint, run.said):
                job = replace(job, argv=[word for word in job.argv if word != flag])
                run = await self._run(job)
        for flags, complaint in recipe.language.fallback_flags.items():
            if not run.succeeded and re.search(complaint, run.said):
                job = self._job(recipe, [*extra_flags, *shlex.split(flags)])
                run = await self._run(job)
        return job, run

    async def _header_flags(self, recipe: BuildRecipe) -> list[str]:
        """Return flags that offer a precompiled header, which the compiler may refuse."""
        if not recipe.first_headers or (recipe.own_headers and self._parent):
            return []
        own = [Path(path).read_bytes() for path in recipe.own_headers]
        key = digest(recipe.toolchain_key, recipe.first_headers, own, FIRST_HEADER)
        common = self._parent or self
        build = await self._executor.loop.once(key, lambda: common._precompile(recipe, key))
        header = build / FIRST_HEADER
        return ["-include", str(header)] if header.exists() else []

    async def _precompile(self, recipe: BuildRecipe, key: str) -> Path:
        build = self._executor.workspace.public_folder()
        if self.cache.fetch(key, build, build) is None:
            stage = self._area.staging_folder()
            header = stage / FIRST_HEADER
            header.write_bytes(
                os.fsencode("".join(f"#include {one}\n" for one in recipe.first_headers))
            )
            run = await self._run(recipe.job(recipe.language.precompile, stage, [str(header)]))
            if run.succeeded:
                _move(stage, build)
                self.cache.store(key, build, build, [])
        return build

    async def _row_that_compiles(self, source: Source, tune: Tune) -> Language | None:
        """Return the oldest alternative that does. If the newest fails, no other is tried."""
        found = None
        for name in reversed(source.language.alternatives):
            row = languages().get(name)
            if row is None:
                continue
            try:
                recipe = self._recipe(source, tune(row))
            except UsageError:
                continue
            _, run = await self._attempt(recipe, [])
            if not run.succeeded:
                break
            found = row
        return found


def _move(stage: Path, empty: Path) -> Path:
    """Windows renames nothing onto a folder that exists."""
    empty.rmdir()
    return stage.rename(empty)
