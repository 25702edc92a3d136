"""Tying some integers of an input together: by their sum, or by their product."""

from functools import reduce
from math import gcd, isqrt, prod
from operator import xor
from typing import NamedTuple

from harness.authoring.rng import Rng
from harness.model.spec import Hints
from harness.spec.analysis.blueprint import Blueprint
from harness.spec.analysis.space import Space
from harness.spec.check.table import Column, Table
from harness.spec.syntax.description import Variable

# Sums and products overflow at these, though no source need mention them.
_WORD_LIMITS = (2**31, 2**32, 2**53, 2**63)
_MAX_FACTORS = 20
_SMOOTH = 720720


class _Cell(NamedTuple):
    """One integer of an input, with the limits that the values before it set."""

    name: str
    row: int
    value: int
    low: int
    high: int

    def nearest(self, number: int) -> int:
        return min(max(number, self.low), self.high)


def free_integers(blueprint: Blueprint) -> list[Variable]:
    """Return the integers that neither count anything nor belong to a graph."""
    free = []
    for name, variable in blueprint.description.variables.items():
        if variable.is_integer and name not in blueprint.sizes and not blueprint.needs[name].graph:
            free.append(variable)
    return free


class Ties:
    def __init__(self, blueprint: Blueprint, table: Table, rng: Rng, hints: Hints) -> None:
        self._blueprint = blueprint
        self._table = table
        self._rng = rng
        self._constants = hints.numbers
        self.columns: dict[str, Column] = {}

    def tie(self, variable: Variable, row: int) -> None:
        """Change `columns`, so that some values beside this one are tied together."""
        rng = self._rng
        # They come from its own line, its own test, or anywhere.
        scope = rng.choice((variable.level, variable.level.outer, *variable.level.path))
        groups = self._table.groups(variable.level, scope)
        place = next(place for place, rows in enumerate(groups) if row in rows)
        lists = []
        for other in free_integers(self._blueprint):
            if scope.encloses(other.level):
                lists += self._lists_in(other, self._table.groups(other.level, scope)[place])
            elif other.level.encloses(scope):
                groups = self._table.groups(scope, other.level)
                rows = range(len(groups))
                lists.append(self._cells_in(other, [at for at in rows if place in groups[at]]))
        lists = [cells for cells in lists if cells]
        if lists:
            rng.choice((self._sum, self._sum, self._product, self._derive, self._derive))(lists)

    def _lists_in(self, variable: Variable, rows: range) -> list[list[_Cell]]:
        """Return the cells in these rows, one list of the input at a time."""
        cells = {cell.row: cell for cell in self._cells_in(variable, rows)}
        lists = []
        for group in self._table.groups(variable.level, variable.level.outer):
            lists.append([cells[row] for row in group if row in cells])
        return lists

    def _cells_in(self, variable: Variable, rows: range | list[int]) -> list[_Cell]:
        space = Space(self._table, variable, self._blueprint.needs[variable.name])
        column = self._table.columns[variable.name]
        cells = []
        for row in rows:
            if column[row] is not None:
                cell = _Cell(variable.name, row, column[row], space.lows[row], space.highs[row])
                cells.append(cell)
        return cells

    def _some(self, lists: list[list[_Cell]]) -> list[_Cell]:
        """Choose a whole list, a piece of one, a value of each, or a few values from anywhere."""
        rng = self._rng
        cells = rng.choice(lists)
        chance = rng.fraction()
        if len(cells) > 1 and chance < 0.4:
            return cells
        if len(cells) > 2 and chance < 0.55:
            start, end = sorted(rng.distinct(2, 0, len(cells)))
            return cells[start:end]
        if len(lists) > 2 and chance > 0.8:
            return [rng.choice(cells) for cells in lists]
        everything = [cell for cells in lists for cell in cells]
        return rng.sample(everything, min(rng.choice((2, 2, 3, 4)), len(everything)))

    def _goal(self, lists: list[list[_Cell]], least: int, most: int) -> int:
        """Choose what a sum or a product within these limits is to come to."""
        rng = self._rng
        constants = [*self._constants, *(-number for number in self._constants)]
        singles = [cells[0].value for cells in lists if len(cells) == 1]
        sorts = []
        for numbers in ([0], [0], constants, constants, singles, singles, _WORD_LIMITS):
            within = [number for number in numbers if least <= number <= most]
            if within:
                sorts.append(within)
        goal = rng.choice(rng.choice(sorts or [[least, most]]))
        return goal + rng.choice((0, 0, 0, 0, 1, -1))

    def _sum(self, lists: list[list[_Cell]]) -> None:
        parts = self._rng.shuffled(self._some(lists))
        least = sum(cell.low for cell in parts)
        most = sum(cell.high for cell in parts)
        missing = self._goal(_without(lists, parts), least, most) - sum(
            cell.value for cell in parts
        )
        # Either the first few take up all that is missing, or each takes its share.
        is_shared = self._rng.fraction() < 0.5
        for place, cell in enumerate(parts):
            share = missing // (len(parts) - place) if is_shared else missing
            value = cell.nearest(cell.value + share)
            missing -= value - cell.value
            self._put(cell, value)

    def _product(self, lists: list[list[_Cell]]) -> None:
        rng = self._rng
        *firsts, last = rng.shuffled(self._some(lists))[:_MAX_FACTORS]
        most = prod(max(cell.high, 1) for cell in (*firsts, last))
        left = self._goal(_without(lists, [*firsts, last]), 2, most)
        for cell in firsts:
            divisor = gcd(left, rng.between(1, _SMOOTH) * rng.choice((1, _SMOOTH)))
            factor = cell.nearest(rng.choice((divisor, divisor, isqrt(abs(left)), cell.value)))
            self._put(cell, factor)
            left //= factor or 1
        self._put(last, last.nearest(left))

    def _derive(self, lists: list[list[_Cell]]) -> None:
        """Let one value be what some others come to."""
        rng = self._rng
        # A single value, such as a target, is likelier to be tied to a list than one within it.
        shortest = min(lists, key=len)
        target = rng.choice(rng.choice((shortest, rng.choice(lists))))
        others = _without(lists, [target])
        if not others:
            return
        parts = [cell.value for cell in self._some(others)]
        total = sum(parts)
        product = prod(parts[:_MAX_FACTORS])
        results = [total, total, total, product, product, total // 2, total // len(parts), -total]
        results += [max(parts) - min(parts), reduce(xor, parts), gcd(*parts)]
        within = [result for result in results if target.nearest(result) == result]
        result = rng.choice(within or results) + rng.choice((0, 0, 0, 0, 1, -1))
        self._put(target, target.nearest(result))

    def _put(self, cell: _Cell, value: int) -> None:
        if cell.name not in self.columns:
            self.columns[cell.name] = list(self._table.columns[cell.name])
        self.columns[cell.name][cell.row] = value


def _without(lists: list[list[_Cell]], taken: list[_Cell]) -> list[list[_Cell]]:
    gone = set(taken)
    left = [[cell for cell in cells if cell not in gone] for cells in lists]
    return [cells for cells in left if cells]
