"""Who has handed in what, in a folder as Moodle or Canvas exports it, or as a teacher fills it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple

from harness.data.files import natural_key, visible

DOCUMENTS = (
    *(".pdf", ".doc", ".docx", ".hwp", ".hwpx", ".odt", ".rtf", ".pages", ".ppt", ".pptx"),
    *(".xls", ".xlsx", ".csv", ".txt", ".md", ".html", ".htm", ".json", ".xml", ".yaml", ".log"),
    *(".png", ".jpg", ".jpeg", ".gif", ".heic", ".in", ".out", ".ans"),
)
_MOODLE = re.compile(
    r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.DOTALL
)
# Canvas numbers a file that is handed in again, as in Main-1.java.
_CANVAS = re.compile(
    r"(?P<name>[^_]+)_(?:(?i:late)_)?(?P<id>\d+)_\d+_(?P<file>.+?)(?:-\d+)?(?P<end>\.\w+)"
)


class Student(NamedTuple):
    name: str
    # Each file or folder, with the name that the student gave it.
    handed_in: dict[Path, str]


def students_in(
    folder: Path, skipped: Collection[Path], warn: Callable[[str], object]
) -> list[Student]:
    """List the students in a folder. `skipped` are the teacher's own files and folders."""
    found: dict[tuple[str, str], dict[Path, str]] = {}
    documents = []
    for path in visible(folder):
        if path in skipped:
            continue
        name = unicodedata.normalize("NFC", path.name)
        export = _MOODLE.fullmatch(name) or _CANVAS.fullmatch(name)
        if export:
            own = (export["file"] or "") + export.groupdict().get("end", "")
            found.setdefault((export["name"], export["id"]), {})[path] = own
        elif path.is_dir():
            found.setdefault((name, ""), {})[path] = ""
        elif path.suffix.lower() in DOCUMENTS:
            documents.append(name)
        else:
            found.setdefault((Path(name).stem, ""), {})[path] = name
    strays = [name for name in documents if (Path(name).stem, "") not in found]
    if strays:
        warn(f"passed over as documents, and not taken for students: {', '.join(strays)}")
    namesakes = Counter(name for name, _ in found)
    students = (
        Student(f"{name} ({number})" if number and namesakes[name] > 1 else name, files)
        for (name, number), files in found.items()
    )
    return sorted(students, key=lambda student: natural_key(student.name))
