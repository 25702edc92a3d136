"""Judging faulty variants of right solutions, to find what the test set would let through."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from harness.authoring.rng import Rng
from harness.data.files import shown
from harness.data.text import counted
from harness.errors import UsageError
from harness.judging.engine import Engine
from harness.judging.trial import Trial
from harness.model.case import Case
from harness.model.events import Note, Stage, Steps
from harness.model.limits import Limits
from harness.model.problem import Generators
from harness.model.results import CaseResult
from harness.model.tools import Program
from harness.programs.build import Unbuilt
from harness.programs.runnable import Runnable
from harness.programs.source import Source, read_source
from harness.workflows.search.budget import Budget
from harness.workflows.search.inputs import FreshInputs, by_size, cases_of_the_problem, own_cases
from harness.workflows.search.shrink import Shrinker
from harness.workflows.search.variants import GRAMMARS, Variant, variants
from harness.workflows.testset.plan import load_plan

# Many variants loop for ever, and at the full limit a few of them would use up the budget.
_SLOWDOWN, _LEAST_SECONDS = 8, 0.25
_FIRST_ROUND, _MOST_INPUTS = 25, 1000
# The rest of the budget is kept for the search, without which a survivor tells nothing.
_JUDGING_SHARE = 0.75


@dataclass(frozen=True)
class Original:
    """A right solution, and the limits that its variants get on small cases and on large."""

    source: Source
    runnable: Runnable
    limits: tuple[Limits, Limits]


@dataclass
class Mutant:
    """`killer` is set if the test set rejects it, and `gap` if only another input does."""

    variant: Variant
    original: Original
    # Set once it is built.
    trial: Trial | None = None
    passed: int = 0
    judged: bool = False
    killer: CaseResult | None = None
    shrinker: Shrinker | None = None
    inputs_tried: int = 0

    @property
    def gap(self) -> CaseResult | None:
        return self.shrinker.failure if self.shrinker else None

    @property
    def undistinguished(self) -> bool:
        return self.judged and not (self.killer or self.gap)

    @property
    def unsearched(self) -> bool:
        return self.undistinguished and not self.inputs_tried


async def mutate(
    engine: Engine, mutants: list[Mutant], names: Sequence[str], seed: int, budget: Budget
) -> None:
    """`mutants` is filled in as it goes, so that an error loses nothing."""
    project = engine.project
    plan, cases = await load_plan(engine), await cases_of_the_problem(engine)
    small, large = by_size(cases)
    found: list[Mutant] = []
    for name in (names := names or _usual(engine)):
        original = await _original(engine, name, small, large, budget)
        first = original.source.files[0]
        found += [
            Mutant(each, original) for each in variants(first.text, GRAMMARS[_suffix(first.path)])
        ]
    if not found:
        raise UsageError(f"there is nothing to change in {', '.join(names)}")
    what = f"{counted(len(found), 'variant')} of {counted(len(names), 'solution')}"
    engine.emit(
        Note(f"Judging {what} on {counted(len(cases), 'case')} from {project.cases.origin}")
    )
    mutants += Rng("mutants", seed).shuffled(found)
    judging = budget.share(_JUDGING_SHARE)
    # All of them meet the small cases before any meets a large one.
    for which, part in enumerate((small, large)):
        await _kill(engine, mutants, part, which, len(cases), judging)
    if not any(each.judged for each in mutants):
        raise UsageError("the budget ran out before any variant was judged: raise --budget")
    await _find_gaps(engine, mutants, plan, seed, budget)


def _suffix(path: Path) -> str:
    return path.suffix if path.suffix in GRAMMARS else path.suffix.lower()


def _usual(engine: Engine) -> list[str]:
    """The accepted solutions in Python, which are far quicker to try, or else the others."""
    project = engine.project
    paths = [each.path for each in project.known_solutions() if each.accepted]
    if not paths and isinstance(project.reference, Program):
        paths = [Path(project.reference.path)]
    usable = [path for path in paths if _suffix(path) in GRAMMARS]
    if not (chosen := [path for path in usable if GRAMMARS[_suffix(path)] == "python"] or usable):
        raise UsageError(f"{project.name} has no accepted solution that can be mutated: give one")
    if others := [path.name for path in paths if path not in chosen]:
        engine.emit(Note(f"Left out, unless you name them: {', '.join(others)}"))
    return list(map(shown, chosen))


async def _original(
    engine: Engine, name: str, small: Sequence[Case], large: Sequence[Case], budget: Budget
) -> Original:
    """Unless the time limit is exact, variants get a multiple of the original's time."""
    engine.need([name])
    if (source := read_source(name)) is None or _suffix(source.files[0].path) not in GRAMMARS:
        raise UsageError(f"{name} is not a Python, C, C++ or Java source, which can be mutated")
    # Most of the time goes to the compiler, and -O1 takes far less of it.
    flags = tuple("-O1" if flag == "-O2" else flag for flag in source.language.flags)
    source = source._replace(language=replace(source.language, flags=flags))
    if isinstance(built := await engine.builder.build(name, source.language), Unbuilt):
        raise built.error or UsageError(f"{name} does not compile: mend it first")
    limits, allowed = engine.limits(built), []
    for cases in (small, large):
        result = await Trial(engine, built, limits).solution(budget.spend_on(cases))
        if failure := result.first_failure:
            cause = f"{name} gets {failure.verdict} on {failure.name}"
            raise UsageError(f"{cause}: only a right solution can be mutated")
        seconds = max(_LEAST_SECONDS, math.ceil(_SLOWDOWN * result.cpu_seconds * 20) / 20)
        allowed.append(
            replace(limits, seconds=engine.choices.seconds or min(limits.seconds, seconds))
        )
    return Original(source, built, (allowed[0], allowed[1]))


async def _built(engine: Engine, mutant: Mutant) -> Runnable | None:
    original = mutant.original.runnable
    if not original.entry:
        return await engine.builder.variant(mutant.original.source, mutant.variant.source)
    path = engine.executor.workspace.shelf() / Path(original.entry).name
    path.write_bytes(mutant.variant.source.encode())
    argv = tuple(str(path) if word == original.entry else word for word in original.argv)
    return replace(original, argv=argv, snapshot=None)


async def _kill(
    engine: Engine,
    mutants: list[Mutant],
    cases: Sequence[Case],
    which: int,
    total: int,
    budget: Budget,
) -> None:
    """Judge each on these cases, with those that have caught the most first."""
    catches: Counter[str] = Counter()

    async def judge(mutant: Mutant) -> None:
        def fails(result: CaseResult) -> bool:
            mutant.passed += not result.failure
            return result.failure is not None

        if mutant.trial is None:
            if (runnable := await _built(engine, mutant)) is None:
                mutants[:] = [each for each in mutants if each is not mutant]
                return
            mutant.trial = Trial(engine, runnable, mutant.original.limits[0])
        trial = mutant.trial._replace(limits=mutant.original.limits[which])
        order = sorted(cases, key=lambda case: -catches[case.name])
        mutant.killer = await trial.first(budget.spend_on(order), fails, recheck=False)
        mutant.judged = mutant.killer is not None or mutant.passed == total
        if mutant.killer:
            catches[mutant.killer.name] += 1
        engine.emit(Steps())

    alive = [each for each in mutants if not each.judged] if cases else []
    engine.emit(Stage("variants", len(alive)))
    await engine.executor.gather(map(judge, budget.spend_on(alive)), nested=True)


async def _find_gaps(
    engine: Engine, mutants: Sequence[Mutant], plan: Generators, seed: int, budget: Budget
) -> None:
    """The survivors take turns on the same inputs, so that all get a like share of the time."""

    async def search(mutant: Mutant, batch: Sequence[Case]) -> None:
        def fails(result: CaseResult) -> bool:
            mutant.inputs_tried += 1
            engine.emit(Steps())
            return result.failure is not None

        assert mutant.trial is not None
        if found := await mutant.trial.first(budget.spend_on(batch), fails):
            mutant.shrinker = Shrinker(mutant.trial, plan.simplify, found)
            await mutant.shrinker.shrink(budget)

    engine.emit(Stage("inputs"))
    own = (
        by_size(await own_cases(engine))[0] if any(each.undistinguished for each in mutants) else []
    )
    fresh = FreshInputs(engine, plan, seed, [*engine.project.cases.cases, *own])
    pending, used, size = iter(fresh), 0, _FIRST_ROUND
    while used < _MOST_INPUTS and (survivors := [each for each in mutants if each.undistinguished]):
        batch, own = own[:size], own[size:]
        if not batch:
            work = (each() for each in islice(budget.share(0.25).spend_on(pending), size))
            if not (made := await engine.executor.gather(work)):
                if not fresh.frugal:
                    return
                fresh.frugal, pending = False, iter(fresh)
            batch = [case for case in made if case and fresh.is_news(case)]
        await engine.executor.gather((search(each, batch) for each in survivors), nested=True)
        used += len(batch)
        size = min(2 * size, _MOST_INPUTS - used)
