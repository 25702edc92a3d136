"""Grading a class: every student's program, apart from all the others, on every case."""

import sys
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from harness.data.archive import unzip
from harness.errors import Exit, UsageError
from harness.formats.cases.find import ZIP_FILES, ZIP_MIB
from harness.formats.classes.students import Student, students_in
from harness.formats.classes.submission import UnfitError, collect
from harness.model.events import Note
from harness.model.groups import rounded
from harness.model.results import CaseResult, SolutionResult
from harness.model.verdict import Verdict
from harness.tools.hiding import git_folders
from harness.tools.isolation import Isolation
from harness.tools.toolset import Toolset
from harness.workflows.submit.judge import RemoteJudge, judge_all
from harness.workflows.submit.submission import Submission


class StudentRow(NamedTuple):
    """One student. If there was no program to judge, `unfit` says why."""

    student: str
    cases: int
    result: SolutionResult | None = None
    unfit: UnfitError | None = None

    @property
    def verdict(self) -> str:
        if self.unfit:
            return self.unfit.kind
        assert self.result is not None
        return self.result.verdict

    @property
    def passed(self) -> int:
        return sum(case.verdict is Verdict.AC for case in self.result.cases) if self.result else 0

    @property
    def exit_code(self) -> Exit:
        """What this student means for the command's exit code. A low grade is no failure."""
        code = self.result.exit_code if self.result else Exit.PASSED
        return Exit.PASSED if code is Exit.FAILED else code

    @property
    def score(self) -> float | None:
        """The score, or None if the judge failed, since a 0 would then be unfair."""
        if self.exit_code:
            return None
        if self.result and self.result.grade:
            return self.result.grade.score
        return rounded(100 * self.passed / self.cases, 100, decimals=2)


class Mistake(NamedTuple):
    """Students who get the same verdicts on the same cases, and the same WA on the smallest."""

    students: list[str]
    result: SolutionResult
    smallest: CaseResult | None


class Class(NamedTuple):
    students: list[Student]
    # What no student's program may read, and what stays readable directly inside that.
    hidden: list[str]
    spared: list[str]


async def find_class(toolset: Toolset, folder: Path, outputs: Collection[Path]) -> Class:
    """Find the students. Their folder is to be hidden, as are earlier grades in `outputs`."""
    runner = toolset.runner
    real = folder.resolve()
    if real.is_file() and real.suffix.lower() == ".zip":
        listed = unzip(folder, runner.workspace.hidden_folder(), ZIP_MIB, ZIP_FILES)
    elif real.is_dir():
        listed = real
    else:
        raise UsageError(f"{folder} is not a folder or a zip: give the one that holds the students")
    own = _teachers_own(toolset, listed)
    if own:
        runner.emit(Note(f"Not taken for students: {', '.join(path.name for path in own)}"))
    written = [path.resolve() for path in outputs]
    skipped = [*own, *(path for path in written if path.is_dir() or path.suffix == ".csv")]
    students = students_in(listed, skipped, runner.warn)
    if not students:
        raise UsageError(f"{folder} holds no student: each is a folder, a zip or a source file")
    hidden = [str(real), *git_folders([real.parent])]
    for path in written:
        hidden += map(str, path.glob("*.html") if path.is_dir() else [path])
    return Class(students, hidden, [str(path) for path in own])


def _teachers_own(toolset: Toolset, folder: Path) -> list[Path]:
    """List what lies in the class's folder, but is or holds something that judging needs."""
    problem = toolset.problem
    tools = [tool.path for tool in problem.protocol.programs]
    needed = (
        *problem.cases.paths,
        *problem.paths,
        *tools,
        sys.prefix,
        toolset.runner.workspace.root,
    )
    real_paths = [Path(path).resolve() for path in needed]
    holders = {holder for path in real_paths for holder in (path, *path.parents)}
    return sorted(holders.intersection(folder.iterdir()))


async def grade_class(
    toolset: Toolset, found: Class, remote: RemoteJudge | None
) -> list[StudentRow]:
    workspace = toolset.runner.workspace
    isolation = Isolation(toolset.runner, toolset.problem, found.hidden, found.spared)
    toolset = replace(toolset, isolation=isolation)
    submissions = {}
    unfit = {}
    for student in found.students:
        area = workspace.private_area()
        top = area.readable_folder()
        try:
            files = collect(student.handed_in, top, workspace.hidden_folder)
        except UnfitError as error:
            unfit[student.name] = error
        else:
            name = str(files[0].relative_to(top))
            submissions[student.name] = Submission(name, files=tuple(files), area=area)
    results = await judge_all(
        toolset, list(submissions.values()), run_all=True, explain=False, remote=remote
    )
    judged = dict(zip(submissions, results, strict=True))
    case_count = len(toolset.problem.cases.cases)
    names = [student.name for student in found.students]
    return [StudentRow(name, case_count, judged.get(name), unfit.get(name)) for name in names]


def mistakes(rows: Sequence[StudentRow]) -> list[Mistake]:
    """Group the students by their mistakes, the commonest first."""
    found: dict[object, Mistake] = {}
    for row in rows:
        result = row.result
        if result is None or row.exit_code or not (result.failures or result.compile_error):
            continue
        verdicts = tuple((failure.name, failure.verdict) for failure in result.failures)
        smallest = min(result.failures, key=lambda failure: len(failure.case.input), default=None)
        wrong_answer = None
        if smallest and smallest.failure and smallest.verdict is Verdict.WA:
            wrong_answer = smallest.failure.reason
        mistake = found.setdefault((verdicts, wrong_answer), Mistake([], result, smallest))
        mistake.students.append(row.student)
    return sorted(found.values(), key=lambda mistake: -len(mistake.students))
