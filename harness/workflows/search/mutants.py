"""Faulty variants of a right solution, and judging them on the cases."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from harness.errors import UsageError
from harness.judging.trial import JudgeError, Trial
from harness.model.case import Case
from harness.model.events import Stage, Steps
from harness.model.limits import Limits
from harness.model.results import CaseResult
from harness.programs.build import BuildRequest
from harness.programs.failure import FailedBuild
from harness.programs.runnable import Runnable
from harness.programs.source import Source, read_source
from harness.tools.toolset import Toolset
from harness.workflows.search.budget import Budget
from harness.workflows.search.objectives.disagreement import Disagreement
from harness.workflows.search.variants import GRAMMARS, Variant

# Many variants loop for ever, and at the full limit a few of them would use up the budget.
_SLOWDOWN, _MIN_SECONDS = 8, 0.25


class Original(NamedTuple):
    """A right solution, and the limits that its variants get on small cases and on large."""

    source: Source
    trial: Trial
    small_limits: Limits
    large_limits: Limits


@dataclass
class Mutant:
    """A variant on trial. `killer` is a case that rejects it, and `gap` another input that does."""

    variant: Variant
    original: Original
    # Set once it is built.
    program: Runnable | None = None
    passed: int = 0
    judged: bool = False
    killer: CaseResult | None = None
    inputs_tried: int = 0

    @cached_property
    def disagreement(self) -> Disagreement:
        """Another input may be slower than any case, so there it gets the problem's own limits."""
        assert self.program is not None
        control = self.original.trial
        return Disagreement(control._replace(program=self.program), control)

    @property
    def gap(self) -> CaseResult | None:
        return self.disagreement.failure if self.program else None

    @property
    def undistinguished(self) -> bool:
        return self.judged and not (self.killer or self.gap)

    @property
    def unsearched(self) -> bool:
        return self.undistinguished and not self.inputs_tried


def grammar_of(path: Path) -> str | None:
    return GRAMMARS.get(path.suffix) or GRAMMARS.get(path.suffix.lower())


async def original_of(
    toolset: Toolset, name: str, small: Sequence[Case], large: Sequence[Case], budget: Budget
) -> Original:
    toolset.isolation.allow([name])
    source = read_source(name)
    if source is None or grammar_of(source.files[0].path) is None:
        raise UsageError(f"{name} is not a Python, C, C++ or Java source, which can be mutated")
    # Most of the time goes to the compiler, and -O1 takes far less of it.
    flags = tuple("-O1" if flag == "-O2" else flag for flag in source.language.flags)
    source = source._replace(language=replace(source.language, flags=flags))
    request = BuildRequest(name, source.language, rules=toolset.problem.code)
    built = await toolset.isolation.builder.build(request)
    if isinstance(built, FailedBuild):
        raise built.error or UsageError(f"{name} does not compile: mend it first")
    trial = Trial(toolset, built, toolset.limits_for(built))
    small_limits = await _limits_for_variants(trial, budget.spend_on(small))
    large_limits = await _limits_for_variants(trial, budget.spend_on(large))
    return Original(source, trial, small_limits, large_limits)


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
    original = mutant.original.trial.program
    rules = toolset.problem.code
    if original.entry is None or rules.adds_code:
        builder = toolset.isolation.builder
        return await builder.build_variant(mutant.original.source, mutant.variant.source, rules)
    path = toolset.runner.workspace.readable_folder() / Path(original.entry).name
    path.write_bytes(mutant.variant.source.encode())
    argv = tuple(str(path) if word == original.entry else word for word in original.argv)
    return replace(original, argv=argv, snapshot=None)


async def kill(
    toolset: Toolset,
    mutants: list[Mutant],
    cases: Sequence[Case],
    budget: Budget,
    are_large: bool,
    goes_on: bool = False,
) -> None:
    """Judge each living mutant on these cases, with those that have caught the most first.

    With `goes_on`, an output on which the checker fails has not passed, and ends nothing else.
    """
    runner = toolset.runner
    catches: Counter[str] = Counter()

    async def judge(mutant: Mutant) -> None:
        def fails(result: CaseResult) -> bool:
            if result.failure is None:
                mutant.passed += 1
            return result.failure is not None

        mutant.program = mutant.program or await _build(toolset, mutant)
        if mutant.program is None:
            mutants[:] = [other for other in mutants if other is not mutant]
            return
        limits = mutant.original.large_limits if are_large else mutant.original.small_limits
        trial = Trial(toolset, mutant.program, limits)
        order = sorted(cases, key=lambda case: -catches[case.name])
        try:
            mutant.killer = await trial.find(budget.spend_on(order), fails, retime=False)
        except JudgeError as error:
            if not goes_on:
                raise
            mutant.killer = error.result
        passed_all = mutant.passed == len(toolset.problem.cases.cases)
        mutant.judged = mutant.killer is not None or passed_all
        if mutant.killer:
            catches[mutant.killer.name] += 1
        runner.emit(Steps())

    alive = [mutant for mutant in mutants if not mutant.judged] if cases else []
    runner.emit(Stage("variants", len(alive)))
    await runner.executor.gather(map(judge, budget.spend_on(alive)), nested=True)
