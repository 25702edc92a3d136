"""Timing one solution on inputs that have no answer, and keeping the worst of them."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from harness.errors import HarnessError
from harness.judging.answers import as_saved_case
from harness.judging.trial import Trial
from harness.model.case import Case
from harness.model.events import Progress, Steps
from harness.model.limits import Limits
from harness.model.results import CaseResult, SolutionResult
from harness.model.shapes import Outline
from harness.model.verdict import Verdict
from harness.workflows.search.growth import Growth

# A new worst time is worth a line if it is this much worse than the last one shown, or than that.
_NEWS, _NEWS_SECONDS = 1.5, 0.01
_KEPT = 3


class Input(NamedTuple):
    case: Case
    outline: Outline
    # What its search needs to make it again.
    origin: object = None


class Timed(NamedTuple):
    input: Input
    result: CaseResult


@dataclass
class SlowSearch:
    """How far `slowest` has come. It is filled in as it goes, so that an error loses nothing."""

    # Set if the solution does not compile.
    unbuilt: SolutionResult | None = None
    limits: Limits | None = None
    tried: int = 0
    failed: Timed | None = None
    # The inputs that took longest, the slowest first, and the one that took the most memory.
    slow: list[Timed] = field(default_factory=list)
    hungriest: Timed | None = None
    growth: Growth | None = None
    # What was left untried, and why.
    caveats: list[str] = field(default_factory=list)

    @property
    def worst(self) -> Timed | None:
        return self.failed or next(iter(self.slow), None)


class Timer:
    def __init__(self, trial: Trial, search: SlowSearch) -> None:
        self.trial = trial
        self.search = search
        self._shown_seconds = _NEWS_SECONDS

    async def run(self, made: Input, seconds: float | None = None, alone: bool = False) -> Timed:
        """Run the solution once, under its own time limit or one of so many seconds."""
        trial = self.trial
        case = made.case
        if not trial.toolset.problem.protocol.is_batch:
            case = await as_saved_case(trial.toolset, case)
        if seconds:
            trial = trial._replace(limits=replace(trial.limits, seconds=seconds))
        result = await trial.judge(case, alone=alone)
        if result.failure and result.verdict is Verdict.JE:
            raise HarnessError(f"JE on {made.outline.words}: {result.failure.reason}")
        return Timed(made, result)

    def count(self) -> None:
        self.search.tried += 1
        self.trial.toolset.runner.emit(Steps())

    async def fails(self, timed: Timed) -> bool:
        """Take note of a run under the real limits. One that is too slow is timed again, alone."""
        search = self.search
        first = timed.result
        if first.verdict is Verdict.TLE:
            timed = await self.run(timed.input, alone=True)
            if first.if_in_time and not timed.result.failure:
                timed = timed._replace(result=first.if_in_time)
        if timed.result.failure:
            search.failed = timed
            return True
        search.slow = sorted([*search.slow, timed], key=_seconds, reverse=True)[:_KEPT]
        if not search.hungriest or timed.result.memory_kib > search.hungriest.result.memory_kib:
            search.hungriest = timed
        if _seconds(timed) > _NEWS * self._shown_seconds:
            self._shown_seconds = _seconds(timed)
            news = f"  {_seconds(timed) * 1000:,.0f} ms so far, on {timed.input.outline.words}"
            self.trial.toolset.runner.emit(Progress(news))
        return False

    async def settle(self) -> None:
        """Time the slowest inputs again, alone, so that noise does not choose among them."""
        settled: list[Timed] = []
        for timed in self.search.slow:
            if settled and _seconds(timed) < max(map(_seconds, settled)):
                break
            again = await self.run(timed.input, alone=True)
            if again.result.failure and again.result.verdict is not Verdict.TLE:
                self.search.failed = again
                return
            settled.append(min(timed, again, key=_seconds))
        self.search.slow = sorted(settled, key=_seconds, reverse=True)


def _seconds(timed: Timed) -> float:
    return timed.result.cpu_seconds
