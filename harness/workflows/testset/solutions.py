"""Judging a problem's own solutions, as far as it takes to hold them to their promises."""

from collections.abc import Sequence
from dataclasses import replace

from harness.data.blob import Blob
from harness.errors import Exit, UsageError
from harness.judging.trial import Trial
from harness.model.case import Case, CaseSet
from harness.model.groups import Subtask
from harness.model.limits import Limits
from harness.model.problem import LoadedPlan, ResolvedProblem
from harness.model.rejection import Cause
from harness.model.results import CaseResult, SolutionResult
from harness.model.solutions import KnownSolution
from harness.model.verdict import EXHAUSTED, Verdict
from harness.programs.failure import FailedBuild
from harness.programs.runnable import OVERRUN
from harness.tools.runner import Runner
from harness.tools.toolset import Toolset
from harness.workflows.prepare import build_known

# A solution that has failed this often has not failed by chance.
_ENOUGH_FAILURES = 2
# With this much of its margin, a run is only stopped once it is clearly too slow.
_LEEWAY = 1.05 / OVERRUN
_QUICKEST_FIRST = (".cpp", ".cc", ".c", ".rs", ".py")


def with_promises_of(plan: LoadedPlan, known: Sequence[KnownSolution]) -> tuple[KnownSolution, ...]:
    """Add what the plan promises of each solution, which it names with or without its folder."""
    names = {name for solution in known for name in (solution.name, solution.path.name)}
    unknown = plan.promises.keys() - names
    if unknown:
        raise UsageError(f"the plan has a promise for {min(unknown)}, which is no solution")

    def with_its_own(solution: KnownSolution) -> KnownSolution:
        stated = plan.promises.get(solution.name, ()) + plan.promises.get(solution.path.name, ())
        return solution._replace(grades=solution.grades + stated)

    return tuple(map(with_its_own, known))


async def judge_known(toolset: Toolset, known: KnownSolution, run_all: bool) -> SolutionResult:
    """Unless `run_all`, a solution that is well caught skips the families that have caught it."""
    built = await build_known(toolset, known)
    if isinstance(built, FailedBuild):
        return replace(built.result, path=known.name)
    found = toolset.problem.cases
    margin = toolset.problem.time_margins.too_slow
    leeway = 1 if known.accepted else max(_LEEWAY * margin, 1)
    trial = Trial(toolset, built, toolset.limits_for(built), found.scoring, leeway=leeway)
    thorough = run_all or any(promise.scope for promise in known.promises)
    if found.scoring:
        result = await trial.judge_groups(found.cases, thorough)
        if near_misses(result, found.scoring, margin) and not thorough:
            result = await trial.judge_groups(found.cases, run_all=True)
        return replace(result, path=known.name)
    failures: list[CaseResult] = []

    def is_worth_running(case: Case) -> bool:
        if thorough or not case.family or len(failures) < _ENOUGH_FAILURES:
            return True
        return all(failure.case.family != case.family for failure in failures)

    def go_on(result: CaseResult) -> bool:
        if not result.failure or (not known.accepted and _is_near(result, trial.limits, margin)):
            return True
        failures.append(result)
        if result.verdict is Verdict.JE or known.accepted:
            return False
        # Each of these failures takes a whole limit to see.
        exhausted = sum(failure.verdict in EXHAUSTED for failure in failures)
        return thorough or exhausted < _ENOUGH_FAILURES

    result = await trial.judge_solution(filter(is_worth_running, found.cases), go_on)
    return replace(result, path=known.name)


def near_misses(
    solution: SolutionResult, scoring: Subtask | None, margin: float
) -> list[CaseResult]:
    """Return the slowest case of each group that a solution only fails by a little time."""
    limits = solution.limits
    by_group = [solution.failures]
    if scoring:
        groups = (set(group.cases) for group in scoring.tree())
        by_group = [[one for one in solution.failures if one.name in names] for names in groups]
    slowest = (
        max(failures, key=lambda result: result.cpu_seconds)
        for failures in by_group
        if limits and failures and all(_is_near(failure, limits, margin) for failure in failures)
    )
    return list({result.name: result for result in slowest}.values())


def _is_near(result: CaseResult, limits: Limits, margin: float) -> bool:
    is_slow = result.failure is not None and result.failure.rejection.cause is Cause.CPU_TIME
    return is_slow and result.cpu_seconds < margin * limits.seconds


async def conversations(toolset: Toolset, samples: Sequence[Case]) -> dict[str, Blob]:
    """Return what an accepted solution and the interactor say on each sample."""
    problem = toolset.problem
    if problem.protocol.interactor is None:
        return {}
    runner = toolset.runner
    verbose = Runner(runner.executor, runner.options._replace(verbose=True), runner.emit)
    toolset = replace(toolset, runner=verbose)
    toolset = toolset.with_cases(CaseSet(problem.case_folder, tuple(samples), ""))
    for known in accepted_solutions(problem):
        result = await judge_known(toolset, known, False)
        if result.exit_code is Exit.PASSED:
            return {case.name: case.transcript.output for case in result.cases if case.transcript}
    return {}


def accepted_solutions(problem: ResolvedProblem) -> list[KnownSolution]:
    def rank(known: KnownSolution) -> int:
        suffix = known.path.suffix
        return _QUICKEST_FIRST.index(suffix) if suffix in _QUICKEST_FIRST else len(_QUICKEST_FIRST)

    return sorted((known for known in problem.known_solutions() if known.accepted), key=rank)
