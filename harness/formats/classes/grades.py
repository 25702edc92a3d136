"""One student's grade, and where it came from. Every output is a rendering of these."""

import re
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from harness.formats.classes.students import Student

FIRST_FAILURE = "first fails on "


class Judgement(NamedTuple):
    """What the judge made of a submission. It is plain data, since the record keeps it."""

    verdict: str
    passed: int
    cases: int
    # None where a 0 might be unfair.
    score: float | None
    note: str = ""
    groups: Mapping[str, float] = {}
    # The file that was run, and the one that the teacher had named.
    file: str = ""
    main: str | None = None
    # For a student who is held: the files that the teacher may name.
    choices: Sequence[str] = ()
    # What finds the result on each case in the cache.
    details: str = ""


class Origin(Enum):
    OVERRIDE = auto()
    # A cell of the roster, or of the upload, that harness did not write.
    ROSTER = auto()
    SPREADSHEET = auto()


class Decision(NamedTuple):
    """A grade that the teacher has given."""

    origin: Origin
    file: Path
    # As it stands there. Such as EX, it may be no score.
    text: str
    score: float | None


class StudentGrade(NamedTuple):
    student: Student
    judged: Judgement
    note: str
    # Whether the teacher wrote the note.
    has_a_remark: bool = False
    # The last one counts.
    decisions: tuple[Decision, ...] = ()

    @property
    def name(self) -> str:
        return self.student.name

    @property
    def decision(self) -> Decision | None:
        return self.decisions[-1] if self.decisions else None

    @property
    def score(self) -> float | None:
        return self.decision.score if self.decision else self.judged.score

    @property
    def note_for_the_student(self) -> str:
        """The name of a hidden case may say what it tests, so this gives a count in its place."""
        passes = f"passes {self.judged.passed} of {self.judged.cases} cases"
        return (
            self.note if self.has_a_remark else re.sub(f"{FIRST_FAILURE}[^;]*", passes, self.note)
        )

    def decided(self, decision: Decision, note: str | None = None) -> "StudentGrade":
        """Add a decision. `note` explains it, unless the teacher has written one."""
        explained = self.note if note is None or self.has_a_remark else note
        return self._replace(decisions=(*self.decisions, decision), note=explained)

    def remarked(self, note: str) -> "StudentGrade":
        return self._replace(note=note, has_a_remark=True)
