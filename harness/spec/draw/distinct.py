"""Making drawn numbers, or tuples of them, all different."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

from harness.authoring.rng import Rng
from harness.spec.analysis.needs import Distinct, Unmet
from harness.spec.analysis.space import RowFunction, Space
from harness.spec.check.table import Table
from harness.spec.draw.candidates import MAX_STEPS
from harness.spec.syntax.description import Level
from harness.spec.syntax.expression import expression


def make_distinct(space: Space, units: list[int], distinct: Distinct) -> None:
    """Move each value that repeats to the next one that is free."""
    table = space.table
    earlier = [name for name in distinct.names if name in table.columns]
    taken = [table.lists(expression(name), distinct.outer) for name in earlier]
    allowed = table.evaluate(distinct.times, distinct.outer)
    for group, rows in enumerate(space.groups(distinct.outer)):
        uses = Counter(space.unit(value) for lists in taken for value in lists[group])
        # For each unit that is used up: one further on, with nothing free in between.
        onward = {unit: unit + 1 for unit in uses if unit is not None}
        for row in rows:
            unit = units[row]
            if unit in onward:
                unit = _next_allowed(space, row, onward, unit)
                if unit > space.highs[row]:
                    unit = _next_allowed(space, row, onward, _wrapped(space, row, units[row], rows))
                if unit > space.highs[row]:
                    unit = _next_allowed(space, row, onward, space.lows[row])
                if unit > space.highs[row]:
                    raise Unmet(distinct.rule)
                units[row] = unit
            uses[unit] += 1
            if uses[unit] >= allowed[group]:
                onward[unit] = unit + 1


def _wrapped(space: Space, row: int, unit: int, rows: Sequence[int]) -> int:
    """Start again just far enough down, so that large values stay large."""
    return max(space.lows[row], min(unit, space.highs[row] - len(rows) + 1))


def _next_allowed(space: Space, row: int, onward: dict[int, int], unit: int) -> int:
    for _ in range(MAX_STEPS):
        while unit in onward:
            following = onward[unit]
            onward[unit] = unit = onward.get(following, following)
        if not space.tests or unit > space.highs[row] or space.allows(row, unit):
            break
        if all(len(test.names) == 1 for test, _ in space.needs.tests):
            # No other row allows it either, so none needs to try it again.
            onward[unit] = unit + 1
        unit += 1
    return unit


def make_tuples_distinct(table: Table, spaces: Sequence[Space], tuples: Distinct, rng: Rng) -> None:
    """Replace each tuple that repeats with a random one that is free and meets its conditions."""
    names = tuples.names
    tests = _tests_on(table, names, spaces[0].variable.level)
    columns = [list(table.columns[name]) for name in names]
    for rows in spaces[-1].groups(tuples.outer):
        first_rows = {tuple(column[row] for column in columns): row for row in rows}
        if len(first_rows) == len(rows):
            continue
        repeats = sorted(set(rows).difference(first_rows.values()))
        low, high = _box(spaces, rows)
        cells = _cells(rng, low, high, len(rows))
        for row in repeats:
            for cell in cells:
                if cell not in first_rows and all(test(row, *cell) for test in tests):
                    break
            else:
                raise Unmet(tuples.rule)
            first_rows[cell] = row
            for column, value in zip(columns, cell, strict=True):
                column[row] = value
    for name, column in zip(names, columns, strict=True):
        table.put(name, column)


def _tests_on(table: Table, names: Sequence[str], level: Level) -> list[RowFunction]:
    """Return the conditions on one row of these names that can be worked out so far."""
    tests = []
    for test, _ in table.description.conditions:
        if set(names).isdisjoint(test.names) or table.description.deepest(test.names) is not level:
            continue
        if all(name in table.columns for name in test.names):
            tests.append(RowFunction(table, test, level, names))
    return tests


def _box(spaces: Sequence[Space], rows: Sequence[int]) -> tuple[list[int], list[int]]:
    """Return the least and the greatest value that each member of a tuple may have."""
    low = [min(space.lows[row] for row in rows) for space in spaces]
    high = [max(space.highs[row] for row in rows) for space in spaces]
    names = {space.variable.name for space in spaces}
    for space in spaces:
        for limit in (*space.needs.lows, *space.needs.highs):
            # Such a limit came from the old value of another member, and so is too tight.
            if names.intersection(limit.value.names):
                return [min(low)] * len(spaces), [max(high)] * len(spaces)
    return low, high


def _cells(rng: Rng, low: list[int], high: list[int], wanted: int) -> Iterator[tuple[int, ...]]:
    """Yield random cells of a box. If it is not much larger than is wanted, each comes once."""
    sides = [range(least, most + 1) for least, most in zip(low, high, strict=True)]
    tries = 10 * wanted + 100
    if math.prod(side.stop - side.start for side in sides) <= tries:
        return iter(rng.shuffled(product(*sides)))
    return (tuple(map(rng.between, low, high)) for _ in range(tries))
