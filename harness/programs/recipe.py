"""A language's row applied to one source: the exact commands that build it and run it."""

import os
import re
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path

from harness.data.blob import MIB
from harness.launcher import MAX_BUILT_BYTES
from harness.process.job import Job
from harness.process.workspace import Area
from harness.programs import forking, java, modules, toolchain
from harness.programs.cache import digest, listed_inputs
from harness.programs.runnable import RELATIVE_DEVICE, Runnable, base_environment
from harness.programs.snapshot import Snapshot
from harness.programs.source import Source, SourceFile

COMPILE_SECONDS = 60
COMPILE_MIB = 2048
_COMPILER_SETTINGS = (
    *("HOME", "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "CONDA_PREFIX"),
    *("JAVA_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN", "GOROOT", "SDKROOT", "DEVELOPER_DIR"),
)
_INCLUDE = Path(__file__).with_name("include")
# The file that includes the precompiled headers.
FIRST = "harness-first.h"
_WARNINGS = "warnings.txt"
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_LEADING_COMMENTS = r"(?:\s|//[^\n]*+|/\*(?s:.*?)\*/)*+"


def compile_job(argv: Sequence[str], stage: Path, environment: dict[str, str]) -> Job:
    return Job(
        argv=argv,
        environment=base_environment(*_COMPILER_SETTINGS) | {"CCACHE_DISABLE": "1"} | environment,
        folder=str(stage),
        cpu_seconds=COMPILE_SECONDS,
        wall_seconds=COMPILE_SECONDS,
        memory_kib=COMPILE_MIB * 1024,
        output_bytes=MIB,
        file_bytes=MAX_BUILT_BYTES,
    )


class Recipe:
    """`shared` is the compilers' own cache, and `rivals` are the other solutions being judged."""

    def __init__(
        self, source: Source, workspace: Area, shared: Path, rivals: Collection[Path] = ()
    ) -> None:
        self.source, self.language = source, source.language
        self._workspace, self._shared, self._rivals = workspace, shared, rivals
        self._tools = toolchain.required(self.language)
        self.toolchain_key = digest(
            [toolchain.identity(self.language, tool) for tool in self._tools],
            (
                tuple(map(self._lasting, self.language.flags)),
                self.language.compile,
                self.language.precompile,
            ),
            self.language.fallback_flags,
            self.language.environment,
            base_environment(*_COMPILER_SETTINGS) | {"PATH": ""},
        )
        self._copies = {file.path: self._copy_name(file) for file in source.files}
        contents = [
            (self._copies[file.path], file.path.suffix, file.content) for file in source.files
        ]
        # A compiler lists the headers of its last source only, so a folder counts as a whole.
        headers = (
            [path.read_bytes() for path in sorted(source.folder.rglob("*.h*")) if path.is_file()]
            if source.files[1:]
            else []
        )
        # A build with debugging information names its source, and so serves that path alone.
        named = "-g" in self.language.flags and source.files[0].path
        self.key = digest(self.toolchain_key, contents, headers, named)

    @cached_property
    def first_headers(self) -> list[str]:
        """What to precompile, as `#include` takes it. Only what comes first is sure to be safe."""
        language, found = self.language, []
        include = re.compile(
            rf"""{_LEADING_COMMENTS}#\s*include\s*[<"]({re.escape(language.header)}|testlib\.h)[>"]"""
        )
        text, at = self.source.files[0].text, 0
        while language.precompile and (match := include.match(text, at)):
            folders = (
                self.source.folder,
                *(Path(flag[2:]) for flag in language.flags if flag.startswith("-I")),
            )
            if match[1] == language.header:
                found.append(f"<{match[1]}>")
            elif path := next(filter(Path.is_file, (each / match[1] for each in folders)), None):
                found.append(f'"{path}"')
            else:
                break
            at = match.end()
        return found

    @property
    def own_headers(self) -> list[str]:
        return [header.strip('"') for header in self.first_headers if header.startswith('"')]

    @property
    def lost_its_cache(self) -> bool:
        words = (*self.language.compile, *self.language.environment.values())
        return any("{shared}" in word for word in words) and not self._shared.is_dir()

    def copy_sources(self, stage: Path) -> None:
        for file in self.source.files:
            if name := self._copies[file.path]:
                (stage / name).parent.mkdir(parents=True, exist_ok=True)
                (stage / name).write_bytes(file.content)

    def paths(self, build: Path) -> list[str]:
        """Where the tools find each source file: in place, unless it had to be copied."""
        return [str(build / copy if copy else path) for path, copy in self._copies.items()]

    def job(self, command: Sequence[str], stage: Path, paths: Sequence[str]) -> Job:
        return compile_job(self._expand(command, stage, paths), stage, self._environment(stage))

    def inputs(self, stage: Path) -> set[str]:
        """The files other than the sources that a finished build has read."""
        found = {*listed_inputs(stage), *java.sources_of(stage, self._package_root)}
        found = {
            path for path in found if not path.startswith(str(stage)) and not path.endswith(FIRST)
        }
        found = found.union(self.own_headers).difference(map(str, self._copies))
        return {os.path.join(self.source.folder, self._lasting(path)) for path in found}

    def _lasting(self, word: str) -> str:
        """What lies in the workspace will lie elsewhere the next time, but still by its source."""
        flag, root, rest = word.partition(f"{self._workspace.root}/")
        return flag + os.path.relpath(root + rest, self.source.folder) if root else word

    def keep_warnings(self, stage: Path, said: bytes) -> None:
        """With a stand-in for the path, since the same source may lie elsewhere the next time."""
        if said:
            (stage / _WARNINGS).write_bytes(said.replace(os.fsencode(self.paths(stage)[0]), b"\0"))

    def program(self, build: Path, inputs: Collection[str] = ()) -> Runnable:
        said = (build / _WARNINGS).read_bytes() if (build / _WARNINGS).exists() else b""
        paths, source = self.paths(build), self.source
        texts = [file.content for file in source.files]
        argv = self._expand(self.language.run, build, paths)
        snapshot = fork = None
        if self.language.interpreted:
            first = source.files[0]
            snapshot = Snapshot(
                modules.imported(first.path, self.language.extensions), self._workspace.shelf
            )
            texts += filter(None, snapshot.contents.values())
            shadowed = any(modules.standard_names(source.folder))
            fork = forking.plan(
                argv, paths[0], snapshot.contents | {first.path: first.content}, shadowed
            )
        return Runnable(
            source.name,
            argv,
            self.language,
            self._environment(build),
            source.local_file,
            entry=paths[0] if self.language.interpreted else "",
            sources=(*paths, *map(str, snapshot.contents if snapshot else ())),
            snapshot=snapshot,
            opens_relative_device=any(map(RELATIVE_DEVICE.search, texts)),
            fork=fork,
            recipe=self.key,
            inputs=tuple(inputs),
            warnings=said.replace(b"\0", os.fsencode(source.name)),
        )

    def _copy_name(self, file: SourceFile) -> str:
        template, extensions = self.language.copy_as, self.language.extensions
        if template and not self.source.files[1:]:
            return template.replace("{public_class}", java.classes(file.text).public)
        name = Path(os.path.relpath(file.path, self.source.folder).replace("../", ""))
        if extensions and file.path.suffix not in extensions:
            return str(name.with_name(name.stem + extensions[0]))
        return str(name) if file.converted else ""

    def _environment(self, build: Path) -> dict[str, str]:
        paths = self.paths(build)
        return {
            name: self._fill(value.replace("{folder}", "{searched}"), build, paths)
            for name, value in self.language.environment.items()
        }

    def _expand(self, command: Sequence[str], build: Path, paths: Sequence[str]) -> tuple[str, ...]:
        argv: list[str] = []
        for word in command:
            if word == "{source}":
                argv += paths
            else:
                parts = self.language.flags if word == "{flags}" else (word,)
                argv += [self._fill(part, build, paths) for part in parts]
        if "{" not in command[0]:
            argv[0] = toolchain.find(self.language, command[0]).path
        return tuple(argv)

    def _fill(self, text: str, build: Path, paths: Sequence[str]) -> str:
        def value(placeholder: re.Match[str]) -> str:
            match placeholder[1]:
                case "source" | "main":
                    return paths[0]
                case "build":
                    return str(build)
                case "main_class":
                    return java.classes(self._java_entry.text).main
                case "package_root":
                    return self._without_colon(self._package_root)
                case "searched":
                    return self._without_colon(self.source.folder)
                case "shadowed":
                    return "1" * self._shadowed
            return constants.get(placeholder[1], placeholder[0])

        constants = {
            "folder": str(self.source.folder),
            "shared": str(self._shared),
            "include": str(_INCLUDE),
            "home": os.path.expanduser("~"),
            "library": self._tools[-1].library if self._tools else "",
        }
        return _PLACEHOLDER.sub(value, text)

    @cached_property
    def _java_entry(self) -> SourceFile:
        files = self.source.files
        return next((file for file in files if java.has_main(file.text)), files[0])

    @cached_property
    def _package_root(self) -> Path:
        first = self.source.files[0]
        is_java = first.path.suffix.lower() == ".java"
        return java.package_root(first.text, self.source.folder) if is_java else self.source.folder

    @cached_property
    def _shadowed(self) -> bool:
        """Whether a solution, rather than a module, has taken the name of a standard module."""
        solutions = {self.source.files[0].path, *self._rivals}
        paths = modules.standard_names(self.source.folder)
        return any(path in solutions or not modules.is_library(path) for path in paths)

    def _without_colon(self, folder: Path) -> str:
        """A search path cannot hold a colon, but it can hold a link."""
        if os.pathsep not in str(folder):
            return str(folder)
        link = self._workspace.shelf() / "folder"
        link.symlink_to(folder)
        return str(link)
