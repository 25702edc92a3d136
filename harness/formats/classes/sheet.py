"""The grades as a table for a spreadsheet: its columns, and reading it back."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from harness.formats.classes.grades import Judgement, StudentGrade
from harness.formats.classes.tables import (
    Row,
    as_csv,
    as_text,
    heading_key,
    number_in,
    read_table,
    unmarked,
)
from harness.model.groups import figure

_FIRST_COLUMNS = ("student", "verdict", "passed", "cases", "score", "note")
LAST_COLUMNS = ("id", "late", "file")
_OUR_COLUMNS = (*_FIRST_COLUMNS, *LAST_COLUMNS)
# A row's cells, by column.
Cells = dict[str, str]
# Given the names in an earlier table, each with its id, says what those students are called now.
Renaming = Callable[[Mapping[str, str]], dict[str, str]]


class GradeSheet(NamedTuple):
    columns: list[str]
    # By student.
    rows: dict[str, Cells]

    @classmethod
    def of(cls, grades: Sequence[StudentGrade]) -> GradeSheet:
        groups = {_group_column(name): None for grade in grades for name in grade.judged.groups}
        columns = [*_FIRST_COLUMNS, *groups, *LAST_COLUMNS]
        return cls(columns, {grade.name: cells_of(grade) for grade in grades})

    @property
    def content(self) -> bytes:
        """Excel reads a file as UTF-8 only if it begins with a byte-order mark."""
        body = [[row.get(column, "") for column in self.columns] for row in self.rows.values()]
        return as_csv([self.columns, *body]).encode("utf-8-sig", errors="backslashreplace")


class NoSheetError(Exception):
    """A table is not laid out as it was written."""


def _group_column(name: str) -> str:
    return f"group {name}" if heading_key(name) in _OUR_COLUMNS else as_text(name)


def cells_of(grade: StudentGrade) -> Cells:
    judged = grade.judged
    cells = {
        "student": as_text(grade.name),
        "verdict": judged.verdict,
        "passed": str(judged.passed),
        "cases": str(judged.cases),
        "score": "" if grade.score is None else figure(grade.score),
        "note": as_text(grade.note),
        "id": as_text(grade.student.id),
        "late": "LATE" if grade.student.is_late else "",
        "file": as_text(judged.file),
    }
    for name, score in judged.groups.items():
        cells[_group_column(name)] = figure(score)
    return cells


def judged_in(cells: Cells) -> Judgement:
    groups = {}
    for column, cell in cells.items():
        score = number_in(cell)
        if column not in _OUR_COLUMNS and score is not None:
            groups[unmarked(column)] = score
    return Judgement(
        cells.get("verdict", ""),
        int(number_in(cells.get("passed", "")) or 0),
        int(number_in(cells.get("cases", "")) or 0),
        number_in(cells["score"]),
        unmarked(cells.get("note", "")),
        groups,
        unmarked(cells.get("file", "")),
    )


def read_sheet(path: Path, renaming: Renaming) -> GradeSheet:
    if not path.is_file():
        raise NoSheetError(f"lacks its hidden copy, {path.name}")
    rows = read_table(path).rows
    while rows and "student" not in map(heading_key, rows[0]):
        del rows[0]
    if not rows:
        raise NoSheetError("has no column student")
    columns = _columns(rows)
    by_name: dict[str, Cells] = {}
    for number, row in enumerate(rows[1:], 2):
        cells = dict.fromkeys(columns, "") | dict(zip(columns, row, strict=False))
        name = unmarked(cells["student"]) or f"row {number}"
        if name in by_name:
            raise NoSheetError(f"has two rows for {name}")
        by_name[name] = cells
    current = renaming({name: unmarked(cells.get("id", "")) for name, cells in by_name.items()})
    return GradeSheet(columns, {current.get(name, name): cells for name, cells in by_name.items()})


def _columns(rows: list[Row]) -> list[str]:
    headings = rows[0] + [""] * (max(map(len, rows)) - len(rows[0]))
    columns = []
    for place, heading in enumerate(headings, 1):
        key = heading_key(heading)
        columns.append(key if key in _OUR_COLUMNS else heading or f"column {place}")
    [(commonest, times)] = Counter(columns).most_common(1)
    if times > 1:
        raise NoSheetError(f"has two columns {commonest}")
    if "score" not in columns:
        raise NoSheetError("has no column score")
    return columns
