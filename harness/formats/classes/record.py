"""The record of an assignment's grades, which lets each run go on from the last.

It lies in a hidden file beside the class, with a copy beside each table that is written, so that it
is found when the class is downloaded again under another name.
"""

import json
import os
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from harness.data.blob import write_whole
from harness.data.files import relative
from harness.errors import UsageError
from harness.formats.classes.grades import Judgement
from harness.system import locked

RECORD_NAME = ".harness-grades.json"
FORMAT_VERSION = 1
_LISTS_OF_FILES = ("classes", "cases", "rosters", "overrides", "spreadsheets", "uploads")


class Recorded(NamedTuple):
    """One student's grade, as the last run left it."""

    id: str
    judged: Judgement
    # The score without the edits in spreadsheets, and the one that counts.
    unedited: float | None
    score: float | None
    # The file that the score is from, unless it is the judge's.
    source: str = ""


@dataclass
class ColumnHistory:
    """What tells harness's own cells in a column of the roster from the teacher's. By row."""

    # What harness has put into uploads, the oldest first.
    written: dict[str, list[str]] = field(default_factory=dict)
    # What the teacher has typed into an upload, and what the roster had at that time.
    typed: dict[str, list[str]] = field(default_factory=dict)


@dataclass
class Record:
    # The files that runs have named, the latest last.
    classes: list[Path] = field(default_factory=list)
    cases: list[Path] = field(default_factory=list)
    rosters: list[Path] = field(default_factory=list)
    overrides: list[Path] = field(default_factory=list)
    spreadsheets: list[Path] = field(default_factory=list)
    uploads: list[Path] = field(default_factory=list)
    column: str | None = None
    points: float | None = None
    # Digests of the cases' inputs. The next assignment may lie in folders of the same names.
    inputs: list[str] = field(default_factory=list)
    students: dict[str, Recorded] = field(default_factory=dict)
    # For each score that is edited in a spreadsheet: what it was when that was first seen.
    typed_over: dict[str, float | None] = field(default_factory=dict)
    grades: ColumnHistory = field(default_factory=ColumnHistory)
    comments: ColumnHistory = field(default_factory=ColumnHistory)
    # The same in all its copies, of which the one that was saved last counts.
    identity: str = field(default_factory=lambda: os.urandom(8).hex())
    saved: float = 0

    @property
    def outputs(self) -> list[Path]:
        return [*self.spreadsheets, *self.uploads]

    def save(self, folder: Path) -> None:
        self.saved = time.time()
        with locked(folder):
            others = [one for one in _stored_in(folder) if one["identity"] != self.identity]
            document = {
                "format_version": FORMAT_VERSION,
                "assignments": [*others, self._as_data(folder)],
            }
            write_whole(folder / RECORD_NAME, json.dumps(document, indent=1).encode())

    def _as_data(self, folder: Path) -> dict[str, Any]:
        """Paths are relative, so that a course's folder can be moved."""
        data = asdict(self)
        for key in _LISTS_OF_FILES:
            data[key] = [relative(path, folder) for path in data[key]]
        for name, entry in self.students.items():
            data["students"][name] = entry._asdict() | {"judged": entry.judged._asdict()}
        return data


def records_in(folders: Iterable[Path]) -> list[Record]:
    """Read the records of all assignments, the one that was saved last first."""
    records = []
    for folder in folders:
        try:
            records += [_from_data(data, folder) for data in _stored_in(folder)]
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            cure = "delete it, and name all your files again"
            raise UsageError(f"{folder / RECORD_NAME} is damaged ({error}): {cure}") from None
    return sorted(records, key=lambda record: -record.saved)


def _stored_in(folder: Path) -> list[dict[str, Any]]:
    path = folder / RECORD_NAME
    if not path.is_file():
        return []
    document = json.loads(path.read_bytes())
    if document["format_version"] != FORMAT_VERSION:
        raise UsageError(f"{path} has an unknown format_version: upgrade harness")
    return list(document["assignments"])


def _from_data(data: dict[str, Any], folder: Path) -> Record:
    for key in _LISTS_OF_FILES:
        data[key] = [(folder / name).resolve() for name in data[key]]
    for key in ("grades", "comments"):
        data[key] = ColumnHistory(**data[key])
    for name, entry in data["students"].items():
        entry["judged"] = Judgement(**entry["judged"])
        data["students"][name] = Recorded(**entry)
    return Record(**data)
