"""An input on which a program passes a limit or crashes, or else the one that costs it most."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from harness.judging.trial import Trial, require_judged
from harness.model.events import Progress
from harness.model.results import CaseResult
from harness.model.verdict import Verdict
from harness.workflows.search.objective import Objective
from harness.workflows.search.source import Input

# A new worst time is worth a line if it is this much worse than the last one shown, or than that.
_NEWS, _NEWS_SECONDS = 1.5, 0.01
_KEPT = 3


class Timed(NamedTuple):
    input: Input
    result: CaseResult

    @property
    def seconds(self) -> float:
        return self.result.cpu_seconds


class Cost(Objective[CaseResult]):
    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        # Only a conversation needs its other side.
        self.needs_answers = not trial.toolset.problem.protocol.is_batch
        self.failed: Timed | None = None
        self.hungriest: Timed | None = None
        # The inputs that took longest, the slowest first.
        self._slow: list[Timed] = []
        self._shown_seconds = _NEWS_SECONDS

    @property
    def worst(self) -> Timed | None:
        return self.failed or next(iter(self._slow), None)

    def best(self) -> Sequence[Input]:
        return [timed.input for timed in self._slow]

    async def attempt(
        self, tried: Input, seconds: float | None = None, alone: bool = False
    ) -> CaseResult:
        """Run the solution once, under its own time limit or one of so many seconds."""
        trial = self.trial
        if seconds:
            trial = trial._replace(limits=replace(trial.limits, seconds=seconds))
        return require_judged(await trial.judge(tried.case, alone=alone))

    async def is_met(self, tried: Input, outcome: CaseResult) -> bool:
        """A run that is too slow is timed again, alone."""
        result = outcome
        if outcome.verdict is Verdict.TLE:
            result = await self.attempt(tried, alone=True)
            if outcome.if_in_time and not result.failure:
                result = outcome.if_in_time
        timed = Timed(tried, result)
        if result.failure:
            self.failed = timed
            return True
        self._slow = _slowest_first([*self._slow, timed])[:_KEPT]
        if not self.hungriest or result.memory_kib > self.hungriest.result.memory_kib:
            self.hungriest = timed
        if timed.seconds > _NEWS * self._shown_seconds:
            self._shown_seconds = timed.seconds
            news = f"  {timed.seconds * 1000:,.0f} ms so far, on {tried.case.name}"
            self.trial.toolset.runner.emit(Progress(news))
        return False

    async def settle(self) -> None:
        """Time the slowest inputs again, alone, so that noise does not choose among them."""
        settled: list[Timed] = []
        for timed in self._slow:
            if settled and timed.seconds < settled[0].seconds:
                break
            again = Timed(timed.input, await self.attempt(timed.input, alone=True))
            if again.result.failure and again.result.verdict is not Verdict.TLE:
                self.failed = again
                return
            settled = _slowest_first([*settled, again if again.seconds < timed.seconds else timed])
        self._slow = settled


def _slowest_first(timings: Sequence[Timed]) -> list[Timed]:
    return sorted(timings, key=lambda timed: timed.seconds, reverse=True)
