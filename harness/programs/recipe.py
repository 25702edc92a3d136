"""A language's row applied to one source: the exact commands that build it and run it."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from harness import system
from harness.data.blob import MIB, digest
from harness.data.files import relative
from harness.launcher import MAX_BUILT_BYTES
from harness.process.job import ForkPlan, Job
from harness.process.workspace import BuildArea
from harness.programs import forking, java, modules, places, toolchain
from harness.programs.cache import listed_inputs
from harness.programs.runnable import Runnable, base_environment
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
FIRST_HEADER = "harness-first.h"
_WARNINGS = "warnings.txt"
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_LEADING_COMMENTS = r"(?:\s|(?://|#line)[^\n]*+|/\*(?s:.*?)\*/)*+"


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


class BuildRecipe:
    """`shared` is the compilers' own cache, and `rivals` are the other solutions being judged."""

    def __init__(
        self, source: Source, area: BuildArea, shared: Path, rivals: Collection[Path] = ()
    ) -> None:
        self.source = source
        self.language = source.language
        self._area = area
        self._shared = shared
        self._rivals = rivals
        self._tools = toolchain.required(self.language)
        # The source's folder, as the compiler is told of it.
        self.folder = str(source.folder)
        if self.language.ascii_paths:
            self.folder = system.short_name(self.folder)
        # For each source file, the name of its copy, if it needs one.
        self._copies = {file.path: self._copy_name(file) for file in source.files}

    @cached_property
    def toolchain_key(self) -> str:
        """A digest of the tools, and of how they are called."""
        language = self.language
        return digest(
            [toolchain.identity(language, tool) for tool in self._tools],
            [self._lasting(flag) for flag in language.flags],
            language.compile + language.link_flags,
            language.precompile,
            language.fallback_flags,
            language.environment,
            base_environment(*_COMPILER_SETTINGS) | {"PATH": ""},
        )

    @cached_property
    def key(self) -> str:
        """A digest of all that goes into the build, but for the headers that the compiler lists."""
        files = self.source.files
        contents = [(self._copies[file.path], file.path.suffix, file.content) for file in files]
        headers = []
        if len(files) > 1:
            # A compiler lists the headers of its last source only, so a folder counts as a whole.
            paths = sorted(self.source.folder.rglob("*.h*"))
            paths += modules.with_headers(file.path for file in files)
            headers = [path.read_bytes() for path in paths if path.is_file()]
        # A build that holds the path of its source serves that path alone.
        has_path = "-g" in self.language.flags or any(b"__FILE__" in file.content for file in files)
        starter = self.source.starter and self.source.starter.content
        return digest(self.toolchain_key, contents, headers, has_path and files[0].path, starter)

    @cached_property
    def first_headers(self) -> list[str]:
        """What to precompile, as `#include` takes it. Only what comes first is sure to be safe."""
        if not self.language.precompile:
            return []
        found, *others = map(self._first_headers_of, self.source.files)
        return found if all(own[: len(found)] == found for own in others) else []

    def _first_headers_of(self, file: SourceFile) -> list[str]:
        language = self.language
        names = rf"{re.escape(language.header)}|testlib\.h"
        include = re.compile(rf"""{_LEADING_COMMENTS}#\s*include\s*[<"]({names})[>"]""")
        text = file.text
        found = []
        match = include.match(text)
        while match:
            header = f"<{match[1]}>" if match[1] == language.header else self._own_header(match[1])
            if header is None:
                break
            found.append(header)
            match = include.match(text, match.end())
        return found

    def _own_header(self, name: str) -> str | None:
        searched = [Path(flag[2:]) for flag in self.language.flags if flag.startswith("-I")]
        for folder in (Path(self.folder), *searched):
            if (folder / name).is_file():
                return f'"{(folder / name).as_posix()}"'
        return None

    @property
    def own_headers(self) -> list[str]:
        return [header.strip('"') for header in self.first_headers if header.startswith('"')]

    @property
    def lost_its_cache(self) -> bool:
        words = (*self.language.compile, *self.language.environment.values())
        return any("{shared}" in word for word in words) and not self._shared.is_dir()

    @property
    def knows_its_headers(self) -> bool:
        """Otherwise the compiler lists them in an encoding of its own."""
        return self.folder.isascii() or not self.language.ascii_paths

    def copy_sources(self, stage: Path) -> None:
        for file in self.source.files:
            name = self._copies[file.path]
            if name:
                (stage / name).parent.mkdir(parents=True, exist_ok=True)
                (stage / name).write_bytes(file.content)

    def paths(self, build: Path) -> list[str]:
        """Return where the tools find each source file: in place, unless it had to be copied."""
        return [str(build / copy if copy else path) for path, copy in self._copies.items()]

    def job(self, command: Sequence[str], stage: Path, paths: Sequence[str]) -> Job:
        return compile_job(self._expand(command, stage, paths), stage, self._environment(stage))

    def headers(self, stage: Path) -> list[str]:
        """List the files other than the sources that a finished build has read."""
        read = {path.replace(self.folder, str(self.source.folder)) for path in listed_inputs(stage)}
        read.update(java.sources_of(stage, self._package_root))
        ours = {path for path in read if path.startswith(str(stage)) or path.endswith(FIRST_HEADER)}
        found = (read - ours).union(self.own_headers).difference(map(str, self._copies))
        return sorted(os.path.join(self.source.folder, self._lasting(path)) for path in found)

    def _lasting(self, word: str) -> str:
        """Make a path in the workspace relative to the source, since both will move together."""
        flag, root, rest = word.partition(f"{self._area.root}{os.sep}")
        return flag + relative(root + rest, self.source.folder) if root else word

    def keep_warnings(self, stage: Path, said: bytes) -> None:
        """Save the compiler's words with the build, and a stand-in for the source's path."""
        if said:
            (stage / _WARNINGS).write_bytes(said.replace(os.fsencode(self.paths(stage)[0]), b"\0"))

    def program(self, build: Path, headers: Collection[str] = ()) -> Runnable:
        """Describe the program in a finished build."""
        source = self.source
        paths = self.paths(build)
        entry = self._entry(build)
        warnings = (build / _WARNINGS).read_bytes() if (build / _WARNINGS).exists() else b""
        program = Runnable(
            source.name,
            self._expand(self.language.run, build, [entry, *paths[1:]]),
            self.language,
            self._environment(build),
            source.local_file,
            sources=tuple(dict.fromkeys((*paths, *map(str, self._copies)))),
            texts=tuple(file.content for file in source.files),
            headers=tuple(headers),
            warnings=warnings.replace(b"\0", os.fsencode(source.name)),
            build_key=self.key,
            source=source,
        )
        return self._with_modules(program, entry) if self.language.interpreted else program

    def _entry(self, build: Path) -> str:
        path = (self.source.starter or self.source.files[0]).path
        return str(build / (self._copies.get(path) or path))

    def _with_modules(self, script: Runnable, entry: str) -> Runnable:
        """Add the modules that a script loads, and the way to fork it, if there is one."""
        first = self.source.files[0]
        loaded = modules.loaded_by(first.path, self.language)
        if self.source.starter in self.source.files:
            loaded += modules.loaded_by(Path(entry), self.language)
        snapshot = Snapshot(loaded, self._area.readable_folder)
        script = replace(
            script,
            entry=entry,
            sources=(*script.sources, *map(str, snapshot.contents)),
            texts=(*script.texts, *snapshot.texts),
            snapshot=snapshot,
        )
        position = forking.script_position(script.argv, entry)
        if position is None:
            return script
        contents = snapshot.contents | {first.path: first.content}
        trees = [tree for tree in map(forking.parse, contents.values()) if tree]
        if len(trees) < len(contents):
            return script
        shadowed = any(modules.standard_names(self.source.folder))
        imports = () if shadowed else tuple(forking.first_imports(trees[0]))
        own_modules = list(contents)[1:]
        exact = forking.cannot_tell(trees, own_modules)
        return replace(script, fork=ForkPlan(position, imports), fork_is_exact=exact)

    def _copy_name(self, file: SourceFile) -> str | None:
        template = self.language.copy_as
        extensions = self.language.extensions
        if template and len(self.source.files) == 1:
            return template.replace("{public_class}", java.classes(file.text).public)
        name = Path(relative(file.path, self.source.folder).replace("../", ""))
        if self.language.ascii_paths and not str(file.path).isascii():
            name = Path("".join(c if c.isascii() else f"{ord(c):x}" for c in str(name)))
            if file.path.suffix in extensions:
                return str(name)
        if extensions and file.path.suffix not in extensions:
            return str(name.with_name(name.stem + extensions[0]))
        return str(name) if file.converted else None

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
                    return "1" if self._shadowed else ""
            return constants.get(placeholder[1], placeholder[0])

        constants = {
            "folder": self.folder,
            "shared": str(self._shared),
            "include": str(_INCLUDE),
            "home": places.home(),
            "pathsep": os.pathsep,
            "library": self._tools[-1].library if self._tools else "",
        }
        return _PLACEHOLDER.sub(value, text)

    @cached_property
    def _java_entry(self) -> SourceFile:
        files = self.source.files
        with_main = (file for file in files if java.has_main(file.text))
        return self.source.starter or next(with_main, files[0])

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
        """Return a path to the folder that can stand in a search path: a link, if need be."""
        if os.pathsep not in str(folder):
            return str(folder)
        link = self._area.readable_folder() / "folder"
        link.symlink_to(folder)
        return str(link)
