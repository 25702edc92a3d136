"""An input that is slow at a cheap size, and then breaks a limit at the greatest."""

from collections.abc import Sequence

from harness.model.results import CaseResult
from harness.model.verdict import Verdict
from harness.workflows.search.budget import Budget
from harness.workflows.search.engine import Engine
from harness.workflows.search.objective import Objective
from harness.workflows.search.objectives.cost import Cost, Timed
from harness.workflows.search.source import Input, ready
from harness.workflows.search.sources.shapes import Shapes

_PROBE_SECONDS = 1
# An input goes to the greatest size at once if it is this much slower than any that went before.
_PROMISING, _NOISE_SECONDS = 2.5, 0.005


class CheapCost(Objective[CaseResult]):
    """`usual` is a run on an ordinary input of the cheap size, and `start_up` one on the least."""

    def __init__(
        self,
        engine: Engine,
        cost: Cost,
        shapes: Shapes,
        budget: Budget,
        start_up: float,
        usual: Timed | None,
    ) -> None:
        self.needs_answers = cost.needs_answers
        self._engine = engine
        self._cost = cost
        self._shapes = shapes
        self._budget = budget
        self._start_up = start_up
        self._timings = [usual] if usual else []
        self._promoted_seconds = usual.seconds - start_up if usual else 0

    def best(self) -> Sequence[Input]:
        return [timed.input for timed in sorted(self._timings, key=lambda timed: -timed.seconds)]

    def hungriest(self) -> Sequence[Input]:
        by_memory = sorted(self._timings, key=lambda timed: -timed.result.memory_kib)
        return [timed.input for timed in by_memory]

    async def attempt(self, tried: Input) -> CaseResult:
        seconds = min(self._start_up + _PROBE_SECONDS, self._cost.trial.limits.seconds)
        result = await self._cost.attempt(tried, seconds)
        record = max((timed.seconds for timed in self._timings), default=0)
        if result.failure or result.cpu_seconds <= record:
            return result
        # A record may be noise, and would mislead all that follows.
        again = await self._cost.attempt(tried, seconds)
        return again if again.failure or again.cpu_seconds < result.cpu_seconds else result

    async def is_met(self, tried: Input, outcome: CaseResult) -> bool:
        self._timings.append(Timed(tried, outcome))
        if outcome.failure and outcome.verdict is not Verdict.TLE:
            return await self._cost.is_met(tried, outcome)
        seconds = outcome.cpu_seconds - self._start_up
        if seconds < _PROMISING * self._promoted_seconds + _NOISE_SECONDS and not outcome.failure:
            return False
        self._promoted_seconds = max(seconds / 2, self._promoted_seconds)
        shapes = self._shapes
        scales = shapes.steps_up(shapes.scale, seconds / self._cost.trial.limits.seconds)
        draws = [shapes.resized(tried, scale) for scale in scales]
        if outcome.failure:
            # An attack may work at one size, and not at a greater.
            draws.append(ready(tried))
        return await self._engine.search_large(draws, self._cost, self._budget) is not None
