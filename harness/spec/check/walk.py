"""Running a spec's code on a table, in the order in which the input is read."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from harness.spec.check.running import deep_recursion, new_names, run
from harness.spec.check.table import Table
from harness.spec.syntax.code import set_by, used_by
from harness.spec.syntax.description import (
    Code,
    Level,
    Line,
    Node,
    OneOf,
    Output,
    Repeat,
    Variable,
    code_in,
    read_in,
)

# It does the work of some nodes in one row of their level.
Step = Callable[[int], None]


class Walk:
    """The layout is turned into steps once, since they may run for each of a million turns."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.names = new_names()
        self._description = table.description
        self._used: set[str] = set()
        for code in self._description.code:
            self._used |= used_by(code.tree)

    def run(self) -> None:
        """Raises Stopped."""
        description = self._description
        if description.code:
            with deep_recursion():
                self._turn_of(description.layout, description.root)(0)

    def _block(self, nodes: Sequence[Node], level: Level) -> Step:
        steps: list[Step] = []
        for place, node in enumerate(nodes):
            steps += self._steps(node, level)
            if isinstance(node, OneOf) and place + 1 < len(nodes):
                # The names of the other alternatives have no value now.
                steps += self._bindings(read_in([node]), level)
        return in_order(steps)

    def _steps(self, node: Node, level: Level) -> list[Step]:
        if isinstance(node, Code):
            return [self._code(node)]
        if isinstance(node, Output):
            return [self._block(node.body, level)]
        bindings = self._bindings(read_in([node]), level)
        if isinstance(node, Line):
            return bindings
        if isinstance(node, OneOf):
            return [self._one_of(node)] if code_in([node]) else bindings
        if node.until is not None:
            count = self._description.variables[node.level.count.source]
            bindings += self._bindings([count], level)
        return [self._repeat(node), *bindings] if code_in([node]) else bindings

    def _bindings(self, variables: Iterable[Variable], level: Level) -> list[Step]:
        used = (variable.name for variable in variables if variable.name in self._used)
        return [self._binding(name, self.table.values_by_row(name, level)) for name in used]

    def _binding(self, name: str, value_in: Callable[[int], Any]) -> Step:
        names = self.names

        def bind(row: int) -> None:
            names[name] = value_in(row)

        return bind

    def _code(self, code: Code) -> Step:
        return in_order([*self._position(code), partial(run, code, self.names)])

    def _position(self, code: Code) -> list[Step]:
        """`i` is set for each block, since an earlier one may have had a loop of that name."""
        if not code.level.parent or "i" not in self._used or "i" in self._description.variables:
            return []
        return [self._binding("i", self.table.column(code.level.position).__getitem__)]

    def _alternatives(self, node: OneOf) -> dict[Any, Step]:
        level = node.kind.level
        return {
            kind: in_order([*self._bindings([node.kind], level), self._block(block, level)])
            for kind, block in node.alternatives.items()
        }

    def _one_of(self, node: OneOf) -> Step:
        kinds = self.table.columns[node.kind.name]
        alternatives = self._alternatives(node)
        return lambda row: alternatives[kinds[row]](row)

    def _repeat(self, node: Repeat) -> Step:
        groups = self.table.groups(node.level, node.level.outer)
        turn = self._turn(node)

        def step(parent_row: int) -> None:
            for row in groups[parent_row]:
                turn(row)

        return step

    def _turn(self, node: Repeat) -> Step:
        return self._turn_of(node.body, node.level)

    def _turn_of(self, nodes: Sequence[Node], level: Level) -> Step:
        steps = [self._block(nodes, level)]
        own = {name for code in code_in(nodes) for name in set_by(code.tree)}
        for name, variable in self._description.variables.items():
            if variable.is_computed and variable.level is level and name in own:
                steps.append(self._recording(name))
        return in_order(steps)

    def _recording(self, name: str) -> Step:
        """Keep what the code has worked out in a turn, so that no later turn finds it there."""
        column = self.table.columns[name]

        def record(row: int) -> None:
            column[row] = self.names.pop(name, None)

        return record


def in_order(steps: Sequence[Step]) -> Step:
    if len(steps) == 1:
        return steps[0]

    def all_of_them(row: int) -> None:
        for step in steps:
            step(row)

    return all_of_them
