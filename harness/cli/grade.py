from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from harness.api import Judge
from harness.cli import comparison, options, session
from harness.cli.given import Options
from harness.data.text import counted
from harness.errors import Exit, UsageError
from harness.formats.classes.feedback import FeedbackFiles
from harness.reports import feedback
from harness.reports import grades as report
from harness.reports.console import Console, warn
from harness.workflows.submit.grading import Graded, GradeRequest, open_grading
from harness.workflows.submit.judge import report_title
from harness.workflows.submit.rows import Details, recall_details


@dataclass(frozen=True, kw_only=True)
class _GradeOptions(Options):
    folder: Path
    csv_file: str | None
    feedback: Path | None
    show_hidden: bool
    roster: Path | None
    upload: Path | None
    replace_grades: bool
    column: str | None
    points: float | None
    overrides: Path | None
    only: tuple[str, ...]


@click.command()
@click.argument("folder", type=options.PATH)
@click.option("--csv", "csv_file", metavar="FILE", help="Write the grades for a spreadsheet.")
@click.option(
    "--feedback",
    type=options.PATH,
    metavar="DIR",
    help="Write a page for each student. A .zip is for Moodle.",
)
@click.option(
    "--show-hidden", is_flag=True, help="The pages show every failing case, not only samples."
)
@click.option(
    "--roster",
    type=options.PATH,
    metavar="FILE",
    help="Moodle's worksheet, Canvas's gradebook, or names.",
)
@click.option(
    "--upload", type=options.PATH, metavar="FILE", help="Write the roster with its grades."
)
@click.option(
    "--replace-grades", is_flag=True, help="Replace the numbers that the roster already has."
)
@click.option("--column", metavar="NAME", help="The roster's column for the grades.")
@click.option(
    "--points",
    type=options.POSITIVE,
    metavar="N",
    help="A full grade in the upload. Default: the roster's.",
)
@click.option(
    "--overrides",
    type=options.PATH,
    metavar="FILE",
    help="A main file, a score or a note for some.",
)
@click.option(
    "--only", multiple=True, metavar="STUDENT", help="Run this one anew. May be repeated."
)
@click.option("--allow-prompts", is_flag=True, help="Accept an output that only a prompt spoils.")
@options.cases
@options.problem
@options.spec
@options.seconds
@options.memory
@options.output
@options.flags
@options.files
@options.function
@comparison.options
@options.scheduler
@options.running
def grade(**values: Any) -> Exit:
    """Grade a class. Each subfolder, archive or source file in FOLDER is one student.

    \b
    Examples:
      harness grade class --cases tests --csv grades.csv
      harness grade moodle.zip --cases tests --roster worksheet.csv --upload filled.csv
      harness grade class --cases tests --overrides overrides.toml --only amy
    """
    given = _GradeOptions(**values)
    _require_companions(given)
    console = Console(stderr=given.csv_file == "-")
    tell = Console(stderr=True).line
    spec = session.checking_spec(given, [given.folder])
    near = session.near([])
    with session.open_judge(console, given, near=near, spec=spec, whole_samples=True) as judge:
        session.warn_of_an_idle_spec(console, given)
        grading = judge.perform(open_grading, _request(given))
        gradebook = grading.gradebook
        graded = judge.perform(grading.grade, judge.remote)
        report.show(console, graded.grades, graded.rows)
        console.line()
        report.show_edits(console, gradebook)
        report.show_changes(console, graded.grades, gradebook.earlier)
        if given.csv_file:
            grading.write_spreadsheet(given.csv_file, graded.grades, tell)
        if given.upload and graded.filled:
            grading.write_upload(given.upload, graded.filled, tell)
            report.show_upload(console, given.upload, gradebook, graded.filled)
        if grading.pages:
            pages = _new_pages(
                judge, grading.pages, graded, grading.assignment.full, given.show_hidden
            )
            grading.pages.write(pages, tell)
            console.line(f"Wrote {counted(len(pages), 'page')} to {given.feedback}")
        if gradebook.enrolment:
            report.show_enrolment(console, gradebook.enrolment)
        report.show_held(console, graded.grades)
    return graded.exit_code


def _require_companions(given: _GradeOptions) -> None:
    for is_alone, complaint in (
        (given.show_hidden and not given.feedback, "--show-hidden needs --feedback"),
        (given.upload and not given.roster, "--upload needs --roster"),
        (given.column and not given.roster, "--column needs --roster"),
        (given.points and not given.upload, "--points needs --upload"),
        (given.replace_grades and not given.upload, "--replace-grades needs --upload"),
    ):
        if is_alone:
            raise UsageError(complaint)


def _request(given: _GradeOptions) -> GradeRequest:
    return GradeRequest(
        folder=given.folder,
        cases=given.cases or given.problem or Path(),
        programs=given.programs,
        only=given.only,
        roster=given.roster,
        overrides=given.overrides,
        spreadsheet=given.csv_file,
        upload=given.upload,
        feedback=given.feedback,
        column=given.column,
        points=given.points,
        replaces_grades=given.replace_grades,
    )


def _new_pages(
    judge: Judge, files: FeedbackFiles, graded: Graded, full: float | None, show_hidden: bool
) -> dict[str, str]:
    """Render a page for each student who was judged now, or whose old page is no longer right."""
    if not (show_hidden or any(case.is_sample for case in judge.problem.cases.cases)):
        warn("no case is named like sample-1, so the pages show none: see --show-hidden")
    title = judge.perform(report_title)
    just_judged = {row.name: row for row in graded.rows}
    pages = {}
    for grade in graded.grades:
        row = just_judged.get(grade.name)
        if row:
            details = Details(row.result, row.reason) if row.result else None
        else:
            details = judge.perform(recall_details, grade.judged.details)
        page = feedback.render(title, grade, details, full, show_hidden)
        if row or feedback.replaces(page, files.old_page(grade.student), details is not None):
            pages[grade.name] = page
    return pages
