"""Who has handed in what, in a folder as a system exports it, or as a teacher fills it."""

import os
import unicodedata
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from harness.data.archive import archive_suffix
from harness.data.files import natural_key, visible
from harness.formats.classes import gradescope
from harness.formats.classes.names import System, parse_names
from harness.formats.classes.unpacking import is_executable_program, without_txt

DOCUMENTS = (
    *(".pdf", ".doc", ".docx", ".hwp", ".hwpx", ".odt", ".rtf", ".pages", ".ppt", ".pptx"),
    *(".xls", ".xlsx", ".csv", ".txt", ".md", ".html", ".htm", ".json", ".xml", ".yaml", ".log"),
    *(".png", ".jpg", ".jpeg", ".gif", ".heic", ".in", ".out", ".ans", ".toml", ".edited"),
)


class Student(NamedTuple):
    name: str
    # Each file or folder, with the name that the student gave it.
    handed_in: dict[Path, str]
    system: System | None = None
    id: str = ""
    is_late: bool = False
    email: str = ""


class Listing(NamedTuple):
    students: list[Student]
    # Documents under plain names. Only a roster can tell a student's from a syllabus.
    documents: list[Student]


def folder_of_students(folder: Path, is_unpacked: bool) -> Path:
    """Go down into an only subfolder, if that holds the class and is no student's."""
    entries = visible(folder)
    if len(entries) != 1 or not entries[0].is_dir() or parse_names([entries[0].name]):
        return folder
    [inner] = entries
    names = [path.name for path in visible(inner)]
    is_an_export = gradescope.METADATA in names or parse_names(names)
    if is_an_export or (is_unpacked and len(names) > 1):
        return inner
    deeper = folder_of_students(inner, is_unpacked)
    return folder if deeper == inner else deeper


def students_in(folder: Path, skipped: Collection[Path]) -> Listing:
    """List the students in a folder. `skipped` are the teacher's own files and folders."""
    paths = [path for path in visible(folder) if path not in skipped]
    students = []
    if (folder / gradescope.METADATA).is_file():
        students = _from_gradescope(folder)
        taken = {
            folder / gradescope.METADATA,
            *(path for one in students for path in one.handed_in),
        }
        paths = [path for path in paths if path not in taken]
    others = _by_names(paths)
    named = with_names_of_their_own([*students, *others.students])
    return Listing(sorted(named, key=lambda student: natural_key(student.name)), others.documents)


def with_names_of_their_own(students: list[Student]) -> list[Student]:
    namesakes = Counter(student.name for student in students)
    taken: Counter[str] = Counter()
    named = []
    for student in students:
        name = student.name
        if namesakes[name] > 1 and (student.id or student.email):
            name += f" ({student.id or student.email})"
        taken[name] += 1
        named.append(student._replace(name=name if taken[name] == 1 else f"{name} ({taken[name]})"))
    return named


def _from_gradescope(folder: Path) -> list[Student]:
    present = {path.name: path for path in visible(folder)}
    return [
        Student(who.name, {present[name]: ""}, System.GRADESCOPE, who.id, email=who.email)
        for name, submitters in gradescope.submitters_in(folder).items()
        if name in present
        for who in submitters
    ]


def _by_names(paths: list[Path]) -> Listing:
    names = {path: _name_of(path) for path in paths}
    exported = parse_names(list(names.values()))
    found: dict[tuple[str, str], Student] = {}
    documents = []
    for path, name in names.items():
        export = exported.get(name)
        if export:
            new = Student(export.student, {}, export.system, export.id, export.is_late)
            own = export.file
        elif path.is_dir():
            new, own = Student(name, {}), ""
        elif os.path.splitext(without_txt(name))[1].lower() in DOCUMENTS and not _is_executable(
            path
        ):
            documents.append(Student(_stem(name), {path: name}))
            continue
        else:
            new, own = Student(_stem(name), {}), name
        found.setdefault((new.name, new.id), new).handed_in[path] = own
    strays = [document for document in documents if (document.name, "") not in found]
    return Listing(list(found.values()), strays)


def _name_of(path: Path) -> str:
    """A name is the same in any locale, and whether or not macOS has taken its accents apart."""
    return unicodedata.normalize("NFC", os.fsencode(path.name).decode(errors="surrogateescape"))


def _is_executable(path: Path) -> bool:
    return path.suffix == ".out" and path.is_file() and is_executable_program(path)


def _stem(name: str) -> str:
    suffix = archive_suffix(name)
    return name.removesuffix(suffix) if suffix else Path(without_txt(name)).stem
