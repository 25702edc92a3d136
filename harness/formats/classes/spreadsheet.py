"""A file of grades in which the teacher may change cells."""

import math
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from harness.data.blob import write_whole
from harness.data.files import set_aside, shown
from harness.data.ownership import record_of
from harness.formats.classes.grades import Decision, Origin, StudentGrade
from harness.formats.classes.record import Recorded
from harness.formats.classes.sheet import (
    LAST_COLUMNS,
    Cells,
    GradeSheet,
    NoSheetError,
    Renaming,
    cells_of,
    judged_in,
    read_sheet,
)
from harness.formats.classes.tables import (
    is_same,
    number_in,
    unmarked,
)
from harness.model.groups import figure


class Spreadsheet:
    """Beside grades.csv lies .grades.csv.judged: the same without edits, to tell those by."""

    def __init__(self, path: Path, renaming: Renaming, full: float | None) -> None:
        self.path = path
        self._full = full
        self._content = path.read_bytes() if path.is_file() else b""
        self._shown = GradeSheet([], {})
        self._unedited = GradeSheet([], {})
        # Why its edits cannot be told, if they cannot.
        self._fault: str | None = None
        # By student: what the other files gave at the last run before the score was edited.
        self.typed_over: dict[str, float | None] = {}
        if self._content:
            try:
                self._shown = read_sheet(path, renaming)
                self._unedited = read_sheet(record_of(path), renaming)
            except NoSheetError as error:
                self._fault = str(error)

    def edits_of(self, student: str) -> Cells:
        """Return the cells of a student's row that are not as they were written."""
        if self._fault:
            return {}
        unedited = self._unedited.rows.get(student, {})
        edits = {}
        for column, cell in self._shown.rows.get(student, {}).items():
            if column != "student" and not is_same(cell, unedited.get(column, "")):
                edits[column] = cell
        return edits

    def outdated_edits(self, grade: StudentGrade) -> Cells:
        """Return the edits that the teacher has since decided otherwise, in another file."""
        edits = self.edits_of(grade.name)
        then, now = self._unedited.rows.get(grade.name, {}), cells_of(grade)
        outdated = {}
        if (
            "note" in edits
            and grade.has_a_remark
            and not is_same(now["note"], then.get("note", ""))
        ):
            outdated["note"] = edits["note"]
        if "score" in edits and grade.decision:
            known = (number_in(then.get("score", "")), self.typed_over.get(grade.name))
            # What is no number, such as EX, is never typed over.
            if grade.score is None or grade.score not in known:
                outdated["score"] = edits["score"]
        return outdated

    def _standing_edits(self, grade: StudentGrade) -> Cells:
        outdated = self.outdated_edits(grade)
        edits = self.edits_of(grade.name)
        return {column: cell for column, cell in edits.items() if column not in outdated}

    def applied_to(self, grade: StudentGrade) -> StudentGrade:
        edits = self._standing_edits(grade)
        if "note" in edits:
            grade = grade.remarked(unmarked(edits["note"]))
        if "score" in edits:
            cell = edits["score"]
            grade = grade.decided(Decision(Origin.SPREADSHEET, self.path, cell, self._score(cell)))
        return grade

    def _score(self, cell: str) -> float | None:
        number = number_in(cell)
        is_in_range = number is not None and 0 <= number <= (self._full or math.inf)
        return number if is_in_range else None

    def problems(self, students: Collection[str]) -> Iterator[str]:
        """Yield each reason why a grade may not be what the teacher meant."""
        file = shown(self.path)
        if self._fault:
            yield f"{file} {self._fault}, so your edits cannot be told: mend it, or move it away"
        has_lost_a_row = not self._unedited.rows.keys() <= self._shown.rows.keys()
        for name, cells in self._shown.rows.items():
            edits = self.edits_of(name)
            if "score" not in edits:
                continue
            score = edits["score"].strip()
            if name not in students:
                # A row of the teacher's own, such as an average, has no verdict.
                if score and (has_lost_a_row or cells.get("verdict")):
                    cure = "correct the name, or remove the row"
                    yield f"{file} has {score} for {name}, who is not in this class: {cure}"
            elif self._score(score) is None:
                cure = f"type a number from 0 to {figure(self._full) if self._full else 'the most'}"
                yield f"{file} has {score or 'nothing'} as the score of {name}: {cure}"
            elif edits.get("note", "").isdigit() and edits.keys() & {"id", "file"}:
                yield f"{file} has {score},{edits['note']} in two cells of {name}: write a point"

    def idle_edits(self, students: Collection[str]) -> Iterator[str]:
        """Describe the edits that look as if they changed a grade, but do not."""
        file = shown(self.path)
        figures = set(self._unedited.columns) - {"note", *LAST_COLUMNS}
        for name in self._shown.rows:
            edits = self.edits_of(name)
            if name not in students:
                if edits.get("score"):
                    yield f"{name} in {file} is no student here, so that row does not count"
            elif "score" not in edits:
                for column in sorted(figures.intersection(edits)):
                    yield f"{column} is edited for {name} in {file}, but only score counts"

    def entries(self) -> dict[str, Recorded]:
        """Return the grades as it has them, for an assignment of which there is no other record."""
        entries = {}
        for student, cells in self._unedited.rows.items():
            judged = judged_in(cells)
            score = number_in(self._shown.rows.get(student, cells)["score"])
            entries[student] = Recorded(unmarked(cells.get("id", "")), judged, judged.score, score)
        return entries

    def write(self, grades: Sequence[StudentGrade]) -> Path | None:
        """Write grades that lack its edits, with those. Returns the name of a copy, if one is kept.

        Rows and columns that only the old table has stay.
        """
        fresh = GradeSheet.of(grades)
        rows = dict(self._shown.rows)
        unedited = self._unedited.rows | fresh.rows
        for grade in grades:
            edits = self._standing_edits(grade)
            old = rows.get(grade.name, {})
            own = {column: cell for column, cell in old.items() if column not in fresh.columns}
            rows[grade.name] = own | fresh.rows[grade.name] | edits
            if "score" in edits and is_same(edits["score"], unedited[grade.name]["score"]):
                # It must stay an edit, though the judge agrees with it for now.
                before = self._unedited.rows.get(grade.name, {}).get("score", "")
                unedited[grade.name] = unedited[grade.name] | {"score": before}
        added = [column for column in self._shown.columns if column not in fresh.columns]
        sheet = GradeSheet([*fresh.columns, *added], rows)
        kept = set_aside(self.path.resolve()) if self._would_lose(grades, sheet) else None
        write_whole(self.path, sheet.content)
        write_whole(record_of(self.path), GradeSheet(fresh.columns, unedited).content)
        return kept

    def _would_lose(self, grades: Sequence[StudentGrade], new: GradeSheet) -> bool:
        if not self.path.is_file():
            return False
        # It may have been saved again while the class was judged.
        if self.path.read_bytes() != self._content:
            return True
        if not self._fault:
            return any(map(self.outdated_edits, grades))
        for student, cells in self._shown.rows.items():
            if not all(
                is_same(cell, new.rows[student].get(key, "")) for key, cell in cells.items()
            ):
                return True
        return not self._shown.rows
