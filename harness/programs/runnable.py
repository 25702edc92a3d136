"""A program that is ready to run."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from harness import system
from harness.data.blob import MIB
from harness.errors import UsageError
from harness.model.limits import Limits
from harness.process.job import ForkPlan, Job
from harness.process.sandbox import Sandbox, inherited_variables
from harness.programs import modules, toolchain
from harness.programs.languages import Language, languages
from harness.programs.snapshot import Snapshot, mirrored
from harness.programs.source import Source

_RUNTIME_MIB = 48
# Running a little past the limit shows whether a time is borderline.
OVERRUN = 1.2
_SHELL_OPERATORS = {"|", "||", "&&", ";", "<", ">"}
# Baekjoon runs programs in the root folder, so "./dev/stdin" is an idiom there.
_RELATIVE_DEVICE = re.compile(rb"(?<![\w/.])(?:\./)?dev/std")
_serial_numbers = count(1)


@dataclass(frozen=True, eq=False)
class Runnable:
    name: str
    argv: tuple[str, ...]
    language: Language | None = None
    environment: Mapping[str, str] = field(default_factory=dict)
    # A data file that it seems to open in place of standard input.
    local_file: str | None = None
    # The source file that the run command names, if it names one.
    entry: str | None = None
    # Its source files and modules, and their contents.
    sources: tuple[str, ...] = ()
    texts: tuple[bytes, ...] = ()
    # The other files that its build read, such as headers.
    headers: tuple[str, ...] = ()
    snapshot: Snapshot | None = None
    # Files of its author's that it finds in its folder.
    data: Mapping[str, bytes] = field(default_factory=dict)
    # What the compiler had to say.
    warnings: bytes = b""
    # A digest of its sources, its compiler and its flags, if it was built here.
    build_key: str | None = None
    # What it was built from.
    source: Source | None = None
    fork: ForkPlan | None = None
    # Whether it is sure not to notice that forks share a hash seed.
    fork_is_exact: bool = False
    # Where it must run, if it is to be kept apart from the other solutions.
    sandbox: Sandbox | None = None
    _serial_number: int = field(init=False, default_factory=lambda: next(_serial_numbers))

    @property
    def files(self) -> list[str]:
        """Every file of the user's that it is made of."""
        return list(dict.fromkeys((*self.sources, *self.headers)))

    def mentions(self, pattern: re.Pattern[bytes]) -> bool:
        return any(map(pattern.search, self.texts))

    def as_read(self) -> Runnable:
        """Return this program or, if its files have been saved again, one that is as they were."""
        if self.snapshot and self.snapshot.mirror():
            return self._mirrored
        return self

    @cached_property
    def _mirrored(self) -> Runnable:
        assert self.snapshot is not None
        prefix = self.snapshot.mirror()
        assert prefix is not None
        kept = [path for path, content in self.snapshot.contents.items() if content is not None]
        moved = {
            str(path): str(mirrored(prefix, path)) for file in kept for path in (file, file.parent)
        }

        def move(words: Sequence[str]) -> tuple[str, ...]:
            return tuple(moved.get(word, word) for word in words)

        paths = {
            name: os.pathsep.join(move(value.split(os.pathsep)))
            for name, value in self.environment.items()
        }
        return replace(self, argv=move(self.argv), environment=paths, snapshot=None)

    @cached_property
    def out_of_memory(self) -> list[str]:
        """What the runtime prints when memory is refused. An executable may hold any runtime."""
        rows = [self.language] if self.language else languages().values()
        return [row.out_of_memory for row in rows if row.out_of_memory]

    def job(self, limits: Limits, arguments: Sequence[str] = (), **details: Any) -> Job:
        """Describe one run. `details` are further fields of the job."""
        # A collected heap grows to its maximum, so that must leave room for the runtime itself.
        heap_mib = limits.memory_mib - min(_RUNTIME_MIB, limits.memory_mib // 2)
        usual: dict[str, Any] = {
            "argv": [*(word.replace("{heap}", str(heap_mib)) for word in self.argv), *arguments],
            "environment": self._variables,
            "cpu_seconds": limits.seconds * OVERRUN,
            "wall_seconds": limits.seconds * 1.5 + 0.5,
            "memory_kib": limits.memory_mib * 1024,
            "output_bytes": limits.output_mib * MIB,
            "program": self._serial_number,
            "links": self._links,
        }
        return Job(**(usual | details))

    @cached_property
    def _links(self) -> dict[str, str]:
        return {"dev": "/dev"} if self.mentions(_RELATIVE_DEVICE) else {}

    @cached_property
    def _variables(self) -> dict[str, str]:
        variables = base_environment() | dict(self.environment)
        if not variables["ONLINE_JUDGE"]:
            del variables["ONLINE_JUDGE"]
        return variables


def base_environment(*inherited: str) -> dict[str, str]:
    return {"LANG": "C.UTF-8", "ONLINE_JUDGE": "1", **inherited_variables(*inherited)}


def in_place(
    name: str, argv: Sequence[str], language: Language | None, new_folder: Callable[[], Path]
) -> Runnable:
    """Make a program of an executable or a command, which needs no build."""
    named = [Path(word) for word in argv[1:] if os.path.isfile(word)] or [Path(argv[0])]
    files = [path for script in named for path in modules.loaded_by(script)]
    snapshot = Snapshot(files, new_folder)
    return Runnable(
        name,
        tuple(argv),
        language,
        sources=tuple(map(str, files)),
        texts=snapshot.texts,
        snapshot=snapshot,
    )


def command_words(command: str) -> list[str]:
    """Split a command line. It will run in a scratch folder, so its paths are made absolute."""
    try:
        words = system.words_of(command)
    except ValueError as error:
        raise UsageError(f"cannot read --command ({error}): check its quotes") from None
    if not words:
        raise UsageError("--command is empty: give a command such as 'python3 solution.py'")
    operators = _SHELL_OPERATORS.intersection(words)
    if operators:
        raise UsageError(f"--command is not run by a shell, so {min(operators)} needs sh -c '…'")
    path = shutil.which(os.path.expanduser(words[0]))
    if path is None:
        raise UsageError(f"{words[0]} is not an executable file or on PATH: correct --command")
    for row in languages().values():
        if row.locate and row.run[0] == words[0] and not row.tools:
            path = toolchain.find(row, words[0]).path
    arguments = [os.path.abspath(word) if os.path.exists(word) else word for word in words[1:]]
    return [os.path.abspath(path), *arguments]
