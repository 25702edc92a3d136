"""Raising a size of an input. The lists and texts that it counts grow by repeating a piece."""

from typing import Any

from harness.authoring.rng import Rng
from harness.spec.analysis.blueprint import Blueprint
from harness.spec.analysis.space import Space
from harness.spec.check.table import Column, Table
from harness.spec.syntax.description import Level, Variable

# One more in a size may double a list, as in `a[2^n]`.
_MAX_ROWS = 20_000


def grown(blueprint: Blueprint, old: Table, size: Variable, column: Column, rng: Rng) -> Table:
    """The result may be invalid. Raises Unmet or a ValueError if there is none."""
    return _Growing(blueprint, old, rng).table(size, column)


class _Growing:
    def __init__(self, blueprint: Blueprint, old: Table, rng: Rng) -> None:
        self._blueprint = blueprint
        self._old = old
        self._new = Table(blueprint.description)
        # How far along every list and text the new piece goes, so that they stay in step.
        self._along = rng.choice((0, 1, rng.fraction(), rng.fraction()))
        # For each level: the row of the old table that each new one copies.
        self._copied: dict[Level, list[int]] = {blueprint.description.root: [0]}

    def table(self, size: Variable, raised: Column) -> Table:
        for name, variable in self._blueprint.description.variables.items():
            source = raised if variable is size else self._old.columns[name]
            column = [source[row] for row in self._rows(variable.level)]
            if variable.pattern:
                column = self._texts(variable, column)
            elif name in self._blueprint.sizes:
                column = self._within_limits(variable, column)
            self._new.put(name, column)
        return self._new

    def _rows(self, level: Level) -> list[int]:
        if level not in self._copied:
            parents = self._rows(level.outer)
            if self._new.size(level) > _MAX_ROWS:
                raise ValueError("the input would be too large")
            groups = self._old.groups(level, level.outer)
            rows = []
            for parent, count in zip(parents, self._new.counts(level), strict=True):
                rows += self._stretched(list(groups[parent]), count)
            self._copied[level] = rows
        return self._copied[level]

    def _texts(self, variable: Variable, column: Column) -> Column:
        texts = []
        for text, length in zip(column, self._new.columns[variable.length], strict=True):
            texts.append(None if text is None else "".join(self._stretched(list(text), length)))
        return texts

    def _within_limits(self, size: Variable, column: Column) -> Column:
        space = Space(self._new, size, self._blueprint.needs[size.name])
        fitted = []
        for value, low, high in zip(column, space.lows, space.highs, strict=True):
            fitted.append(None if value is None else min(max(value, low), high))
        return fitted

    def _stretched(self, items: list[Any], length: int) -> list[Any]:
        if length <= len(items):
            return items[:length]
        if not items or length > _MAX_ROWS:
            raise ValueError("there is nothing to repeat, or it would be too often")
        place = int(self._along * len(items))
        added = [items[(place + step) % len(items)] for step in range(length - len(items))]
        return items[:place] + added + items[place:]
