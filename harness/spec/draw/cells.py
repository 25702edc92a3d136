"""Giving one name another value in one row, within its rules."""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from harness.authoring.rng import Rng
from harness.spec.analysis.blueprint import Blueprint
from harness.spec.analysis.space import FAR, RowFunction
from harness.spec.check.table import Table
from harness.spec.syntax.description import Variable
from harness.spec.syntax.expression import Expression

_LONGEST_NEW_TEXT = 10
_TRIES_FOR_A_RULE = 5
# With each row, the spread falls to this part of itself.
_CALMING, _MAX_CALMINGS = 0.9, 50


class Cells:
    """The values of one name. They are changed in place, so that every rule sees them at once."""

    def __init__(self, blueprint: Blueprint, table: Table, variable: Variable, rng: Rng) -> None:
        self.variable = variable
        self.column = table.columns[variable.name]
        self.is_a_number = not (variable.pattern or variable.choices)
        self._blueprint = blueprint
        self._table = table
        self._rng = rng
        self._scale: int = 10 ** (variable.decimals or 0)
        self._lengths = table.columns[variable.length] if variable.pattern else None
        # How far a new number may lie from an old one. It grows while they keep failing, so that
        # small values stay as small as they can.
        self._spread = 1.0
        self._varied_row = 0
        self._drawn = [value for value in self.column if value is not None]

        needs = blueprint.needs[variable.name]
        limits = [(limit.value, upper) for upper in (False, True) for limit in needs.limits(upper)]
        self._constant_range = -FAR, FAR
        self._limits_by_row: list[tuple[Callable[[int], Any], bool]] = []
        for limit, upper in limits:
            if limit.names:
                self._limits_by_row.append((RowFunction(table, limit, variable.level, []), upper))
            else:
                self._constant_range = self.narrowed(self._constant_range, limit.function(), upper)
        self._tests = [RowFunction(table, test, variable.level, []) for test in self._other_tests()]
        self._is_plain = variable.is_integer and not (self._limits_by_row or self._tests)

    def _other_tests(self) -> list[Expression]:
        needs = self._blueprint.needs
        variable = self.variable
        tests = [test for test, _ in needs[variable.name].tests]
        if variable.pattern:
            description = self._table.description
            for test, _ in description.conditions:
                last = description.variables_in(test.names)[-1:]
                is_own = last and last[0].name in (variable.name, variable.length)
                if is_own and description.aggregates.keys().isdisjoint(test.names):
                    tests.append(test)
        return tests

    def put(self, row: int, value: Any) -> None:
        self.column[row] = value
        if self._lengths is not None:
            self._lengths[row] = None if value is None else len(value)

    def range_in(self, row: int) -> tuple[int, int]:
        """Return the limits of a number, in steps of its last decimal."""
        ends = self._constant_range
        for limit, upper in self._limits_by_row:
            ends = self.narrowed(ends, limit(row), upper)
        return ends

    def narrowed(
        self, ends: tuple[int, int], limit: Any, upper: bool, strict: bool = False
    ) -> tuple[int, int]:
        if type(limit) not in (int, float, Decimal) or abs(limit) == math.inf or limit != limit:
            return ends
        low, high = ends
        limit *= self._scale
        if upper:
            return low, min(high, math.ceil(limit) - 1 if strict else math.floor(limit))
        return max(low, math.floor(limit) + 1 if strict else math.ceil(limit)), high

    def takes(self, row: int, value: Any) -> bool:
        """Put a value of any type, if the rules allow it."""
        variable = self.variable
        if self._is_plain and type(value) is int:
            low, high = self._constant_range
            if low <= value <= high:
                self.column[row] = value
            return low <= value <= high
        if variable.choices:
            is_possible = type(value) in (int, str) and value in variable.choices
        elif variable.pattern:
            is_possible = type(value) is str
        else:
            if type(value) is float and variable.decimals is not None:
                value = Decimal(repr(value))
            low, high = self.range_in(row)
            is_a_number = type(value) is int or (type(value) is Decimal and self._scale > 1)
            is_possible = is_a_number and low <= value * self._scale <= high
        if is_possible:
            self.put(row, value)
        return is_possible and self.passes(row)

    def passes(self, row: int) -> bool:
        return not self._tests or all(test(row) for test in self._tests)

    def _put_unit(self, row: int, unit: int) -> None:
        decimals = self.variable.decimals
        self.column[row] = unit if decimals is None else Decimal(f"{unit}e-{decimals}")

    def fill(self, row: int) -> None:
        """Give a turn that has changed its kind a value like those of the others."""
        if self.column[row] is None and self._drawn:
            self.put(row, self._rng.choice(self._drawn))
        elif self.column[row] is None and self.is_a_number:
            low, high = self.range_in(row)
            self._put_unit(row, self._rng.between(low, max(low, high)))
        elif self.column[row] is None:
            self.vary(row)
        self.settle(row, is_a_retry=False)

    def settle(
        self, row: int, is_a_retry: bool, limits: Sequence[tuple[Any, bool, bool]] = ()
    ) -> bool:
        """Make a value meet its rules, and these limits too. Returns whether that could be done."""
        low = high = greatest = 0
        if self.is_a_number:
            ends = self.range_in(row)
            greatest = ends[1]
            for limit in limits:
                ends = self.narrowed(ends, *limit)
            low, high = ends
        if low > high:
            return False
        for attempt in range(_TRIES_FOR_A_RULE):
            if is_a_retry or attempt:
                self.vary(row)
            if self.is_a_number:
                unit = int(self.column[row] * self._scale)
                if not low <= unit <= high:
                    # Values that were spread out stay so.
                    wrapped = low + (unit - low) % (high - low + 1)
                    self._put_unit(row, high if unit == greatest else wrapped)
            if self.passes(row):
                return True
        return False

    def vary(self, row: int) -> None:
        """Change a value that has failed. It may break a rule."""
        rng = self._rng
        if self.variable.choices:
            self.put(row, rng.choice(self.variable.choices))
        elif self.variable.pattern:
            self.put(row, self._varied_text(self.column[row] or ""))
        else:
            low, high = self.range_in(row)
            for _ in range(min(row - self._varied_row, _MAX_CALMINGS)):
                self._spread *= _CALMING
            self._varied_row = row
            self._spread = min(2 * max(self._spread, 1), max(high - low, 1), 1e300)
            step = rng.between(-int(self._spread), int(self._spread))
            self._put_unit(row, int(self.column[row] * self._scale) + step)

    def _varied_text(self, text: str) -> str:
        rng = self._rng
        letters = self._blueprint.patterns[self.variable.name].letters()
        if not text or rng.fraction() < 0.3:
            return rng.string(rng.between(1, max(len(text), _LONGEST_NEW_TEXT)), letters)
        place = rng.between(0, len(text) - 1)
        return text[:place] + rng.choice(letters) + text[place + 1 :]
