"""Grading a class: every student's program, apart from all the others, on every case."""

import sys
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from harness.data.archive import archive_suffix, unpack
from harness.data.text import counted
from harness.errors import Exit, UsageError
from harness.formats.cases.find import ZIP_FILES, ZIP_MIB
from harness.formats.classes.names import System
from harness.formats.classes.overrides import Override
from harness.formats.classes.programs import candidates
from harness.formats.classes.students import Student, folder_of_students, students_in
from harness.formats.classes.unpacking import Unfit, UnfitError, unpack_student
from harness.model.case import Case
from harness.model.events import Note
from harness.model.groups import rounded
from harness.model.results import SolutionResult
from harness.model.verdict import Verdict
from harness.process.workspace import Workspace
from harness.programs.languages import of_extension
from harness.tools.hiding import git_folders
from harness.tools.isolation import Isolation
from harness.tools.toolset import Toolset
from harness.workflows.prepare import with_all_cases, with_time_limit
from harness.workflows.submit.choosing import Choice, Tried, choose, finalists, samples_among
from harness.workflows.submit.examiner import Entry, Examiner, digest_of_setting
from harness.workflows.submit.judge import RemoteJudge, heading


class StudentRow(NamedTuple):
    """One student. If there was no program to judge, `unfit` says why."""

    student: Student
    cases: int
    result: SolutionResult | None = None
    unfit: UnfitError | None = None
    # Why this program was taken, if there was a choice.
    reason: str | None = None
    override: Override = Override()

    @property
    def name(self) -> str:
        return self.student.name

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
        return Exit.PASSED if code is Exit.FAILED or self.override.score is not None else code

    @property
    def is_held(self) -> bool:
        """Whether there may be a right program that it takes the teacher to find."""
        is_unclear = self.unfit is not None and self.unfit.kind is not Unfit.MISSING
        return is_unclear and self.override.score is None

    @property
    def score(self) -> float | None:
        """The score, or None where a 0 might be unfair."""
        if self.override.score is not None:
            return self.override.score
        if self.exit_code or self.is_held:
            return None
        if self.result and self.result.grade:
            return self.result.grade.score
        return rounded(100 * self.passed / self.cases, 100, decimals=2)


class Class(NamedTuple):
    students: list[Student]
    # What no student's program may read, and what stays readable directly inside that.
    hidden: list[str]
    spared: list[str]


async def find_class(toolset: Toolset, folder: Path, outputs: Collection[Path]) -> Class:
    """Find the students. Their folder is to be hidden, as are earlier grades in `outputs`."""
    runner = toolset.runner
    real = folder.resolve()
    if real.is_file() and archive_suffix(real.name):
        listed = unpack(folder, runner.workspace.hidden_folder(), ZIP_MIB, ZIP_FILES)
    elif real.is_dir():
        listed = real
    else:
        raise UsageError(f"{folder} is not a folder or a zip: give the one that holds the students")
    inner = folder_of_students(listed, is_unpacked=listed != real)
    if inner != listed:
        runner.emit(Note(f"Taking the students from {inner.relative_to(listed)}/"))
    listed = inner
    own = _teachers_own(toolset, listed)
    if own:
        runner.emit(Note(f"Not taken for students: {', '.join(path.name for path in own)}"))
    written = [path.resolve() for path in outputs]
    skipped = [*own, *(path for path in written if path.is_dir() or not of_extension(path.suffix))]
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
    toolset: Toolset,
    found: Class,
    overrides: Mapping[str, Override],
    remote: RemoteJudge | None,
    trusts_cache: bool,
) -> list[StudentRow]:
    runner = toolset.runner
    toolset = await with_time_limit(await with_all_cases(toolset))
    runner.emit(Note(f"Judging on {heading(toolset.problem)}"))
    isolation = Isolation(runner, toolset.problem, found.hidden, found.spared)
    toolset = replace(toolset, isolation=isolation)
    cases = toolset.problem.cases.cases
    rows = {
        student.name: StudentRow(
            student, len(cases), override=overrides.get(student.name, Override())
        )
        for student in found.students
    }
    entries: dict[str, list[Entry]] = {}
    for name, row in rows.items():
        try:
            entries[name] = _entries(runner.workspace, row)
        except UnfitError as error:
            rows[name] = row._replace(unfit=error)

    setting = await digest_of_setting(toolset, is_remote=remote is not None)
    examiner = Examiner(toolset, remote, setting, trusts_cache)
    unclear = {name: own for name, own in entries.items() if len(own) > 1}
    on_samples = await _try(examiner, unclear, samples_among(cases))
    entries |= {name: [one.entry for one in finalists(own)] for name, own in on_samples.items()}
    for name, tried in (await _try(examiner, entries, cases)).items():
        try:
            is_settled = rows[name].override.main
            chosen, reason = (
                Choice(tried[0]) if is_settled else choose(on_samples.get(name, ()), tried)
            )
            rows[name] = rows[name]._replace(result=chosen.result, reason=reason)
        except UnfitError as error:
            rows[name] = rows[name]._replace(unfit=error)
    unchanged = len(entries) - len(examiner.run)
    if unchanged:
        runner.emit(Note(f"Not run again: {counted(unchanged, 'unchanged submission')}"))
    return list(rows.values())


def _entries(workspace: Workspace, row: StudentRow) -> list[Entry]:
    student = row.student
    area = workspace.private_area()
    top = area.readable_folder()
    was_renamed = student.system is System.CANVAS
    unpacked = unpack_student(student.handed_in, top, workspace.hidden_folder, was_renamed)
    return [Entry(candidate, area, top) for candidate in candidates(unpacked, row.override.main)]


async def _try(
    examiner: Examiner, entries: Mapping[str, list[Entry]], cases: Sequence[Case]
) -> dict[str, list[Tried]]:
    results = iter(
        await examiner.judge([entry for own in entries.values() for entry in own], cases)
    )
    return {name: [Tried(entry, next(results)) for entry in own] for name, own in entries.items()}
