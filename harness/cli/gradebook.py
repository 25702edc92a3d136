"""The files that `grade` writes: the spreadsheet, the upload and the pages."""

import codecs
import io
import os
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from harness.cli.files import can_be_replaced, write_file
from harness.data.blob import on_disk, write_whole
from harness.data.files import set_aside
from harness.data.text import counted, first_few
from harness.errors import UsageError
from harness.formats.classes.edits import EarlierGrades, as_file, record_of
from harness.formats.classes.enrolment import Enrolment
from harness.formats.classes.names import System
from harness.formats.classes.overrides import Override
from harness.formats.classes.roster import Roster
from harness.formats.classes.students import Student
from harness.formats.classes.tables import Row, as_csv, number_in
from harness.model.groups import figure, rounded
from harness.reports import feedback as pages
from harness.reports import grades
from harness.reports.console import Console
from harness.workflows.submit.grade import StudentRow

_OUR_ZIP = b"Feedback from harness"
_LISTED = 50


def with_edits(rows: Sequence[StudentRow], earlier: EarlierGrades) -> list[StudentRow]:
    """Let a score or a note that the teacher has typed into the spreadsheet stand."""
    edited = []
    for row in rows:
        edits, own = earlier.edits_of(grades.key_of(row.name)), row.override
        score = number_in(edits.get("score", "")) if own.score is None else own.score
        edited.append(
            row._replace(override=Override(own.main, score, own.note or edits.get("note")))
        )
    return edited


def write_spreadsheet(
    console: Console, name: str, earlier: EarlierGrades, judged: Sequence[StudentRow]
) -> None:
    columns, cells = grades.columns(judged), grades.cells(judged)
    if name == "-" or not can_be_replaced(Path(name)):
        write_file(name, as_file(columns, cells).decode())
        return
    final, kept, changed = {}, [], []
    for row, (key, own) in zip(judged, cells.items(), strict=True):
        edits = earlier.edits_of(key)
        if row.override.score is not None and "score" in edits:
            console.line(f"{row.name}: the override's score replaces your {edits.pop('score')}")
        final[key] = own | edits
        if edits.keys() & own.keys():
            kept.append(row.name)
        before = earlier.judged_before(key)
        if before and number_in(before.get("score", "")) != number_in(own["score"]):
            stays = f", but your {edits['score']} stays" if "score" in edits else ""
            changed.append(
                f"{row.name}: {before.get('score') or 'none'} → {own['score'] or 'none'}{stays}"
            )
    aside = earlier.write(columns, cells, final)
    if aside:
        console.line(f"{name} may have held edits of yours, so it is kept as {aside}")
    if kept:
        console.line(f"Kept your edits in {name} for {first_few(kept, _LISTED)}")
    if changed:
        console.line(f"{counted(len(changed), 'score')} changed:")
        console.lines("\n".join(changed), "  ")


def show_enrolment(console: Console, enrolment: Enrolment) -> None:
    for title, students in (
        ("Absent", enrolment.absent),
        ("Handed in, but matching nobody on the roster", enrolment.unmatched),
    ):
        if students:
            console.line(f"{title}: {', '.join(student.name for student in students)}")


def upload_rows(
    roster: Roster,
    enrolment: Enrolment,
    scores: Mapping[str, float | None],
    full: float | None,
    points: float | None,
) -> list[Row]:
    """Fill in the roster. `scores` go by name, and are out of `full`."""
    filled = {}
    for student in enrolment.students:
        score = scores.get(student.name)
        if score is None:
            continue
        is_a_zero_for_absence = not (student.handed_in or score)
        if is_a_zero_for_absence and enrolment.may_have_handed_in(student):
            continue
        scaled = rounded(score * points / full, points, decimals=2) if points and full else score
        for row in enrolment.rows[student.name]:
            if not is_a_zero_for_absence or roster.grade_of(row) in ("", "-"):
                filled[row.row] = figure(scaled)
    return roster.filled(filled)


def write_upload(console: Console, path: Path, rows: list[Row], roster_file: Path) -> None:
    """The systems want commas and UTF-8, whatever a spreadsheet has made of their file."""
    has_a_mark = on_disk(roster_file)[:3] == codecs.BOM_UTF8
    content = as_csv(rows).encode("utf-8-sig" if has_a_mark else "utf-8")
    record = record_of(path)
    written = record.read_bytes() if record.is_file() else b""
    if path.is_file() and path.read_bytes() not in (b"", content, written):
        console.line(f"{path} may have held edits of yours, so it is kept as {set_aside(path)}")
    write_whole(path, content)
    write_whole(record, content)


def require_our_zip(path: Path) -> None:
    if not os.path.lexists(path):
        return
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if archive.comment == _OUR_ZIP:
                return
    raise UsageError(f"{path} holds no pages of ours, and would be replaced: move it away")


def names_in_a_zip(student: Student, page_name: str, enrolment: Enrolment | None) -> list[str]:
    """Moodle gives a feedback file to the participant whose id is in its folder's name."""
    people = [(student.name, student.id)] if student.system is System.MOODLE else []
    if enrolment and enrolment.system is System.MOODLE:
        people = [(row.name, row.id) for row in enrolment.rows[student.name]]
    folders = [
        f"{pages.file_names([name])[0].removesuffix('.html').replace('_', ' ')}_{number}"
        for name, number in people
        if number
    ]
    return [f"{folder}_assignsubmission_file_/feedback.html" for folder in folders] or [page_name]


def write_zip(path: Path, files: Mapping[str, str], keeps_the_others: bool) -> None:
    contents = {}
    if keeps_the_others and path.exists():
        with zipfile.ZipFile(path) as earlier:
            contents = {name: earlier.read(name) for name in earlier.namelist()}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _OUR_ZIP
        for name, content in (
            contents | {name: text.encode() for name, text in files.items()}
        ).items():
            archive.writestr(name, content)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, buffer.getvalue())
