"""A program that is ready to run."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from harness.data.blob import MIB, on_disk, sha256
from harness.errors import UsageError
from harness.model.limits import Limits
from harness.process.job import Job
from harness.process.sandbox import Sandbox
from harness.programs import modules, toolchain
from harness.programs.cache import digest
from harness.programs.languages import Language, languages, of_extension
from harness.programs.snapshot import Snapshot

_RUNTIME_MIB = 48
# Running a little past the limit shows whether a time is borderline.
OVERRUN = 1.2
_SHELL_OPERATORS = {"|", "||", "&&", ";", "<", ">"}
# Baekjoon runs programs in the root folder, so "./dev/stdin" is an idiom there.
RELATIVE_DEVICE = re.compile(rb"(?<![\w/.])(?:\./)?dev/std")


@dataclass(frozen=True, eq=False)
class Runnable:
    name: str
    argv: tuple[str, ...]
    language: Language | None = None
    environment: Mapping[str, str] = field(default_factory=dict)
    local_file: str = ""
    # The source file that the run command names, if it names one.
    entry: str = ""
    # The source files, whose lines matter most in a stack trace.
    sources: tuple[str, ...] = ()
    snapshot: Snapshot | None = None
    opens_relative_device: bool = False
    # The other files that its build read, and what the compiler had to say.
    inputs: tuple[str, ...] = ()
    warnings: bytes = b""
    recipe: str = ""
    # How to run it as a fork of a started interpreter, if that can change no verdict.
    fork: tuple[int, tuple[str, ...]] | None = None
    # Where it must run, if it is to be kept apart from the other solutions.
    sandbox: Sandbox | None = None

    @cached_property
    def digest(self) -> str:
        """Of its sources, and of the files beside them that they name. Empty if unknown."""
        paths = [Path(each) for each in (*self.sources, *self.inputs) if os.path.isfile(each)]
        texts = [path.read_bytes() for path in paths]
        beside = (
            each
            for folder in {path.parent for path in paths[:1]}
            for each in sorted(folder.iterdir())
        )
        named = [
            each
            for each in beside
            if each.is_file() and any(os.fsencode(each.name) in text for text in texts)
        ]
        contents = [sha256(on_disk(path)) for path in (*paths, *named)]
        return digest(self.recipe, sorted(contents)) if paths else ""

    def as_read(self) -> Runnable:
        """This program or, if its files have been saved again, one that is still as they were."""
        return self._mirrored if self.snapshot and self.snapshot.mirror() else self

    @cached_property
    def _mirrored(self) -> Runnable:
        assert self.snapshot is not None
        prefix, files = self.snapshot.mirror(), self.snapshot.contents
        files = {path: content for path, content in files.items() if content is not None}
        moved = {str(each): f"{prefix}{each}" for path in files for each in (path, path.parent)}

        def move(words: Sequence[str]) -> tuple[str, ...]:
            return tuple(moved.get(word, word) for word in words)

        paths = {name: ":".join(move(value.split(":"))) for name, value in self.environment.items()}
        return replace(self, argv=move(self.argv), environment=paths, snapshot=None)

    def limits(
        self, base: Limits, seconds: float | None = None, memory_mib: int | None = None
    ) -> Limits:
        """The problem's limits with the language's allowance, unless exact ones are given."""
        allowed = self.language.allow(base) if self.language else base
        return replace(
            allowed,
            seconds=seconds or allowed.seconds,
            memory_mib=memory_mib or allowed.memory_mib,
        )

    @cached_property
    def out_of_memory(self) -> list[str]:
        """What the runtime prints when memory is refused. An executable may hold any runtime."""
        rows = [self.language] if self.language else languages().values()
        return [row.out_of_memory for row in rows if row.out_of_memory]

    def job(self, limits: Limits, arguments: Sequence[str] = (), **details: Any) -> Job:
        """`details` are further fields of the job."""
        # A collected heap grows to its maximum, so that must leave room for the runtime itself.
        heap = limits.memory_mib - min(_RUNTIME_MIB, limits.memory_mib // 2)
        usual: dict[str, Any] = {
            "argv": [*(word.replace("{heap}", str(heap)) for word in self.argv), *arguments],
            "environment": self._variables,
            "cpu_seconds": limits.seconds * OVERRUN,
            "wall_seconds": limits.seconds * 1.5 + 0.5,
            "memory_kib": limits.memory_mib * 1024,
            "output_bytes": limits.output_mib * MIB,
            "program": id(self),
            "links": {"dev": "/dev"} if self.opens_relative_device else {},
        }
        return Job(**(usual | details))

    @cached_property
    def _variables(self) -> dict[str, str]:
        variables = base_environment() | dict(self.environment)
        return {name: value for name, value in variables.items() if value or name != "ONLINE_JUDGE"}


def base_environment(*inherited: str) -> dict[str, str]:
    names = ("PATH", "LD_LIBRARY_PATH", *inherited)
    kept = {name: os.environ[name] for name in names if name in os.environ}
    return {"LANG": "C.UTF-8", "ONLINE_JUDGE": "1", **kept}


def in_place(
    name: str, argv: Sequence[str], language: Language | None, new_folder: Callable[[], Path]
) -> Runnable:
    """An executable or a command, which needs no build."""
    files = [Path(word) for word in argv[1:] if os.path.isfile(word)] or [Path(argv[0])]
    for script in files[:]:
        if script.suffix and (row := of_extension(script.suffix)) and row.interpreted:
            files += modules.imported(script, row.extensions)
    snapshot = Snapshot(files, new_folder)
    relative = any(RELATIVE_DEVICE.search(each or b"") for each in snapshot.contents.values())
    sources = tuple(map(str, files))
    return Runnable(
        name,
        tuple(argv),
        language,
        sources=sources,
        snapshot=snapshot,
        opens_relative_device=relative,
    )


def command_words(command: str) -> list[str]:
    """A command line. It will run in a scratch folder, so its relative paths are made absolute."""
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise UsageError(f"cannot read --command ({error}): check its quotes") from None
    if not words:
        raise UsageError("--command is empty: give a command such as 'python3 solution.py'")
    if operators := _SHELL_OPERATORS.intersection(words):
        raise UsageError(f"--command is not run by a shell, so {min(operators)} needs sh -c '…'")
    if (path := shutil.which(os.path.expanduser(words[0]))) is None:
        raise UsageError(f"{words[0]} is not an executable file or on PATH: correct --command")
    for row in languages().values():
        if row.locate and row.run[0] == words[0] and not row.tools:
            path = toolchain.find(row, words[0]).path
    arguments = [os.path.abspath(word) if os.path.exists(word) else word for word in words[1:]]
    return [os.path.abspath(path), *arguments]
