"""What one run is about, and the record that it goes on from."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from harness.data.files import name_key
from harness.formats.classes.record import ColumnHistory, Record, Recorded
from harness.formats.classes.students import Student


class Assignment(NamedTuple):
    # Where the class and the cases lie. All paths here are real ones.
    folder: Path
    cases: Path
    # Digests of the cases' inputs.
    inputs: list[str]
    # The full score, if there is one.
    full: float | None
    students: list[Student]
    # Files that are no programs, and whose names are no student's.
    documents: Sequence[Student] = ()


class Named(NamedTuple):
    """What one run's options say."""

    roster: Path | None = None
    overrides: Path | None = None
    spreadsheet: Path | None = None
    upload: Path | None = None
    column: str | None = None
    points: float | None = None
    replaces_grades: bool = False

    @property
    def outputs(self) -> list[Path]:
        return [path for path in (self.spreadsheet, self.upload) if path]


def record_for(assignment: Assignment, named: Named, records: list[Record]) -> Record | None:
    """Find the record of the same class on the same cases."""
    for record in records:
        shares_an_input = not record.inputs or not set(record.inputs).isdisjoint(assignment.inputs)
        has_these_cases = assignment.cases in record.cases and shares_an_input
        if has_these_cases and _is_of_this_class(record, assignment, named):
            return record
    return None


def decided_on_other_cases(
    assignment: Assignment, named: Named, records: list[Record]
) -> dict[str, Recorded]:
    """Return the teacher's grades in the class's last record, less those in files now named."""
    read_anyway = (named.roster, named.overrides, named.spreadsheet)
    sources = {"", *(path.name for path in read_anyway if path)}
    for record in records:
        if _is_of_this_class(record, assignment, named):
            return {name: one for name, one in record.students.items() if one.source not in sources}
    return {}


def _is_of_this_class(record: Record, assignment: Assignment, named: Named) -> bool:
    shares_a_table = not set(record.outputs).isdisjoint(named.outputs)
    if assignment.folder not in record.classes and not shares_a_table:
        return False
    names = {student.name for student in assignment.students}
    ids = {student.id for student in assignment.students if student.id}
    return any(name in names or entry.id in ids for name, entry in record.students.items())


def bring_up_to_date(record: Record, assignment: Assignment, named: Named) -> list[Path]:
    """Add the files that a run names. Forget those that are gone, and return them."""
    if named.roster and named.roster not in record.rosters:
        record.points = None
        record.rosters = []
    if named.column and record.column and name_key(named.column) != name_key(record.column):
        record.grades = ColumnHistory()
    record.column = named.column or record.column
    record.points = named.points or record.points
    record.inputs = assignment.inputs
    if not any(path.is_file() for path in record.uploads):
        record.grades.typed.clear()
        record.comments.typed.clear()
    gone = []
    for files, latest in (
        (record.classes, assignment.folder),
        (record.cases, assignment.cases),
        (record.rosters, named.roster),
        (record.overrides, named.overrides),
        (record.spreadsheets, named.spreadsheet),
        (record.uploads, named.upload),
    ):
        earlier = [path for path in files if path != latest]
        gone += [path for path in earlier if not path.exists() and files is not record.classes]
        files[:] = [path for path in earlier if path.exists()]
        if latest:
            files.append(latest)
    return gone
