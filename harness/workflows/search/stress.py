"""Searching for an input on which a solution fails, and reducing it to its essence."""

from collections.abc import Sequence
from pathlib import Path

from harness.data.blob import line_count
from harness.data.files import shown
from harness.errors import UsageError
from harness.formats.cases.save import Destination, save_case
from harness.judging.answers import belongs, solve
from harness.judging.checkers import reject_output
from harness.judging.explanations import Explainer
from harness.judging.trial import Trial
from harness.model.case import Case, input_size
from harness.model.events import Found, Note, Stage
from harness.model.problem import LoadedPlan
from harness.model.results import CaseResult
from harness.model.tools import Program
from harness.model.verdict import Verdict
from harness.programs.failure import FailedBuild
from harness.programs.source import read_source
from harness.tools.calls import on_input
from harness.tools.toolset import Toolset
from harness.workflows.prepare import warn_about_cases, with_all_cases, with_time_limit
from harness.workflows.search.budget import Budget
from harness.workflows.search.finding import Finder, FreshInputs, Search
from harness.workflows.search.generated import GeneratorInputs, JoinedCase
from harness.workflows.search.inputs import (
    PlanInputs,
    require_cases_of_the_problem,
    unused_own_cases,
)
from harness.workflows.search.own_tools import OwnTools, no_generator, with_own_tools
from harness.workflows.search.seeded import SeededGenerator
from harness.workflows.search.shrink import Shrinker, fails_like
from harness.workflows.search.spec_inputs import SpecInputs
from harness.workflows.spec import require_sound
from harness.workflows.submit.judge import heading
from harness.workflows.submit.submission import Submission, build_all, diagnosed
from harness.workflows.testset.plan import load_plan

_REPEATS = 10
_LONGER_SECONDS = 3
_SAMPLE_BYTES = 100
_MIN_SHRINKING_SECONDS, _SLOW_SHRINKING_SECONDS = 60, 10


async def stress_test(
    toolset: Toolset,
    search: Search,
    submission: Submission,
    own: OwnTools,
    seed: int,
    seconds: float,
) -> None:
    runner = toolset.runner
    toolset = with_own_tools(toolset, submission, own)
    if toolset.problem.cases.missing:
        toolset = await with_all_cases(toolset)
    warn_about_cases(toolset)
    problem = toolset.problem
    # A generator is built while the solution is.
    preparing = runner.executor.loop.start(_fresh_inputs(toolset, own, seed, submission))
    [built] = await build_all(toolset, [submission])
    fresh, plan = await preparing
    if isinstance(built, FailedBuild):
        if built.error:
            raise built.error
        search.unbuilt = built.result
        return
    first = f"the {heading(problem)}, then " if problem.cases.cases else ""
    source = f"inputs from {own.generator.path}" if own.generator else "fresh inputs"
    if problem.spec and isinstance(fresh, SpecInputs):
        search.spec_inputs = fresh
        source = f"inputs from {shown(problem.spec.path)}"
        if (
            problem.solvers.reference is None
            and problem.protocol.comparison
            and problem.protocol.is_batch
        ):
            runner.warn("with no --brute or --checker, only crashes and limits can be found")
    runner.emit(Note(f"Trying {first}{source} with --seed {seed}"))
    toolset = await with_time_limit(toolset)
    trial = Trial(toolset, built, toolset.limits_for(built))
    if own.brute:
        await _test_the_brute_force(toolset, own.brute)

    budget = Budget(seconds)
    search.found = await Finder(trial, search, fresh, budget).find()
    if search.found is None:
        if not search.tried:
            raise UsageError("nothing was tried in so short a time: raise --budget")
        return
    runner.emit(Found(search.found, search.tried))
    search.contradiction = await _contradiction(trial, search.found)
    if search.contradiction:
        return
    shrinker = search.shrinker = Shrinker(trial, plan.simplify if plan else None, search.found)
    runner.emit(Stage("smaller inputs"))
    await _shrink(trial, search, shrinker, fresh, budget)
    await _confirm(trial, search, shrinker)
    shrinker.failure = await diagnosed(toolset, submission, built, shrinker.failure)


async def _shrink(
    trial: Trial, search: Search, shrinker: Shrinker, fresh: FreshInputs, searching: Budget
) -> None:
    """Shrink a failure in the way that suits where it came from."""
    toolset = trial.toolset
    problem = toolset.problem
    found = shrinker.failure
    budget = Budget(max(searching.seconds, _MIN_SHRINKING_SECONDS))
    if isinstance(fresh, GeneratorInputs) and isinstance(found.case, JoinedCase):
        searched_seconds = searching.seconds - searching.left
        await _shrink_generated(toolset, search, shrinker, fresh, budget, searched_seconds)
    elif isinstance(fresh, SpecInputs) and found.case not in problem.cases.cases:
        # A crash that needed no answer to be seen needs none to be shrunk.
        shrinker.answer = _as_it_is if found.case.answer is None else fresh.answer_for_shrinking
        if found.verdict is Verdict.TLE:
            # Each step costs a whole time limit, and what is left is large all the same.
            budget = Budget(min(searching.seconds, _SLOW_SHRINKING_SECONDS))
        await shrinker.shrink(budget)
    elif await belongs(toolset, found.case):
        others = [] if isinstance(fresh, GeneratorInputs) else await unused_own_cases(toolset)
        await _shrink_case(trial, shrinker, [*others, *search.untried], budget)
    elif problem.validators and problem.solvers.reference:
        search.unshrunk = "the validator or the reference disagrees with this case"
    elif problem.spec:
        search.unshrunk = "a sample can only be shrunk with --brute"
    else:
        search.unshrunk = "a case that the generator did not write needs --validator and --brute"
    search.minimal = bool(budget.left)


async def _as_it_is(case: Case) -> Case:
    return case


async def _fresh_inputs(
    toolset: Toolset, own: OwnTools, seed: int, submission: Submission
) -> tuple[FreshInputs, LoadedPlan | None]:
    """Return the source of fresh inputs, and the problem's plan if that is it."""
    problem = toolset.problem
    if own.generator:
        await require_sound(toolset, will_generate=False)
        generator = await SeededGenerator.prepare(toolset, own.generator, seed)
        return GeneratorInputs(toolset, generator, seed, own.multi), None
    if problem.plan is None and problem.spec is None:
        raise no_generator(problem)
    plan = await load_plan(toolset)
    if problem.spec:
        if problem.spec.is_own and problem.spec.narrowing:
            await require_sound(toolset)
        source = _source_text(submission)
        return await SpecInputs.prepare(toolset, problem.spec, plan, seed, source), plan
    if not own.programs:
        await require_cases_of_the_problem(toolset)
    return PlanInputs(toolset, plan, seed, problem.cases.cases), plan


def _source_text(submission: Submission) -> str:
    if submission.source is not None:
        return submission.source.decode(errors="replace")
    source = None if submission.is_command else read_source(submission.name)
    return source.files[0].text if source else ""


async def _test_the_brute_force(toolset: Toolset, brute: Program) -> None:
    """Try it on the smallest sample, so that a wrong one is not believed."""
    answered = (case for case in toolset.problem.cases.cases if case.answer is not None)
    case = min(answered, key=input_size, default=None)
    if case is None or len(case.input) > _SAMPLE_BYTES or not toolset.problem.protocol.is_batch:
        return
    data = toolset.runner.store.tidied(case.input)
    output = await solve(toolset, brute, "brute force", case.name, data)
    rejection = await reject_output(toolset, case, output)
    if rejection:
        where = on_input(case.name, data)
        raise brute.blame(f"the brute force is wrong {where}: {rejection.reason}")


async def explain_failure(toolset: Toolset, failure: CaseResult) -> CaseResult:
    return await Explainer(toolset).explained(failure)


async def save_found(toolset: Toolset, case: Case, destination: Destination, prefix: str) -> Path:
    tidied = toolset.runner.store.tidied
    answer = None if case.answer is None else tidied(case.answer)
    return save_case(destination, "crash" if answer is None else prefix, tidied(case.input), answer)


async def _shrink_generated(
    toolset: Toolset,
    search: Search,
    shrinker: Shrinker,
    fresh: GeneratorInputs,
    budget: Budget,
    searched_seconds: float,
) -> None:
    """A generator whose draws cannot be replayed gets a little longer to write a smaller input."""
    can_validate = bool(toolset.problem.validators)
    if not await fresh.shrink(shrinker, budget):
        longer = Budget(max(_LONGER_SECONDS, searched_seconds))
        fresh.shorter_than = len(shrinker.failure.case.input)
        while await shrinker.try_each(longer.spend_on(fresh)):
            await fresh.shrink(shrinker, budget)
            fresh.shorter_than = len(shrinker.failure.case.input)
        if not can_validate:
            search.unshrunk = (
                "this is the smallest that the generator wrote. --validator can do more"
            )
    if can_validate:
        await shrinker.shrink(budget)


async def _shrink_case(
    trial: Trial, shrinker: Shrinker, untried: Sequence[Case], budget: Budget
) -> None:
    """Shrinking can stall, so the `untried` cases that are smaller still get their turn."""
    await shrinker.shrink(budget)
    lines = line_count(shrinker.failure.case.input)
    shorter = [
        case
        for case in untried
        if line_count(case.input) < lines and await belongs(trial.toolset, case)
    ]
    restart = await trial.find(budget.spend_on(shorter), fails_like(shrinker.failure))
    if restart:
        shrinker.restart(restart)
        await shrinker.shrink(budget)


async def _confirm(trial: Trial, search: Search, shrinker: Shrinker) -> None:
    """Judge the shrunk input again. Shrinking times nothing twice, so it may have met a fluke."""
    failure = shrinker.failure
    if search.found is None or failure is search.found:
        return
    if failure.verdict is Verdict.TLE and not await trial.find([failure.case]):
        shrinker.failure = search.found
        search.minimal = False
    search.contradiction = await _contradiction(trial, shrinker.failure)


async def _contradiction(trial: Trial, failure: CaseResult) -> CaseResult | None:
    """Run a WA or an RTE several more times, and return a run that ends differently."""
    if failure.verdict not in (Verdict.WA, Verdict.RTE):
        return None

    def differs(result: CaseResult) -> bool:
        if result.failure is None or failure.failure is None or result.verdict != failure.verdict:
            return True
        return result.failure.output != failure.failure.output

    return await trial.find([failure.case] * _REPEATS, differs)
