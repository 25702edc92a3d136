"""Writing a page for each student, into a folder or into a zip for Moodle."""

import io
import os
import re
import zipfile
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from harness.data import ownership
from harness.data.blob import digest, write_whole
from harness.data.files import usable
from harness.data.outputs import Tell, require_folder, write_output
from harness.data.ownership import Standing
from harness.data.text import printable
from harness.formats.classes.gradebook import Gradebook
from harness.formats.classes.names import System
from harness.formats.classes.students import Student

_OUR_ZIP = b"Feedback from harness"
_MAX_NAME_BYTES = 200


class FeedbackFiles:
    """Making it checks that nobody else's file would be replaced."""

    def __init__(self, target: Path, gradebook: Gradebook) -> None:
        self._target = target
        self._students = gradebook.students
        self._enrolment = gradebook.enrolment
        self._former_names = gradebook.former_names
        self._is_zipped = target.suffix.lower() == ".zip"
        names = [student.name for student in gradebook.students]
        self._file_names = dict(zip(names, file_names(names), strict=True))
        if self._is_zipped:
            require_folder(target.absolute().parent)
            ownership.require_ours(target, _standing_of_zip(target))
        else:
            require_folder(target)
            for name in self._file_names.values():
                _require_our_page(target / name)

    def old_page(self, student: Student) -> bytes:
        """Return what an earlier run has written for a student, if anything."""
        name = self._name_of(student)
        if self._is_zipped:
            return self._zipped.get(name, b"")
        path = self._target / name
        return path.read_bytes() if path.is_file() else b""

    @cached_property
    def _zipped(self) -> dict[str, bytes]:
        return _files_in(self._target)

    def write(self, pages: Mapping[str, str], tell: Tell) -> None:
        """Write these pages, by the names of their students. All the others keep theirs."""
        if self._is_zipped:
            files = {}
            for student in self._students:
                page = pages.get(student.name)
                files[self._name_of(student)] = page.encode() if page else self.old_page(student)
            _write_zip(self._target, files, tell)
            return
        for name, page in pages.items():
            self._target.mkdir(parents=True, exist_ok=True)
            write_output(str(self._target / self._file_names[name]), page, tell)
        self._remove_former_pages()

    def _remove_former_pages(self) -> None:
        """One who was absent and has now handed in must not keep a second page, with a 0."""
        current = {name.casefold() for name in self._file_names.values()}
        for name in file_names(self._former_names):
            path = self._target / name
            if name.casefold() not in current and ownership.standing_of(path) is Standing.UNEDITED:
                path.unlink()

    def _name_of(self, student: Student) -> str:
        """Moodle gives a file to the participant, or the group, whose id its folder bears."""
        number = self._moodle_id(student) if self._is_zipped else ""
        name = self._file_names[student.name]
        if not number:
            return name
        owner = name.removesuffix(".html").replace("_", " ")
        return f"{owner}_{number}_assignsubmission_file_/feedback.html"

    def _moodle_id(self, student: Student) -> str:
        if student.system is System.MOODLE:
            return student.id
        enrolment = self._enrolment
        # Where there are groups, Moodle would take a participant's id for that of some group.
        if (
            not enrolment
            or enrolment.roster.system is not System.MOODLE
            or enrolment.roster.has_groups
        ):
            return ""
        rows = enrolment.rows[student.name]
        return rows[0].id if rows else ""


def file_names(students: Sequence[str]) -> list[str]:
    """Name a page for each: fit for Windows, and different where letter case does not count."""
    names: dict[str, str] = {}
    for student in students:
        plain = re.sub(r'[<>:"/\\|?*]', "_", printable(student)).strip(". ") or "_"
        stem = name = usable(plain.encode()[:_MAX_NAME_BYTES].decode(errors="ignore"))
        number = 1
        while name.casefold() in names:
            number += 1
            name = f"{stem} ({number})"
        names[name.casefold()] = f"{name}.html"
    return list(names.values())


def _require_our_page(path: Path) -> None:
    """The user has not chosen its name, so a link is not followed."""
    standing = Standing.FOREIGN if path.is_symlink() else ownership.standing_of(path)
    ownership.require_ours(path, standing)


def _files_in(path: Path) -> dict[str, bytes]:
    if not zipfile.is_zipfile(path):
        return {}
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _seal(files: Mapping[str, bytes]) -> bytes:
    return _OUR_ZIP + b" " + digest(sorted(files.items())).encode()


def _standing_of_zip(path: Path) -> Standing:
    """A zip has its seal in its comment."""
    if not zipfile.is_zipfile(path):
        is_vacant = not os.path.lexists(path) or (path.is_file() and not path.stat().st_size)
        return Standing.VACANT if is_vacant else Standing.FOREIGN
    with zipfile.ZipFile(path) as archive:
        comment = archive.comment
    if not comment.startswith(_OUR_ZIP):
        return Standing.FOREIGN
    return Standing.UNEDITED if comment == _seal(_files_in(path)) else Standing.EDITED


def _write_zip(path: Path, files: Mapping[str, bytes], tell: Tell) -> None:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _seal(files)
        for name, content in files.items():
            archive.writestr(name, content)
    path.parent.mkdir(parents=True, exist_ok=True)
    kept = ownership.make_room(path, _standing_of_zip(path))
    if kept:
        tell(ownership.kept_message(path, kept))
    write_whole(path, buffer.getvalue())
