"""Searching for an input on which a solution fails, and reducing it to its essence."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice

from harness.data.blob import Blob
from harness.data.text import counted
from harness.errors import HarnessError, UsageError
from harness.judging.checkers import reject_output
from harness.judging.explanations import Explainer
from harness.judging.trial import Trial
from harness.model.events import Found, Note, Stage
from harness.model.results import CaseResult, SolutionResult
from harness.model.searches import StressFailure, StressResult
from harness.model.tools import Function
from harness.model.verdict import Verdict
from harness.programs.failure import FailedBuild
from harness.tools.toolset import Toolset
from harness.workflows.prepare import look_over_cases, with_all_cases, with_time_limit
from harness.workflows.search.brute import require_right
from harness.workflows.search.budget import Budget
from harness.workflows.search.coverage import Coverage
from harness.workflows.search.engine import Engine, prepared
from harness.workflows.search.learning import with_a_source
from harness.workflows.search.objectives.disagreement import Disagreement
from harness.workflows.search.own_tools import (
    OwnTools,
    build_solution,
    no_generator,
    with_own_tools,
)
from harness.workflows.search.source import Draw, Source
from harness.workflows.search.sources.families import FIRST_LIGHT_INPUTS
from harness.workflows.search.sources.generator import Generated
from harness.workflows.search.sources.hints import code_of
from harness.workflows.search.sources.seeded import SeededGenerator
from harness.workflows.search.sources.spec import fresh_source
from harness.workflows.search.sources.stored import (
    Stored,
    by_size,
    require_cases_of_the_problem,
)
from harness.workflows.spec_answers import require_sound
from harness.workflows.submit.judge import heading
from harness.workflows.submit.submission import Submission, diagnosed
from harness.workflows.testset.plan import load_plan

# A failure is run again so often, but for no longer than this, to see whether it stays the same.
_REPEATS, _REPEATING_SECONDS = 10, 1
_SECONDS_FOR_A_WRONG_ANSWER = 8


@dataclass
class Stress:
    """How far `stress` has come. It is filled in as it goes, so that an error loses nothing."""

    seed: int
    # Set if the solution does not compile.
    unbuilt: SolutionResult | None = None
    coverage: Coverage = field(default_factory=Coverage)
    stored_cases: int = 0
    # Whether the rules of the spec are guessed. None if there is no spec.
    is_guessed: bool | None = None
    # The first failure, and what has the smallest one.
    found: CaseResult | None = None
    smallest: Disagreement | None = None
    # Whether it was shrunk for as long as that could help, and why it was not shrunk far.
    is_minimal: bool = False
    hindrance: str | None = None
    # Another run on the same input that ended differently.
    contradiction: CaseResult | None = None

    @property
    def failure(self) -> CaseResult | None:
        return self.smallest.failure if self.smallest else None

    @property
    def unconfirmed(self) -> int:
        return self.smallest.unconfirmed if self.smallest else 0

    @property
    def untried(self) -> int:
        return self.stored_cases - (self.coverage.tried - self.coverage.fresh)

    @property
    def may_be_invalid(self) -> bool:
        """Whether the failing input is only known to meet rules that were guessed."""
        failing = self.smallest.input if self.smallest else None
        return bool(self.is_guessed and failing and not failing.is_stored)

    def result(self) -> StressResult:
        failure = StressFailure(Verdict.CE) if self.unbuilt else None
        last = self.failure
        if last and last.failure and last.transcript:
            texts = map(_text, last.transcript[:3])
            failure = StressFailure(last.verdict, last.failure.reason, *texts)
        coverage = self.coverage
        return StressResult(
            coverage.tried,
            self.untried,
            self.seed,
            failure,
            coverage.unanswered,
            self.is_guessed,
            self.unconfirmed,
        )


def _text(data: Blob | None) -> str | None:
    return None if data is None else bytes(data).decode(errors="replace")


async def stress_test(
    toolset: Toolset, stress: Stress, submission: Submission, own: OwnTools, seconds: float
) -> None:
    toolset = with_own_tools(toolset, [submission.name], own)
    if toolset.problem.cases.missing or toolset.problem.cases.ungenerated:
        toolset = await with_all_cases(toolset)
    look_over_cases(toolset)
    if not own.generator:
        toolset, seconds = await with_a_source(toolset, seconds)
    # The source gets ready, and a generator is built, while the solution is.
    loop = toolset.runner.executor.loop
    preparing = loop.start(_fresh_source(toolset, own, stress.seed, submission))
    built = await build_solution(toolset, submission, own)
    if own.generator:
        await preparing
    budget = Budget(seconds)
    fresh, simplify = await prepared(toolset, budget, preparing)
    if isinstance(built, FailedBuild):
        stress.unbuilt = built.result
        return
    stress.is_guessed = fresh.is_guessed
    _announce(toolset, own, stress.seed)
    toolset = await with_time_limit(toolset)
    if own.brute:
        await require_right(toolset, own.brute)
    trial = Trial(toolset, built, toolset.limits_for(built), transcribed=True)
    scouting = toolset.with_scouts()
    engine = Engine(scouting, stress.coverage)
    draws = partial(_draws, toolset, fresh, simplify)
    stress.stored_cases = len(toolset.problem.cases.cases)

    budget = budget.for_the_search()
    toolset.runner.emit(Stage("inputs"))
    smallest = await _find(engine, stress, trial._replace(toolset=scouting), draws, fresh, budget)
    if smallest.failure is None:
        require_enough(stress)
        return
    stress.found = smallest.failure
    toolset.runner.emit(Found(smallest.failure, stress.coverage.tried))
    await _shrink(engine, stress, trial, smallest, budget.for_the_find())
    if not stress.contradiction:
        smallest.failure = await diagnosed(toolset, submission, built, smallest.failure)


async def _fresh_source(
    toolset: Toolset, own: OwnTools, seed: int, submission: Submission
) -> tuple[Source, Function | None]:
    """Return the source of fresh inputs, and the problem's way to simplify one."""
    problem = toolset.problem
    if own.generator:
        await require_sound(toolset, will_generate=False)
        generator = await SeededGenerator.prepare(toolset, own.generator, seed)
        return Generated(toolset, generator, seed, own.multi), None
    if problem.plan is None and problem.spec is None:
        raise no_generator(problem)
    plan = await load_plan(toolset)
    if problem.spec and problem.spec.is_own and problem.spec.narrowing:
        await require_sound(toolset)
    if problem.spec is None and not own.programs:
        await require_cases_of_the_problem(toolset)
    return await fresh_source(toolset, plan, seed, code_of(submission)), plan.simplify


def _announce(toolset: Toolset, own: OwnTools, seed: int) -> None:
    problem = toolset.problem
    first = f"the {heading(problem)}, then " if problem.cases.cases else ""
    fresh = "fresh inputs"
    if own.generator:
        fresh = f"inputs from {own.generator.path}"
    elif problem.spec:
        fresh = f"inputs from {problem.spec.name}"
        if (
            problem.solvers.reference is None
            and problem.protocol.comparison
            and problem.protocol.is_batch
        ):
            toolset.runner.warn(
                "with no --brute or --checker, only crashes and limits can be found"
            )
    toolset.runner.emit(Note(f"Trying {first}{fresh} with --seed {seed}"))


def _draws(toolset: Toolset, fresh: Source, simplify: Function | None) -> Iterator[Draw]:
    """The small cases come first. A large one is slow and hard to read, so it waits a little."""
    small, large = by_size(toolset.problem.cases.cases)
    new = fresh.draw()
    yield from Stored(toolset, small, simplify).draw()
    yield from islice(new, FIRST_LIGHT_INPUTS)
    yield from Stored(toolset, large, simplify).draw()
    yield from new


async def _find(
    engine: Engine,
    stress: Stress,
    trial: Trial,
    draws: Callable[[], Iterator[Draw]],
    fresh: Source,
    budget: Budget,
) -> Disagreement:
    first = stress.smallest = Disagreement(trial)
    found = await engine.explore(draws(), fresh, first, budget)
    if found is None or found.case.answer is not None or first.failure is None:
        return first
    if first.failure.verdict is Verdict.TLE:
        # A wrong answer on a small input would say more, so that gets a little longer.
        stress.found = first.failure
        wrong = Disagreement(trial)
        wrong.verdicts.remove(Verdict.TLE)
        rest = islice(draws(), stress.coverage.drawn - stress.coverage.neighbours, None)
        if await engine.search(rest, wrong, budget.at_most(_SECONDS_FOR_A_WRONG_ANSWER)):
            stress.smallest = wrong
    return stress.smallest


def require_enough(stress: Stress) -> None:
    """Refuse to call it a pass when a search has found nothing because it saw too little."""
    if not stress.coverage.tried:
        raise UsageError("nothing was tried in so short a time: raise --budget")
    coverage = stress.coverage
    if coverage.fresh and coverage.unanswered == coverage.fresh:
        raise HarnessError(f"no new input got an answer to compare with: {coverage.first_defeat}")
    if stress.untried:
        left = counted(stress.untried, "case")
        raise UsageError(f"the budget ran out with {left} untried: raise --budget")


async def _shrink(
    engine: Engine, stress: Stress, trial: Trial, smallest: Disagreement, budget: Budget
) -> None:
    assert smallest.input is not None
    stress.contradiction = await _contradiction(engine, trial, smallest)
    if stress.contradiction:
        return
    if await _needs_its_answer(trial.toolset, smallest.failure):
        stress.hindrance = "only its stored answer shows the mistake, so that needs --brute"
        return
    stress.hindrance = await engine.shrink(smallest.input, smallest, budget)
    stress.is_minimal = bool(budget.left)
    if smallest.failure is not stress.found:
        stress.contradiction = await _contradiction(engine, trial, smallest)


async def _needs_its_answer(toolset: Toolset, failure: CaseResult | None) -> bool:
    """Whether a spec finds an output valid, and no solver can answer a smaller input."""
    problem = toolset.problem
    if problem.solvers.reference or not problem.protocol.is_checked_by_spec:
        return False
    if failure is None or failure.verdict is not Verdict.WA or failure.transcript is None:
        return False
    bare = replace(failure.case, answer=None)
    return await reject_output(toolset, bare, failure.transcript.output) is None


async def _contradiction(engine: Engine, trial: Trial, smallest: Disagreement) -> CaseResult | None:
    """Run a WA or an RTE several more times, and return a run that ends differently."""
    first = smallest.failure
    if first is None or first.verdict not in (Verdict.WA, Verdict.RTE):
        return None

    def differs(again: CaseResult) -> bool:
        if again.failure is None or first.failure is None or again.verdict != first.verdict:
            return True
        return again.failure.output != first.failure.output

    repeats = trial.find([first.case] * _REPEATS, differs)
    return await engine.within(Budget(_REPEATING_SECONDS), repeats)


async def explain_failure(toolset: Toolset, failure: CaseResult) -> CaseResult:
    return await Explainer(toolset).explained(failure)
