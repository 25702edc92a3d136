"""Judging submissions on the problem's cases."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import replace

from harness.data.excerpt import Excerpt
from harness.data.files import shown
from harness.data.text import counted
from harness.judging.explanations import Explainer
from harness.judging.scoring import grade_unrun
from harness.judging.trial import Trial
from harness.model.case import LOCAL_CASES, input_size
from harness.model.events import Judged, Note, Stage, Steps
from harness.model.problem import ResolvedProblem
from harness.model.results import CaseResult, SolutionResult
from harness.model.spec import SpecChecker
from harness.model.verdict import Verdict
from harness.programs.failure import FailedBuild
from harness.programs.runnable import Runnable
from harness.tools.toolset import Toolset
from harness.workflows.prepare import look_over_cases, with_all_cases, with_time_limit
from harness.workflows.spec_answers import with_standalone_checker
from harness.workflows.submit.submission import Submission, build_all, diagnosed

# Judges on other machines. The last two arguments are `run_all` and `explain`.
RemoteJudge = Callable[
    [Toolset, Sequence[Submission], bool, bool], Generator[SolutionResult, None, None]
]
# Of one solution, so that a page stays small after --all.
_MAX_DRAWINGS = 20


def heading(problem: ResolvedProblem) -> str:
    """Say which cases are in use and, unless they may be another's, of which problem."""
    found = problem.cases
    text = f"{counted(len(found.cases), 'case')} from {found.origin}"
    are_its_own = found.folder.resolve() in (problem.case_folder, LOCAL_CASES.resolve())
    if found.origin != problem.name and (are_its_own or not problem.provenance.guessed):
        text += f" ({problem.name})"
    checker = problem.protocol.checker
    if isinstance(checker, SpecChecker) and not checker.spec.is_own:
        text += f", checked by {shown(checker.spec.path)}"
    return text


async def judge_all(
    toolset: Toolset,
    submissions: Sequence[Submission],
    run_all: bool,
    explain: bool,
    remote: RemoteJudge | None = None,
    announce: bool = True,
) -> list[SolutionResult]:
    """With `explain`, the first failure of each gets its faulty line and its explanation."""
    runner = toolset.runner
    toolset.isolation.allow(submission.name for submission in submissions if not submission.files)
    toolset = await with_all_cases(toolset)
    look_over_cases(toolset)
    case_count = len(toolset.problem.cases.cases)
    runner.emit(Stage("runs", len(submissions) * (case_count + 1)))
    builds: list[Runnable | FailedBuild] = []
    if not remote:
        if not any(submission.area for submission in submissions):
            runner.executor.warm_up(toolset.isolation.sandbox, case_count * len(submissions))
        builds = await build_all(toolset, submissions)
    if remote or not all(isinstance(built, FailedBuild) and built.error for built in builds):
        toolset = await with_time_limit(toolset)
        if announce:
            runner.emit(Note(f"Judging on {heading(toolset.problem)}"))

    explainer = Explainer(toolset)
    results: list[SolutionResult] = []

    async def deliver(result: SolutionResult) -> None:
        if explain and result.first_failure:
            result = result.with_case(await explainer.explained(result.first_failure))
        results.append(result)
        runner.emit(Judged(result))

    if remote:
        with closing(
            remote(await with_standalone_checker(toolset), submissions, run_all, explain)
        ) as judged_there:
            for result in judged_there:
                await deliver(result)
        return results
    work = (
        judge_built(toolset, submission, built, run_all, explain)
        for submission, built in zip(submissions, builds, strict=True)
    )
    with runner.executor.nested(work) as judged:
        async for result in judged:
            await deliver(result)
    return results


async def judge_built(
    toolset: Toolset,
    submission: Submission,
    built: Runnable | FailedBuild,
    run_all: bool,
    explain: bool,
) -> SolutionResult:
    found = toolset.problem.cases
    if isinstance(built, Runnable):
        result = await _judge_program(toolset, built, run_all)
    elif found.scoring and built.message:
        result = replace(built.result, grade=grade_unrun(found.scoring, Verdict.CE))
    else:
        result = built.result
    toolset.runner.emit(Steps(len(found.cases) - len(result.cases)))
    if explain and result.first_failure:
        return result.with_case(await diagnosed(toolset, submission, built, result.first_failure))
    return result


async def _judge_program(toolset: Toolset, program: Runnable, run_all: bool) -> SolutionResult:
    runner = toolset.runner
    found = toolset.problem.cases

    def go_on(result: CaseResult) -> bool:
        runner.emit(Steps())
        return run_all or not result.failure

    trial = Trial(toolset, program, toolset.limits_for(program), found.scoring)
    if found.scoring:
        result = await trial.judge_groups(found.cases, run_all, lambda: runner.emit(Steps()))
    else:
        result = await trial.judge_solution(found.cases, go_on)
    if runner.options.tuning.local and program.warnings:
        return replace(result, warnings=Excerpt.head(program.warnings))
    return result


async def report_title(toolset: Toolset) -> str:
    """Return the problem's name, or where the cases are if they seem to be of another problem."""
    problem = toolset.problem
    if (
        not (problem.provenance.guessed and problem.solvers.reference)
        or problem.cases.folder == problem.case_folder
    ):
        return problem.name
    explainer = Explainer(toolset)
    for case in sorted(problem.cases.cases, key=input_size)[:3]:
        if await explainer.explanation(case):
            return problem.name
    return problem.cases.origin


async def explain_all(
    toolset: Toolset, results: Sequence[SolutionResult], draw: bool
) -> list[SolutionResult]:
    """Add an explanation to every failure and, with `draw`, a drawing to the first few of each."""
    explainer = Explainer(toolset)
    explained = []
    for result in results:
        cases = list(result.cases)
        failed = [index for index, case in enumerate(cases) if case.failure]
        for number, index in enumerate(failed):
            with_drawing = draw and number < _MAX_DRAWINGS
            cases[index] = await explainer.explained(cases[index], draw=with_drawing)
        explained.append(replace(result, cases=tuple(cases)))
    return explained
