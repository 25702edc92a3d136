"""Matching those who have handed something in with the rows of a roster."""

import re
from collections import Counter
from typing import NamedTuple

from harness.data.files import name_key
from harness.formats.classes.names import System
from harness.formats.classes.roster import Enrolled, Roster
from harness.formats.classes.students import Student, with_names_of_their_own


class Enrolment(NamedTuple):
    # Everybody: those who have handed something in, and then those who are only on the roster.
    students: list[Student]
    # By the name of each: their rows. A group has several, and one who is not on it none.
    rows: dict[str, list[Enrolled]]
    # Whose roster it is.
    system: System | None

    @property
    def absent(self) -> list[Student]:
        return [student for student in self.students if not student.handed_in]

    @property
    def unmatched(self) -> list[Student]:
        return [student for student in self.students if not self.rows[student.name]]

    def may_have_handed_in(self, absent: Student) -> bool:
        """Whether one who is absent may be the author of a submission that matches nobody."""
        unmatched = self.unmatched
        matched = len(self.students) - len(self.absent) - len(unmatched)
        # Moodle numbers the participants anew for each assignment.
        is_another_roster = len(unmatched) > matched
        return is_another_roster or any(
            not one.system or one.system is not self.system or _is_a_namesake(one, absent)
            for one in unmatched
        )


def enrol(students: list[Student], roster: Roster) -> Enrolment:
    matches = [_rows_of(student, roster) for student in students]
    claims = Counter(row for rows in matches for row in rows)
    # Nobody gets a row that two submissions claim.
    matches = [[row for row in rows if claims[row] == 1] for rows in matches]
    present = list(map(_completed, students, matches))
    taken = {row for rows in matches for row in rows}
    missing = [row for row in roster.students if row not in taken]
    absent = [Student(row.name, {}, roster.system, row.id) for row in missing]
    everybody = with_names_of_their_own([*present, *absent])
    rows = [*matches, *([row] for row in missing)]
    return Enrolment(
        everybody, {one.name: own for one, own in zip(everybody, rows, strict=True)}, roster.system
    )


def _completed(student: Student, rows: list[Enrolled]) -> Student:
    number = student.id or (rows[0].id if len(rows) == 1 else "")
    return student._replace(id=number, is_late=student.is_late or any(row.is_late for row in rows))


def _rows_of(student: Student, roster: Roster) -> list[Enrolled]:
    name = _own_name(student)
    if student.system is System.MOODLE and roster.system is System.MOODLE:
        # A group's folder has the group's id, which may also be some participant's.
        members = [
            row for row in roster.students if row.group and _words(row.group) == _words(name)
        ]
        if members:
            return members
    if student.system and student.system is roster.system:
        return [row for row in roster.students if row.id == student.id]
    ids = {student.id.casefold(), student.email.casefold(), name_key(name), *_numbers_in(student)}
    found = [row for row in roster.students if ids & _ids_of(row, roster)]
    found = found or [row for row in roster.students if _is_the_name(name, row.name)]
    return found if len(found) == 1 else []


def _own_name(student: Student) -> str:
    """Return a name without the id that sets namesakes apart."""
    return student.name.removesuffix(f" ({student.id})")


def _is_a_namesake(one: Student, other: Student) -> bool:
    return _is_the_name(_own_name(one), _own_name(other))


def _numbers_in(student: Student) -> list[str]:
    """A file that a student has named may hold their number."""
    return [] if student.system else re.findall(r"\d{5,}", student.name)


def _ids_of(row: Enrolled, roster: Roster) -> set[str]:
    """A system's own id means nothing to another."""
    own = {row.id.casefold()} if roster.system is None else set()
    return (own | row.other_ids) - {""}


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name_key(name))


def _is_the_name(one: str, other: str) -> bool:
    """The family name may come first or last, and Canvas joins the words."""
    own, words = "".join(_words(one)), _words(other)
    return bool(own) and any(own == "".join(words[at:] + words[:at]) for at in range(len(words)))
