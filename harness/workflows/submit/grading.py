"""One run of `grade`: from the files that the teacher names, to those that hold the grades."""

from pathlib import Path
from typing import NamedTuple

from harness.data import ownership
from harness.data.blob import sha256, write_whole
from harness.data.files import shown
from harness.data.outputs import Tell, can_be_replaced, write_output
from harness.errors import Exit, UsageError
from harness.formats.classes.assignment import Assignment, Named
from harness.formats.classes.feedback import FeedbackFiles
from harness.formats.classes.gradebook import Gradebook
from harness.formats.classes.grades import StudentGrade
from harness.formats.classes.overrides import student_called
from harness.formats.classes.roster_formats import require_column
from harness.formats.classes.sheet import GradeSheet
from harness.formats.classes.upload import Filled
from harness.model.events import Note, Warned
from harness.model.groups import figure, rounded
from harness.tools.toolset import Toolset
from harness.workflows.overwrite import require_writable
from harness.workflows.submit.grade import Class, find_class, grade_class
from harness.workflows.submit.judge import RemoteJudge
from harness.workflows.submit.rows import StudentRow

_LISTED = 50


class GradeRequest(NamedTuple):
    """What the teacher has asked for, with the paths as they were typed."""

    folder: Path
    # The cases or the problem, by which a later run knows the assignment again.
    cases: Path
    # The checker and the interactor, which no output may replace.
    programs: list[str]
    only: tuple[str, ...]
    roster: Path | None
    overrides: Path | None
    spreadsheet: str | None
    upload: Path | None
    feedback: Path | None
    column: str | None
    points: float | None
    replaces_grades: bool

    @property
    def named(self) -> Named:
        return Named(
            roster=self.roster.resolve() if self.roster else None,
            overrides=self.overrides.resolve() if self.overrides else None,
            spreadsheet=_table(self.spreadsheet),
            upload=_table(self.upload),
            column=self.column,
            points=self.points,
            replaces_grades=self.replaces_grades,
        )


def _table(name: str | Path | None) -> Path | None:
    """A table that goes to a stream cannot be edited, or read again."""
    if name and name != "-" and can_be_replaced(Path(name)):
        return Path(name).resolve()
    return None


class Graded(NamedTuple):
    grades: list[StudentGrade]
    # Those who were judged in this run.
    rows: list[StudentRow]
    # The roster with its grades, if an upload is wanted.
    filled: Filled | None

    @property
    def exit_code(self) -> Exit:
        settled = {grade.name for grade in self.grades if grade.decision}
        codes = [row.exit_code for row in self.rows if row.name not in settled]
        return max(codes, default=Exit.PASSED)


async def open_grading(toolset: Toolset, request: GradeRequest) -> "Grading":
    toolset.problem.cases.require_generated()
    named = request.named
    others = filter(None, (request.feedback, named.roster, named.overrides))
    private = [*named.outputs, *map(ownership.record_of, named.outputs), *others]
    return Grading(toolset, request, await find_class(toolset, request.folder, private))


class Grading:
    """Making it reads and checks all that the request names, so that no judging is wasted."""

    def __init__(self, toolset: Toolset, request: GradeRequest, found: Class) -> None:
        self._problem = toolset.problem
        self._emit = toolset.runner.emit
        self._request = request
        self._named = request.named
        self._found = found
        self._require_writable()
        self.assignment = self._assignment()
        self.gradebook = Gradebook(self.assignment, self._named)
        students = self.gradebook.students
        self._only = {student_called(name, students, "--only ").name for name in request.only}
        self.pages = FeedbackFiles(request.feedback, self.gradebook) if request.feedback else None
        self._check_the_files()

    def _assignment(self) -> Assignment:
        cases = self._problem.cases
        most = cases.scoring.max_score if cases.scoring else 100
        return Assignment(
            self._request.folder.resolve(),
            cases=self._request.cases.resolve(),
            inputs=[sha256(case.input)[:16] for case in cases.cases],
            full=most and rounded(most),
            students=self._found.students,
            documents=self._found.documents,
        )

    def _require_writable(self) -> None:
        request, problem = self._request, self._problem
        handed_in = (path for student in self._found.students for path in student.handed_in)
        own = (request.folder, request.roster, request.overrides, *request.programs)
        reads = [*own, *handed_in, *problem.provenance.paths, *problem.cases.paths]
        upload = str(request.upload) if request.upload else None
        require_writable([request.spreadsheet, upload], reads)

    def _check_the_files(self) -> None:
        """What leaves a grade in doubt stops an upload. Without one, it is a warning."""
        gradebook = self.gradebook
        problems = list(gradebook.problems())
        if self._request.upload:
            assert gradebook.enrolment is not None
            assert gradebook.upload is not None
            require_column(gradebook.enrolment.roster, None)
            problems += gradebook.upload.problems()
            if problems:
                raise UsageError(". ".join(problems[:_LISTED]))
        for problem in problems:
            self._emit(Warned(problem))
        for path in gradebook.gone:
            gone = f"{shown(path)} is gone, so what you decided there no longer counts"
            self._emit(Warned(gone))
        for name, entry in gradebook.left_behind.items():
            score = "grade" if entry.score is None else figure(entry.score)
            yours = f"your {score} for {name} in {entry.source}"
            self._emit(Warned(f"{yours} was for other cases, and does not count"))
        taken = {path for student in gradebook.students for path in student.handed_in}
        taken.update(gradebook.unnamed_files)
        documents = [path for document in self._found.documents for path in document.handed_in]
        strays = ", ".join(path.name for path in documents if path not in taken)
        if strays:
            self._emit(Warned(f"passed over as documents, and not taken for students: {strays}"))
        if gradebook.unnamed_files:
            files = ", ".join(map(shown, gradebook.unnamed_files))
            self._emit(Note(f"Also reading what earlier runs have named: {files}"))

    async def grade(self, toolset: Toolset, remote: RemoteJudge | None) -> Graded:
        """Judge those who need it, and settle and record everybody's grade."""
        gradebook = self.gradebook
        chosen = []
        for student in gradebook.students:
            if not self._only or student.name in self._only or gradebook.lacks_a_grade(student):
                chosen.append(student)
        mains = {student.name: gradebook.main_of(student) for student in chosen}
        found = self._found._replace(students=chosen)
        rows = await grade_class(toolset, found, mains, remote, self._only)
        grades = gradebook.settle({row.name: row.judged for row in rows})
        filled = None
        if gradebook.upload and self._request.upload:
            filled = gradebook.upload.fill(grades)
        for error in gradebook.save():
            cause = f"{error.filename}: {error.strerror}"
            self._emit(Warned(f"the next run will not know of this one, as {cause}"))
        return Graded(grades, rows, filled)

    def write_spreadsheet(self, name: str, grades: list[StudentGrade], tell: Tell) -> None:
        if self._named.spreadsheet is None:
            write_output(name, GradeSheet.of(grades).content, tell)
            return
        *earlier, spreadsheet = self.gradebook.spreadsheets
        kept = spreadsheet.write(self.gradebook.grades_with(earlier))
        if kept:
            self._emit(Note(ownership.kept_message(Path(name), Path(shown(kept)))))

    def write_upload(self, path: Path, filled: Filled, tell: Tell) -> None:
        write_output(str(path), filled.content, tell)
        if self._named.upload:
            write_whole(ownership.record_of(path), filled.content)
