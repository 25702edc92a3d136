"""The roster with the grades filled in. A cell that harness did not write is kept."""

import html
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from harness.data.files import shown
from harness.data.ownership import record_of
from harness.data.text import first_few
from harness.errors import UsageError
from harness.formats.classes.enrolment import Enrolment
from harness.formats.classes.grades import Decision, Origin, StudentGrade
from harness.formats.classes.names import System
from harness.formats.classes.record import Record
from harness.formats.classes.roster import Enrolled
from harness.formats.classes.roster_cells import BLANK, RosterColumn, TeachersCell
from harness.formats.classes.roster_formats import read_roster
from harness.formats.classes.tables import as_csv, as_text, is_same, number_in
from harness.model.groups import figure, rounded
from harness.model.verdict import Verdict


class Change(NamedTuple):
    """A cell of the roster that differs from the grade that harness would put there."""

    student: str
    cell: str
    grade: str


class Filled(NamedTuple):
    content: bytes
    kept: list[Change]
    replaced: list[Change]


class Upload:
    """`full` is the full score, which becomes `points` in the roster."""

    def __init__(self, enrolment: Enrolment, record: Record, full: float | None) -> None:
        roster = self._roster = enrolment.roster
        self._enrolment = enrolment
        self._record = record
        self._full = full
        self._grades = RosterColumn(roster, roster.column, record.grades)
        self._comments = RosterColumn(roster, roster.comment_column, record.comments)
        self.points = record.points or (roster.points if roster.system else full)

    def problems(self) -> Iterator[str]:
        """Yield each reason why the roster cannot be filled in."""
        roster = self._roster
        file = shown(roster.path)
        is_over_the_maximum = self.points and roster.points and self.points > roster.points
        if roster.is_a_scale:
            words = first_few(roster.full_grade.splitlines())
            yield f"{file} has a scale ({words}), which takes no number: grade it in points"
        elif roster.system and not self.points:
            stated = f"has {roster.full_grade} as its" if roster.full_grade else "states no"
            yield f"{file} {stated} maximum grade: give a number with --points"
        elif self.points and not self._full:
            yield "the problem has no full score, so its scores cannot be turned into points"
        elif is_over_the_maximum and roster.system is System.MOODLE:
            yield f"Moodle takes no grade over {roster.full_grade} here: give fewer --points"
        if not self._enrolment.matched_count:
            strays = first_few([student.name for student in self._enrolment.unmatched])
            yield f"{file} matches nobody, such as {strays}: give the roster of this assignment"
        for row in roster.students:
            cell = self._grades.teachers_cell(row)
            if cell and cell.is_typed_into_the_upload and not self._is_a_grade(cell.text):
                upload = shown(self._record.uploads[-1])
                most = figure(self.points) if self.points else "the most"
                yield f"{upload} has {cell.text} for {row.name}: type a number from 0 to {most}"

    def _is_a_grade(self, text: str) -> bool:
        if text.upper() == "EX":
            return self._roster.system is not System.MOODLE
        number = number_in(text)
        return text in BLANK or (number is not None and 0 <= number <= (self.points or math.inf))

    def take_edits_from(self, path: Path) -> None:
        """Note the cells that the teacher has changed in an upload."""
        copy = record_of(path)
        if not (path.is_file() and path.stat().st_size and copy.is_file()):
            return
        if path.read_bytes() == copy.read_bytes():
            return
        try:
            written = read_roster(copy, self._record.column)
        except UsageError:
            # It was written for another assignment.
            return
        edited = read_roster(path, self._record.column)
        before = {row.key: row for row in written.students}
        after = {row.key: row for row in edited.students}
        for row in self._roster.students:
            if row.key not in before or row.key not in after:
                continue
            for column, old_place, new_place in (
                (self._grades, written.column, edited.column),
                (self._comments, written.comment_column, edited.comment_column),
            ):
                old = written.cell(before[row.key], old_place)
                new = edited.cell(after[row.key], new_place)
                if new_place is not None and not is_same(new, old):
                    column.note_typed(row, new)

    def adopt(self, path: Path, held: Sequence[str]) -> None:
        """Take as harness's own the grades in an upload that is older than records.

        Those of students who were absent or `held` may have come from the roster.
        """
        try:
            earlier = read_roster(record_of(path), self._record.column)
        except UsageError:
            return
        cells = {row.key: earlier.cell(row, earlier.column) for row in earlier.students}
        for student in self._enrolment.students:
            for row in self._enrolment.rows[student.name]:
                cell = cells.get(row.key, "")
                was_graded = student.handed_in and student.name not in held
                if cell and (was_graded or number_in(cell) == 0):
                    self._grades.note_written(row, cell)

    def replace_numbers_of(self, student: str) -> None:
        for row in self._enrolment.rows[student]:
            cell = self._grades.teachers_cell(row)
            if cell and number_in(cell.text) is not None:
                self._grades.take_over(row)

    def score_uploaded_for(self, student: str) -> float | None:
        """Return the score that the roster has from an earlier upload."""
        for row in self._enrolment.rows[student]:
            if not self._grades.teachers_cell(row):
                return self._as_score(self._grades.cell(row))
        return None

    def applied_to(self, grade: StudentGrade) -> StudentGrade:
        """Let the teacher's cell be the grade. A group's members must all have the same."""
        if self._roster.is_a_scale or (self._roster.system and not self.points):
            return grade
        cells = {self._grades.teachers_cell(row) for row in self._enrolment.rows[grade.name]}
        cell = cells.pop() if len(cells) == 1 else None
        if cell is None:
            return grade
        is_typed = cell.is_typed_into_the_upload
        file = self._record.uploads[-1] if is_typed else self._roster.path
        if is_same(cell.text, self._as_cell(grade.score)):
            return grade.decided(Decision(Origin.ROSTER, file, cell.text, grade.score))
        decision = Decision(Origin.ROSTER, file, cell.text, self._as_score(cell.text))
        return grade.decided(decision, f"the teacher has given {cell.text or 'no grade'}")

    def _as_score(self, cell: str) -> float | None:
        number = number_in(cell)
        if number is None or not (self.points and self._full):
            return number
        return rounded(number * self._full / self.points, self._full, decimals=2)

    def _as_cell(self, score: float | None) -> str:
        if score is None:
            return ""
        if self.points and self._full:
            score = rounded(score * self.points / self._full, self.points, decimals=2)
        return figure(score)

    def fill(self, grades: Sequence[StudentGrade]) -> Filled:
        """Make the upload, and note in the record what it holds."""
        roster = self._roster
        assert roster.column is not None
        rows = [row + [""] * (len(roster.rows[0]) - len(row)) for row in roster.rows]
        changes = Filled(b"", [], [])
        for grade in grades:
            for row in self._enrolment.rows[grade.name]:
                rows[row.row][roster.column] = self._grade_cell(grade, row, changes)
                if roster.comment_column is not None:
                    rows[row.row][roster.comment_column] = self._comment(grade, row)
        content = as_csv(rows).encode(roster.encoding, errors="surrogateescape")
        return changes._replace(content=content)

    def _grade_cell(self, grade: StudentGrade, row: Enrolled, changes: Filled) -> str:
        theirs = self._kept_cell(grade, row)
        if theirs:
            ours = self._cell_but_for_the_roster(grade)
            if not is_same(theirs.text, ours):
                changes.kept.append(Change(row.name, theirs.text, ours))
            return theirs.text
        old, new = self._grades.cell(row), self._as_cell(grade.score)
        if not new:
            return old
        if old not in BLANK and not is_same(old, new):
            changes.replaced.append(Change(row.name, old, new))
        self._grades.note_written(row, new)
        return new

    def _cell_but_for_the_roster(self, grade: StudentGrade) -> str:
        others = tuple(one for one in grade.decisions if one.origin is not Origin.ROSTER)
        return self._as_cell(grade._replace(decisions=others).score)

    def _kept_cell(self, grade: StudentGrade, row: Enrolled) -> TeachersCell | None:
        """A score that was typed over the roster's in the spreadsheet is the later decision."""
        origins = [decision.origin for decision in grade.decisions]
        if Origin.ROSTER in origins and origins[-1] is Origin.SPREADSHEET:
            return None
        return self._grades.teachers_cell(row)

    def _comment(self, grade: StudentGrade, row: Enrolled) -> str:
        theirs = self._comments.teachers_cell(row)
        if theirs:
            return theirs.text
        if not grade.has_a_remark and not self._note_explains(grade, row):
            return self._comments.cell(row)
        comment = _as_html(grade.note_for_the_student, self._roster.encoding)
        self._comments.note_written(row, comment)
        return comment

    def _note_explains(self, grade: StudentGrade, row: Enrolled) -> bool:
        """Whether harness's note is about the grade that the student gets, and is for them."""
        kept = self._kept_cell(grade, row)
        if kept and not is_same(kept.text, self._cell_but_for_the_roster(grade)):
            return False
        if grade.note != grade.judged.note:
            return True
        if not grade.student.handed_in:
            return grade.score == 0
        return grade.judged.verdict != Verdict.JE


def _as_html(note: str, encoding: str) -> str:
    """Write text so that neither Moodle, nor a spreadsheet, nor a wrong encoding changes it."""
    text = html.escape(" ".join(note.split()), quote=False)
    if as_text(text) != text:
        text = "".join(f"&#{ord(letter)};" if letter in "=+-@" else letter for letter in text)
    safe = "utf-8" if encoding.startswith("utf-8") else "ascii"
    return text.encode(safe, errors="xmlcharrefreplace").decode()
