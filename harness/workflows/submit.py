"""Judging what a user has named: files, folders, or a command."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness.core.errors import UsageError
from harness.core.events import Judged, Note, Stage, Steps
from harness.core.model import Limits
from harness.core.results import CaseResult, SolutionResult
from harness.core.text import counted
from harness.judging.answers import Teacher
from harness.judging.engine import Engine
from harness.judging.trial import Trial
from harness.programs import languages
from harness.programs.build import Unbuilt
from harness.programs.runnable import Runnable, command_words, in_place
from harness.workflows.timing import settled_limits

# Of one solution, so that a page stays small after --all.
_MOST_DRAWINGS = 20


@dataclass(frozen=True)
class Submission:
    """The path of a solution; or a command line; or a name for the `source` itself."""

    name: str
    language: str | None = None
    is_command: bool = False
    source: bytes | None = None


async def build(engine: Engine, submissions: Sequence[Submission]) -> list[Runnable | Unbuilt]:
    engine.need(each.name for each in submissions)
    rivals = {Path(each.name).absolute() for each in submissions}
    shelf = engine.executor.workspace.shelf

    async def one(submission: Submission) -> Runnable | Unbuilt:
        name = submission.name
        language = languages.named(submission.language) if submission.language else None
        if submission.is_command:
            return in_place(name, command_words(name), language, shelf)
        if submission.source is None:
            built = await engine.builder.build(name, language, rivals)
        elif language:
            path = shelf() / f"solution{''.join(language.extensions[:1])}"
            path.write_bytes(submission.source)
            built = replace(await engine.builder.build(str(path), language), name=name)
        else:
            raise UsageError("a solution on standard input needs --lang")
        engine.emit(Steps())
        return built

    return await engine.executor.gather(map(one, submissions))


async def judge(
    engine: Engine, submissions: Sequence[Submission], run_all: bool, explain: bool
) -> list[SolutionResult]:
    """With `explain`, the first failure of each gets the problem's lesson."""
    cases = engine.project.cases.required()
    engine.emit(Stage("runs", len(submissions) * (len(cases) + 1)))
    engine.executor.warm_up(engine.sandbox, len(cases) * len(submissions))
    built = await build(engine, submissions)
    limits = engine.project.limits
    if not all(isinstance(each, Unbuilt) and each.error for each in built):
        limits = await settled_limits(engine)
        engine.emit(
            Note(f"Judging on {counted(len(cases), 'case')} from {engine.project.cases.origin}")
        )
    teacher, results = Teacher(engine), []
    with engine.executor.nested(
        judge_built(engine, each, limits, run_all) for each in built
    ) as judged:
        async for result in judged:
            results.append(await _taught(teacher, result, 1, 0) if explain else result)
            engine.emit(Judged(results[-1]))
    return results


async def judge_built(
    engine: Engine, built: Runnable | Unbuilt, limits: Limits, run_all: bool
) -> SolutionResult:
    def go_on(result: CaseResult) -> bool:
        engine.emit(Steps())
        return run_all or not result.failure

    cases = engine.project.cases.cases
    if isinstance(built, Unbuilt):
        result = built.result
    else:
        result = await Trial(engine, built, engine.limits(built, limits)).solution(cases, go_on)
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
