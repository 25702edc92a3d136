"""Matching those who have handed something in with the rows of a roster."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from harness.data.files import name_key
from harness.formats.classes.names import System
from harness.formats.classes.roster import Enrolled, Roster
from harness.formats.classes.students import Student, with_names_of_their_own


class Enrolment(NamedTuple):
    roster: Roster
    # Everybody: those who have handed something in, and then those who are only on the roster.
    students: list[Student]
    # By the name of each: their rows. A group has several, and one who is not on it none.
    rows: dict[str, list[Enrolled]]

    @property
    def absent(self) -> list[Student]:
        return [student for student in self.students if not student.handed_in]

    @property
    def unmatched(self) -> list[Student]:
        return [student for student in self.students if not self.rows[student.name]]

    @property
    def matched_count(self) -> int:
        return len(self.students) - len(self.absent) - len(self.unmatched)

    def may_have_handed_in(self, absent: Student) -> bool:
        """Whether one who is absent may be the author of a submission that matches nobody."""
        unmatched = self.unmatched
        # Moodle numbers the participants anew for each assignment.
        if len(unmatched) > self.matched_count:
            return True
        for stray in unmatched:
            has_a_sure_id = stray.system and stray.system is self.roster.system
            if not has_a_sure_id or self.roster.has_groups or _is_a_namesake(stray, absent):
                return True
        return False


def enrol(students: list[Student], roster: Roster, documents: Sequence[Student] = ()) -> Enrolment:
    """`documents` are files that are no programs. One that names an absent student is theirs."""
    if any(_members_of(student, roster) for student in students):
        roster = roster._replace(has_groups=True)
    matches = [_rows_of(student, roster) for student in students]
    claims = Counter(row for rows in matches for row in rows)
    # Nobody gets a row that two submissions claim.
    matches = [[row for row in rows if claims[row] == 1] for rows in matches]
    present = list(map(_completed, students, matches))
    taken = {row for rows in matches for row in rows}
    missing = [row for row in roster.students if row not in taken]
    others = [_only_on_the_roster(row, roster, documents) for row in missing]
    everybody = with_names_of_their_own([*present, *others])
    rows = [*matches, *([row] for row in missing)]
    by_name = {student.name: own for student, own in zip(everybody, rows, strict=True)}
    return Enrolment(roster, everybody, by_name)


def _only_on_the_roster(row: Enrolled, roster: Roster, documents: Sequence[Student]) -> Student:
    handed_in = {}
    for document in documents:
        shares_a_word = set(_words(row.name)) & set(_words(document.name))
        if (
            shares_a_word
            or _is_theirs(document, row, roster)
            or _is_the_name(document.name, row.name)
        ):
            handed_in.update(document.handed_in)
    return Student(row.name, handed_in, id=row.id, is_late=row.is_late)


def _completed(student: Student, rows: list[Enrolled]) -> Student:
    # The folder of those who are in no group of Moodle's has no id, and is no participant's.
    takes_the_id = len(rows) == 1 and student.system is not System.MOODLE
    number = student.id or (rows[0].id if takes_the_id else "")
    return student._replace(id=number, is_late=student.is_late or any(row.is_late for row in rows))


def _rows_of(student: Student, roster: Roster) -> list[Enrolled]:
    name = _own_name(student)
    members = _members_of(student, roster)
    if members:
        return members
    if student.system and student.system is roster.system:
        found = [row for row in roster.students if row.id == student.id]
        if roster.has_groups:
            # A group's folder has the group's id, which may also be some participant's.
            return [row for row in found if set(_words(row.name)) <= set(_words(name))]
        return found
    found = [row for row in roster.students if _is_theirs(student, row, roster)]
    found = found or [row for row in roster.students if _is_the_name(name, row.name)]
    return found if len(found) == 1 else []


def _members_of(student: Student, roster: Roster) -> list[Enrolled]:
    """List the members, if this is the folder of a group of Moodle's."""
    words = _words(_own_name(student))
    if student.system is not System.MOODLE or not words:
        return []
    return [row for row in roster.students if words in map(_words, row.groups)]


def _is_theirs(student: Student, row: Enrolled, roster: Roster) -> bool:
    """Whether a submission bears a number or an address of this row."""
    ids = {student.id.casefold(), student.email.casefold(), name_key(_own_name(student))}
    if not student.system:
        # A file that a student has named may hold their number.
        ids.update(re.findall(r"\d{5,}", student.name))
    # A system's own id means nothing to another.
    known = row.other_ids if roster.system else row.other_ids | {row.id.casefold()}
    return not known.isdisjoint(ids - {""})


def _own_name(student: Student) -> str:
    """Return a name without the id that sets namesakes apart."""
    return student.name.removesuffix(f" ({student.id})")


def _is_a_namesake(one: Student, other: Student) -> bool:
    return _is_the_name(_own_name(one), _own_name(other))


@cache
def _words(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", name_key(name)))


def _is_the_name(one: str, other: str) -> bool:
    """The family name may come first or last, and Canvas joins the words."""
    own, words = "".join(_words(one)), _words(other)
    return bool(own) and any(own == "".join(words[at:] + words[:at]) for at in range(len(words)))
