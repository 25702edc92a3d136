"""Building programs side by side, under limits, and once only."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from harness.core.errors import HarnessError, UsageError
from harness.core.excerpt import Excerpt
from harness.core.results import SolutionResult
from harness.process.job import Job, Run
from harness.process.pool import Pool
from harness.process.sandbox import Sandbox
from harness.programs import places
from harness.programs.cache import Cache, digest, listed_inputs
from harness.programs.languages import Language
from harness.programs.program import Program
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
    def __init__(self, sandbox: Sandbox, jobs: int) -> None:
        self._cleanup = ExitStack()
        try:
            self.cache = Cache(places.cache_folder())
        except OSError:
            self.cache = Cache(self._temporary_folder())
        writable = (str(self.cache.staging), str(self.cache.shared))
        self._pool = Pool(replace(sandbox, writable=writable), jobs)
        self._stages: list[Path] = []
        self._trouble = Trouble(self._pool, self.stage)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._cleanup:
            self._pool.close()
            for stage in self._stages:
                shutil.rmtree(stage, ignore_errors=True)
            if self._stages:
                self.cache.prune()

    def _temporary_folder(self) -> Path:
        folder = tempfile.TemporaryDirectory(prefix="harness-build-")
        return Path(self._cleanup.enter_context(folder)).resolve()

    def build_all(
        self,
        programs: Sequence[tuple[str, Language | None]],
        advance: Callable[[], object] = lambda: None,
    ) -> list[Program | Unbuilt]:
        """Build the file or folder at each path. No failure stops the others."""
        outcomes = [self._plan(name, language) for name, language in programs]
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
        copy = shutil.copytree(folder, self.stage() / "program")
        if (copy / "build").is_file():
            run = self._pool.alone(compile_job(["/bin/sh", "-c", "./build"], copy, {}))
            if not run.succeeded:
                message = Excerpt.head(run.stdout + run.stderr).text
                raise HarnessError(f"the build of the {role} {folder} {run.ending}:\n{message}")
        return Program(str(folder), ("/bin/sh", "-c", 'exec "$0" "$@"', str(copy / "run")))

    def _plan(self, name: str, language: Language | None) -> Program | Unbuilt | Recipe:
        source: Source | None = None
        try:
            if (source := read_source(name, language)) is None:
                return Program(name, (os.path.abspath(name),), language)
            recipe = Recipe(source, self.cache)
        except OSError as error:
            return Unbuilt(name, error=UsageError(f"cannot read {name}: {error.strerror}"))
        except UsageError as error:
            return Unbuilt(name, source.language.name if source else "", error=error)
        build = self.cache.find(recipe.key, source.folder)
        return recipe.program(build) if build else recipe

    def stage(self) -> Path:
        """A new folder that programs can read. It lasts as long as the builder."""
        self._stages.append(self.cache.stage())
        return self._stages[-1]

    def _job(self, recipe: Recipe, extra_flags: list[str]) -> Job:
        stage = self.stage()
        recipe.copy_sources(stage)
        command = recipe.language.compile or ("true",)
        return recipe.job([*command, *extra_flags], stage, recipe.paths(stage))

    def _header_flags(self, recipe: Recipe) -> list[str]:
        """Flags that offer a precompiled header. GCC falls back on the stub if it is unfit."""
        if not recipe.wants_header:
            return []
        header = recipe.language.header
        key = digest(recipe.toolchain_key, header)
        if (build := self.cache.find(key, self.cache.root)) is None:
            stage = self.stage()
            stub = stage / "include" / header
            stub.parent.mkdir(parents=True)
            stub.write_text(f"#include_next <{header}>\n")
            if not self._pool.alone(
                recipe.job(recipe.language.precompile, stage, [str(stub)])
            ).succeeded:
                return []
            build = self.cache.store(key, stage, self.cache.root, [])
        return ["-isystem", str(build / "include")]

    def _finish(self, recipe: Recipe, job: Job, run: Run) -> Program | Unbuilt:
        source, stage = recipe.source, Path(job.folder)
        name, language = source.name, source.language.name
        if run.succeeded:
            if any(SourceFile.read(file.path) != file for file in source.files):
                error = UsageError(f"{name} changed while it was being compiled: judge it again")
                return Unbuilt(name, language, error=error)
            if cause := self._trouble.with_runtime(recipe, recipe.program(stage)):
                return Unbuilt(name, language, error=UsageError(f"cannot run {name}: {cause}"))
            inputs = set(listed_inputs(stage)).difference(recipe.paths(stage))
            return recipe.program(self.cache.store(recipe.key, stage, source.folder, inputs))
        for flag, complaint in source.language.optional_flags.items():
            if flag in job.argv and re.search(complaint, run.said):
                job = replace(job, argv=[word for word in job.argv if word != flag])
                return self._finish(recipe, job, self._pool.alone(job))
        if cause := self._trouble.with_compiler(recipe, job, run):
            error = UsageError(f"this machine failed to build {name} in {self.cache.root}: {cause}")
            return Unbuilt(name, language, error=error)
        said = run.said
        if run.stopped or not said.strip():
            said = f"the compiler {run.ending} ({COMPILE_SECONDS} s, {COMPILE_MIB} MiB)\n{said}"
        if not source.files[1:]:
            said = said.replace(recipe.paths(stage)[0], name)
        return Unbuilt(name, language, Excerpt.head(said.encode(errors="surrogateescape")))
