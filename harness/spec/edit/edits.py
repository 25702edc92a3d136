"""Changing some values of an input, and then fitting all that depends on them."""

from collections.abc import Mapping
from typing import NamedTuple, TypeVar

from harness.authoring.rng import Rng
from harness.spec.analysis.blueprint import Blueprint
from harness.spec.analysis.needs import Graph
from harness.spec.analysis.space import Space
from harness.spec.check.table import Column, Table
from harness.spec.draw.totals import meet_total
from harness.spec.syntax.description import Level, Variable
from harness.spec.syntax.expression import Expression
from harness.spec.syntax.functions import Components

Items = TypeVar("Items", str, list[int])


class Edit(NamedTuple):
    columns: Mapping[str, Column]
    # The position, from 0, at which a list or a text that gets shorter loses its piece.
    cut_at: int = 0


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
        for name, variable in self._blueprint.description.variables.items():
            if name in self._new.columns:
                continue
            graph = self._blueprint.needs[name].graph
            if graph and graph.nodes and self._edit.columns.keys() & set(graph.nodes.names):
                self._contract(graph)
                continue
            source = self._edit.columns.get(name, self._old.columns[name])
            column = [source[row] for row in self._rows(variable.level)]
            if variable.pattern:
                lengths = self._new.columns[variable.length]
                column = [
                    text and self._cut(text, length)
                    for text, length in zip(column, lengths, strict=True)
                ]
            elif not variable.choices:
                column = self._within_limits(variable, column)
            self._new.put(name, column)
        return self._new

    def _cut(self, items: Items, length: int) -> Items:
        if not 0 <= length <= len(items):
            raise ValueError("a list cannot grow")
        start = min(self._edit.cut_at, length)
        return items[:start] + items[start + len(items) - length :]

    def _rows(self, level: Level) -> list[int]:
        if level not in self._kept:
            groups = self._old.groups(level, level.outer)
            parents = zip(self._rows(level.outer), self._new.counts(level), strict=True)
            self._kept[level] = [
                row for parent, count in parents for row in self._cut(list(groups[parent]), count)
            ]
        return self._kept[level]

    def _within_limits(self, variable: Variable, column: Column) -> Column:
        needs = self._blueprint.needs[variable.name]
        space = Space(self._new, variable, needs)
        is_size = variable.name in self._blueprint.sizes
        for high in () if is_size else needs.highs:
            if self._blueprint.sizes.intersection(high.value.names, self._edit.columns):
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
        shifted = [
            value
            if value is None or value <= cut_at
            else max(value - (before[row] - limit), cut_at)
            for value, row, limit in zip(column, self._rows(level), after, strict=True)
        ]
        for rows in space.groups(level.outer) if space.needs.distinct else ():
            if len({shifted[row] for row in rows}) < len(rows) or any(
                shifted[row] < space.lows[row] for row in rows
            ):
                for rank, row in enumerate(sorted(rows, key=column.__getitem__)):
                    shifted[row] = space.lows[row] + rank
        return shifted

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
