"""A class's list, whichever system it is from."""

from pathlib import Path
from typing import NamedTuple

from harness.formats.classes.names import System
from harness.formats.classes.tables import Row, cell_at, number_in


class Enrolled(NamedTuple):
    """One student's row."""

    row: int
    name: str
    id: str = ""
    # Such as an address, in lower case.
    other_ids: frozenset[str] = frozenset()
    # The cells that may name their group.
    groups: tuple[str, ...] = ()
    is_late: bool = False

    @property
    def key(self) -> str:
        """What stays the same when the roster is downloaded again."""
        return self.id or min(self.other_ids, default=self.name)


class Roster(NamedTuple):
    path: Path
    system: System | None
    # The headings come first. A title above them is left out, as no system would take it.
    rows: list[Row]
    students: list[Enrolled]
    # Where the grades go, if that is known. Otherwise the headings to choose from.
    column: int | None
    choices: tuple[str, ...] = ()
    # The cell that says what a full grade is, or lists the words of a scale.
    full_grade: str = ""
    is_a_scale: bool = False
    comment_column: int | None = None
    # Whether groups hand in together, if it says so.
    has_groups: bool = False
    encoding: str = "utf-8"

    @property
    def points(self) -> float | None:
        return number_in(self.full_grade)

    def cell(self, student: Enrolled, column: int | None) -> str:
        return cell_at(self.rows[student.row], column)
