"""Building programs side by side, under limits, and once only."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from harness.data.excerpt import Excerpt
from harness.errors import HarnessError, UsageError
from harness.model.results import SolutionResult
from harness.process.executor import Executor
from harness.process.job import Job, Run
from harness.process.sandbox import Sandbox
from harness.process.workspace import Area
from harness.programs import places
from harness.programs.cache import Cache, digest
from harness.programs.diagnosis import Trouble
from harness.programs.included import with_included
from harness.programs.languages import Language, languages
from harness.programs.recipe import COMPILE_MIB, COMPILE_SECONDS, FIRST, Recipe, compile_job
from harness.programs.runnable import Runnable, in_place
from harness.programs.source import Source, SourceFile, read_source


@dataclass(frozen=True)
class Unbuilt:
    """Either the compiler's `message`, or an `error` that is no fault of the source."""

    name: str
    language: str = ""
    message: Excerpt | None = None
    error: UsageError | None = None
    # Another row of its language, as which it does compile.
    fits: Language | None = None

    @property
    def result(self) -> SolutionResult:
        error = str(self.error or "")
        return SolutionResult(self.name, self.language, compile_error=self.message, error=error)


class Builder:
    def __init__(self, executor: Executor, sandbox: Sandbox, includes: Sequence[Path] = ()) -> None:
        """A problem's tools may include headers, such as testlib.h, from any of `includes`."""
        self._includes = [f"-I{folder}" for folder in includes]
        self._executor, self._outer = executor, sandbox
        self._workspace: Area = executor.workspace
        self._common = self
        self._trouble = Trouble(self._run, lambda: self._workspace.stage())

    def within(self, cell: Area, secrets: Iterable[Path]) -> Builder:
        """Its compilers and programs can read this cell, but no other, no cache or `secrets`."""
        hidden = (*self._outer.hidden, *map(str, (*self.cache.folders, *secrets)))
        sandbox = replace(self._outer, hidden=hidden, spared=(*self._outer.spared, str(cell.root)))
        builder = Builder(self._executor, sandbox)
        builder._workspace, builder._common, builder.cache = cell, self, self.cache
        return builder

    @cached_property
    def _shared(self) -> Path:
        """The compilers' own cache."""
        return self.cache.shared if self._common is self else self._workspace.stage()

    @cached_property
    def cache(self) -> Cache:
        try:
            return Cache(places.cache_folder())
        except OSError:
            return Cache(self._workspace.shelf())

    @cached_property
    def _sandbox(self) -> Sandbox:
        """Only made once something has to be compiled, which is also the time to make room."""
        if self._common is not self:
            return replace(self._outer, writable=(str(self._workspace.staging),))
        self.cache.prune()
        return replace(self._outer, writable=(str(self._workspace.staging), str(self._shared)))

    async def _run(self, job: Job) -> Run:
        return await self._executor.run(self._sandbox, job)

    async def build(
        self,
        name: str,
        language: Language | None = None,
        rivals: Collection[Path] = (),
        tune: Callable[[Language], Language] = lambda row: row,
        *,
        entry: str = "",
        included: Mapping[str, Path] | None = None,
        files: Sequence[Path] = (),
    ) -> Runnable | Unbuilt:
        """Build the file or folder at a path, or these `files` under that name.

        `rivals` are the other solutions being judged.
        """
        source: Source | None = None
        try:
            if (source := read_source(name, language, entry, files)) is None:
                path = os.path.abspath(files[0] if files else name)
                return self._placed(in_place(name, [path], language, self._workspace.shelf))
            if included:
                source = with_included(source, included, self._workspace.shelf)
            source = source._replace(language=tune(source.language))
            recipe = Recipe(source, self._workspace, self._shared, rivals)
            build = self._workspace.shelf()
            if (inputs := self.cache.fetch(self._key(recipe), source.folder, build)) is not None:
                return self._placed(recipe.program(build, inputs))
            return await self._compile(recipe, build)
        except OSError as error:
            verb = "build" if source else "read"
            return Unbuilt(name, error=UsageError(f"cannot {verb} {name}: {error.strerror}"))
        except UsageError as error:
            return Unbuilt(name, source.language.name if source else "", error=error)

    def _key(self, recipe: Recipe) -> str:
        """A build that could read more than this one can must not stand in for it."""
        return recipe.key if self._common is self else digest(recipe.key, "in a cell")

    def _placed(self, runnable: Runnable) -> Runnable:
        return runnable if self._common is self else replace(runnable, sandbox=self._outer)

    async def variant(self, source: Source, text: str) -> Runnable | None:
        """The source with other text in its first file, or None if that does not compile."""
        first = source.files[0]._replace(content=text.encode(), converted=True)
        recipe = Recipe(
            source._replace(files=(first, *source.files[1:])), self._workspace, self._shared
        )
        job, run = await self._attempt(recipe, await self._header_flags(recipe))
        if run.succeeded:
            return recipe.program(Path(job.folder).rename(self._workspace.shelf()))
        if cause := await self._trouble.with_compiler(recipe, job, run):
            raise UsageError(f"this machine failed to build a variant of {source.name}: {cause}")
        return None

    async def tool(self, path: Path | str, role: str) -> Runnable:
        """Build one of the problem's own programs, for whose faults no contestant is to blame."""
        return await self._executor.loop.once((self, path), lambda: self._tool(Path(path), role))

    async def _tool(self, path: Path, role: str) -> Runnable:
        if (path / "build").is_file() or (path / "run").is_file():
            return await self._scripted(path, role)

        def with_includes(row: Language) -> Language:
            return (
                replace(row, flags=(*row.flags, *self._includes))
                if "-iquote" in row.compile
                else row
            )

        built = await self.build(str(path), tune=with_includes)
        if isinstance(built, Unbuilt) and built.fits:
            built = await self.build(str(path), built.fits, tune=with_includes)
        if isinstance(built, Runnable):
            return built
        message = built.message.text if built.message else ""
        raise built.error or HarnessError(f"the {role} {path} does not compile:\n{message}")

    async def _scripted(self, folder: Path, role: str) -> Runnable:
        """A contest package's way: a `build` script, which leaves a `run` program."""
        copy = shutil.copytree(folder, self._workspace.stage() / "program")
        if (copy / "build").is_file():
            run = await self._run(compile_job(["/bin/sh", "-c", "./build"], copy, {}))
            if not run.succeeded:
                message = Excerpt.head(os.fsencode(run.said)).text
                raise HarnessError(f"the build of the {role} {folder} {run.ending}:\n{message}")
        return Runnable(str(folder), ("/bin/sh", "-c", 'exec "$0" "$@"', str(copy / "run")))

    async def _compile(self, recipe: Recipe, build: Path) -> Runnable | Unbuilt:
        source, name = recipe.source, recipe.source.name
        job, run = await self._attempt(recipe, await self._header_flags(recipe))
        stage = Path(job.folder)
        if not all(map(SourceFile.is_current, source.files)):
            raise UsageError(f"{name} changed while it was being compiled: judge it again")
        if run.succeeded:
            if cause := await self._trouble.with_runtime(recipe, stage):
                raise UsageError(f"cannot run {name}: {cause}")
            inputs = recipe.inputs(stage)
            recipe.keep_warnings(stage, run.stderr)
            self.cache.store(self._key(recipe), stage.rename(build), source.folder, inputs)
            return self._placed(recipe.program(build, inputs))
        if cause := await self._trouble.with_compiler(recipe, job, run):
            raise UsageError(f"this machine failed to build {name}: {cause}")
        said, other = run.said, None
        if run.stopped or not said.strip():
            said = f"the compiler {run.ending} ({COMPILE_SECONDS} s, {COMPILE_MIB} MiB)\n{said}"
        elif other := await self._row_that_compiles(source):
            said = f"This compiles as {other.title}: judge it with --lang {other.name}\n{said}"
        if not source.files[1:]:
            said = said.replace(recipe.paths(stage)[0], name)
        home = name if os.path.isdir(name) else os.path.dirname(name)
        said = said.replace(f"{source.folder}/", os.path.join(home, ""))
        message = Excerpt.head(said.encode(errors="surrogateescape"))
        return Unbuilt(name, source.language.name, message, fits=other)

    def _job(self, recipe: Recipe, extra_flags: Sequence[str]) -> Job:
        stage = self._workspace.stage()
        recipe.copy_sources(stage)
        command = recipe.language.compile or ("true",)
        return recipe.job([*command, *extra_flags], stage, recipe.paths(stage))

    async def _attempt(self, recipe: Recipe, extra_flags: Sequence[str]) -> tuple[Job, Run]:
        """Try again without a flag that the compiler refuses, or with one that it misses."""
        run = await self._run(job := self._job(recipe, extra_flags))
        for flag, complaint in recipe.language.optional_flags.items():
            if not run.succeeded and flag in job.argv and re.search(complaint, run.said):
                job = replace(job, argv=[word for word in job.argv if word != flag])
                run = await self._run(job)
        for flags, complaint in recipe.language.fallback_flags.items():
            if not run.succeeded and re.search(complaint, run.said):
                run = await self._run(job := self._job(recipe, [*extra_flags, *shlex.split(flags)]))
        return job, run

    async def _header_flags(self, recipe: Recipe) -> list[str]:
        """Flags that offer a precompiled header. GCC falls back on its text if it is unfit."""
        if not recipe.first_headers or (recipe.own_headers and self._common is not self):
            return []
        own = [Path(path).read_bytes() for path in recipe.own_headers]
        key = digest(recipe.toolchain_key, recipe.first_headers, own, FIRST)
        build = await self._executor.loop.once(key, lambda: self._common._precompile(recipe, key))
        return ["-include", str(build / FIRST)] if (build / FIRST).exists() else []

    async def _precompile(self, recipe: Recipe, key: str) -> Path:
        build = self._workspace.shelf()
        if self.cache.fetch(key, build, build) is None:
            stage = self._workspace.stage()
            (stage / FIRST).write_text(
                "".join(f"#include {each}\n" for each in recipe.first_headers)
            )
            job = recipe.job(recipe.language.precompile, stage, [str(stage / FIRST)])
            if (await self._run(job)).succeeded:
                self.cache.store(key, stage.rename(build), build, [])
        return build

    async def _row_that_compiles(self, source: Source) -> Language | None:
        """The oldest alternative that does. If the newest fails, no other is worth the wait."""
        found = None
        for row in filter(None, map(languages().get, reversed(source.language.alternatives))):
            try:
                recipe = Recipe(source._replace(language=row), self._workspace, self._shared)
            except UsageError:
                continue
            if not (await self._attempt(recipe, []))[1].succeeded:
                break
            found = row
        return found
