"""Searching for the input on which a solution takes the most time or memory."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, cycle, islice
from pathlib import Path

from harness.data.files import shown
from harness.errors import HarnessError, UsageError
from harness.formats.cases.save import Destination, save_case
from harness.judging.answers import as_saved_case
from harness.judging.trial import Trial
from harness.model.case import Case
from harness.model.comparison import Comparison
from harness.model.events import Note, Stage
from harness.model.inputs import KEPT_FAMILY, SAMPLE_FAMILY, InputSource, Seed
from harness.model.shapes import Outline
from harness.model.spec import SPEC_NAME
from harness.model.verdict import Verdict
from harness.programs.failure import FailedBuild
from harness.tools.generation import make_input, require_valid
from harness.tools.toolset import Toolset
from harness.workflows.prepare import with_time_limit
from harness.workflows.search.budget import Budget
from harness.workflows.search.climbing import ShapeSearch
from harness.workflows.search.own_tools import OwnTools, no_generator, with_own_tools
from harness.workflows.search.timer import Input, SlowSearch, Timed, Timer
from harness.workflows.spec import ask_spec, require_sound
from harness.workflows.submit.submission import Submission, build_all, diagnosed
from harness.workflows.testset.plan import load_plan


async def find_slowest(
    toolset: Toolset,
    search: SlowSearch,
    submission: Submission,
    own: OwnTools,
    seed: int,
    seconds: float,
) -> None:
    toolset = _without_a_checker(with_own_tools(toolset, submission, own))
    problem = toolset.problem
    spec = None if own.generator else problem.spec
    if not (own.generator or problem.plan or spec):
        raise no_generator(problem)
    [built] = await build_all(toolset, [submission])
    if isinstance(built, FailedBuild):
        if built.error:
            raise built.error
        search.unbuilt = built.result
        return
    await require_sound(toolset, will_generate=spec is not None)
    if spec and (await ask_spec(toolset, spec.tool("sources", (), ()))).is_guessed:
        search.caveats.append("the spec has guessed rules: put the statement's bounds in it")
    sources = await _sources(toolset, own)
    toolset = await with_time_limit(toolset)
    search.limits = toolset.limits_for(built)
    timer = Timer(Trial(toolset, built, search.limits, fresh=True), search)
    origin = shown(spec.path) if spec else own.generator.path if own.generator else problem.name
    toolset.runner.emit(Note(f"Trying inputs from {origin} within {search.limits}, --seed {seed}"))

    if problem.provenance.why_this_one and not (spec or own.generator):
        toolset.runner.emit(
            Note(f"{problem.provenance.why_this_one}, as there is no {SPEC_NAME} either")
        )
    budget = Budget(seconds)
    if spec is None:
        await _try_sources(timer, budget.spend_on(_slowest_first(search, sources)), seed)
    else:
        heavy = [source for source in sources if source.heavy]
        await _try_sources(timer, budget.share(1 / 4).spend_on(heavy), seed)
    shapes = ShapeSearch(timer, spec, seed) if spec else None
    if shapes and not search.failed:
        await shapes.run(budget)
    if not search.failed:
        await timer.settle()
    if search.worst is None:
        raise UsageError(
            f"no input could be tried: {'; '.join(search.caveats) or 'raise --budget'}"
        )
    if shapes and search.worst.result.verdict in (Verdict.AC, Verdict.TLE):
        search.growth = await shapes.growth(search.worst.input)
    if search.failed:
        result = await diagnosed(toolset, submission, built, search.failed.result)
        search.failed = search.failed._replace(result=result)


def _without_a_checker(toolset: Toolset) -> Toolset:
    """There are no answers for it to go by. Only a conversation needs its other side."""
    problem = toolset.problem
    if not problem.protocol.is_batch:
        return toolset
    protocol = problem.protocol._replace(checker=Comparison())
    return replace(toolset, problem=replace(problem, protocol=protocol))


async def _sources(toolset: Toolset, own: OwnTools) -> list[InputSource]:
    """Return the user's generator, or else those of the problem's that no spec stands behind."""
    problem = toolset.problem
    if own.generator:
        return [InputSource(Path(own.generator.path).name, own.generator)]
    if problem.spec and (problem.spec.narrowing or not problem.spec.is_own):
        return []
    plan = await load_plan(toolset)
    sources = (*plan.families, *filter(None, [plan.strategy]))
    fresh = [one for one in sources if one.name not in (SAMPLE_FAMILY, KEPT_FAMILY)]
    return sorted((one for one in fresh if not one.optional), key=lambda one: not one.heavy)


def _slowest_first(search: SlowSearch, sources: Sequence[InputSource]) -> Iterator[InputSource]:
    """Yield the sources for ever. After each round, those of the slowest inputs get one more."""
    while sources:
        yield from sources
        slow = {timed.input.origin for timed in search.slow}
        favourites = [source for source in sources if source.name in slow]
        yield from islice(cycle(favourites), len(sources))


async def _try_sources(timer: Timer, sources: Iterable[InputSource], seed: int) -> None:
    toolset = timer.trial.toolset
    uses: Counter[str] = Counter()

    async def time_one(turn: int, source: InputSource) -> Timed:
        place = uses[source.name] % max(source.count, 1)
        uses[source.name] += 1
        number = seed + turn
        made = await make_input(toolset, source, Seed(("slowest", number), place, number))
        await require_valid(toolset, source, source.name, made.data)
        words = f"an input from {source.name}, with seed {number}"
        data = toolset.runner.store.as_if_saved(made.data)
        case = Case(words, data, purpose=source.purpose, heavy=True)
        return await timer.run(Input(case, Outline(words), source.name))

    toolset.runner.emit(Stage("inputs"))
    with toolset.runner.executor.in_order(map(time_one, count(), sources)) as results:
        async for timed in results:
            timer.count()
            if await timer.fails(timed):
                return


async def save_slowest(
    toolset: Toolset, submission: Submission, own: OwnTools, case: Case, destination: Destination
) -> Path:
    """Save an input, with the solver's answer if there is one."""
    toolset = with_own_tools(toolset, submission, own)
    store = toolset.runner.store
    try:
        case = await as_saved_case(toolset, case)
    except HarnessError as error:
        toolset.runner.warn(f"the input is saved with no answer: {error}")
    answer = None if case.answer is None else store.tidied(case.answer)
    return save_case(destination, "slow", store.tidied(case.input), answer)
