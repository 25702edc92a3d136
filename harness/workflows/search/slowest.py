"""Searching for the input on which a solution takes the most time or memory."""

from dataclasses import dataclass, field
from pathlib import Path

from harness.data.text import counted
from harness.errors import UsageError
from harness.judging.trial import Trial
from harness.model.events import Note, Stage
from harness.model.inputs import LoadedFamily
from harness.model.results import SolutionResult
from harness.model.searches import SlowestResult
from harness.model.spec import NO_HINTS, SPEC_NAME, Hints, InputSpec
from harness.model.spec_questions import FamiliesOfSearch, SlowShapes
from harness.model.verdict import Verdict
from harness.programs.failure import FailedBuild
from harness.tools.toolset import Toolset
from harness.workflows.prepare import with_time_limit
from harness.workflows.search.budget import Budget
from harness.workflows.search.coverage import Coverage
from harness.workflows.search.engine import Engine, prepared
from harness.workflows.search.growth import Growth
from harness.workflows.search.ladder import SMALLEST, Ladder
from harness.workflows.search.learning import with_a_source
from harness.workflows.search.objectives.cheap_cost import CheapCost
from harness.workflows.search.objectives.cost import Cost, Timed
from harness.workflows.search.own_tools import (
    OwnTools,
    build_solution,
    no_generator,
    with_own_tools,
)
from harness.workflows.search.sources.families import own_families
from harness.workflows.search.sources.hints import code_of, hints_in
from harness.workflows.search.sources.rounds import Rounds
from harness.workflows.search.sources.shapes import Shapes
from harness.workflows.spec_answers import ask_spec, require_sound
from harness.workflows.submit.submission import Submission, diagnosed
from harness.workflows.testset.plan import load_plan

# The parts of the budget for a problem's heavy families, and for cheap runs of shapes.
_HEAVY_FAMILIES, _EXPLORING = 0.25, 0.6
# A cheap run of a uniform input takes at most this long, once it has been scaled down.
_CHEAP_SECONDS, _SCALING_DOWN, _MAX_SCALINGS = 0.15, 0.6, 8
# Where the greatest size is slow to make, the first input is this many times the cheap size.
_FIRST_LOOK = 4


@dataclass
class SlowSearch:
    """How far `slowest` has come. It is filled in as it goes, so that an error loses nothing."""

    seed: int
    # Set if the solution does not compile.
    unbuilt: SolutionResult | None = None
    coverage: Coverage = field(default_factory=Coverage)
    cost: Cost | None = None
    growth: Growth | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def worst(self) -> Timed | None:
        return self.cost.worst if self.cost else None

    @property
    def caveats(self) -> list[str]:
        return [*self.notes, *self.coverage.caveats()]

    def result(self) -> SlowestResult:
        if self.cost is None or self.cost.worst is None:
            return SlowestResult(Verdict.CE, self.seed)
        tried, result = self.cost.worst
        hungriest = self.cost.failed or self.cost.hungriest or self.cost.worst
        return SlowestResult(
            result.verdict,
            self.seed,
            self.coverage.tried,
            cpu_ms=round(result.cpu_seconds * 1000, 2),
            memory_kib=max(result.memory_kib, hungriest.result.memory_kib),
            shape=tried.case.name,
            growth=self.growth.exponent if self.growth else None,
            time_limit_seconds=self.cost.trial.limits.seconds,
            memory_limit_mib=self.cost.trial.limits.memory_mib,
        )


async def find_slowest(
    toolset: Toolset, search: SlowSearch, submission: Submission, own: OwnTools, seconds: float
) -> None:
    toolset = with_own_tools(toolset, [submission.name], own)
    if not own.generator:
        toolset, seconds = await with_a_source(toolset, seconds)
    problem = toolset.problem
    spec = None if own.generator else problem.spec
    if not (own.generator or problem.plan or spec):
        raise no_generator(problem)
    built = await build_solution(toolset, submission, own)
    if isinstance(built, FailedBuild):
        search.unbuilt = built.result
        return
    toolset = await with_time_limit(toolset)
    budget = Budget(seconds)
    await prepared(toolset, budget, require_sound(toolset, will_generate=spec is not None))
    families = await _families(toolset, own)
    limits = toolset.limits_for(built)
    cost = search.cost = Cost(Trial(toolset, built, limits, fresh=True))
    engine = Engine(toolset, search.coverage)
    origin = spec.name if spec else own.generator.path if own.generator else problem.name
    toolset.runner.emit(Note(f"Trying inputs from {origin} within {limits}, --seed {search.seed}"))
    if problem.provenance.why_this_one and not (spec or own.generator):
        toolset.runner.emit(
            Note(f"{problem.provenance.why_this_one}, as there is no {SPEC_NAME} either")
        )

    toolset.runner.emit(Stage("inputs"))
    if spec:
        heavy = Rounds(toolset, [family for family in families if family.heavy], search.seed)
        if not await engine.search(heavy.draw(), cost, budget.share(_HEAVY_FAMILIES)):
            hints = hints_in(code_of(submission))
            await _search_shapes(engine, search, cost, spec, hints, budget)
    else:
        rounds = Rounds(toolset, families, search.seed)
        budget = budget.for_the_search()
        if not await engine.search(rounds.draw(), cost, budget):
            await engine.climb(rounds, cost, budget)
    await _measure(engine, search, cost, budget.for_the_find())
    if cost.failed:
        result = await diagnosed(toolset, submission, built, cost.failed.result)
        cost.failed = cost.failed._replace(result=result)


async def _families(toolset: Toolset, own: OwnTools) -> list[LoadedFamily]:
    """Return the user's generator, or else those of the problem's that no spec stands behind."""
    problem = toolset.problem
    if own.generator:
        return [LoadedFamily(Path(own.generator.path).name, own.generator)]
    if problem.spec and (problem.spec.narrowing or not problem.spec.is_own):
        return []
    return sorted(own_families(await load_plan(toolset)), key=lambda family: not family.heavy)


async def _search_shapes(
    engine: Engine, search: SlowSearch, cost: Cost, spec: InputSpec, hints: Hints, budget: Budget
) -> None:
    toolset = cost.trial.toolset
    if (await ask_spec(toolset, spec, FamiliesOfSearch(NO_HINTS))).is_guessed:
        search.notes.append("the spec has guessed rules: put the statement's bounds in it")
    space = await ask_spec(toolset, spec, SlowShapes(hints))
    shapes = Shapes(toolset, spec, space, search.seed, hints)
    await _try_shapes(engine, search, cost, shapes, budget.for_the_search())
    if shapes.is_slow_to_make and not (cost.failed or shapes.has_greatest(cost.best())):
        search.notes.append("the slowest inputs so far are below the greatest size: raise --budget")


async def _try_shapes(
    engine: Engine, search: SlowSearch, cost: Cost, shapes: Shapes, budget: Budget
) -> None:
    """Try each shape cheaply, then combine the slowest, and then go to the greatest size."""
    if await _is_broken_by_uniform(engine, cost, shapes, budget):
        return
    cheap = await engine.within(budget, _calibrated(engine, cost, shapes, budget))
    if cheap is None:
        search.notes.append("every shape stayed untried: raise --budget")
        return
    runner = cost.trial.toolset.runner
    runner.emit(Stage("shapes"))
    exploring = budget.at_most(budget.left - (1 - _EXPLORING) * budget.seconds)
    drawn_before = search.coverage.drawn
    # Where not even a uniform input can be made, there is nothing to do with the rest of the time.
    share = _EXPLORING if cheap.best() else 1
    if await engine.search(shapes.draw(), cheap, budget.share(share)):
        return
    untried = len(shapes.shapes) - (search.coverage.drawn - drawn_before)
    if await engine.climb(shapes, cheap, exploring):
        return
    runner.emit(Stage("largest inputs"))
    finalists = shapes.finalists(cheap.best(), cheap.hungriest())
    if await engine.search_large(finalists, cost, budget):
        return
    if untried > 0:
        search.notes.append(f"{counted(untried, 'shape')} stayed untried: raise --budget")


async def _is_broken_by_uniform(engine: Engine, cost: Cost, shapes: Shapes, budget: Budget) -> bool:
    """Try the greatest size. If that is slow to make, it waits unless a smaller one looks slow."""
    scale = min(_FIRST_LOOK * shapes.scale, 1) if shapes.is_slow_to_make else 1
    if await engine.search([shapes.uniform(scale)], cost, budget):
        return True
    if cost.worst is None:
        return False
    scales = shapes.steps_up(scale, cost.worst.seconds / cost.trial.limits.seconds)
    if scales == [1]:
        return False
    return await engine.search_large(map(shapes.uniform, scales), cost, budget) is not None


async def _calibrated(engine: Engine, cost: Cost, shapes: Shapes, budget: Budget) -> CheapCost:
    """Find the start-up time, and a size at which a run is cheap."""

    async def uniform(scale: float) -> Timed | None:
        made = await engine.make(shapes.uniform(scale), cost)
        return Timed(made, await cost.attempt(made)) if made else None

    least = [await uniform(SMALLEST), await uniform(SMALLEST)]
    start_up = min((timed.seconds for timed in least if timed), default=0)
    usual = await uniform(shapes.scale)
    for _ in range(_MAX_SCALINGS):
        if usual is None or usual.input.size is None or usual.seconds - start_up < _CHEAP_SECONDS:
            break
        shapes.scale *= _SCALING_DOWN
        usual = await uniform(shapes.scale)
    return CheapCost(engine, cost, shapes, budget, start_up, usual)


async def _measure(engine: Engine, search: SlowSearch, cost: Cost, budget: Budget) -> None:
    if not cost.failed:
        await engine.within(budget.share(1 / 2), cost.settle())
    if cost.worst is None:
        cause = "; ".join(search.caveats) or "raise --budget"
        raise UsageError(f"no input could be tried: {cause}")
    if cost.worst.result.verdict in (Verdict.AC, Verdict.TLE):
        cost.trial.toolset.runner.emit(Stage("sizes"))
        ladder = Ladder(engine, cost, cost.worst.input)
        await engine.within(budget, ladder.climb())
        search.growth = ladder.growth
