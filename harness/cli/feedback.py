"""Writing a page for each student, into a folder or into a zip for Moodle."""

import io
import os
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from harness.api import Judge
from harness.cli.files import write_file
from harness.cli.overwrite import require_folder, require_pages
from harness.data import ownership
from harness.data.blob import write_whole
from harness.data.digests import digest
from harness.data.ownership import Standing
from harness.data.text import counted
from harness.formats.classes.gradebook import Gradebook
from harness.formats.classes.grades import StudentGrade
from harness.formats.classes.names import System
from harness.formats.classes.students import Student
from harness.reports import feedback as pages
from harness.reports.console import Console, warn
from harness.workflows.submit.judge import report_title
from harness.workflows.submit.rows import Details, StudentRow, recall_details

_OUR_ZIP = b"Feedback from harness"


class Feedback:
    """Making it checks that nobody else's file would be replaced."""

    def __init__(
        self,
        judge: Judge,
        target: Path,
        gradebook: Gradebook,
        full: float | None,
        show_hidden: bool,
    ) -> None:
        self._judge = judge
        self._target = target
        self._enrolment = gradebook.enrolment
        self._former_names = gradebook.former_names
        self._full = full
        self._show_hidden = show_hidden
        self._is_zipped = target.suffix.lower() == ".zip"
        names = [student.name for student in gradebook.students]
        self._file_names = dict(zip(names, pages.file_names(names), strict=True))
        if self._is_zipped:
            require_folder(target.absolute().parent)
            ownership.require_ours(target, _standing_of_zip(target))
        else:
            require_folder(target)
            require_pages(target / name for name in self._file_names.values())

    def write(self, grades: Sequence[StudentGrade], rows: Sequence[StudentRow]) -> str:
        """Write the pages, and say so. One whose student is not in `rows` stays, if it is right."""
        judge = self._judge
        if not (self._show_hidden or any(case.is_sample for case in judge.problem.cases.cases)):
            warn("no case is named like sample-1, so the pages show none: see --show-hidden")
        title = judge.perform(report_title)
        just_judged = {row.name: row for row in rows}
        zipped = _files_in(self._target) if self._is_zipped and self._target.is_file() else {}
        files = {}
        count = 0
        for grade in grades:
            row = just_judged.get(grade.name)
            if row:
                details = Details(row.result, row.reason) if row.result else None
            else:
                details = judge.perform(recall_details, grade.judged.details)
            page = pages.render(title, grade, details, self._full, self._show_hidden)
            name = self._name_of(grade.student)
            old = zipped.get(name, b"") if self._is_zipped else _content_of(self._target / name)
            was, now = pages.grade_in(old.decode(errors="replace")), pages.grade_in(page)
            # Without the details, a new page would only say less.
            if not row and (now == was or (details is None and now <= was)):
                files[name] = old
                continue
            count += 1
            files[name] = page.encode()
            if not self._is_zipped:
                self._target.mkdir(parents=True, exist_ok=True)
                write_file(str(self._target / name), page)
        if self._is_zipped:
            _write_zip(self._target, files)
        else:
            self._remove_former_pages()
        return f"Wrote {counted(count, 'page')} to {self._target}"

    def _remove_former_pages(self) -> None:
        """One who was absent and has now handed in must not keep a second page, with a 0."""
        current = {name.casefold() for name in self._file_names.values()}
        for name in pages.file_names(self._former_names):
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


def _content_of(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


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


def _write_zip(path: Path, files: Mapping[str, bytes]) -> None:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _seal(files)
        for name, content in files.items():
            archive.writestr(name, content)
    path.parent.mkdir(parents=True, exist_ok=True)
    kept = ownership.make_room(path, _standing_of_zip(path))
    if kept:
        Console(stderr=True).line(ownership.kept_message(path, kept))
    write_whole(path, buffer.getvalue())
