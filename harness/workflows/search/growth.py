"""How a solution's time grows with the size of its input."""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

# Only the greatest sizes count, as terms that grow more slowly hide the leading one below them.
FITTED_POINTS = 3
# The time beyond start-up must be this long, and this part of start-up, to say anything.
_MIN_SECONDS, _MIN_SHARE = 0.001, 0.1
# Beyond this many times the start-up, a runtime has warmed up.
_WARM_SHARE = 5


class Point(NamedTuple):
    size: int
    seconds: float
    input_bytes: int = 1


class Growth(NamedTuple):
    size_name: str
    # From the least size up. The first stands for the start-up.
    points: tuple[Point, ...]

    @property
    def exponent(self) -> float | None:
        """The k in "time grows as size^k", or None if the runs are too short to tell."""
        start_up = min(point.seconds for point in self.points)
        noise = max(_MIN_SECONDS, _MIN_SHARE * start_up)
        above_noise = [point for point in self.points[1:] if point.seconds - start_up > noise]
        telling = above_noise[-FITTED_POINTS:]
        if len(telling) < 2 or telling[-1] != self.points[-1]:
            return None
        warm = [point for point in telling if is_warm(point.seconds, start_up)]
        fitted = warm if len(warm) > 1 else telling
        sizes = [point.size for point in fitted]
        of_the_time = _slope(sizes, [point.seconds - start_up for point in fitted])
        # A runtime that is still warming up hides the growth, but the input has to be read.
        of_the_input = _slope(sizes, [max(point.input_bytes, 1) for point in fitted])
        return round(max(of_the_time, of_the_input), 1)


def is_warm(seconds: float, start_up: float) -> bool:
    """A runtime that is slow to start also takes a while to reach its full speed."""
    return seconds - start_up > _WARM_SHARE * start_up


def _slope(sizes: Sequence[int], costs: Sequence[float]) -> float:
    logarithms = list(map(math.log, sizes)), list(map(math.log, costs))
    return statistics.linear_regression(*logarithms).slope
