"""Reading Moodle's grading worksheet, Canvas's gradebook, or a plain list of names."""

import re
from collections import Counter
from pathlib import Path

from harness.data.files import shown
from harness.data.text import first_few
from harness.errors import UsageError
from harness.formats.classes.names import System
from harness.formats.classes.roster import Enrolled, Roster
from harness.formats.classes.tables import (
    Row,
    cell_at,
    heading_key,
    number_in,
    place_of,
    read_table,
)

# Moodle begins each identifier with a word of its language, such as "Participant ".
_PARTICIPANT = re.compile(r"\D+?\s*(\d+)")
_ASSIGNMENT = re.compile(r"(.*?)\s*\(\d+\)", re.DOTALL)
_IN_BRACKETS = re.compile(r".+[)）]\s*")  # noqa: RUF001
_NAMES = ("full name", "student", "name", "student name")
_FIRST_NAMES = ("first name", "firstname", "given name")
_LAST_NAMES = ("last name", "lastname", "surname", "family name")
_OTHER_IDS = ("sis user id", "sis login id", "id number", "student id", "sid", "username")
_GRADE = "Grade"


def read_roster(path: Path, column: str | None) -> Roster:
    """`column` is the heading of the grades, if the teacher has named it."""
    table = read_table(path)
    roster = _of_any_system(path, table.rows, column)
    if not roster.students:
        raise UsageError(
            f"{shown(path)} lists nobody: give a worksheet, a gradebook or a list of names"
        )
    for number, times in Counter(student.id for student in roster.students).items():
        if number and times > 1:
            raise UsageError(
                f"{shown(path)} has the id {number} more than once: remove one of those rows"
            )
    if column:
        require_column(roster, column)
    return roster._replace(encoding=table.encoding)


def require_column(roster: Roster, wanted: str | None) -> None:
    if roster.column is not None:
        return
    if not roster.choices:
        raise UsageError(f"{shown(roster.path)} has no column of an assignment, such as HW 1 (77)")
    cause = f"has no column that is just {wanted}" if wanted else "does not say where the grades go"
    choices = first_few(roster.choices, 20)
    raise UsageError(f"{shown(roster.path)} {cause}: give --column with one of {choices}")


def _of_any_system(path: Path, rows: list[Row], column: str | None) -> Roster:
    for start, row in enumerate(rows):
        if _is_canvas(row):
            return _canvas(path, rows[start:], column)
        if place_of(row, "identifier") is not None or _is_translated_moodle(rows[start:]):
            return _moodle(path, rows[start:], column)
        if _name_places(row):
            return _plain(path, rows[start:], column)
    return _plain(path, [["Name"], *_bare_names(path, rows)], column)


def _name_places(headings: Row) -> list[int]:
    """Return the columns of the first and the last name, or the one of the whole name."""
    first, last = place_of(headings, *_FIRST_NAMES), place_of(headings, *_LAST_NAMES)
    if first is not None and last is None:
        last = place_of(headings, "name")
    if last is not None and first is None:
        first = place_of(headings, "name")
    if first is not None and last is not None:
        return [first, last]
    whole = place_of(headings, *_NAMES)
    return [] if whole is None else [whole]


def _name(headings: Row, row: Row) -> str:
    return " ".join(cell_at(row, place) for place in _name_places(headings)).strip()


def _id(row: Row, place: int | None) -> str:
    """A spreadsheet may have given an id decimals."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", cell_at(row, place))


def _other_ids(headings: Row, row: Row) -> frozenset[str]:
    ids = [_id(row, place_of(headings, name)) for name in _OTHER_IDS]
    addresses = [cell.strip() for cell in row if re.fullmatch(r"\s*[^@\s]+@[^@\s]+\s*", cell)]
    return frozenset(cell.casefold() for cell in (*ids, *addresses) if cell)


def _is_translated_moodle(rows: list[Row]) -> bool:
    """Know a worksheet in another language by its first column, which is one word and a number."""
    headings = rows[0]
    if sum(map(bool, headings)) < 6 or re.search(r"\d", headings[0]) or _name_places(headings):
        return False
    words = {re.sub(r"\d+", "0", row[0].strip()) for row in rows[1:]}
    return len(words) == 1 and _PARTICIPANT.fullmatch(min(words)) is not None


def _moodle(path: Path, rows: list[Row], column: str | None) -> Roster:
    """Where the headings are in another language, a column is known by its place.

    They are the identifier, the name, …, the group, the marker, the grade, its maximum or its
    scale, …, "Last modified (grade)" and the comments.
    """
    headings = rows[0]
    grade = place_of(headings, column or _GRADE)
    identifier = place_of(headings, "identifier")
    is_english = identifier is not None and place_of(headings, _GRADE) is not None
    group = place_of(headings, "group")
    if is_english:
        maximum = place_of(headings, "maximum grade", "scale")
        comment = place_of(headings, "feedback comments")
    else:
        maximum = None if grade is None else grade + 1
        comment = _after_the_last_date(headings)
    students = []
    for number, row in enumerate(rows[1:], 1):
        participant = _PARTICIPANT.fullmatch(_id(row, identifier or 0))
        if participant is None:
            continue
        name = _name(headings, row) if is_english else cell_at(row, 1)
        groups = (cell_at(row, group),) if is_english else tuple(row[2:grade])
        status = cell_at(row, place_of(headings, "status"))
        is_late = re.search(r"\blate\b", status) is not None
        ids = _other_ids(headings, row)
        students.append(
            Enrolled(number, name or participant[0], participant[1], ids, groups, is_late)
        )
    full_grade = _maximum([cell_at(rows[student.row], maximum) for student in students])
    return Roster(
        path,
        System.MOODLE,
        rows,
        students,
        grade,
        choices=tuple(headings),
        full_grade=full_grade,
        # Each word of a scale has a line.
        is_a_scale="\n" in full_grade or place_of(headings, "scale") is not None,
        comment_column=comment,
        has_groups=group is not None,
    )


def _maximum(cells: list[str]) -> str:
    """Every row has the same. If not, this names them all, which is no number."""
    distinct = {number_in(cell) or cell: cell for cell in cells if cell}
    return " or ".join(distinct.values())


def _after_the_last_date(headings: Row) -> int | None:
    dates = [place for place, heading in enumerate(headings) if _IN_BRACKETS.fullmatch(heading)]
    return dates[-1] + 1 if dates and cell_at(headings, dates[-1] + 1) else None


def _is_canvas(headings: Row) -> bool:
    if place_of(headings, "id") is None or place_of(headings, "student", "lastname") is None:
        return False
    return place_of(headings, "section", "sis user id", "sis login id") is not None


def _canvas(path: Path, rows: list[Row], column: str | None) -> Roster:
    headings = rows[0]
    wanted = heading_key(column or "")
    choices, places = [], []
    for place, heading in enumerate(headings):
        assignment = _ASSIGNMENT.fullmatch(heading.strip())
        if assignment:
            choices.append(assignment[0])
            if wanted in ("", heading_key(assignment[0]), heading_key(assignment[1])):
                places.append(place)
    grade = places[0] if len(places) == 1 else None
    students = []
    full_grade = ""
    for number, row in enumerate(rows[1:], 1):
        name, user = _name(headings, row), _id(row, place_of(headings, "id"))
        if heading_key(name) == "points possible":
            full_grade = cell_at(row, grade)
        elif user.isdigit() and name not in ("Student, Test", "Test Student"):
            students.append(Enrolled(number, name, user, _other_ids(headings, row)))
    return Roster(path, System.CANVAS, rows, students, grade, tuple(choices), full_grade)


def _bare_names(path: Path, rows: list[Row]) -> list[Row]:
    """Without headings, a line is one name, which may be written as "Lee, Amy"."""
    names = []
    for row in rows:
        first, *rest = [cell for cell in row if cell.strip()]
        is_one_name = len(rest) == 1 and re.fullmatch(r" [^\d@]+", rest[0])
        if rest and not is_one_name:
            cure = "head them Name, or First name and Last name"
            raise UsageError(f"{shown(path)} has no column that is known to hold names: {cure}")
        names.append([",".join([first, *rest]).strip()])
    return names


def _plain(path: Path, rows: list[Row], column: str | None) -> Roster:
    width = max(map(len, rows))
    headings = rows[0] + [""] * (width - len(rows[0]))
    if place_of(headings, column or _GRADE) is None:
        headings.append(column or _GRADE)
    students = []
    for number, row in enumerate(rows[1:], 1):
        name, own_id = _name(headings, row), _id(row, place_of(headings, "id"))
        if name:
            students.append(Enrolled(number, name, own_id, _other_ids(headings, row)))
    grade = place_of(headings, column or _GRADE)
    return Roster(path, None, [headings, *rows[1:]], students, grade)
