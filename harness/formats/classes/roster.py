"""A class's list: Moodle's grading worksheet, Canvas's gradebook, or plain names."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from harness.data.text import first_few
from harness.errors import UsageError
from harness.formats.classes.names import System
from harness.formats.classes.tables import Row, heading_key, number_in, read_table

# Moodle begins each identifier with a word of its language, such as "Participant ".
_PARTICIPANT = re.compile(r"\D+?\s*(\d+)")
_ASSIGNMENT = re.compile(r"(.*?)\s*\(\d+\)")
_NAMES = ("full name", "student", "name", "student name")
_OTHER_IDS = (
    "sis user id",
    "sis login id",
    "id number",
    "student id",
    "sid",
    "email address",
    "email",
)
_GRADE = "Grade"


class Enrolled(NamedTuple):
    """One student's row."""

    row: int
    name: str
    id: str = ""
    # Such as an address, in lower case.
    other_ids: frozenset[str] = frozenset()
    group: str = ""
    is_late: bool = False


class Roster(NamedTuple):
    system: System | None
    # The headings come first. A title above them is left out, as no system would take it.
    rows: list[Row]
    students: list[Enrolled]
    # Where the grades go, if that is known, and the cell that says what a full grade is.
    column: int | None
    full_grade: str = ""

    @property
    def points(self) -> float | None:
        return number_in(self.full_grade)

    def filled(self, grades: Mapping[int, str]) -> list[Row]:
        """Return the rows with these grades, each by the number of its row."""
        assert self.column is not None
        rows = [row + [""] * (len(self.rows[0]) - len(row)) for row in self.rows]
        for number, grade in grades.items():
            rows[number][self.column] = grade
        return rows

    def grade_of(self, student: Enrolled) -> str:
        return "" if self.column is None else _cell(self.rows[student.row], self.column)


def read_roster(path: Path, column: str | None, needs_column: bool) -> Roster:
    rows = read_table(path)
    for start, row in enumerate(rows):
        keys = [heading_key(cell) for cell in row]
        if (
            "student" in keys
            and "id" in keys
            and any("sis" in key or key == "section" for key in keys)
        ):
            return _canvas(path, rows[start:], column, needs_column)
        if "identifier" in keys or _is_moodles(rows[start:]):
            return _moodle(path, rows[start:], column, needs_column)
    return _plain(path, rows, column)


def _is_moodles(rows: list[Row]) -> bool:
    """Know a worksheet in another language by its first column, which is one word and a number."""
    words = {re.sub(r"\d+", "0", row[0]) for row in rows[1:]}
    is_numbered = len(words) == 1 and _PARTICIPANT.fullmatch(min(words))
    return (
        bool(is_numbered)
        and len(rows[0]) >= 7
        and all(rows[0])
        and not re.search(r"\d", rows[0][0])
    )


def _cell(row: Row, place: int | None) -> str:
    return row[place].strip() if place is not None and place < len(row) else ""


def _id(row: Row, place: int | None) -> str:
    """A spreadsheet may have given an id decimals."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", _cell(row, place))


def _place(headings: Row, *names: str) -> int | None:
    keys = [heading_key(cell) for cell in headings]
    return next((keys.index(name) for name in names if name in keys), None)


def _other_ids(headings: Row, row: Row) -> frozenset[str]:
    cells = (_id(row, _place(headings, name)) for name in _OTHER_IDS)
    return frozenset(cell.casefold() for cell in cells if cell)


def _no_column(path: Path, wanted: str | None, choices: list[str]) -> UsageError:
    if not choices:
        return UsageError(f"{path} has no column of an assignment, such as HW 1 (77)")
    cause = f"has no column that is just {wanted}" if wanted else "does not say where the grades go"
    return UsageError(f"{path} {cause}: give --column with one of {first_few(choices, 20)}")


def _moodle(path: Path, rows: list[Row], column: str | None, needs_column: bool) -> Roster:
    headings = rows[0]
    place = _place(headings, heading_key(column or _GRADE))
    if place is None and (needs_column or column):
        raise _no_column(path, column, headings)
    identifier = _place(headings, "identifier")
    name = _place(headings, *_NAMES) if identifier is not None else 1
    students = []
    for number, row in enumerate(rows[1:], 1):
        participant = _PARTICIPANT.fullmatch(_cell(row, identifier or 0))
        if participant:
            status = _cell(row, _place(headings, "status"))
            students.append(
                Enrolled(
                    number,
                    _cell(row, name) or participant[0],
                    participant[1],
                    _other_ids(headings, row),
                    group=_cell(row, _place(headings, "group")),
                    is_late=re.search(r"\blate\b", status) is not None,
                )
            )
    maxima = (_cell(rows[one.row], _place(headings, "maximum grade")) for one in students)
    full_grade = next(filter(None, maxima), "")
    return _checked(path, Roster(System.MOODLE, rows, students, place, full_grade))


def _canvas(path: Path, rows: list[Row], column: str | None, needs_column: bool) -> Roster:
    headings = rows[0]
    assignments = {
        place: match
        for place, cell in enumerate(headings)
        if (match := _ASSIGNMENT.fullmatch(cell.strip()))
    }
    wanted = heading_key(column or "")
    places = [
        place
        for place, match in assignments.items()
        if wanted in ("", heading_key(match[0]), heading_key(match[1]))
    ]
    if len(places) != 1 and (needs_column or column):
        raise _no_column(path, column, [match[0] for match in assignments.values()])
    place = places[0] if len(places) == 1 else None
    name, user = _place(headings, "student"), _place(headings, "id")
    students = [
        Enrolled(number, _cell(row, name), _id(row, user), _other_ids(headings, row))
        for number, row in enumerate(rows[1:], 1)
        if _id(row, user).isdigit() and _cell(row, name) not in ("Student, Test", "Test Student")
    ]
    possible = (row for row in rows if heading_key(_cell(row, name)) == "points possible")
    full_grade = _cell(next(possible, []), place)
    return _checked(path, Roster(System.CANVAS, rows, students, place, full_grade))


def _plain(path: Path, rows: list[Row], column: str | None) -> Roster:
    start = next((at for at, row in enumerate(rows) if _place(row, *_NAMES) is not None), None)
    if start is None:
        # A name may hold a comma.
        rows = [["Name"], *([",".join(row).strip(", ")] for row in rows)]
    headings, *body = rows[start or 0 :]
    if _place(headings, heading_key(column or _GRADE)) is None:
        headings = [*headings, column or _GRADE]
    name, number = _place(headings, *_NAMES), _place(headings, "id")
    students = [
        Enrolled(at, _cell(row, name), _id(row, number), _other_ids(headings, row))
        for at, row in enumerate(body, 1)
        if _cell(row, name)
    ]
    place = _place(headings, heading_key(column or _GRADE))
    return _checked(path, Roster(None, [headings, *body], students, place))


def _checked(path: Path, roster: Roster) -> Roster:
    if not roster.students:
        raise UsageError(f"{path} lists nobody: give a worksheet, a gradebook or a list of names")
    [(number, times)] = Counter(
        student.id or student.row for student in roster.students
    ).most_common(1)
    if times > 1:
        raise UsageError(f"{path} has the id {number} more than once: remove one of those rows")
    return roster
