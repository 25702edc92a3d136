"""The values of one input, in a column for each name."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import accumulate, chain, repeat
from typing import Any

from harness.spec.syntax.description import Description, Level, Maker, Variable
from harness.spec.syntax.expression import Expression
from harness.spec.syntax.functions import AGGREGATES, NoSuchElement

Column = list[Any]


class Table:
    """A column has a value for each row of its level, through the whole input.

    With two tests, the lists `a` of both stand in one column, and `groups` tells them apart.
    """

    def __init__(self, description: Description, columns: dict[str, Column] | None = None) -> None:
        self.description = description
        self.columns = columns or {}
        self._counts: dict[Level, list[int]] = {description.root: [1]}
        self._derived: dict[str, Column] = {}
        # If it was drawn: the random choices of each `from`, in each row in which that was called.
        self.choices: dict[Maker, Column] = {}

    def put(self, name: str, column: Column) -> None:
        self.columns[name] = column
        self.forget_derived()

    def forget_derived(self) -> None:
        self._derived.clear()

    def with_column(self, name: str, column: Column) -> Table:
        """Return a copy with another column. Its lists keep their lengths, whatever that holds."""
        copy = Table(self.description, {**self.columns, name: column})
        copy._counts = {level: self.counts(level) for level in self.description.levels.values()}
        copy._counts[self.description.root] = [1]
        return copy

    def counts(self, level: Level) -> list[int]:
        """Return how many rows a level has in each row of its parent."""
        if level not in self._counts:
            counts = self.evaluate(level.count, level.outer)
            self._counts[level] = [int(count or 0) for count in counts]
        return self._counts[level]

    def size(self, level: Level) -> int:
        return sum(self.counts(level))

    def groups(self, level: Level, outer: Level) -> list[range]:
        """Return, for each row of `outer`, the rows of `level` that lie in it."""
        starts = list(range(self.size(outer) + 1))
        for step in level.path[len(outer.path) :]:
            offsets = [0, *accumulate(self.counts(step))]
            starts = [offsets[start] for start in starts]
        return list(map(range, starts, starts[1:]))

    def row_around(self, level: Level, row: int, outer: Level) -> int:
        """Return the row of `outer` in which a row of `level` lies."""
        return next(at for at, rows in enumerate(self.groups(level, outer)) if row in rows)

    def values_by_row(self, name: str, level: Level) -> Callable[[int], Any]:
        """Return what gives a name's value in a row, as Python code is to see it.

        That is a list for a name of a deeper level, and a float for a real number.
        """
        variable = self.description.variables[name]
        column = self.columns[name]
        if variable.level is level and variable.decimals is None:
            return column.__getitem__
        if variable.level is level:
            return lambda row: None if column[row] is None else float(column[row])
        inner = variable.level.path[len(level.path)]
        groups = self.groups(inner, level)
        value_in = self.values_by_row(name, inner)
        return lambda row: list(map(value_in, groups[row]))

    def column(self, name: str) -> Column:
        if name in self.description.variables:
            return self.columns[name]
        if name not in self._derived:
            if name in self.description.levels:
                counts = self.counts(self.description.levels[name])
                self._derived[name] = [turn + 1 for count in counts for turn in range(count)]
            else:
                self._derived[name] = self._aggregated(name)
        return self._derived[name]

    def spread(self, column: Column, source: Level, target: Level) -> Column:
        """Repeat each value of a column for the rows of a deeper level that lie in its row."""
        for step in target.path[len(source.path) :]:
            counts = self.counts(step)
            if len(column) == 1:
                column = column * counts[0]
            else:
                column = list(chain.from_iterable(map(repeat, column, counts)))
        return column

    def arguments(self, names: Iterable[str], level: Level) -> list[Column]:
        level_of = self.description.level_of
        return [self.spread(self.column(name), level_of(name), level) for name in names]

    def function(self, formula: Expression) -> Callable[..., Any]:
        """Return an expression's function. It gives None where something in it has no value."""
        function = formula.function
        if not self.may_lack_a_value(formula):
            return function

        def if_present(*values: Any) -> Any:
            try:
                return None if None in values else function(*values)
            except NoSuchElement:
                return None

        return if_present

    def may_lack_a_value(self, formula: Expression) -> bool:
        return self.description.may_be_absent(formula.names) or "_element(" in formula.source

    def evaluate(self, formula: Expression, level: Level) -> Column:
        """Return the value of an expression in each row of a level."""
        if not formula.names:
            return [formula.function()] * self.size(level)
        own = self.description.deepest(formula.names)
        arguments = self.arguments(formula.names, own)
        column = arguments[0] if formula.name else list(map(self.function(formula), *arguments))
        return self.spread(column, own, level)

    def presence(self, variable: Variable) -> list[bool] | None:
        """Return whether a name has a value in each row, or None if it always has."""
        when = variable.when
        if when is None:
            return None
        [name] = when.names
        kind = self.description.variables[name]
        kinds = set(filter(when.function, kind.choices))
        return list(
            map(kinds.__contains__, self.spread(self.columns[name], kind.level, variable.level))
        )

    def lists(self, formula: Expression, level: Level) -> list[Column]:
        """Return all the values that an expression has within each row of a level."""
        own = self.description.deepest(formula.names)
        if own.encloses(level):
            return [[value] for value in self.evaluate(formula, level)]
        column = self.evaluate(formula, own)
        lists = [column[rows.start : rows.stop] for rows in self.groups(own, level)]
        if self.may_lack_a_value(formula):
            return [[value for value in values if value is not None] for values in lists]
        return lists

    def _aggregated(self, name: str) -> Column:
        description = self.description
        aggregate = description.aggregates[name]
        arguments = [self.lists(argument, aggregate.level) for argument in aggregate.arguments]
        function = AGGREGATES[aggregate.function]
        guards = [self.evaluate(guard, aggregate.level) for guard in description.guards_of(name)]
        if not guards:
            return list(map(function, *arguments))
        rows = zip(map(all, zip(*guards)), zip(*arguments))
        return [function(*lists) if is_printed else None for is_printed, lists in rows]
