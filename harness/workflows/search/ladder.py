"""Timing inputs like one that was found, at sizes that double."""

from harness.workflows.search.engine import Engine
from harness.workflows.search.growth import FITTED_POINTS, Growth, Point, is_warm
from harness.workflows.search.objectives.cost import Cost
from harness.workflows.search.source import Input

SMALLEST = 1e-30
# It stops at a run of the first length, and repeats each for the second.
_ENOUGH_SECONDS, _REPEATING_SECONDS = 0.4, 2
_STEPS, _HALVINGS, _ROUNDS = 8, 11, 7
_LIMIT_SECONDS = 5


class Ladder:
    """Whenever the climb is stopped, `growth` has what was measured."""

    def __init__(self, engine: Engine, cost: Cost, worst: Input) -> None:
        self._engine = engine
        self._cost = cost
        self._worst = worst
        self._inputs: dict[int, Input] = {}
        self._seconds: dict[int, list[float]] = {}

    @property
    def growth(self) -> Growth | None:
        if self._worst.size is None or len(self._seconds) < 3:
            return None
        points = []
        for size, seconds in self._seconds.items():
            points.append(Point(size, min(seconds), len(self._inputs[size].case.input)))
        return Growth(self._worst.size[0], tuple(points))

    async def climb(self) -> None:
        for scale in _scales(self._worst.size[1]) if self._worst.size else ():
            draw = self._worst.source.resized(self._worst, scale)
            made = await self._engine.make(draw, self._cost) if draw else None
            if made is None or made.size is None or made.size[1] in self._inputs:
                continue
            result = await self._cost.attempt(made, _LIMIT_SECONDS, alone=True)
            if result.failure:
                break
            self._inputs[made.size[1]] = made
            self._seconds[made.size[1]] = [result.cpu_seconds]
            if _is_enough([seconds[0] for seconds in self._seconds.values()]):
                break
        await self._repeat()

    async def _repeat(self) -> None:
        """Time the sizes that count some more, in turns, so that noise falls on all alike."""
        sizes = list(self._inputs)
        for size in [*sizes[:1], *sizes[1:][-FITTED_POINTS:]] * _ROUNDS:
            seconds = self._seconds[size]
            if len(seconds) < 2 or sum(seconds) < _REPEATING_SECONDS:
                result = await self._cost.attempt(self._inputs[size], _LIMIT_SECONDS, alone=True)
                seconds.append(result.cpu_seconds)


def _scales(size: int) -> list[float]:
    """Return scales from the least up. Few sizes get finer steps, as time may explode."""
    if size < 2**_STEPS:
        return [SMALLEST, *(step / _STEPS for step in range(1, _STEPS + 1))]
    return [SMALLEST, *(0.5**step for step in reversed(range(_HALVINGS + 1)))]


def _is_enough(times: list[float]) -> bool:
    """Whether these times, of sizes that double, will do for a fit."""
    if len(times) <= FITTED_POINTS or times[-1] < _ENOUGH_SECONDS:
        return False
    is_next_too_long = 4 * times[-1] > _LIMIT_SECONDS
    return is_next_too_long or is_warm(times[-FITTED_POINTS], min(times))
