from pathlib import Path
from typing import Any

import click

from harness.api import Judge
from harness.cli import comparison, options, session
from harness.cli.feedback import Feedback
from harness.cli.files import can_be_replaced, write_file
from harness.cli.overwrite import require_writable
from harness.data import ownership
from harness.data.blob import sha256, write_whole
from harness.data.files import shown
from harness.data.text import first_few
from harness.errors import Exit, UsageError
from harness.formats.classes.assignment import Assignment, Named
from harness.formats.classes.gradebook import Gradebook
from harness.formats.classes.grades import StudentGrade
from harness.formats.classes.overrides import student_called
from harness.formats.classes.roster_formats import require_column
from harness.formats.classes.sheet import Sheet
from harness.formats.classes.upload import Filled
from harness.model.groups import figure, rounded
from harness.reports import grades as report
from harness.reports.console import Console, warn
from harness.workflows.submit.grade import find_class, grade_class

_LISTED = 50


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
        return _Grading(console, judge, folder, given).run()


def _require_companions(given: dict[str, Any]) -> None:
    for option, needed in (
        ("show_hidden", "feedback"),
        ("upload", "roster"),
        ("column", "roster"),
        ("points", "upload"),
        ("replace_grades", "upload"),
    ):
        if given[option] and not given[needed]:
            raise UsageError(f"--{option.replace('_', '-')} needs --{needed}")


def _named_in(given: dict[str, Any]) -> Named:
    """A table that goes to a stream cannot be edited, or read again."""

    def file(name: str | Path | None) -> Path | None:
        return Path(name).resolve() if name else None

    def table(name: str | Path | None) -> Path | None:
        return file(name) if name and name != "-" and can_be_replaced(Path(name)) else None

    return Named(
        roster=file(given["roster"]),
        overrides=file(given["overrides"]),
        spreadsheet=table(given["csv_file"]),
        upload=table(given["upload"]),
        column=given["column"],
        points=given["points"],
        replaces_grades=given["replace_grades"],
    )


class _Grading:
    """Making it reads and checks all that the options name, so that no judging is wasted."""

    def __init__(self, console: Console, judge: Judge, folder: Path, given: dict[str, Any]) -> None:
        self._console = console
        self._judge = judge
        self._given = given
        named = self._named = _named_in(given)
        others = filter(None, (given["feedback"], named.roster, named.overrides))
        private = [*named.outputs, *map(ownership.record_of, named.outputs), *others]
        self._found = judge.perform(find_class, folder, private)
        self._require_writable(folder)

        assignment = self._assignment(folder)
        self._gradebook = Gradebook(assignment, named)
        students = self._gradebook.students
        self._only = {student_called(name, students, "--only ").name for name in given["only"]}
        self._feedback = None
        if given["feedback"]:
            target, show_hidden = given["feedback"], given["show_hidden"]
            self._feedback = Feedback(judge, target, self._gradebook, assignment.full, show_hidden)
        self._check_the_files()

    def _assignment(self, folder: Path) -> Assignment:
        cases = self._judge.problem.cases
        most = cases.scoring.max_score if cases.scoring else 100
        return Assignment(
            folder.resolve(),
            cases=Path(self._given["cases"] or self._given["problem"] or ".").resolve(),
            inputs=[sha256(case.input)[:16] for case in cases.cases],
            full=most and rounded(most),
            students=self._found.students,
            documents=self._found.documents,
        )

    def _require_writable(self, folder: Path) -> None:
        given, problem = self._given, self._judge.problem
        handed_in = (path for student in self._found.students for path in student.handed_in)
        own = (folder, given["roster"], given["overrides"], *comparison.programs(given))
        reads = [*own, *handed_in, *problem.provenance.paths, *problem.cases.paths]
        require_writable([given["csv_file"], given["upload"] and str(given["upload"])], reads)

    def _check_the_files(self) -> None:
        """What leaves a grade in doubt stops an upload. Without one, it is a warning."""
        gradebook = self._gradebook
        problems = list(gradebook.problems())
        if self._given["upload"]:
            assert gradebook.enrolment is not None
            assert gradebook.upload is not None
            require_column(gradebook.enrolment.roster, None)
            problems += gradebook.upload.problems()
            if problems:
                raise UsageError(". ".join(problems[:_LISTED]))
        for problem in problems:
            warn(problem)
        for path in gradebook.gone:
            warn(f"{shown(path)} is gone, so what you decided there no longer counts")
        for name, entry in gradebook.left_behind.items():
            score = "grade" if entry.score is None else figure(entry.score)
            warn(
                f"your {score} for {name} in {entry.source} was for other cases, and does not count"
            )
        taken = {path for student in gradebook.students for path in student.handed_in}
        taken.update(gradebook.unnamed_files)
        documents = [path for document in self._found.documents for path in document.handed_in]
        strays = ", ".join(path.name for path in documents if path not in taken)
        if strays:
            warn(f"passed over as documents, and not taken for students: {strays}")
        if gradebook.unnamed_files:
            files = ", ".join(map(shown, gradebook.unnamed_files))
            self._console.line(f"Also reading what earlier runs have named: {files}")

    def run(self) -> Exit:
        console, judge, gradebook = self._console, self._judge, self._gradebook
        chosen = []
        for student in gradebook.students:
            if not self._only or student.name in self._only or gradebook.lacks_a_grade(student):
                chosen.append(student)
        mains = {student.name: gradebook.main_of(student) for student in chosen}
        found = self._found._replace(students=chosen)
        rows = judge.perform(grade_class, found, mains, judge.remote, self._only)
        grades = gradebook.settle({row.name: row.judged for row in rows})
        filled = (
            gradebook.upload.fill(grades) if gradebook.upload and self._given["upload"] else None
        )
        for error in gradebook.save():
            warn(f"the next run will not know of this one, as {error.filename}: {error.strerror}")

        report.show(console, grades, rows)
        console.line()
        self._show_edits()
        report.show_changes(console, grades, gradebook.earlier)
        if self._given["csv_file"]:
            self._write_spreadsheet(grades)
        if filled:
            self._write_upload(filled)
        if self._feedback:
            console.line(self._feedback.write(grades, rows))
        if gradebook.enrolment:
            report.show_enrolment(console, gradebook.enrolment)
        report.show_held(console, grades)
        settled = {grade.name for grade in grades if grade.decision}
        return max((row.exit_code for row in rows if row.name not in settled), default=Exit.PASSED)

    def _show_edits(self) -> None:
        spreadsheets = self._gradebook.spreadsheets
        names = {student.name for student in self._gradebook.students}
        for place, spreadsheet in enumerate(spreadsheets):
            file = shown(spreadsheet.path)
            for edit in spreadsheet.idle_edits(names):
                warn(edit)
            kept = []
            for grade in self._gradebook.grades_with(spreadsheets[:place]):
                outdated = spreadsheet.outdated_edits(grade)
                for column, cell in outdated.items():
                    self._console.line(
                        f"{grade.name}: a later {column} replaces your {cell} in {file}"
                    )
                if spreadsheet.applied_to(grade) != grade:
                    kept.append(grade.name)
            if kept:
                self._console.line(f"Kept your edits in {file} for {first_few(kept, _LISTED)}")

    def _write_spreadsheet(self, grades: list[StudentGrade]) -> None:
        name = self._given["csv_file"]
        if self._named.spreadsheet is None:
            write_file(name, Sheet.of(grades).content)
            return
        *earlier, spreadsheet = self._gradebook.spreadsheets
        kept = spreadsheet.write(self._gradebook.grades_with(earlier))
        if kept:
            self._console.line(ownership.kept_message(Path(name), Path(shown(kept))))

    def _write_upload(self, filled: Filled) -> None:
        enrolment, upload = self._gradebook.enrolment, self._gradebook.upload
        assert enrolment is not None
        assert upload is not None
        path = self._given["upload"]
        write_file(str(path), filled.content)
        if self._named.upload:
            write_whole(ownership.record_of(path), filled.content)
        scale = f", out of {figure(upload.points)}" if upload.points else ""
        self._console.line(f"Wrote the grades to {path}{scale}")
        report.show_upload(self._console, filled)
        encoding = enrolment.roster.encoding
        if not encoding.startswith("utf-8"):
            cure = "choose that when you import it, or save the roster as CSV UTF-8"
            warn(f"{path} keeps the roster's encoding, which seems to be {encoding}: {cure}")
