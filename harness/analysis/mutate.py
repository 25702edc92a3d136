"""Judging faulty variants of right solutions, to find what the test set would let through."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

from harness.analysis.inputs import until
from harness.analysis.shrink import shrink
from harness.analysis.stress import search
from harness.analysis.trial import Trial
from harness.analysis.variants import Variant, variants
from harness.core.errors import UsageError
from harness.core.model import Case, Limits
from harness.core.problem import Plan, Problem
from harness.core.results import CaseResult
from harness.judging.judge import Judge
from harness.programs.program import Program
from harness.programs.source import SourceFile

# Many variants loop for ever, and at the full limit a few of them would use up the budget.
_SLOWDOWN, _LEAST_SECONDS = 8, 0.25
_INPUTS_A_ROUND, _MOST_INPUTS = 25, 1000


@dataclass
class Mutant:
    """`killer` is set if the test set rejects it, and `gap` if only another input does."""

    variant: Variant
    trial: Trial
    judged: bool = False
    killer: CaseResult | None = None
    gap: CaseResult | None = None
    inputs_tried: int = 0

    @property
    def undistinguished(self) -> bool:
        return self.judged and not (self.killer or self.gap)

    @property
    def unsearched(self) -> bool:
        return self.undistinguished and not self.inputs_tried


def mutants_of(
    judge: Judge,
    program: Program,
    cases: Sequence[Case],
    limits: Limits,
    exact: bool,
    deadline: float,
) -> Iterator[Mutant]:
    """Unless the time limit is `exact`, variants get a multiple of the original's time."""
    if Path(program.entry).suffix not in (".py", ".py3"):
        raise UsageError(
            f"{program.name} is not a Python source file, and only those can be mutated"
        )
    original = judge.solution(program, until(deadline, cases), limits)
    if failure := original.first_failure:
        cause = f"{program.name} gets {failure.verdict} on {failure.case.name}"
        raise UsageError(f"{cause}: only a right solution can be mutated")
    if not exact:
        seconds = max(_LEAST_SECONDS, math.ceil(_SLOWDOWN * original.cpu_seconds * 20) / 20)
        limits = replace(limits, seconds=min(limits.seconds, seconds))
    folder = judge.workspace.shelf()
    try:
        for number, variant in enumerate(variants(SourceFile.read(Path(program.entry)).text)):
            path = folder / f"variant_{number}.py"
            path.write_bytes(variant.source.encode())
            argv = tuple(str(path) if word == program.entry else word for word in program.argv)
            yield Mutant(variant, Trial(judge, replace(program, argv=argv, snapshot=None), limits))
    except ValueError as error:
        raise UsageError(f"cannot parse {program.name}, {error}") from None


def kill(
    mutants: Iterable[Mutant], cases: Sequence[Case], deadline: float, advance: Callable[[], object]
) -> None:
    """Judge each on the test set, with the cases that have caught the most first."""
    catches: Counter[str] = Counter()
    for mutant in until(deadline, mutants):
        order = sorted(cases, key=lambda case: -catches[case.name])
        mutant.killer, tried = search(mutant.trial, order, deadline, recheck=False)
        mutant.judged = mutant.killer is not None or tried == len(cases)
        if mutant.killer:
            catches[mutant.killer.case.name] += 1
        advance()


def find_gaps(
    mutants: Sequence[Mutant],
    problem: Problem,
    plan: Plan,
    inputs: Iterator[Case],
    deadline: float,
    advance: Callable[[], object],
) -> None:
    """The survivors take turns on the same inputs, so that all get a like share of the time."""
    for _ in range(_MOST_INPUTS // _INPUTS_A_ROUND):
        survivors = [mutant for mutant in mutants if mutant.undistinguished]
        if not (survivors and (batch := list(islice(until(deadline, inputs), _INPUTS_A_ROUND)))):
            return
        for mutant in survivors:
            found, tried = search(mutant.trial, batch, deadline, advance)
            mutant.inputs_tried += tried
            if found:
                mutant.gap = found
                shrink(
                    mutant.trial, problem, plan, found, deadline, partial(setattr, mutant, "gap")
                )
