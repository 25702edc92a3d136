"""Cases, alone and in sets."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from harness.data.blob import Blob
from harness.errors import UsageError
from harness.model.groups import GroupEntry, Subtask, first_groups, with_the_rest
from harness.model.inputs import SAMPLE_FAMILY, LoadedFamily
from harness.model.limits import Limits
from harness.model.protocol import Protocol
from harness.model.tools import Program

ANSWER_SUFFIXES = (".ans", ".out")
CASE_SUFFIXES = (".in", *ANSWER_SUFFIXES)
MANIFEST_NAME = "manifest.json"
# Where `gen` writes when it is not run in a problem folder.
LOCAL_CASES = Path("cases")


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
    protocol: Protocol | None = None
    validators: tuple[Program, ...] | None = None
    # The name of an earlier case that is the same in all that matters to a solution.
    twin_of: str | None = None
    # For a checker that asks: the first group that holds it.
    group: str | None = None

    @property
    def is_sample(self) -> bool:
        """Whether contestants have been shown it."""
        if self.family:
            return self.family == SAMPLE_FAMILY
        return re.match(r"(?i)(?:\d+[-_])?(?:sample|example)", self.name) is not None


def input_size(case: Case) -> int:
    return len(case.input)


class MissingTest(NamedTuple):
    """A case that a package describes, but whose input or answer it does not hold."""

    name: str
    # None if the input is there.
    source: LoadedFamily | None
    has_answer: bool


class CaseSet(NamedTuple):
    folder: Path
    cases: tuple[Case, ...]
    # How to tell the user where they came from.
    origin: str
    warnings: tuple[str, ...] = ()
    # Why they cannot be judged on, which only matters to a command that needs them.
    error: str | None = None
    # What they were read from, if not `folder`.
    sources: tuple[Path, ...] = ()
    # The answers that have no usual name, and so must be hidden by their paths.
    hidden: tuple[str, ...] = ()
    limits: Limits | None = None
    scoring: Subtask | None = None
    missing: tuple[MissingTest, ...] = ()
    # A package's file that describes its cases, if it was never run. Then `cases` are not all.
    ungenerated: Path | None = None
    # Inputs with no answer. They can be run, but not passed.
    unanswered: tuple[Case, ...] = ()
    # If they are one solution's, in a folder that others share: the stem of its name.
    owner: str | None = None
    # How the file that they came from says that they are to be judged.
    checker: Program | None = None
    files: tuple[str, str] | None = None
    # Whether other outputs than their answers are known to be right too.
    many_answers: bool = False

    @property
    def paths(self) -> tuple[Path, ...]:
        """The files and folders that they were read from."""
        return self.sources or (self.folder,)

    def scored_by(self, groups: Sequence[GroupEntry]) -> "CaseSet":
        """Return the same cases in a setter's groups, if there are any."""
        if not groups:
            return self
        first = first_groups(groups)
        cases = tuple(replace(case, group=first.get(case.name)) for case in self.cases)
        total = Subtask.total([group.subtask for group in groups])
        scoring = with_the_rest(total, [case.name for case in cases])
        return self._replace(cases=cases, scoring=scoring)

    def required(self) -> tuple[Case, ...]:
        """Return the cases, or raise the reason why there are none."""
        if self.error:
            raise UsageError(self.error)
        self.require_generated()
        return self.cases

    def require_generated(self) -> None:
        if self.ungenerated:
            raise UsageError(f"the cases of {self.ungenerated} were never made: run `harness gen`")
