"""The times of a problem's solutions, and the limit that would tell them apart."""

from __future__ import annotations

import math
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from harness.errors import Exit
from harness.model.problem import TimeMargins
from harness.model.results import CaseResult, Finding

_ROUND_SECONDS = (1, 0.5, 0.1, 0.05, 0.01)


class Duty(Enum):
    """What a solution is to do about the time limit, in one group."""

    PASS = "must pass"
    EXCEED = "must be too slow"
    NONE = ""


class GroupTime(NamedTuple):
    """The slowest case of one solution in one group."""

    solution: str
    # Empty if the problem has no groups.
    group: str
    duty: Duty
    result: CaseResult
    # It was stopped, and so would have taken longer.
    is_cut_short: bool = False
    # Its language gets the problem's limit times the first, plus the second.
    allowance: tuple[float, float] = (1, 0)
    margins: TimeMargins = TimeMargins()

    @property
    def seconds(self) -> float:
        return self.result.cpu_seconds

    @property
    def bound(self) -> float:
        """The least limit that it needs, or else the greatest that it still exceeds."""
        margin = self.margins.accepted if self.duty is Duty.PASS else 1 / self.margins.too_slow
        factor, extra = self.allowance
        return (self.seconds * margin - extra) / factor

    def own_limit(self, seconds: float) -> float:
        factor, extra = self.allowance
        return seconds * factor + extra


class Timings(NamedTuple):
    problem: str
    # The limit as it is now.
    seconds: float
    times: Sequence[GroupTime]
    # Why some solutions have no time that could be trusted.
    findings: Sequence[Finding] = ()

    @property
    def slowest_accepted(self) -> GroupTime | None:
        passing = [time for time in self.times if time.duty is Duty.PASS]
        return max(passing, key=lambda time: time.bound, default=None)

    @property
    def fastest_too_slow(self) -> GroupTime | None:
        exceeding = [time for time in self.times if time.duty is Duty.EXCEED]
        return min(exceeding, key=lambda time: time.bound, default=None)

    @property
    def suggested(self) -> float | None:
        """The present limit if it fits, and else the least of the roundest that do."""
        accepted, too_slow = self.slowest_accepted, self.fastest_too_slow
        if accepted is None or accepted.is_cut_short:
            return None
        most = too_slow.bound if too_slow else math.inf
        resolution = accepted.margins.resolution
        candidates = []
        if resolution is None or round(self.seconds / resolution, 6) % 1 == 0:
            candidates.append(self.seconds)
        for step in [resolution] if resolution else _ROUND_SECONDS:
            steps = max(math.ceil(accepted.bound / step), 1)
            candidates.append(round(steps * step, 6))
        return next((one for one in candidates if accepted.bound <= one <= most), None)

    @property
    def exit_code(self) -> Exit:
        own = Exit.FAILED if self.suggested is None else Exit.PASSED
        return max([own, *(finding.severity.value for finding in self.findings)])
