"""What a package may leave to be worked out before judging: some tests, and its time limit.

Each step returns a new toolset, and is taken only once. Nothing is written into the package.
"""

import math
from dataclasses import replace

from harness.data.text import counted
from harness.errors import UsageError
from harness.judging.answers import answer_of
from harness.judging.trial import Trial
from harness.model.case import Case, MissingTest
from harness.model.events import Note, Stage, Steps
from harness.model.inputs import Seed
from harness.model.problem import TimeRule
from harness.model.results import CaseResult
from harness.model.solutions import KnownSolution
from harness.model.spec import SpecChecker
from harness.programs.build import BuildRequest
from harness.programs.failure import FailedBuild
from harness.programs.languages import of_extension, of_package_code
from harness.programs.runnable import Runnable
from harness.tools.toolset import Caching, Toolset


async def with_all_cases(toolset: Toolset) -> Toolset:
    """Make the tests that are missing, and keep them in the cache. Raises if there are no cases."""
    loop = toolset.runner.executor.loop
    if toolset.problem.cases.ungenerated:
        from harness.workflows.testset.bapc import with_generated_cases

        return await loop.once((with_all_cases, toolset), lambda: with_generated_cases(toolset))
    toolset.problem.cases.required()
    if not toolset.problem.cases.missing:
        return toolset
    return await loop.once((with_all_cases, toolset), lambda: _make_missing(toolset))


async def _make_missing(toolset: Toolset) -> Toolset:
    runner = toolset.runner
    found = toolset.problem.cases
    runner.emit(Note(f"Making {counted(len(found.missing), 'test')} that the package lacks"))
    runner.emit(Stage("tests", len(found.missing)))
    if toolset.caching is Caching.OFF:
        toolset = replace(toolset, caching=Caching.ON)
    cases = {case.name: case for case in found.cases}
    work = (_made(toolset, cases[test.name], test) for test in found.missing)
    cases |= {case.name: case for case in await runner.executor.gather(work)}
    whole = toolset.with_cases(found._replace(cases=tuple(cases.values()), missing=()))
    return replace(whole, caching=Caching.OFF)


async def _made(toolset: Toolset, case: Case, test: MissingTest) -> Case:
    from harness.tools.generation import make_input

    if test.source:
        made = await make_input(toolset, test.source, Seed())
        case = replace(case, input=made.data)
    if not test.has_answer:
        main = toolset.problem.solvers.main_solution
        if main is None:
            raise UsageError(f"{case.name} has no answer, and the package has no main solution")
        case = replace(case, answer=await answer_of(toolset, main, "main solution", case))
    toolset.runner.emit(Steps())
    return case


def look_over_cases(toolset: Toolset) -> None:
    """Warn of what is odd about them, and refuse to compare where that would fail right outputs."""
    problem = toolset.problem
    if problem.cases.many_answers and problem.protocol.comparison and problem.protocol.is_batch:
        cure = "give --spec with its `output:`, or --checker"
        raise UsageError(f"the cases in {problem.cases.folder} have many right answers: {cure}")
    checker = problem.protocol.checker
    comparison = (
        checker.comparison if isinstance(checker, SpecChecker) else problem.protocol.comparison
    )
    for warning in (*problem.cases.warnings, comparison.warning if comparison else None):
        if warning:
            toolset.runner.warn(warning)


async def with_time_limit(toolset: Toolset) -> Toolset:
    """Derive the time limit from the problem's solutions, if neither it nor the user states one."""
    rule = toolset.problem.time_rule
    if rule is None or toolset.problem.exact.seconds:
        return toolset
    if toolset.problem.cases.ungenerated:
        return await with_time_limit(await with_all_cases(toolset))
    loop = toolset.runner.executor.loop
    seconds = await loop.once((with_time_limit, toolset), lambda: _derive(toolset, rule))
    limits = replace(toolset.problem.limits, seconds=seconds)
    return replace(toolset, problem=replace(toolset.problem, limits=limits, time_rule=None))


async def _derive(toolset: Toolset, rule: TimeRule) -> float:
    problem = toolset.problem
    bounding = [
        known
        for known in problem.known_solutions()
        if any(promise.sets_time_limit for promise in known.promises)
    ]
    work = (_slowest_time(toolset, rule, known) for known in bounding)
    results = await toolset.runner.executor.gather(work, nested=True)
    times = [seconds for seconds in results if seconds is not None]
    if not times:
        cause = "has no accepted solution from which to derive one"
        if bounding:
            cause = "none of its accepted solutions passes here"
        raise UsageError(f"{problem.root} states no time limit, and {cause}: give one with -t")
    steps = max(1, math.ceil(max(times) * rule.multiplier / rule.resolution))
    return steps * rule.resolution


async def _slowest_time(toolset: Toolset, rule: TimeRule, known: KnownSolution) -> float | None:
    """Return a solution's time on its slowest case, or None if it does not keep its promises."""
    built = await build_known(toolset, known)
    if isinstance(built, FailedBuild):
        return None
    promises = [promise for promise in known.promises if promise.sets_time_limit]
    covered = (
        case for case in rule.cases if any(promise.covers(case.name) for promise in promises)
    )
    without_twins = {case.twin_of or case.name: case for case in covered}.values()

    def keeps_promises(result: CaseResult) -> bool:
        relevant = (promise for promise in promises if promise.covers(result.name))
        return all(result.verdict in promise.permitted for promise in relevant)

    # The limit binds fresh runs, so it is derived from those.
    trial = Trial(toolset, built, toolset.problem.limits, rule.scoring, fresh=True)
    result = await trial.judge_solution(without_twins, keeps_promises)
    if result.cases and all(map(keeps_promises, result.cases)):
        return result.cpu_seconds
    return None


async def build_known(toolset: Toolset, known: KnownSolution) -> Runnable | FailedBuild:
    """Build one of the problem's solutions, in its stated language or by its extension."""
    language = of_package_code(known.language)
    usual = of_extension(known.path.suffix)
    if known.language and not language and usual and usual.name not in known.language:
        return FailedBuild(known.name, error=UsageError(f"there is no row for {known.language}"))
    request = BuildRequest(str(known.path), language, entry=known.entry, rules=toolset.problem.code)
    return await toolset.isolation.builder.build(request)
