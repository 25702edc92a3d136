"""Telling the cells of a roster that harness has written from the teacher's own."""

import html
from typing import NamedTuple

from harness.formats.classes.record import ColumnHistory
from harness.formats.classes.roster import Enrolled, Roster
from harness.formats.classes.tables import is_same

BLANK = ("", "-")


class TeachersCell(NamedTuple):
    text: str
    is_typed_into_the_upload: bool = False


class RosterColumn:
    """The grades of a roster, or its comments, and whose each cell is."""

    def __init__(self, roster: Roster, place: int | None, history: ColumnHistory) -> None:
        self._roster = roster
        self._place = place
        self._history = history

    def cell(self, row: Enrolled) -> str:
        return self._roster.cell(row, self._place)

    def teachers_cell(self, row: Enrolled) -> TeachersCell | None:
        cell = self.cell(row)
        written = self._history.written.get(row.key, [])
        is_theirs = cell not in BLANK and not any(_is_alike(cell, ours) for ours in written)
        if row.key in self._history.typed:
            typed, typed_over = self._history.typed[row.key]
            if not is_theirs or _is_alike(cell, typed_over):
                return TeachersCell(typed, is_typed_into_the_upload=True)
        return TeachersCell(cell) if is_theirs else None

    def note_typed(self, row: Enrolled, text: str) -> None:
        if self._history.typed.get(row.key, [None])[0] != text:
            self._history.typed[row.key] = [text, self.cell(row)]

    def note_written(self, row: Enrolled, text: str) -> None:
        """What was written before the cell that the roster shows can no longer come back."""
        cell = self.cell(row)
        written = self._history.written.get(row.key, [])
        shown = [place for place, ours in enumerate(written) if cell and _is_alike(cell, ours)]
        still_possible = written[shown[-1] :] if shown else written
        self._history.written[row.key] = [*(old for old in still_possible if old != text), text]

    def take_over(self, row: Enrolled) -> None:
        """Treat the teacher's cell as harness's own from now on."""
        self._history.typed.pop(row.key, None)
        self._history.written.setdefault(row.key, []).insert(0, self.cell(row))


def _is_alike(cell: str, other: str) -> bool:
    """Moodle keeps a comment as HTML, and may give it back as text."""
    return is_same(html.unescape(cell), html.unescape(other))
