"""Grading a class: every student's program, apart from all the others, on every case."""

import sys
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from harness.data.archive import unzip
from harness.errors import Exit, UsageError
from harness.formats.cases.find import ZIP_FILES, ZIP_MIB
from harness.formats.classes.students import Student, students_in
from harness.formats.classes.submission import UnfitError, collect
from harness.judging.engine import Engine
from harness.model.events import Note
from harness.model.results import CaseResult, SolutionResult
from harness.model.tools import programs_of
from harness.model.verdict import Verdict
from harness.tools.hiding import histories
from harness.workflows.submit import judge as submit
from harness.workflows.submit.judge import Farm, Submission


class Row(NamedTuple):
    """One student. If there was no program to judge, `unfit` says why."""

    student: str
    cases: int
    result: SolutionResult | None = None
    unfit: UnfitError | None = None

    @property
    def verdict(self) -> str:
        return self.result.verdict if self.result else self.unfit.kind if self.unfit else ""

    @property
    def passed(self) -> int:
        return sum(each.verdict is Verdict.AC for each in self.result.cases) if self.result else 0

    @property
    def exit_code(self) -> Exit:
        """A low grade is no failure of the command."""
        code = self.result.exit_code if self.result else Exit.PASSED
        return Exit.PASSED if code is Exit.FAILED else code

    @property
    def score(self) -> float | None:
        """None if the judge failed, since a 0 would then be unfair."""
        if self.exit_code:
            return None
        if self.result and self.result.grade:
            return self.result.grade.score
        return round(100 * self.passed / self.cases, 2)


class Mistake(NamedTuple):
    """Students who get the same verdicts on the same cases, and the same WA on the smallest."""

    students: list[str]
    result: SolutionResult
    smallest: CaseResult | None


async def roll(engine: Engine, folder: Path, outputs: Collection[Path]) -> list[Student]:
    """The class. From here on, no program can read its folder, or earlier grades in `outputs`."""
    project, workspace, real = engine.project, engine.executor.workspace, folder.resolve()
    if real.is_file() and real.suffix.lower() == ".zip":
        listed = unzip(folder, workspace.secret(), ZIP_MIB, ZIP_FILES)
    elif real.is_dir():
        listed = real
    else:
        raise UsageError(f"{folder} is not a folder or a zip: give the one that holds the students")
    tools = (each.path for each in programs_of(project.checker))
    needed = (*project.cases.places, *project.parts, *tools, sys.prefix, workspace.root)
    ways = {way for path in needed for way in (Path(path).resolve(), *Path(path).resolve().parents)}
    own = sorted(ways.intersection(listed.iterdir()))
    if own:
        engine.emit(Note(f"Not taken for students: {', '.join(path.name for path in own)}"))
    written = [each.resolve() for each in outputs]
    skipped = [*own, *(each for each in written if each.is_dir() or each.suffix == ".csv")]
    if not (students := students_in(listed, skipped, engine.caution)):
        raise UsageError(f"{folder} holds no student: each is a folder, a zip or a source file")
    earlier = (
        page for each in written for page in (each.glob("*.html") if each.is_dir() else [each])
    )
    engine.hide([*map(str, (real, *earlier)), *histories([real.parent])], map(str, own))
    return students


async def grade(engine: Engine, students: Sequence[Student], farm: Farm | None) -> list[Row]:
    workspace, programs, unfit = engine.executor.workspace, {}, {}
    for student in students:
        cell = workspace.cell()
        try:
            files = collect(student.handed_in, top := cell.shelf(), workspace.secret)
        except UnfitError as error:
            unfit[student.name] = error
        else:
            name = str(files[0].relative_to(top))
            programs[student.name] = Submission(name, files=tuple(files), cell=cell)
    results = await submit.judge(
        engine, list(programs.values()), run_all=True, explain=False, farm=farm
    )
    judged, count = dict(zip(programs, results, strict=True)), len(engine.project.cases.cases)
    return [Row(each.name, count, judged.get(each.name), unfit.get(each.name)) for each in students]


def mistakes(rows: Sequence[Row]) -> list[Mistake]:
    """The commonest first."""
    found: dict[object, Mistake] = {}
    for row in rows:
        if (
            not (result := row.result)
            or row.exit_code
            or not (result.failures or result.compile_error)
        ):
            continue
        smallest = min(result.failures, key=lambda each: len(each.case.input), default=None)
        wrong = smallest and smallest.verdict is Verdict.WA and smallest.failure
        way = tuple((each.name, each.verdict) for each in result.failures), wrong and wrong.reason
        mistake = found.setdefault(way, Mistake([], result, smallest))
        mistake.students.append(row.student)
    return sorted(found.values(), key=lambda each: -len(each.students))
