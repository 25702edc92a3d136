"""The values that one variable may take in each row, once those before it are known."""

import math
import operator
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import partial
from itertools import compress
from operator import gt, mul
from typing import Any

from harness.spec.analysis import algebra
from harness.spec.analysis.algebra import Trend
from harness.spec.analysis.needs import Limit, Needs, Unmet
from harness.spec.check.table import Column, Table
from harness.spec.syntax.description import Level, Variable
from harness.spec.syntax.expression import Expression
from harness.spec.syntax.source import SourceLine

# It stands in for a limit that no rule states directly.
FAR = 10**40 + 7
_PROBES = 12
FAULTS = (ArithmeticError, LookupError, ValueError)
# These are mistakes in the rule itself, which the check of the whole input then names.
_MISUSES = (TypeError, AttributeError)


class RowFunction:
    """An expression of some names that are still open. The others come from a row of the table."""

    def __init__(self, table: Table, formula: Expression, level: Level, open_names: Sequence[str]):
        self._function = table.function(formula)
        known = [name for name in formula.names if name not in open_names]
        self._columns = dict(zip(known, table.arguments(known, level), strict=True))
        self._members: dict[int, list[Any]] = {}
        # For each argument: its column, or else its place among the open names.
        self._sources = [
            (self._columns.get(name), open_names.index(name) if name in open_names else 0)
            for name in formula.names
        ]

    def __call__(self, row: int, *values: Any) -> Any:
        """Return the result, which is False if there is none, and True if it does not apply."""
        arguments = [
            values[place] if column is None else column[row] for column, place in self._sources
        ]
        try:
            result = self._function(*arguments)
        except FAULTS:
            return False
        except _MISUSES:
            return True
        return True if result is None else result

    def over(self, values: Column) -> Column:
        """Return the result in each row, given the whole column of the one open name."""
        arguments = [values if column is None else column for column, _ in self._sources]
        try:
            results = list(map(self._function, *arguments))
        except (*FAULTS, *_MISUSES):
            return [self(row, value) for row, value in enumerate(values)]
        return [True if result is None else result for result in results]

    def members_in(self, row: int) -> list[Any]:
        """Return the values of the list that a row is to be found in, as for `x in a`."""
        for column in self._columns.values():
            if isinstance(column[row], set):
                if id(column[row]) not in self._members:
                    self._members[id(column[row])] = sorted(column[row])
                return self._members[id(column[row])]
        return []

    def known_in(self, row: int) -> tuple[Any, ...]:
        values = (column[row] for column in self._columns.values())
        return tuple(value for value in values if not isinstance(value, list | set))


class Space:
    """It counts in whole units: integers, steps of the last decimal, or places among choices."""

    def __init__(self, table: Table, variable: Variable, needs: Needs) -> None:
        self.table = table
        self.variable = variable
        self.needs = needs
        self.size = table.size(variable.level)
        self._present = table.presence(variable)
        self.tests = [(self.function(test), rule) for test, rule in needs.tests]
        if variable.choices:
            self.lows = [0] * self.size
            self.highs = [len(variable.choices) - 1] * self.size
            return
        self.lows = self.tightest(needs.lows, upper=False)
        self.highs = self.tightest(needs.highs, upper=True)
        self._apply_local_limits()
        if self._present:
            self.lows = list(map(mul, self.lows, self._present))
            self.highs = list(map(mul, self.highs, self._present))
        if any(map(gt, self.lows, self.highs)):
            raise self._without_room()
        for (test, _), (function, _) in zip(needs.tests, self.tests, strict=True):
            if needs.trend(test, variable.name) is Trend.STEADY:
                self._narrow(test, function)

    def function(self, formula: Expression) -> RowFunction:
        return RowFunction(self.table, formula, self.variable.level, [self.variable.name])

    def groups(self, outer: Level) -> list[Sequence[int]]:
        """Return, for each row of a level, the rows in it in which the variable has a value."""
        groups = self.table.groups(self.variable.level, outer)
        present = self._present
        if not present:
            return list(groups)
        return [list(compress(rows, present[rows.start : rows.stop])) for rows in groups]

    def cap(self, most: int) -> None:
        """Lower each upper limit to this, or as far as its lower limit allows."""
        self.highs = [
            max(low, min(high, most)) for low, high in zip(self.lows, self.highs, strict=True)
        ]

    def value(self, unit: int) -> Any:
        if self.variable.choices:
            return self.variable.choices[unit]
        if self.variable.decimals is None:
            return unit
        return Decimal(f"{unit}e-{self.variable.decimals}")

    def values(self, units: list[int]) -> Column:
        if self.variable.choices:
            return list(map(self.variable.choices.__getitem__, units))
        return units if self.variable.decimals is None else list(map(self.value, units))

    def column(self, units: list[int]) -> Column:
        """Return the values as the table holds them."""
        values = self.values(units)
        if self._present is None:
            return values
        return [value if here else None for value, here in zip(values, self._present, strict=True)]

    def unit(self, value: Any) -> int | None:
        """Return the unit of a value, rounded down, or None if it is no value of this kind."""
        choices = self.variable.choices
        if choices:
            return choices.index(value) if value in choices else None
        if not isinstance(value, int | Decimal):
            return None
        scale: int = 10 ** (self.variable.decimals or 0)
        return math.floor(value * scale)

    def broken_rule(self, row: int, unit: int) -> SourceLine | None:
        value = self.value(unit)
        return next((rule for test, rule in self.tests if not test(row, value)), None)

    def allows(self, row: int, unit: int) -> bool:
        return self.lows[row] <= unit <= self.highs[row] and self.broken_rule(row, unit) is None

    def tightest(self, limits: list[Limit], upper: bool) -> list[int]:
        """Return, for each row, the tightest of some limits, or FAR where there is none."""
        columns = [self._units(limit, upper) for limit in limits]
        if len(columns) < 2:
            return columns[0] if columns else [FAR if upper else -FAR] * self.size
        return list(map(min if upper else max, *columns))

    def _apply_local_limits(self) -> None:
        rows: dict[Expression, list[int]] = {}
        for limit, upper, where in self.needs.local_limits:
            if where not in rows:
                applies = self.table.evaluate(where, self.variable.level)
                rows[where] = list(compress(range(self.size), applies))
            units = self._units(limit, upper)
            ends, is_tighter = (self.highs, operator.lt) if upper else (self.lows, operator.gt)
            for row in rows[where]:
                if is_tighter(units[row], ends[row]):
                    ends[row] = units[row]

    def _units(self, limit: Limit, upper: bool) -> list[int]:
        try:
            column = self.table.evaluate(limit.value, self.variable.level)
        except FAULTS:
            raise Unmet(limit.rule) from None
        different = column if limit.value.names else column[:1]
        if self.variable.decimals is None and set(map(type, different)) <= {int}:
            return list(column)
        scale = 10 ** (self.variable.decimals or 0)
        rounded = math.floor if upper else math.ceil
        return [
            (FAR if upper else -FAR)
            if value is None or abs(value) == math.inf
            else rounded(value * scale)
            for value in column
        ]

    def _without_room(self) -> Unmet:
        row = list(map(int.__gt__, self.lows, self.highs)).index(True)
        local = [one.limit for one in self.needs.local_limits]
        limits = local or self.needs.highs or self.needs.lows
        return Unmet(min(limits, key=lambda limit: self._units(limit, True)[row]).rule)

    def _narrow(self, formula: Expression, test: RowFunction) -> None:
        """Move the limits in to where a condition stops holding."""
        at_low = test.over(self.values(self.lows))
        at_high = test.over(self.values(self.highs))
        if at_low == at_high:
            return
        may_turn = algebra.may_turn(formula, self.variable.name)
        found: dict[object, int] = {}
        for row, (low, high) in enumerate(zip(self.lows, self.highs, strict=True)):
            if bool(at_low[row]) == bool(at_high[row]):
                continue
            good, bad, moved = (low, high, self.highs) if at_low[row] else (high, low, self.lows)
            key = low, high, test.known_in(row)
            if key not in found:
                holds = partial(self._holds, test, row)
                if may_turn:
                    good, bad = _outermost(good, bad, self.mentioned(row, formula, test), holds)
                found[key] = last_good(good, bad, holds)
            moved[row] = found[key]

    def _holds(self, test: RowFunction, row: int, unit: int) -> object:
        return test(row, self.value(unit))

    def mentioned(self, row: int, formula: Expression, function: RowFunction) -> list[int]:
        """Return the units of the numbers that a formula has in a row."""
        units = map(self.unit, [*algebra.literals(formula), *function.known_in(row)])
        return [unit for unit in units if unit is not None]


def _outermost(
    good: int, bad: int, mentioned: list[int], is_good: Callable[[int], object]
) -> tuple[int, int]:
    """Look inward from `bad` for a good number, so that bisection cuts off none beyond a gap."""
    inward = 1 if good > bad else -1
    probes = {bad + inward * distance for distance in range(1, _PROBES)}
    probes.update(unit + offset for unit in mentioned for offset in (-1, 0, 1))
    for probe in sorted(probes, reverse=good < bad):
        if min(good, bad) < probe < max(good, bad):
            if is_good(probe):
                return probe, bad
            bad = probe
    return good, bad


def last_good(good: int, bad: int, is_good: Callable[..., object]) -> int:
    """Bisect for the number nearest to `bad` that is still good."""
    while abs(good - bad) > 1:
        middle = (good + bad) // 2
        if is_good(middle):
            good = middle
        else:
            bad = middle
    return good
