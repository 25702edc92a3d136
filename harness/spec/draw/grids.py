"""Changing the cells of a grid until they meet the rules that tie them across the diagonal."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, Protocol

from harness.authoring.rng import Rng
from harness.spec.analysis.blueprint import Blueprint
from harness.spec.analysis.needs import ACROSS, CELL, COLUMN, ROW, CellRule, Unmet
from harness.spec.analysis.space import FAULTS, Space
from harness.spec.check.table import Column, Table
from harness.spec.syntax.description import Level, Variable
from harness.spec.syntax.expression import Expression, expression
from harness.spec.syntax.functions import divide

_RANDOM_TRIES = 60


class _Cells(Protocol):
    """What each cell of one grid may hold, apart from the rules in here. Places count from 0."""

    def allows(self, row: int, column: int, value: Any) -> bool: ...

    def nearest(self, row: int, column: int, value: Any) -> Any: ...

    def pick(self, row: int, column: int) -> Any: ...


def fitted_numbers(space: Space, column: Column, rng: Rng) -> Column:
    """Where two cells disagree, the one above the diagonal stays if it can."""
    level = space.variable.level
    lines = space.table.groups(level, level.outer)
    fitted: Column = []
    for place, rows in enumerate(space.table.groups(level.outer, level.outer.outer)):
        own = lines[rows.start : rows.stop]
        grid = [column[line.start : line.stop] for line in own]
        rules = _Rules(space.table, space.needs.cells, level.outer.outer, place)
        rules.fit_pairs(grid, _Numbers(space, own, rng))
        for line in grid:
            fitted += line
    return fitted


def fitted_texts(
    blueprint: Blueprint, table: Table, text: Variable, texts: Column, rng: Rng
) -> Column:
    """The same for a text in each row."""
    fitted: Column = []
    cells = blueprint.needs[text.name].cells
    letters = _Letters(blueprint.patterns[text.name].letters(), rng)
    for place, rows in enumerate(table.groups(text.level, text.level.outer)):
        grid = [list(texts[row]) for row in rows]
        alone = [rule for rule in cells if ACROSS not in rule.test.names]
        if alone:
            _Rules(table, alone, text.level.outer, place).fit_each(grid, letters)
        if len(alone) < len(cells):
            _Rules(table, cells, text.level.outer, place).fit_pairs(grid, letters)
        fitted += map("".join, grid)
    return fitted


class _Numbers:
    def __init__(self, space: Space, lines: Sequence[range], rng: Rng) -> None:
        self._space = space
        self._starts = [line.start for line in lines]
        self._rng = rng
        self._is_plain = space.variable.is_integer and not space.tests

    def allows(self, row: int, column: int, value: Any) -> bool:
        space = self._space
        cell = self._starts[row] + column
        if self._is_plain:
            return type(value) is int and space.lows[cell] <= value <= space.highs[cell]
        unit = space.unit(value)
        return unit is not None and space.value(unit) == value and space.allows(cell, unit)

    def nearest(self, row: int, column: int, value: Any) -> Any:
        space = self._space
        cell = self._starts[row] + column
        return space.value(min(max(space.unit(value) or 0, space.lows[cell]), space.highs[cell]))

    def pick(self, row: int, column: int) -> Any:
        space = self._space
        cell = self._starts[row] + column
        return space.value(self._rng.between(space.lows[cell], space.highs[cell]))


class _Letters:
    def __init__(self, alphabet: str, rng: Rng) -> None:
        self._alphabet = alphabet
        self._rng = rng

    def allows(self, row: int, column: int, value: Any) -> bool:
        return isinstance(value, str) and len(value) == 1 and value in self._alphabet

    def nearest(self, row: int, column: int, value: Any) -> Any:
        return value

    def pick(self, row: int, column: int) -> Any:
        return self._rng.choice(self._alphabet)

    def shuffled(self) -> list[str]:
        return self._rng.shuffled(self._alphabet)


class _Rules:
    """The rules of the grid in one row of the level `outer`."""

    def __init__(self, table: Table, rules: list[CellRule], outer: Level, place: int) -> None:
        self._table = table
        self._outer = outer
        self._place = place
        self._rule = rules[-1].rule
        self._holds = self._function(expression(" and ".join(str(rule.test) for rule in rules)))
        images = [rule.image for rule in rules if rule.image]
        self._image = self._function(images[0] if images else expression(CELL))

    def _function(self, formula: Expression) -> Callable[..., Any]:
        """Return a function of a cell's row and column from 1, its value and the one across."""
        own = (ROW, COLUMN, CELL, ACROSS)
        others = [name for name in formula.names if name not in own]
        known = [column[self._place] for column in self._table.arguments(others, self._outer)]
        function = expression(f"lambda {', '.join([*others, *own])}: {formula}").function()
        return partial(function, *known)

    def fit_each(self, grid: list[list[str]], letters: _Letters) -> None:
        try:
            for row, line in enumerate(grid, 1):
                for column, letter in enumerate(line, 1):
                    if not self._holds(row, column, letter, None):
                        line[column - 1] = self._another_letter(row, column, letters)
        except FAULTS:
            raise Unmet(self._rule) from None

    def _another_letter(self, row: int, column: int, letters: _Letters) -> str:
        for letter in letters.shuffled():
            if self._holds(row, column, letter, None):
                return letter
        raise Unmet(self._rule)

    def fit_pairs(self, grid: list[list[Any]], cells: _Cells) -> None:
        try:
            for row, line in enumerate(grid):
                for column in range(row, min(len(line), len(grid))):
                    if row < len(grid[column]):
                        pair = self._fitting(row, column, line[column], grid[column][row], cells)
                        line[column], grid[column][row] = pair
        except FAULTS:
            raise Unmet(self._rule) from None

    def _fitting(self, row: int, column: int, upper: Any, lower: Any, cells: _Cells) -> Any:
        if self._agree(row, column, upper, lower):
            return upper, lower
        for one, other in self._candidates(row, column, upper, lower, cells):
            is_allowed = cells.allows(row, column, one) and cells.allows(column, row, other)
            if is_allowed and self._agree(row, column, one, other):
                return one, other
        raise Unmet(self._rule)

    def _agree(self, row: int, column: int, upper: Any, lower: Any) -> bool:
        if row == column and upper != lower:
            return False
        holds = self._holds
        return bool(
            holds(row + 1, column + 1, upper, lower) and holds(column + 1, row + 1, lower, upper)
        )

    def _candidates(
        self, row: int, column: int, upper: Any, lower: Any, cells: _Cells
    ) -> Iterator[tuple[Any, Any]]:
        image = self._image(row + 1, column + 1, upper, None)
        yield upper, image
        yield lower, upper
        # The image may be out of range, as that of 9 is under `-3 <= a <= 9` and `a = -a`.
        for value in (lower, cells.nearest(column, row, image)):
            yield self._image(column + 1, row + 1, value, None), value
        if not isinstance(upper, str):
            middle = cells.nearest(row, column, divide(upper + image, 2))
            yield middle, middle
        for _ in range(_RANDOM_TRIES):
            one = cells.pick(row, column)
            other = cells.pick(column, row)
            yield upper, other
            yield one, self._image(row + 1, column + 1, one, None)
            yield one, other
