"""For each variant that the cases let through, an input that would have caught it."""

from collections.abc import Sequence

from harness.model.results import CaseResult
from harness.workflows.search.mutants import Mutant
from harness.workflows.search.objective import Objective
from harness.workflows.search.source import Input

_MAX_INPUTS = 1000

Results = list[tuple[Mutant, CaseResult]]


class Survivors(Objective[Results]):
    """All are tried on each input. It is met once none is left that is worth another."""

    def __init__(self, mutants: Sequence[Mutant]) -> None:
        self._mutants = mutants

    def _left(self) -> list[Mutant]:
        alive = [mutant for mutant in self._mutants if mutant.undistinguished]
        return [mutant for mutant in alive if mutant.inputs_tried < _MAX_INPUTS]

    async def attempt(self, tried: Input) -> Results:
        return [(mutant, await mutant.disagreement.attempt(tried)) for mutant in self._left()]

    async def is_met(self, tried: Input, outcome: Results) -> bool:
        for mutant, result in outcome:
            if mutant.undistinguished:
                mutant.inputs_tried += 1
                await mutant.disagreement.is_met(tried, result)
        return not self._left()
