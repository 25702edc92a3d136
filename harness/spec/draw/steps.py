"""Making drawn numbers meet the rules on the step from each to the next."""

from collections.abc import Iterator, Sequence

from harness.authoring.rng import Rng
from harness.spec.analysis.needs import NEXT, Unmet
from harness.spec.analysis.space import FAR, RowFunction, Space

_NEAR = 3
_RANDOM_TRIES = 40


def meet_steps(space: Space, units: list[int], rng: Rng) -> None:
    if space.needs.steps:
        walk = _Walk(space, units, rng)
        for rows in filter(None, space.groups(space.variable.level.outer)):
            walk.along(rows)


class _Walk:
    """It goes along a list, and moves each value that the one before it does not allow."""

    def __init__(self, space: Space, units: list[int], rng: Rng) -> None:
        self._space = space
        self._units = units
        self._rng = rng
        needs = space.needs
        steps = needs.steps
        self._rule = (steps.tests or steps.lows or steps.highs)[0].rule
        variable = space.variable
        self._tests = [
            RowFunction(space.table, test, variable.level, [variable.name, NEXT])
            for test, _ in steps.tests
        ]
        # The limits on the step that leaves each row.
        self._least = space.tightest(steps.lows, upper=False)
        self._most = space.tightest(steps.highs, upper=True)
        gap = int(any(distinct.times.source == "1" for distinct in needs.distinct))
        if needs.order == "nondecreasing":
            self._least = [max(least, gap) for least in self._least]
        if needs.order == "nonincreasing":
            self._most = [min(most, -gap) for most in self._most]
        self._lows = list(space.lows)
        self._highs = list(space.highs)

    def along(self, rows: Sequence[int]) -> None:
        units = self._units
        self._leave_room(rows)
        drawn = [units[row] for row in rows]
        wanted = self._in_order(rows, drawn)
        # Values that are only pushed into range take the longest steps, and no others.
        wanders = self._rng.fraction() < 0.6
        for place, row in enumerate(rows):
            low = self._lows[row]
            high = self._highs[row]
            unit = wanted[place]
            if place:
                low = max(low, units[row - 1] + self._least[row - 1])
                high = min(high, units[row - 1] + self._most[row - 1])
                is_short = self._least[row - 1] > -FAR and self._most[row - 1] < FAR
                if wanders and is_short and not low <= unit <= high:
                    unit = self._rng.between(low, high)
            for other in self._candidates(min(max(unit, low), high), drawn[place], low, high):
                if low <= other <= high and self._allows(row, other, is_first=not place):
                    units[row] = other
                    break
            else:
                raise Unmet(self._rule)

    def _leave_room(self, rows: Sequence[int]) -> None:
        """Narrow each range to the values from which the rest of the list can still be reached."""
        for row in reversed(rows[:-1]):
            if self._most[row] < FAR:
                self._lows[row] = max(self._lows[row], self._lows[row + 1] - self._most[row])
            if self._least[row] > -FAR:
                self._highs[row] = min(self._highs[row], self._highs[row + 1] - self._least[row])
            if self._lows[row] > self._highs[row] or self._least[row] > self._most[row]:
                raise Unmet(self._rule)

    def _in_order(self, rows: Sequence[int], drawn: list[int]) -> list[int]:
        """Sort a list that can only go one way. It would else be at its limit in a few steps."""
        if all(self._least[row] >= 0 for row in rows[:-1]):
            return sorted(drawn)
        if all(self._most[row] <= 0 for row in rows[:-1]):
            return sorted(drawn, reverse=True)
        return drawn

    def _allows(self, row: int, unit: int, is_first: bool) -> bool:
        space = self._space
        if space.tests and not space.allows(row, unit):
            return False
        if is_first or not self._tests:
            return True
        before = space.value(self._units[row - 1])
        return all(test(row - 1, before, space.value(unit)) for test in self._tests)

    def _candidates(self, unit: int, drawn: int, low: int, high: int) -> Iterator[int]:
        yield unit
        # As it was drawn, it met the rules on its own row, such as `a[1] == 0`.
        yield drawn
        sign = self._rng.choice((1, -1))
        for distance in range(1, _NEAR + 1):
            yield unit + sign * distance
            yield unit - sign * distance
        for _ in range(_RANDOM_TRIES):
            yield self._rng.between(low, high)
        yield low
        yield high
