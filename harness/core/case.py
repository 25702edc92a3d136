"""Cases, alone and in sets."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from harness.core.blob import Blob
from harness.core.compare import Comparison
from harness.core.errors import UsageError
from harness.core.model import Limits
from harness.core.tools import Program


@dataclass(frozen=True, slots=True)
class Case:
    name: str
    input: Blob
    # Without an answer, only a checker can reject an output.
    answer: Blob | None = None
    family: str = ""
    purpose: str = ""
    heavy: bool = False
    # For the solution: its arguments, and the files in its folder.
    arguments: tuple[str, ...] = ()
    files: Mapping[str, Blob] = field(default_factory=dict)
    # In place of the problem's own.
    checker: Comparison | Program | None = None
    validators: tuple[Program, ...] | None = None


class CaseSet(NamedTuple):
    folder: Path
    cases: tuple[Case, ...]
    # How to tell the user where they came from.
    origin: str
    warnings: tuple[str, ...] = ()
    # Why there are none, which only matters to a command that needs them.
    error: str = ""
    # What they were read from, if not `folder`, and the answers that have no usual name.
    sources: tuple[Path, ...] = ()
    hidden: tuple[str, ...] = ()
    limits: Limits | None = None

    @property
    def places(self) -> tuple[Path, ...]:
        return self.sources or (self.folder,)

    def required(self) -> tuple[Case, ...]:
        if self.error:
            raise UsageError(self.error)
        return self.cases
