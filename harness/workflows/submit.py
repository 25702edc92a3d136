"""Judging what a user has named: files, folders, or a command."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from harness.casefiles.discover import LOCAL_CASES
from harness.core.errors import UsageError
from harness.core.events import Judged, Note, Reads, Stage, Steps
from harness.core.excerpt import Excerpt
from harness.core.model import Limits, Verdict
from harness.core.results import CaseResult, SolutionResult
from harness.core.scoring import unrun
from harness.core.text import counted
from harness.judging.answers import Teacher
from harness.judging.case import judge_case
from harness.judging.engine import Engine
from harness.judging.trial import Trial
from harness.programs import languages
from harness.programs.build import Unbuilt
from harness.programs.languages import Tuning
from harness.programs.runnable import Runnable, command_words, in_place
from harness.workflows.timing import settled_limits
from harness.workflows.unmade import all_cases

# Of one solution, so that a page stays small after --all.
_MOST_DRAWINGS = 20


class Submission(NamedTuple):
    """The path of a solution; or a command line; or a name for the `source` itself."""

    name: str
    language: str | None = None
    is_command: bool = False
    source: bytes | None = None


async def build(engine: Engine, submissions: Sequence[Submission]) -> list[Runnable | Unbuilt]:
    rivals = {Path(each.name).absolute() for each in submissions}

    async def one(submission: Submission) -> Runnable | Unbuilt:
        built = await _build(engine, submission, engine.choices.tuning, rivals)
        if isinstance(built, Runnable):
            engine.emit(Reads((*built.sources, *built.inputs)))
            if engine.choices.tuning.flags and (not built.language or built.language.interpreted):
                engine.caution(f"--flags does nothing for {built.name}, which is not compiled here")
        engine.emit(Steps())
        return built

    return await engine.executor.gather(map(one, submissions))


async def _build(
    engine: Engine, submission: Submission, tuning: Tuning, rivals: Collection[Path] = ()
) -> Runnable | Unbuilt:
    name, shelf = submission.name, engine.executor.workspace.shelf
    language = languages.named(submission.language) if submission.language else None
    if submission.is_command:
        return in_place(name, command_words(name), language, shelf)
    if submission.source is None:
        return await engine.builder.build(
            name, language, rivals, tuning.apply, included=engine.project.included
        )
    if language is None:
        raise UsageError("a solution on standard input needs --lang")
    path = shelf() / f"solution{''.join(language.extensions[:1])}"
    path.write_bytes(submission.source)
    return replace(
        await _build(engine, Submission(str(path), submission.language), tuning), name=name
    )


async def diagnosed(
    engine: Engine, submission: Submission, built: Runnable | Unbuilt, result: CaseResult
) -> CaseResult:
    """A crash of a C or C++ program, with the line that a checked build stops at, if it does."""
    row = built.language if isinstance(built, Runnable) else None
    if not (result.failure and result.verdict is Verdict.RTE and row and row.has_sanitizers):
        return result
    if "-g" in row.flags or "exited with code" in result.failure.reason:
        return result
    checked = await _build(engine, submission, engine.choices.tuning._replace(checked=True))
    if isinstance(checked, Unbuilt) or checked.language == row:
        return result
    again = (
        await judge_case(engine, checked, checked.limits(engine.project.limits), result.case)
    ).failure
    if not (again and "The fault is at" in again.hint):
        return result
    return replace(result, failure=result.failure._replace(hint=again.hint, stderr=again.stderr))


def heading(engine: Engine) -> str:
    """Which cases are in use and, unless they may be another's, of which problem."""
    project, found = engine.project, engine.project.cases
    own = found.folder.resolve() in (project.case_folder, LOCAL_CASES.resolve()) and project.plan
    named = found.origin != project.name and (own or not project.bundled)
    return f"{counted(len(found.cases), 'case')} from {found.origin}" + (
        f" ({project.name})" if named else ""
    )


async def judge(
    engine: Engine, submissions: Sequence[Submission], run_all: bool, explain: bool
) -> list[SolutionResult]:
    """With `explain`, the first failure of each gets the problem's lesson."""
    engine.need(each.name for each in submissions)
    cases = await all_cases(engine)
    engine.emit(Stage("runs", len(submissions) * (len(cases) + 1)))
    engine.executor.warm_up(engine.sandbox, len(cases) * len(submissions))
    built = await build(engine, submissions)
    limits = engine.project.limits
    if not all(isinstance(each, Unbuilt) and each.error for each in built):
        limits = await settled_limits(engine)
        engine.emit(Note(f"Judging on {heading(engine)}"))
    teacher = Teacher(engine)
    results: list[SolutionResult] = []
    with engine.executor.nested(
        judge_built(engine, each, limits, run_all) for each in built
    ) as judged:
        async for result in judged:
            if explain and (first := result.first_failure):
                better = await diagnosed(
                    engine, submissions[len(results)], built[len(results)], first
                )
                better = await teacher.teach(better)
                result = replace(
                    result, cases=tuple(better if each is first else each for each in result.cases)
                )
            results.append(result)
            engine.emit(Judged(result))
    return results


async def judge_built(
    engine: Engine, built: Runnable | Unbuilt, limits: Limits, run_all: bool
) -> SolutionResult:
    def go_on(result: CaseResult) -> bool:
        engine.emit(Steps())
        return run_all or not result.failure

    cases, scoring = engine.project.cases.cases, engine.project.cases.scoring
    if isinstance(built, Unbuilt):
        result = built.result
        if scoring and result.compile_error:
            result = replace(result, grade=unrun(scoring, Verdict.CE))
    else:
        trial = Trial(engine, built, engine.limits(built, limits), scoring)
        if scoring:
            result = await trial.graded(cases, run_all, lambda: engine.emit(Steps()))
        else:
            result = await trial.solution(cases, go_on)
        if engine.choices.tuning.local and built.warnings:
            result = replace(result, warnings=Excerpt.head(built.warnings))
    engine.emit(Steps(len(cases) - len(result.cases)))
    return result


async def for_reports(
    engine: Engine, results: Sequence[SolutionResult], explain: bool, draw: bool
) -> tuple[str, list[SolutionResult]]:
    """The title of a report, and the results with a lesson for every failure."""
    project, teacher = engine.project, Teacher(engine)
    most, drawings = len(project.cases.cases) * explain, _MOST_DRAWINGS * draw
    taught = [await _taught(teacher, result, most, drawings) for result in results]
    smallest = sorted(project.cases.cases, key=lambda case: len(case.input))[:3]
    foreign = project.guessed and project.reference and project.cases.folder != project.case_folder
    if foreign and not [case for case in smallest if await teacher.lesson(case)]:
        return project.cases.origin, taught
    return project.name, taught


async def _taught(
    teacher: Teacher, result: SolutionResult, most: int, drawings: int
) -> SolutionResult:
    cases = list(result.cases)
    failed = [index for index, case in enumerate(cases) if case.failure]
    for number, index in enumerate(failed[:most]):
        cases[index] = await teacher.teach(cases[index], draw=number < drawings)
    return replace(result, cases=tuple(cases))
