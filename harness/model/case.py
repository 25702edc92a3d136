"""Cases, alone and in sets."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from harness.data.blob import Blob
from harness.errors import UsageError
from harness.model.groups import Subtask
from harness.model.limits import Limits
from harness.model.tools import Arbiter, Program

SAMPLE_FAMILY = "sample"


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
    checker: Arbiter | None = None
    validators: tuple[Program, ...] | None = None
    # An earlier case that is the same in all that matters to a solution.
    twin_of: str = ""

    @property
    def is_sample(self) -> bool:
        """Whether contestants have been shown it."""
        if self.family:
            return self.family == SAMPLE_FAMILY
        return re.match(r"(?i)(?:\d+[-_])?(?:sample|example)", self.name) is not None


class Unmade(NamedTuple):
    """A case whose answer is still to be made, and with a `generator` its input too."""

    name: str
    generator: Program | None = None
    # The file that the generator writes it to, if not to standard output.
    file: str = ""
    has_answer: bool = False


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
    # How they are scored, if they are.
    scoring: Subtask | None = None
    unmade: tuple[Unmade, ...] = ()

    @property
    def places(self) -> tuple[Path, ...]:
        return self.sources or (self.folder,)

    def required(self) -> tuple[Case, ...]:
        if self.error:
            raise UsageError(self.error)
        return self.cases
