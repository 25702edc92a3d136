"""Building programs side by side, under limits, and once only."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from harness.core.errors import HarnessError, UsageError
from harness.core.excerpt import Excerpt
from harness.core.results import SolutionResult
from harness.process.job import Job, Run
from harness.process.pool import Pool
from harness.process.sandbox import Sandbox
from harness.process.workspace import Workspace
from harness.programs import places
from harness.programs.cache import Cache, digest
from harness.programs.languages import Language, languages
from harness.programs.program import Program, in_place
from harness.programs.recipe import COMPILE_MIB, COMPILE_SECONDS, Recipe, compile_job
from harness.programs.source import Source, SourceFile, read_source
from harness.programs.trouble import Trouble


@dataclass(frozen=True)
class Unbuilt:
    """Either the compiler's `message`, or an `error` that is no fault of the source."""

    name: str
    language: str = ""
    message: Excerpt | None = None
    error: UsageError | None = None

    @property
    def result(self) -> SolutionResult:
        error = str(self.error or "")
        return SolutionResult(self.name, self.language, compile_error=self.message, error=error)


class Builder:
    def __init__(self, sandbox: Sandbox, jobs: int, workspace: Workspace) -> None:
        try:
            self.cache = Cache(places.cache_folder())
        except OSError:
            self.cache = Cache(workspace.shelf())
        writable = (str(workspace.staging), str(self.cache.shared))
        self._pool = Pool(replace(sandbox, writable=writable), jobs, workspace)
        self._workspace = workspace
        self._trouble = Trouble(self._pool, workspace.stage)
        self._headers: dict[str, list[str]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.close()
        if any(self._workspace.builds.iterdir()):
            self.cache.prune()

    def build_all(
        self,
        programs: Sequence[tuple[str, Language | None]],
        advance: Callable[[], object] = lambda: None,
    ) -> list[Program | Unbuilt]:
        """Build the file or folder at each path. No failure stops the others."""
        rivals = {Path(name).absolute() for name, _ in programs}
        outcomes = [self._plan(name, language, rivals) for name, language in programs]
        pending = {index: each for index, each in enumerate(outcomes) if isinstance(each, Recipe)}
        headers = {index: self._header_flags(recipe) for index, recipe in pending.items()}
        for _ in range(len(outcomes) - len(pending)):
            advance()

        def jobs() -> Iterator[tuple[int, Job]]:
            for index, recipe in pending.items():
                yield index, self._job(recipe, headers[index])

        with closing(self._pool.map(jobs())) as runs:
            for index, job, run in runs:
                outcomes[index] = self._finish(pending[index], job, run)
                advance()
        return [outcome for outcome in outcomes if not isinstance(outcome, Recipe)]

    def build_tool(self, path: Path, role: str) -> Program:
        """Build one of the problem's own programs, for whose faults no contestant is to blame."""
        if (path / "build").is_file() or (path / "run").is_file():
            return self._build_scripted(path, role)
        [built] = self.build_all([(str(path), None)])
        if isinstance(built, Program):
            return built
        message = built.message.text if built.message else ""
        raise built.error or HarnessError(f"the {role} {path} does not compile:\n{message}")

    def _build_scripted(self, folder: Path, role: str) -> Program:
        """A contest package's way: a `build` script, which leaves a `run` program."""
        copy = shutil.copytree(folder, self._workspace.stage() / "program")
        if (copy / "build").is_file():
            run = self._pool.alone(compile_job(["/bin/sh", "-c", "./build"], copy, {}))
            if not run.succeeded:
                message = Excerpt.head(run.stdout + run.stderr).text
                raise HarnessError(f"the build of the {role} {folder} {run.ending}:\n{message}")
        return Program(str(folder), ("/bin/sh", "-c", 'exec "$0" "$@"', str(copy / "run")))

    def _plan(
        self, name: str, language: Language | None, rivals: Collection[Path]
    ) -> Program | Unbuilt | Recipe:
        source: Source | None = None
        try:
            if (source := read_source(name, language)) is None:
                return in_place(name, [os.path.abspath(name)], language, self._workspace.shelf)
            recipe = Recipe(source, self._workspace, self.cache.shared, rivals)
        except OSError as error:
            return Unbuilt(name, error=UsageError(f"cannot read {name}: {error.strerror}"))
        except UsageError as error:
            return Unbuilt(name, source.language.name if source else "", error=error)
        build = self._workspace.shelf()
        return (
            recipe.program(build) if self.cache.fetch(recipe.key, source.folder, build) else recipe
        )

    def _job(self, recipe: Recipe, extra_flags: Sequence[str]) -> Job:
        stage = self._workspace.stage()
        recipe.copy_sources(stage)
        command = recipe.language.compile or ("true",)
        return recipe.job([*command, *extra_flags], stage, recipe.paths(stage))

    def _header_flags(self, recipe: Recipe) -> list[str]:
        """Flags that offer a precompiled header. GCC falls back on the stub if it is unfit."""
        if not recipe.wants_header:
            return []
        header = recipe.language.header
        if (key := digest(recipe.toolchain_key, header)) not in self._headers:
            build = self._workspace.shelf()
            if not self.cache.fetch(key, build, build):
                stage = self._workspace.stage()
                stub = stage / "include" / header
                stub.parent.mkdir(parents=True)
                stub.write_text(f"#include_next <{header}>\n")
                job = recipe.job(recipe.language.precompile, stage, [str(stub)])
                if self._pool.alone(job).succeeded:
                    self.cache.store(key, stage.rename(build), build, [])
            self._headers[key] = ["-isystem", str(build / "include")]
        return self._headers[key]

    def _finish(self, recipe: Recipe, job: Job, run: Run) -> Program | Unbuilt:
        job, run = self._with_other_flags(recipe, job, run)
        source, stage = recipe.source, Path(job.folder)
        name, language = source.name, source.language.name
        if not all(map(SourceFile.is_current, source.files)):
            error = UsageError(f"{name} changed while it was being compiled: judge it again")
            return Unbuilt(name, language, error=error)
        if run.succeeded:
            if cause := self._trouble.with_runtime(recipe, recipe.program(stage)):
                return Unbuilt(name, language, error=UsageError(f"cannot run {name}: {cause}"))
            inputs = recipe.inputs(stage)
            build = stage.rename(self._workspace.shelf())
            self.cache.store(recipe.key, build, source.folder, inputs)
            return recipe.program(build)
        if cause := self._trouble.with_compiler(recipe, job, run):
            error = UsageError(f"this machine failed to build {name}: {cause}")
            return Unbuilt(name, language, error=error)
        said = run.said
        if run.stopped or not said.strip():
            said = f"the compiler {run.ending} ({COMPILE_SECONDS} s, {COMPILE_MIB} MiB)\n{said}"
        elif other := self._row_that_compiles(source):
            said = f"This compiles as {other.title}: judge it with --lang {other.name}\n{said}"
        if not source.files[1:]:
            said = said.replace(recipe.paths(stage)[0], name)
        return Unbuilt(name, language, Excerpt.head(said.encode(errors="surrogateescape")))

    def _with_other_flags(self, recipe: Recipe, job: Job, run: Run) -> tuple[Job, Run]:
        """Try again without a flag that the compiler refuses, or with one that it misses."""
        for flag, complaint in recipe.language.optional_flags.items():
            if not run.succeeded and flag in job.argv and re.search(complaint, run.said):
                job = replace(job, argv=[word for word in job.argv if word != flag])
                run = self._pool.alone(job)
        for flags, complaint in recipe.language.fallback_flags.items():
            if not run.succeeded and re.search(complaint, run.said):
                job = self._job(recipe, shlex.split(flags))
                run = self._pool.alone(job)
        return job, run

    def _row_that_compiles(self, source: Source) -> Language | None:
        """The oldest alternative that does. If the newest fails, no other is worth the wait."""
        found = None
        for name in reversed(source.language.alternatives):
            if row := languages().get(name):
                try:
                    recipe = Recipe(
                        replace(source, language=row), self._workspace, self.cache.shared
                    )
                except UsageError:
                    continue
                job = self._job(recipe, [])
                if not self._with_other_flags(recipe, job, self._pool.alone(job))[1].succeeded:
                    break
                found = row
        return found
