"""Judging faulty variants of right solutions, to find what the test set would let through."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from harness.authoring.rng import Rng
from harness.data.files import shown
from harness.data.text import counted
from harness.errors import UsageError
from harness.judging.trial import Trial
from harness.model.case import Case
from harness.model.events import Note, Stage, Steps
from harness.model.limits import Limits
from harness.model.problem import LoadedPlan
from harness.model.results import CaseResult
from harness.model.tools import Program
from harness.programs.build import BuildRequest
from harness.programs.failure import FailedBuild
from harness.programs.runnable import Runnable
from harness.programs.source import Source, read_source
from harness.tools.toolset import Toolset
from harness.workflows.prepare import warn_about_cases
from harness.workflows.search.budget import Budget
from harness.workflows.search.inputs import (
    PlanInputs,
    by_size,
    require_cases_of_the_problem,
    unused_own_cases,
)
from harness.workflows.search.shrink import Shrinker
from harness.workflows.search.spec_inputs import SpecInputs
from harness.workflows.search.variants import GRAMMARS, Variant, variants
from harness.workflows.testset.plan import load_plan

# Many variants loop for ever, and at the full limit a few of them would use up the budget.
_SLOWDOWN, _MIN_SECONDS = 8, 0.25
_FIRST_ROUND, _MAX_INPUTS = 25, 1000
# The rest of the budget is kept for the search, without which a survivor tells nothing.
_JUDGING_SHARE = 0.75


class Original(NamedTuple):
    """A right solution, and the limits that its variants get on small cases and on large."""

    source: Source
    program: Runnable
    small_limits: Limits
    large_limits: Limits


@dataclass
class Mutant:
    """A variant on trial. `killer` is a case that rejects it, and `gap` another input that does."""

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


async def mutation_test(
    toolset: Toolset, mutants: list[Mutant], names: Sequence[str], seed: int, budget: Budget
) -> None:
    """`mutants` is filled in as it goes, so that an error loses nothing."""
    problem = toolset.problem
    toolset.isolation.allow(names)
    plan = await load_plan(toolset)
    if problem.spec and not problem.cases.cases:
        raise UsageError("there are no cases to test: give --cases, or make some with `gen --spec`")
    if problem.spec is None or problem.spec.is_own:
        await require_cases_of_the_problem(toolset)
    warn_about_cases(toolset)
    small, large = by_size(problem.cases.cases)
    names = names or _usual_solutions(toolset)
    found: list[Mutant] = []
    for name in names:
        original = await _original(toolset, name, small, large, budget)
        first = original.source.files[0]
        grammar = GRAMMARS[_suffix(first.path)]
        found += [Mutant(variant, original) for variant in variants(first.text, grammar)]
    if not found:
        raise UsageError(f"there is nothing to change in {', '.join(names)}")
    what = f"{counted(len(found), 'variant')} of {counted(len(names), 'solution')}"
    where = f"{counted(len(problem.cases.cases), 'case')} from {problem.cases.origin}"
    toolset.runner.emit(Note(f"Judging {what} on {where}"))
    mutants += Rng("mutants", seed).shuffled(found)
    judging = budget.share(_JUDGING_SHARE)
    # All of them meet the small cases before any meets a large one.
    await _kill(toolset, mutants, small, judging, are_large=False)
    await _kill(toolset, mutants, large, judging, are_large=True)
    if not any(mutant.judged for mutant in mutants):
        raise UsageError("the budget ran out before any variant was judged: raise --budget")
    await _find_gaps(toolset, mutants, plan, seed, budget)


def _suffix(path: Path) -> str:
    return path.suffix if path.suffix in GRAMMARS else path.suffix.lower()


def _usual_solutions(toolset: Toolset) -> list[str]:
    """Choose the accepted solutions in Python, which are far quicker to try, or else the others."""
    problem = toolset.problem
    paths = [known.path for known in problem.known_solutions() if known.accepted]
    if not paths and isinstance(problem.solvers.reference, Program):
        paths = [Path(problem.solvers.reference.path)]
    usable = [path for path in paths if _suffix(path) in GRAMMARS]
    chosen = [path for path in usable if GRAMMARS[_suffix(path)] == "python"] or usable
    if not chosen:
        raise UsageError(f"{problem.name} has no accepted solution that can be mutated: give one")
    others = [path.name for path in paths if path not in chosen]
    if others:
        toolset.runner.emit(Note(f"Left out, unless you name them: {', '.join(others)}"))
    return [shown(path) for path in chosen]


async def _original(
    toolset: Toolset, name: str, small: Sequence[Case], large: Sequence[Case], budget: Budget
) -> Original:
    toolset.isolation.allow([name])
    source = read_source(name)
    if source is None or _suffix(source.files[0].path) not in GRAMMARS:
        raise UsageError(f"{name} is not a Python, C, C++ or Java source, which can be mutated")
    # Most of the time goes to the compiler, and -O1 takes far less of it.
    flags = tuple("-O1" if flag == "-O2" else flag for flag in source.language.flags)
    source = source._replace(language=replace(source.language, flags=flags))
    built = await toolset.isolation.builder.build(BuildRequest(name, source.language))
    if isinstance(built, FailedBuild):
        raise built.error or UsageError(f"{name} does not compile: mend it first")
    trial = Trial(toolset, built, toolset.limits_for(built))
    small_limits = await _limits_for_variants(trial, budget.spend_on(small))
    large_limits = await _limits_for_variants(trial, budget.spend_on(large))
    return Original(source, built, small_limits, large_limits)


async def _limits_for_variants(original: Trial, cases: Iterable[Case]) -> Limits:
    """Give variants a multiple of the original's time, unless the time limit is exact."""
    result = await original.judge_solution(cases)
    failure = result.first_failure
    if failure:
        cause = f"{result.path} gets {failure.verdict} on {failure.name}"
        raise UsageError(f"{cause}: only a right solution can be mutated")
    if original.toolset.problem.exact.seconds:
        return original.limits
    seconds = max(_MIN_SECONDS, math.ceil(_SLOWDOWN * result.cpu_seconds * 20) / 20)
    return replace(original.limits, seconds=min(original.limits.seconds, seconds))


async def _build(toolset: Toolset, mutant: Mutant) -> Runnable | None:
    original = mutant.original.program
    if original.entry is None:
        compiler = toolset.isolation.builder.compiler
        return await compiler.build_variant(mutant.original.source, mutant.variant.source)
    path = toolset.runner.workspace.readable_folder() / Path(original.entry).name
    path.write_bytes(mutant.variant.source.encode())
    argv = tuple(str(path) if word == original.entry else word for word in original.argv)
    return replace(original, argv=argv, snapshot=None)


async def _kill(
    toolset: Toolset, mutants: list[Mutant], cases: Sequence[Case], budget: Budget, are_large: bool
) -> None:
    """Judge each living mutant on these cases, with those that have caught the most first."""
    runner = toolset.runner
    catches: Counter[str] = Counter()

    async def judge(mutant: Mutant) -> None:
        def fails(result: CaseResult) -> bool:
            if result.failure is None:
                mutant.passed += 1
            return result.failure is not None

        if mutant.trial is None:
            program = await _build(toolset, mutant)
            if program is None:
                mutants[:] = [other for other in mutants if other is not mutant]
                return
            mutant.trial = Trial(toolset, program, mutant.original.small_limits)
        trial = mutant.trial
        if are_large:
            trial = trial._replace(limits=mutant.original.large_limits)
        order = sorted(cases, key=lambda case: -catches[case.name])
        mutant.killer = await trial.find(budget.spend_on(order), fails, retime=False)
        passed_all = mutant.passed == len(toolset.problem.cases.cases)
        mutant.judged = mutant.killer is not None or passed_all
        if mutant.killer:
            catches[mutant.killer.name] += 1
        runner.emit(Steps())

    alive = [mutant for mutant in mutants if not mutant.judged] if cases else []
    runner.emit(Stage("variants", len(alive)))
    await runner.executor.gather(map(judge, budget.spend_on(alive)), nested=True)


async def _find_gaps(
    toolset: Toolset, mutants: Sequence[Mutant], plan: LoadedPlan, seed: int, budget: Budget
) -> None:
    """Try the survivors on other inputs. They take turns, so all get a like share of the time."""
    runner = toolset.runner

    def survivors() -> list[Mutant]:
        return [mutant for mutant in mutants if mutant.undistinguished]

    async def search(mutant: Mutant, batch: Sequence[Case]) -> None:
        def fails(result: CaseResult) -> bool:
            mutant.inputs_tried += 1
            runner.emit(Steps())
            return result.failure is not None

        assert mutant.trial is not None
        found = await mutant.trial.find(budget.spend_on(batch), fails)
        if found:
            mutant.shrinker = Shrinker(mutant.trial, plan.simplify, found)
            await mutant.shrinker.shrink(budget)

    if not survivors():
        return
    runner.emit(Stage("inputs"))
    own, _ = by_size(await unused_own_cases(toolset))
    spec = toolset.problem.spec
    fresh: PlanInputs | SpecInputs
    if spec:
        source = mutants[0].original.source.files[0].text
        fresh = await SpecInputs.prepare(toolset, spec, plan, seed, source)
    else:
        fresh = PlanInputs(toolset, plan, seed, [*toolset.problem.cases.cases, *own])
    pending = iter(fresh)
    used = 0
    size = _FIRST_ROUND
    while used < _MAX_INPUTS and survivors():
        batch = own[:size]
        del own[:size]
        if not batch:
            work = (make() for make in islice(budget.share(0.25).spend_on(pending), size))
            made = await runner.executor.gather(work)
            if not made and not fresh.small_only:
                return
            if not made:
                fresh.small_only = False
                pending = iter(fresh)
            batch = [case for case in made if case and fresh.is_new(case)]
        await runner.executor.gather((search(mutant, batch) for mutant in survivors()), nested=True)
        used += len(batch)
        size = min(2 * size, _MAX_INPUTS - used)
