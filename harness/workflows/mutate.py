"""Judging faulty variants of right solutions, to find what the test set would let through."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from harness.analysis.variants import Variant, variants
from harness.core.budget import Budget
from harness.core.case import Case
from harness.core.errors import UsageError
from harness.core.events import Note, Stage, Steps
from harness.core.files import shown
from harness.core.project import Generators
from harness.core.results import CaseResult
from harness.core.rng import Rng
from harness.core.text import counted
from harness.judging.engine import Engine
from harness.judging.trial import Trial
from harness.programs.build import Unbuilt
from harness.programs.runnable import Runnable
from harness.programs.source import SourceFile
from harness.workflows.families import load_plan
from harness.workflows.inputs import FreshInputs, cases_of_the_problem, own_cases
from harness.workflows.shrink import Shrinker
from harness.workflows.submit import Submission, build

# Many variants loop for ever, and at the full limit a few of them would use up the budget.
_SLOWDOWN, _LEAST_SECONDS = 8, 0.25
_FIRST_ROUND, _MOST_INPUTS = 25, 1000
# The rest of the budget is kept for the search, without which a survivor tells nothing.
_JUDGING_SHARE = 0.75


@dataclass
class Mutant:
    """`killer` is set if the test set rejects it, and `gap` if only another input does."""

    variant: Variant
    trial: Trial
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
    accepted = [each.path for each in project.known_solutions() if each.accepted]
    if not (names := names or [shown(path) for path in accepted if path.suffix == ".py"]):
        raise UsageError(f"{project.name} has no accepted Python solution: give one")
    found: list[Mutant] = []
    for built in await build(engine, list(map(Submission, names))):
        if isinstance(built, Unbuilt):
            raise built.error or UsageError(f"{built.name} does not compile: mend it first")
        found += _mutants_of(await _trial_for_variants(engine, built, cases, budget))
    if not found:
        raise UsageError(f"there is nothing to change in {', '.join(names)}")
    what = f"{counted(len(found), 'variant')} of {counted(len(names), 'solution')}"
    engine.emit(
        Note(f"Judging {what} on {counted(len(cases), 'case')} from {project.cases.origin}")
    )
    mutants += Rng("mutants", seed).shuffled(found)
    await _kill(engine, mutants, cases, budget.share(_JUDGING_SHARE))
    if not any(each.judged for each in mutants):
        raise UsageError("the budget ran out before any variant was judged: raise --budget")
    await _find_gaps(engine, mutants, plan, seed, budget)


async def _trial_for_variants(
    engine: Engine, original: Runnable, cases: Sequence[Case], budget: Budget
) -> Trial:
    """Unless the time limit is exact, variants get a multiple of the original's time."""
    if Path(original.entry).suffix not in (".py", ".py3"):
        raise UsageError(
            f"{original.name} is not a Python source file, and only those can be mutated"
        )
    trial = Trial(engine, original, limits := engine.limits(original))
    result = await trial.solution(budget.spend_on(cases))
    if failure := result.first_failure:
        cause = f"{original.name} gets {failure.verdict} on {failure.name}"
        raise UsageError(f"{cause}: only a right solution can be mutated")
    if engine.choices.seconds:
        return trial
    seconds = max(_LEAST_SECONDS, math.ceil(_SLOWDOWN * result.cpu_seconds * 20) / 20)
    return replace(trial, limits=replace(limits, seconds=min(limits.seconds, seconds)))


def _mutants_of(trial: Trial) -> Iterator[Mutant]:
    original, folder = trial.runnable, trial.engine.executor.workspace.shelf()
    try:
        for number, variant in enumerate(variants(SourceFile.read(Path(original.entry)).text)):
            path = folder / f"variant_{number}.py"
            path.write_bytes(variant.source.encode())
            argv = tuple(str(path) if word == original.entry else word for word in original.argv)
            yield Mutant(
                variant, replace(trial, runnable=replace(original, argv=argv, snapshot=None))
            )
    except ValueError as error:
        raise UsageError(f"cannot parse {original.name}, {error}") from None


async def _kill(
    engine: Engine, mutants: Sequence[Mutant], cases: Sequence[Case], budget: Budget
) -> None:
    """Judge each on the test set, with the cases that have caught the most first."""
    catches: Counter[str] = Counter()

    async def judge(mutant: Mutant) -> None:
        order = iter(sorted(cases, key=lambda case: -catches[case.name]))
        passed = 0

        def fails(result: CaseResult) -> bool:
            nonlocal passed
            passed += not result.failure
            return result.failure is not None

        mutant.killer = await mutant.trial.first(budget.spend_on(order), fails, recheck=False)
        mutant.judged = mutant.killer is not None or passed == len(cases)
        if mutant.killer:
            catches[mutant.killer.name] += 1
        engine.emit(Steps())

    engine.emit(Stage("variants", len(mutants)))
    await engine.executor.gather(map(judge, budget.spend_on(mutants)), nested=True)


async def _find_gaps(
    engine: Engine, mutants: Sequence[Mutant], plan: Generators, seed: int, budget: Budget
) -> None:
    """The survivors take turns on the same inputs, so that all get a like share of the time."""

    async def search(mutant: Mutant, batch: Sequence[Case]) -> None:
        def fails(result: CaseResult) -> bool:
            mutant.inputs_tried += 1
            engine.emit(Steps())
            return result.failure is not None

        if found := await mutant.trial.first(budget.spend_on(batch), fails):
            mutant.shrinker = Shrinker(mutant.trial, plan.simplify, found)
            await mutant.shrinker.shrink(budget)

    engine.emit(Stage("inputs"))
    own = await own_cases(engine) if any(each.undistinguished for each in mutants) else []
    fresh = FreshInputs(engine, plan, seed, [*engine.project.cases.cases, *own])
    pending, used, size = iter(fresh), 0, _FIRST_ROUND
    while used < _MOST_INPUTS and (survivors := [each for each in mutants if each.undistinguished]):
        batch, own = own[:size], own[size:]
        if not batch:
            work = (each() for each in islice(budget.share(0.25).spend_on(pending), size))
            if not (made := await engine.executor.gather(work)):
                return
            batch = [case for case in made if case and fresh.is_news(case)]
        await engine.executor.gather((search(each, batch) for each in survivors), nested=True)
        used += len(batch)
        size = min(2 * size, _MOST_INPUTS - used)
