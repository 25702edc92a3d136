"""Judging what a user has named: files, folders, or a command."""

from collections.abc import Callable, Collection, Generator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from harness.data.excerpt import Excerpt
from harness.data.text import counted
from harness.errors import UsageError
from harness.formats.cases.discover import LOCAL_CASES
from harness.judging.answers import Teacher
from harness.judging.case import judge_case
from harness.judging.engine import Engine
from harness.judging.scoring import unrun
from harness.judging.trial import Trial
from harness.model.events import Judged, Note, Reads, Stage, Steps
from harness.model.limits import Limits
from harness.model.results import CaseResult, SolutionResult
from harness.model.verdict import Verdict
from harness.process.workspace import Area
from harness.programs import languages
from harness.programs.build import Unbuilt
from harness.programs.languages import Language, Tuning
from harness.programs.runnable import Runnable, command_words, in_place
from harness.programs.source import read_source
from harness.workflows.timing import settled_limits
from harness.workflows.unmade import all_cases

# Of one solution, so that a page stays small after --all.
_MOST_DRAWINGS = 20


class Submission(NamedTuple):
    """The path of a solution; or a command line; or a name for its `source` or its `files`."""

    name: str
    language: str | Language | None = None
    is_command: bool = False
    source: bytes | None = None
    # The entry point comes first.
    files: tuple[Path, ...] = ()
    # Where it is built, if it is to see nothing of the other solutions.
    cell: Area | None = None


# Judges on other machines, under these limits, and with `run_all` and `explain`.
Farm = Callable[
    [Engine, Sequence[Submission], Limits, bool, bool], Generator[SolutionResult, None, None]
]


async def build(
    engine: Engine, submissions: Sequence[Submission], others: Collection[Path] = ()
) -> list[Runnable | Unbuilt]:
    """`others` are solutions that are being judged too."""
    rivals = {*others, *(Path(each.name).absolute() for each in submissions)}

    async def one(submission: Submission) -> Runnable | Unbuilt:
        built = await _build(engine, submission, engine.choices.tuning, rivals)
        if isinstance(built, Runnable):
            engine.emit(Reads((*built.sources, *built.inputs)))
            uncompiled = not built.language or built.language.interpreted
            if engine.choices.tuning.flags and uncompiled and not submission.cell:
                engine.caution(f"--flags does nothing for {built.name}, which is not compiled here")
        engine.emit(Steps())
        return built

    return await engine.executor.gather(map(one, submissions))


def _language(submission: Submission) -> Language | None:
    given = submission.language or None
    return languages.named(given) if isinstance(given, str) else given


def _files(engine: Engine, submission: Submission) -> tuple[Path, ...]:
    if submission.source is None:
        return submission.files
    if (language := _language(submission)) is None:
        raise UsageError("a solution on standard input needs --lang")
    path = engine.executor.workspace.shelf() / f"solution{''.join(language.extensions[:1])}"
    path.write_bytes(submission.source)
    return (path,)


def located(engine: Engine, submission: Submission) -> tuple[Language | None, list[Path]]:
    """Its language, unless it is an executable, and its source files. Nothing is built."""
    language, files = _language(submission), _files(engine, submission)
    if source := read_source(submission.name, language, files=files):
        return source.language, [each.path for each in source.files]
    return language, [Path(submission.name)]


async def _build(
    engine: Engine, submission: Submission, tuning: Tuning, rivals: Collection[Path] = ()
) -> Runnable | Unbuilt:
    name, language, project = submission.name, _language(submission), engine.project
    if submission.is_command:
        return in_place(name, command_words(name), language, engine.executor.workspace.shelf)
    builder, files = engine.builder, _files(engine, submission)
    if submission.cell:
        builder = builder.within(submission.cell, {each.path.parent for each in project.solutions})
    return await builder.build(
        name, language, rivals, tuning.apply, included=project.included, files=files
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
    engine: Engine,
    submissions: Sequence[Submission],
    run_all: bool,
    explain: bool,
    farm: Farm | None = None,
) -> list[SolutionResult]:
    """With `explain`, the first failure of each gets its faulty line and the problem's lesson."""
    engine.need(each.name for each in submissions if not each.files)
    cases = await all_cases(engine)
    engine.emit(Stage("runs", len(submissions) * (len(cases) + 1)))
    built: list[Runnable | Unbuilt] = []
    if not farm:
        if not any(each.cell for each in submissions):
            engine.executor.warm_up(engine.sandbox, len(cases) * len(submissions))
        built = await build(engine, submissions)
    limits, teacher, results = engine.project.limits, Teacher(engine), list[SolutionResult]()
    if farm or not all(isinstance(each, Unbuilt) and each.error for each in built):
        limits = await settled_limits(engine)
        engine.emit(Note(f"Judging on {heading(engine)}"))

    async def deliver(result: SolutionResult) -> None:
        if explain and (first := result.first_failure):
            result = result.with_case(await teacher.teach(first))
        results.append(result)
        engine.emit(Judged(result))

    if farm:
        with closing(farm(engine, submissions, limits, run_all, explain)) as remote:
            for result in remote:
                await deliver(result)
        return results
    pairs = zip(submissions, built, strict=True)
    work = (judge_built(engine, *pair, limits, run_all, explain) for pair in pairs)
    with engine.executor.nested(work) as judged:
        async for result in judged:
            await deliver(result)
    return results


async def judge_built(
    engine: Engine,
    submission: Submission,
    built: Runnable | Unbuilt,
    limits: Limits,
    run_all: bool,
    explain: bool,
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
    if explain and (first := result.first_failure):
        return result.with_case(await diagnosed(engine, submission, built, first))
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
