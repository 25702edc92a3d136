"""Changing some values of an input, and then fitting all that depends on them."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

from harness.authoring.rng import Rng
from harness.spec.analysis.blueprint import Blueprint
from harness.spec.analysis.needs import Graph
from harness.spec.analysis.space import Space
from harness.spec.check.table import Column, Table
from harness.spec.draw import making
from harness.spec.draw.grids import fitted_numbers, fitted_texts
from harness.spec.draw.totals import meet_total
from harness.spec.edit.trees import parents_among
from harness.spec.syntax.description import Level, Maker, Variable
from harness.spec.syntax.expression import Expression
from harness.spec.syntax.functions import Components

Items = TypeVar("Items", str, list[int])


class Edit(NamedTuple):
    columns: Mapping[str, Column]
    # The position, from 0, at which a list or a text that gets shorter loses its piece.
    cut_at: int = 0
    # In place of those that a `from` has made.
    choices: Mapping[Maker, Column] = {}


# Most edits are passed over, so each is only worked out when it is needed.
PendingEdit = Callable[[], Edit]


def refitted(blueprint: Blueprint, old: Table, edit: Edit) -> Table:
    """The result may still be invalid. Raises Unmet or a ValueError if there is none."""
    return _Refitting(blueprint, old, edit).table()


class _Refitting:
    def __init__(self, blueprint: Blueprint, old: Table, edit: Edit) -> None:
        self._blueprint = blueprint
        self._old = old
        self._edit = edit
        self._new = Table(blueprint.description)
        # For each level: the rows of the old table that stay.
        self._kept: dict[Level, list[int]] = {blueprint.description.root: [0]}

    def table(self) -> Table:
        if self._old.choices:
            making.fill(self._new, self._refit, self._choices)
        else:
            for variable in self._blueprint.description.variables.values():
                self._refit(variable)
            making.require_unchanged(self._old, self._new)
        return self._new

    def _choices(self, maker: Maker, row: int) -> making.Choices:
        earlier = self._edit.choices.get(maker, self._old.choices[maker])
        return making.Choices(earlier[self._rows(maker.level)[row]], Rng("simpler"))

    def _refit(self, variable: Variable) -> None:
        name = variable.name
        if name in self._new.columns:
            return
        needs = self._blueprint.needs[name]
        if needs.graph and self._changes_the_nodes(needs.graph):
            self._contract(needs.graph)
        elif needs.parents and name not in self._edit.columns:
            self._new.put(name, self._adopted(variable, needs.parents.first))
        else:
            self._new.put(name, self._with_its_mirror(variable, self._column(variable)))

    def _changes_the_nodes(self, graph: Graph) -> bool:
        names = graph.nodes.names if graph.nodes else ()
        return any(name in self._edit.columns for name in names)

    def _column(self, variable: Variable) -> Column:
        source = self._edit.columns.get(variable.name, self._old.columns[variable.name])
        column = [source[row] for row in self._rows(variable.level)]
        if variable.choices:
            return column
        if not variable.pattern:
            return self._within_limits(variable, column)
        texts = []
        for text, length in zip(column, self._new.columns[variable.length], strict=True):
            texts.append(self._cut(text, length) if text else text)
        return texts

    def _with_its_mirror(self, variable: Variable, column: Column) -> Column:
        """Let the cells below a grid's diagonal follow those above it."""
        needs = self._blueprint.needs[variable.name]
        if not needs.cells:
            return column
        rng = Rng(self._edit.cut_at)
        if variable.pattern:
            return fitted_texts(self._blueprint, self._new, variable, column, rng)
        return fitted_numbers(Space(self._new, variable, needs), column, rng)

    def _cut(self, items: Items, length: int) -> Items:
        if not 0 <= length <= len(items):
            raise ValueError("a list cannot grow")
        start = min(self._edit.cut_at, length)
        return items[:start] + items[start + len(items) - length :]

    def _rows(self, level: Level) -> list[int]:
        if level not in self._kept:
            groups = self._old.groups(level, level.outer)
            kept = []
            for parent, count in zip(self._rows(level.outer), self._new.counts(level), strict=True):
                kept += self._cut(list(groups[parent]), count)
            self._kept[level] = kept
        return self._kept[level]

    def _within_limits(self, variable: Variable, column: Column) -> Column:
        needs = self._blueprint.needs[variable.name]
        space = Space(self._new, variable, needs)
        is_size = variable.name in self._blueprint.sizes
        for high in () if is_size else needs.highs:
            edited = self._blueprint.sizes.intersection(high.value.names, self._edit.columns)
            if edited and all(
                self._blueprint.description.variables[one].is_integer for one in edited
            ):
                column = self._renumbered(space, column, high.value)
                break
        fitted = []
        for value, low, high_unit in zip(column, space.lows, space.highs, strict=True):
            unit = space.unit(value)
            if unit is not None and not low <= unit <= high_unit:
                value = space.value(min(max(unit, low), high_unit))
            fitted.append(value)
        if variable.is_integer and not variable.when and variable.name not in self._edit.columns:
            for total in needs.totals:
                meet_total(space, fitted, total, Rng(self._edit.cut_at), evenly=True)
        return fitted

    def _renumbered(self, space: Space, column: Column, high: Expression) -> Column:
        """Let an index go on pointing at the same element, though a piece before it is gone."""
        level = space.variable.level
        before = self._old.evaluate(high, level)
        after = self._new.evaluate(high, level)
        cut_at = self._edit.cut_at
        shifted = []
        for value, row, limit in zip(column, self._rows(level), after, strict=True):
            if value is not None and value > cut_at:
                removed = before[row] - limit
                value = max(value - removed, cut_at)
            shifted.append(value)
        if not space.needs.distinct:
            return shifted
        for rows in space.groups(level.outer):
            repeats = len({shifted[row] for row in rows}) < len(rows)
            if repeats or any(shifted[row] < space.lows[row] for row in rows):
                # Number them anew, in the order that they had.
                for rank, row in enumerate(sorted(rows, key=column.__getitem__)):
                    shifted[row] = space.lows[row] + rank
        return shifted

    def _adopted(self, variable: Variable, first: int) -> Column:
        level = variable.level
        kept = set(self._rows(level))
        groups = self._old.groups(level, level.outer)
        column: Column = []
        for rows in (groups[parent] for parent in self._rows(level.outer)):
            parents = [self._old.columns[variable.name][row] - first for row in rows]
            staying = [row - rows.start for row in rows if row in kept]
            column += [first + parent for parent in parents_among(parents, staying)]
        return column

    def _contract(self, graph: Graph) -> None:
        """Merge the two ends of each edge that goes, so that the graph stays connected."""
        level = graph.start.level
        kept = set(self._rows(level))
        old = self._old.columns[graph.start.name], self._old.columns[graph.end.name]
        groups = self._old.groups(level, level.outer)
        starts: Column = []
        ends: Column = []
        for rows in (groups[parent] for parent in self._rows(level.outer)):
            merged = Components()
            for row in rows:
                if row not in kept:
                    merged.join(old[0][row], old[1][row])
            nodes = sorted({column[row] for column in old for row in rows})
            labels: dict[object, int] = {}
            for node in nodes:
                labels.setdefault(merged.root(node), nodes[0] + len(labels))
            for row in filter(kept.__contains__, rows):
                start, end = (labels[merged.root(column[row])] for column in old)
                if (start < end) != (old[0][row] < old[1][row]):
                    start, end = end, start
                starts.append(start)
                ends.append(end)
        self._new.put(graph.start.name, starts)
        self._new.put(graph.end.name, ends)
