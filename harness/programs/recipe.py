"""A language's row applied to one source: the exact commands that build it and run it."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from harness.core.model import MIB
from harness.process.job import Job
from harness.programs import java, toolchain
from harness.programs.cache import Cache, digest
from harness.programs.program import Program, base_environment
from harness.programs.source import Source, SourceFile

COMPILE_SECONDS = 60
COMPILE_MIB = 2048
_COMPILER_SETTINGS = (
    *("HOME", "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "CONDA_PREFIX"),
    *("JAVA_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN", "GOROOT", "SDKROOT", "DEVELOPER_DIR"),
)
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
    )


class Recipe:
    def __init__(self, source: Source, cache: Cache) -> None:
        self.source, self.language = source, source.language
        self._shared = cache.shared
        self._tools = toolchain.required(self.language)
        self.toolchain_key = digest(
            [toolchain.identity(self.language, tool) for tool in self._tools],
            (self.language.flags, self.language.compile, self.language.precompile),
            self.language.environment,
            base_environment(*_COMPILER_SETTINGS) | {"PATH": ""},
        )
        self._copies = {file.path: self._copy_name(file) for file in source.files}
        contents = [
            (self._copies[file.path], file.path.suffix, file.content) for file in source.files
        ]
        # A compiler lists the headers of its last source only, so a folder counts as a whole.
        headers = (
            [path.read_bytes() for path in sorted(source.folder.rglob("*.h*"))]
            if source.files[1:]
            else []
        )
        self.key = digest(self.toolchain_key, contents, headers)

    @property
    def wants_header(self) -> bool:
        """Only when the header comes first is precompiling it sure to change nothing."""
        include = rf"{_LEADING_COMMENTS}#\s*include\s*<{re.escape(self.language.header)}>"
        return bool(self.language.precompile and re.match(include, self.source.files[0].text))

    def copy_sources(self, stage: Path) -> None:
        for file in self.source.files:
            if name := self._copies[file.path]:
                (stage / name).write_bytes(file.content)

    def paths(self, build: Path) -> list[str]:
        """Where the tools find each source file: in place, unless it had to be copied."""
        return [str(build / copy if copy else path) for path, copy in self._copies.items()]

    def job(self, command: Sequence[str], stage: Path, paths: Sequence[str]) -> Job:
        return compile_job(self._expand(command, stage, paths), stage, self._environment(stage))

    def program(self, build: Path) -> Program:
        argv = self._expand(self.language.run, build, self.paths(build))
        environment = self._environment(build)
        entry = self.paths(build)[0] if "{main}" in self.language.run else ""
        return Program(
            self.source.name, argv, self.language, environment, self.source.local_file, entry
        )

    def _copy_name(self, file: SourceFile) -> str:
        template, extensions = self.language.copy_as, self.language.extensions
        if template and not self.source.files[1:]:
            return template.replace("{public_class}", java.classes(file.text).public)
        if extensions and file.path.suffix not in extensions:
            return file.path.stem + extensions[0]
        return file.path.name if file.converted else ""

    def _environment(self, build: Path) -> dict[str, str]:
        values = self.language.environment
        return {name: self._fill(value, build, self.paths(build)) for name, value in values.items()}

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
        values = {
            "source": paths[0],
            "main": paths[0],
            "build": str(build),
            "folder": str(self.source.folder),
            "shared": str(self._shared),
            "home": os.path.expanduser("~"),
            "library": self._tools[-1].library if self._tools else "",
        }
        if "{main_class}" in text:
            files = self.source.files
            entry = next((file for file in files if b"main(" in file.content), files[0])
            values["main_class"] = java.classes(entry.text).main
        return _PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), text)
