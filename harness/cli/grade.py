from pathlib import Path
from typing import Any

import click

from harness.api import Judge
from harness.cli import comparison, gradebook, options, session
from harness.cli.files import write_file
from harness.cli.overwrite import require_folder, require_pages, require_writable
from harness.data.text import counted, printable
from harness.errors import Exit, UsageError
from harness.formats.classes.edits import EarlierGrades, record_of
from harness.formats.classes.enrolment import enrol
from harness.formats.classes.overrides import read_overrides, student_called
from harness.formats.classes.roster import Roster, read_roster
from harness.formats.classes.tables import number_in
from harness.model.groups import figure, rounded
from harness.reports import feedback as pages
from harness.reports import grades
from harness.reports.console import Console, warn
from harness.workflows.submit.grade import StudentRow, find_class, grade_class
from harness.workflows.submit.judge import report_title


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
@options.seconds
@options.memory
@options.output
@options.flags
@options.files
@comparison.options
@options.scheduler
@options.running
def grade(folder: Path, **given: Any) -> Exit:
    """Grade a class. Each subfolder, archive or source file in FOLDER is one student.

    \b
    Examples:
      harness grade class --cases tests --csv grades.csv
      harness grade moodle.zip --cases tests --roster worksheet.csv --upload filled.csv
      harness grade class --cases tests --overrides overrides.toml --only amy
    """
    _require_companions(given)
    console = Console(stderr=given["csv_file"] == "-")
    more = {"near": session.near([]), "whole_samples": True}
    with session.open_judge(console, given | more) as judge:
        grading = _Grading(console, judge, folder, given)
        rows = grading.run()
    return max(row.exit_code for row in rows)


def _require_companions(given: dict[str, Any]) -> None:
    for option, needed in (
        ("show_hidden", "feedback"),
        ("upload", "roster"),
        ("column", "roster"),
        ("points", "upload"),
    ):
        if given[option] and not given[needed]:
            raise UsageError(f"--{option.replace('_', '-')} needs --{needed}")


class _Grading:
    """Making it reads and checks all that the options name, so that no judging is wasted."""

    def __init__(self, console: Console, judge: Judge, folder: Path, given: dict[str, Any]) -> None:
        self._console = console
        self._judge = judge
        self._given = given
        self._feedback: Path | None = given["feedback"]
        self._is_zipped = self._feedback is not None and self._feedback.suffix.lower() == ".zip"
        spreadsheet = None if given["csv_file"] in (None, "-") else Path(given["csv_file"])
        tables = [path for path in (spreadsheet, given["upload"]) if path]
        others = (self._feedback, given["roster"], given["overrides"])
        private = [*tables, *map(record_of, tables), *filter(None, others)]
        self._found = judge.perform(find_class, folder, private)

        self._roster = self._enrolment = None
        self._students = self._found.students
        if given["roster"]:
            self._roster = read_roster(given["roster"], given["column"], bool(given["upload"]))
            if given["upload"] and not given["points"]:
                _require_full_grade(given["roster"], self._roster)
            self._enrolment = enrol(self._students, self._roster)
            self._students = self._enrolment.students
        scoring = judge.problem.cases.scoring
        most = scoring.max_score if scoring else 100
        self._full = most and rounded(most)
        self._overrides = {}
        if given["overrides"]:
            self._overrides = read_overrides(given["overrides"], self._students, self._full)
        self._only = {
            student_called(name, self._students, "--only ").name for name in given["only"]
        }
        names = [student.name for student in self._students]
        self._page_names = dict(zip(names, pages.file_names(names), strict=True))
        self._require_writable(folder)
        self._earlier = EarlierGrades(spreadsheet)

    def _require_writable(self, folder: Path) -> None:
        given, problem = self._given, self._judge.problem
        handed_in = (path for student in self._students for path in student.handed_in)
        own = (folder, given["roster"], given["overrides"], *comparison.programs(given))
        reads = [*own, *handed_in, *problem.paths, *problem.cases.paths]
        require_writable([given["csv_file"], given["upload"] and str(given["upload"])], reads)
        if self._feedback and self._is_zipped:
            require_folder(self._feedback.absolute().parent)
            gradebook.require_our_zip(self._feedback)
        elif self._feedback:
            require_folder(self._feedback)
            require_pages(self._feedback / name for name in self._page_names.values())

    def run(self) -> list[StudentRow]:
        console, judge, given = self._console, self._judge, self._given
        chosen = [one for one in self._students if one.name in self._only or not self._only]
        found = self._found._replace(students=chosen)
        judged = judge.perform(grade_class, found, self._overrides, judge.remote, not self._only)
        rows = gradebook.with_edits(judged, self._earlier)
        grades.show(console, rows)
        console.line()
        if given["csv_file"]:
            gradebook.write_spreadsheet(console, given["csv_file"], self._earlier, judged)
        if given["upload"]:
            self._write_upload(rows)
        if self._feedback:
            self._write_pages(self._feedback, rows)
        if self._enrolment:
            gradebook.show_enrolment(console, self._enrolment)
        grades.show_held(console, rows)
        return rows

    def _write_upload(self, rows: list[StudentRow]) -> None:
        given, roster, enrolment = self._given, self._roster, self._enrolment
        assert roster is not None
        assert enrolment is not None
        scores = {
            name: number_in(self._earlier.cells.get(grades.key_of(name), {}).get("score", ""))
            for name in self._page_names
        }
        scores |= {row.name: row.score for row in rows}
        points = given["points"] or roster.points
        if self._only and given["upload"].is_file():
            # The others keep the grades that they have there.
            earlier = read_roster(given["upload"], given["column"], True)
            roster = earlier if earlier.students == roster.students else roster
        filled = gradebook.upload_rows(roster, enrolment, scores, self._full, points)
        gradebook.write_upload(self._console, given["upload"], filled, given["roster"])
        most = points or self._full
        scale = f", out of {figure(most)}" if most else ""
        self._console.line(f"Wrote the grades to {given['upload']}{scale}")

    def _write_pages(self, target: Path, rows: list[StudentRow]) -> None:
        show_hidden = self._given["show_hidden"]
        if not (show_hidden or any(case.is_sample for case in self._judge.problem.cases.cases)):
            warn("no case is named like sample-1, so the pages show none: see --show-hidden")
        title = self._judge.perform(report_title)
        zipped: dict[str, str] = {}
        for row in rows:
            page, name = (
                pages.render(title, row, self._full, show_hidden),
                self._page_names[row.name],
            )
            if self._is_zipped:
                names = gradebook.names_in_a_zip(row.student, name, self._enrolment)
                zipped |= dict.fromkeys(names, page)
            else:
                target.mkdir(parents=True, exist_ok=True)
                write_file(str(target / name), page)
        if self._is_zipped:
            gradebook.write_zip(target, zipped, keeps_the_others=bool(self._only))
        self._console.line(f"Wrote {counted(len(rows), 'page')} to {target}")


def _require_full_grade(path: Path, roster: Roster) -> None:
    if roster.full_grade and not roster.points:
        stated = printable(roster.full_grade)
        raise UsageError(f"{path} has {stated} as its full grade: give a number with --points")
