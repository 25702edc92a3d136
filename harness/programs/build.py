"""From a path to a program that can be run: an executable as it is, or a source once built."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from harness import system
from harness.data.blob import digest, on_disk, sha256
from harness.data.excerpt import Excerpt
from harness.errors import HarnessError, UsageError
from harness.model.problem import CodeRules
from harness.model.tools import TESTLIB_HOME
from harness.process.executor import Executor
from harness.process.sandbox import Sandbox
from harness.process.workspace import BuildArea
from harness.programs.failure import FailedBuild
from harness.programs.languages import Language, Tune
from harness.programs.runnable import Runnable, in_place
from harness.programs.source import Source, read_source

if TYPE_CHECKING:
    from harness.programs.compiler import Compiler


class BuildRequest(NamedTuple):
    """The file or folder at the path `name`; or these `files`, the entry point first."""

    name: str
    language: Language | None = None
    files: Sequence[Path] = ()
    # In a folder: the file or the class that starts the program.
    entry: str | None = None
    # Changes the language's row, as the user's flags do.
    tune: Tune = lambda row: row
    # The other solutions that are being judged, which are not its modules.
    rivals: Collection[Path] = ()
    rules: CodeRules = CodeRules()
    # Whether it may also be a whole program, to which the rules add nothing.
    may_stand_alone: bool = False


# How the `build` scripts of an export begin.
BUILD_START = '#!/bin/sh\ncd "$(dirname "$0")"'
_MOVABLE_BUILD = f"{BUILD_START} && g++ ".encode()


class Builder:
    """Builds programs in a sandbox. A problem's tools may take headers from `include_folders`."""

    def __init__(
        self,
        executor: Executor,
        sandbox: Sandbox,
        include_folders: Sequence[Path] = (),
        area: BuildArea | None = None,
        parent: Builder | None = None,
    ) -> None:
        self._executor = executor
        self._sandbox = sandbox
        self._include_flags = [f"-I{folder}" for folder in include_folders]
        # A private builder has an area of its own, and the builder that it was made from.
        self._area = area or executor.workspace
        self._parent = parent

    def private(self, area: BuildArea, readable: Iterable[str], secrets: Iterable[Path]) -> Builder:
        """Make a builder whose programs read only this area, and `readable` less `secrets`."""
        workspace = self._executor.workspace
        own = map(str, (area.root, workspace.scratch, workspace.public))
        hidden = (*self.compiler.cache.folders, workspace.root, *secrets)
        sandbox = self._sandbox.only([*readable, *own], map(os.path.realpath, hidden))
        return Builder(self._executor, sandbox, area=area, parent=self)

    @cached_property
    def compiler(self) -> Compiler:
        # An executable is judged without the time that it takes to import this.
        from harness.programs.compiler import Compiler

        parent = self._parent.compiler if self._parent else None
        return Compiler(self._executor, self._sandbox, self._area, parent)

    async def build(self, request: BuildRequest) -> Runnable | FailedBuild:
        name = request.name
        source = None
        try:
            source = read_source(name, request.language, request.entry, request.files)
            if source is None:
                path = os.path.abspath(request.files[0] if request.files else name)
                built: Runnable | FailedBuild = in_place(
                    name, [path], request.language, self._area.readable_folder
                )
            else:
                built = await self._build_source(source, request)
        except OSError as error:
            verb = "build" if source else "read"
            return FailedBuild(name, error=UsageError(f"cannot {verb} {name}: {error.strerror}"))
        except UsageError as error:
            return FailedBuild(name, source.language.name if source else "", error=error)
        if self._parent and isinstance(built, Runnable):
            return replace(built, sandbox=self._sandbox)
        return built

    async def _build_source(self, source: Source, request: BuildRequest) -> Runnable | FailedBuild:
        language = source.language
        rules = request.rules
        if rules.languages and not set(language.codes).intersection(rules.languages):
            message = f"this problem allows only {', '.join(rules.languages)}, not {language.title}"
            return FailedBuild(source.name, language.name, Excerpt.head(message.encode()))
        size = sum(len(file.on_disk) for file in source.files)
        if rules.max_kib and size > rules.max_kib * 1024:
            message = f"this problem allows {rules.max_kib:g} KiB of code, not {size:,} bytes"
            return FailedBuild(source.name, language.name, Excerpt.head(message.encode()))
        if rules.adds_code:
            return await self._build_completed(source, request)
        return await self.compiler.build(source, request.tune, request.rivals)

    async def _build_completed(
        self, source: Source, request: BuildRequest
    ) -> Runnable | FailedBuild:
        from harness.programs import completion
        from harness.programs.definition import Misfit

        build = partial(self.compiler.build, tune=request.tune, rivals=request.rivals)
        rules = request.rules
        if request.may_stand_alone and not completion.is_a_part(
            source.files[0], source.language, rules
        ):
            return await build(source)
        try:
            whole = completion.completed(source, rules, self._area.readable_folder)
        except Misfit as misfit:
            # A script with a syntax error seems to define nothing.
            alone = await build(source) if source.language.interpreted else None
            if isinstance(alone, FailedBuild):
                return alone
            message = Excerpt.head(str(misfit).encode(errors="replace"))
            return FailedBuild(source.name, source.language.name, message, is_a_misfit=True)
        built = await build(whole)
        if isinstance(built, FailedBuild):
            return completion.with_the_cause(built, source, rules)
        return built

    async def build_variant(self, source: Source, text: str, rules: CodeRules) -> Runnable | None:
        """Build a solution with other text in its first file. None if that does not compile."""
        from harness.programs.completion import completed
        from harness.programs.definition import Misfit

        try:
            whole = completed(source.with_content(text.encode()), rules, self._area.readable_folder)
        except Misfit:
            return None
        return await self.compiler.build_variant(whole)

    async def build_tool(self, path: Path | str, role: str, rules: CodeRules) -> Runnable:
        """Build one of the problem's own programs, for whose faults no contestant is to blame."""
        key = self, path, rules.adds_code
        return await self._executor.loop.once(key, lambda: self._tool(Path(path), role, rules))

    async def _tool(self, path: Path, role: str, rules: CodeRules) -> Runnable:
        if (path / "build").is_file() or (path / "run").is_file():
            return await self._scripted_tool(path, role)
        request = BuildRequest(
            str(path), tune=self._with_includes, rules=rules, may_stand_alone=True
        )
        built = await self.build(request)
        if isinstance(built, FailedBuild) and built.fits:
            built = await self.build(request._replace(language=built.fits))
        if isinstance(built, Runnable):
            return built
        message = built.message.text if built.message else ""
        if re.search(r"testlib\.h(?:: No such file|' file not found)", message):
            message += f"\nGet testlib.h from {TESTLIB_HOME}, and put it in the problem's folder."
        raise built.error or HarnessError(f"the {role} {path} does not compile:\n{message}")

    def _with_includes(self, row: Language) -> Language:
        if "-iquote" not in row.compile:
            return row
        return replace(row, flags=(*row.flags, *self._include_flags))

    async def _scripted_tool(self, folder: Path, role: str) -> Runnable:
        """Build in a contest package's way: by a `build` script, which leaves a `run` program."""
        shell = system.shell()
        if shell is None:
            cure = "put one on PATH, such as that of Git for Windows"
            raise UsageError(f"the {role} {folder} has scripts that need `sh`: {cure}")
        copy = self._area.staging_folder() / "program"
        if not (folder / "build").is_file():
            _copy_scripted(folder, copy)
        else:
            await self._run_build_script(shell, folder, copy, role)
        return Runnable(str(folder), (shell, "-c", 'exec "$0" "$@"', str(copy / "run")))

    async def _run_build_script(self, shell: str, folder: Path, copy: Path, role: str) -> None:
        """Only a script from an export is known to make something that can be kept, and moved."""
        files = sorted(path for path in folder.rglob("*") if path.is_file())
        key = None
        if (folder / "build").read_bytes().startswith(_MOVABLE_BUILD):
            contents = [(str(path.relative_to(folder)), sha256(on_disk(path))) for path in files]
            compiler = shutil.which("g++")
            key = digest(contents, compiler and os.stat(compiler).st_mtime_ns)
        copy.mkdir()
        if key and self.compiler.cache.fetch(key, folder, copy) is not None:
            return
        _copy_scripted(folder, copy)
        run = await self.compiler.run_script([shell, "-c", "./build"], copy)
        if not run.succeeded:
            message = Excerpt.head(os.fsencode(run.said)).text
            raise HarnessError(f"the build of the {role} {folder} {run.ending}:\n{message}")
        if key:
            self.compiler.cache.store(key, copy, folder, ())


def _copy_scripted(folder: Path, copy: Path) -> None:
    """The scripts may have lost their permissions, as in a zip that was made on Windows."""
    shutil.copytree(folder, copy, dirs_exist_ok=True)
    for script in (copy / "build", copy / "run"):
        if script.is_file():
            script.chmod(0o755)
