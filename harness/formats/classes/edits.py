"""Writing the grades over an earlier file of them, in which the teacher may have changed cells."""

from __future__ import annotations

from pathlib import Path

from harness.data.blob import write_whole
from harness.data.files import set_aside
from harness.formats.classes.tables import Row, as_csv, heading_key, number_in, read_table

# By student, and then by column.
Cells = dict[str, dict[str, str]]
STUDENT = "student"


class EarlierGrades:
    """Beside grades.csv lies .grades.csv.judged: the same without edits, to tell those by."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self.columns: list[str] = []
        self.cells: Cells = {}
        self._judged: Cells | None = None
        if path and path.is_file():
            self.columns, self.cells = _by_student(read_table(path))
            if self.record.is_file():
                _, self._judged = _by_student(read_table(self.record))

    @property
    def record(self) -> Path:
        assert self._path is not None
        return record_of(self._path)

    def edits_of(self, student: str) -> dict[str, str]:
        """Return the cells of a student's row that are not as they were written."""
        if self._judged is None:
            return {}
        judged = self._judged.get(student, {})
        cells = self.cells.get(student, {})
        return {
            column: cell
            for column, cell in cells.items()
            if column != STUDENT and not _is_same(cell, judged.get(column, ""))
        }

    def judged_before(self, student: str) -> dict[str, str] | None:
        return (self.cells if self._judged is None else self._judged).get(student)

    def write(self, columns: list[str], judged: Cells, final: Cells) -> Path | None:
        """Write both files. Returns the new name of the old one, if it had to be set aside.

        Rows and columns that only the old one has stay.
        """
        assert self._path is not None
        merged = final | {name: row for name, row in self.cells.items() if name not in final}
        order = [*self.cells, *merged] if len(final) < len(self.cells) else list(merged)
        has_text = self._path.is_file() and self._path.stat().st_size > 0
        is_known = self._judged is not None and self.cells
        aside = (
            set_aside(self._path) if has_text and not is_known and self._differs(merged) else None
        )
        own = [column for column in self.columns if column not in columns]
        rows = {name: self._own_cells(name, own) | merged[name] for name in order}
        write_whole(self._path, as_file([*columns, *own], rows))
        write_whole(self.record, as_file(columns, (self._judged or self.cells) | judged))
        return aside

    def _own_cells(self, student: str, columns: list[str]) -> dict[str, str]:
        return {column: self.cells.get(student, {}).get(column, "") for column in columns}

    def _differs(self, rows: Cells) -> bool:
        return not self.cells or any(
            not _is_same(cell, rows[name].get(column, cell))
            for name, cells in self.cells.items()
            for column, cell in cells.items()
        )


def record_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.judged")


def _by_student(rows: list[Row]) -> tuple[list[str], Cells]:
    """Returns nothing for a table that is not ours, or has two rows or columns of one name."""
    start = next((at for at, row in enumerate(rows) if STUDENT in map(heading_key, row)), None)
    if start is None:
        return [], {}
    headings, *body = rows[start:]
    width = max(map(len, rows[start:]))
    headings += [""] * (width - len(headings))
    columns = [STUDENT if heading_key(cell) == STUDENT else cell for cell in headings]
    columns = [name or f"column {place}" for place, name in enumerate(columns, 1)]
    by_column = [dict(zip(columns, row, strict=False)) for row in body]
    cells = {row.get(STUDENT, "").removeprefix("'"): row for row in by_column}
    return (columns, cells) if len(cells) == len(body) and len(set(columns)) == width else ([], {})


def _is_same(one: str, other: str) -> bool:
    """A spreadsheet may write a number anew, and drop the mark that made a cell text."""
    number = number_in(one)
    is_equal = number is not None and number == number_in(other)
    return is_equal or one.strip().removeprefix("'") == other.strip().removeprefix("'")


def as_file(columns: list[str], rows: Cells) -> bytes:
    """Excel reads a file as UTF-8 only if it begins with a byte-order mark."""
    body = ([row.get(column, "") for column in columns] for row in rows.values())
    return as_csv([columns, *body]).encode("utf-8-sig")
