"""What the name of a file from Moodle or Canvas says about it, as their sources write it."""

import re
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

# The group of those who are in no group has no id.
_MOODLE = re.compile(
    r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.DOTALL
)
_CANVAS_FILE = r"_(?:(?P<attachment>\d+)_(?P<file>.+)|(?P<entry>text|link)\.html)"
_CANVAS = [
    re.compile(start + _CANVAS_FILE, re.DOTALL)
    for start in (
        r"(?:(?P<late>LATE)_)?(?P<name>anon_(?P<id>[A-Za-z0-9]{5}))",
        # A group such as team_1 ends in a number of its own.
        r"(?P<name>\w+?_\d{1,2})_(?:(?P<late>(?i:late))_)?(?P<id>\d{3,})(?=_\d{3,}_|_text|_link)",
        r"(?P<name>.+?)_(?:(?P<late>(?i:late))_)?(?P<id>\d+)",
    )
]
_ASSIGNMENT = re.compile(r"(?i)lab|hw|homework|assignment|ex|exercise|task|week|project|problem|pa")
# Canvas numbers a file that is handed in again, or after seven times gives it a UUID.
_SENT_AGAIN = re.compile(
    r"-(?:[1-9]\d?|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(?:\.\w+)*$)"
)
# The files of one upload get attachment numbers that are closer than this.
_ONE_UPLOAD = 1000


class System(StrEnum):
    MOODLE = "Moodle"
    CANVAS = "Canvas"
    GRADESCOPE = "Gradescope"


class ExportedName(NamedTuple):
    system: System
    student: str
    id: str
    # What the student called it. It is empty for a folder.
    file: str
    is_late: bool = False
    attachment: str = ""


def parse_names(names: Sequence[str]) -> dict[str, ExportedName]:
    """Read those of a folder's names that are from an export, and do not only look like it."""
    parsed = {name: found for name in names if (found := _parse(name))}
    by_student: dict[tuple[str, str], list[ExportedName]] = {}
    for found in parsed.values():
        by_student.setdefault((found.student, found.id), []).append(found)
    return {
        name: found
        for name, found in parsed.items()
        if not _only_looks_like_canvas(by_student[found.student, found.id], len(by_student))
    }


def _parse(name: str) -> ExportedName | None:
    moodle = _MOODLE.fullmatch(name)
    if moodle:
        return ExportedName(System.MOODLE, moodle["name"], moodle["id"] or "", moodle["file"] or "")
    canvas = next(filter(None, (pattern.fullmatch(name) for pattern in _CANVAS)), None)
    if canvas is None:
        return None
    file = canvas["file"] or f"{canvas['entry']}.html"
    is_late, attachment = bool(canvas["late"]), canvas["attachment"] or ""
    return ExportedName(System.CANVAS, canvas["name"], canvas["id"], file, is_late, attachment)


def _only_looks_like_canvas(files: list[ExportedName], students: int) -> bool:
    """Whether these are such as lab_3_20231234_kim.py: an assignment, and students' numbers."""
    first = files[0]
    if first.system is not System.CANVAS or not all(file.attachment for file in files):
        return False
    are_long = all(len(file.attachment) >= 6 for file in files)
    if _ASSIGNMENT.fullmatch(first.student) or (are_long and len(first.id) <= 2):
        return True
    numbers = [int(file.attachment) for file in files]
    are_alike = len({Path(file.file).suffix for file in files}) == 1
    return students == 1 and are_long and are_alike and max(numbers) - min(numbers) > _ONE_UPLOAD


def first_name_of(file: str) -> str:
    """Return what a file was called before Canvas renamed it, if it did."""
    return _SENT_AGAIN.sub("", file, count=1)
