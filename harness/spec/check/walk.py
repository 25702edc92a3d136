"""Running a spec's code on a table, in the order in which the input is read."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from harness.spec.check.running import Stopped, deep_recursion, new_names, run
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
# It deals with a turn whose assert has failed, and returns whether the walk can go on.
Recovery = Callable[[int], bool]
# Some names, each with what gives its value in a row.
Bindings = Sequence[tuple[str, Callable[[int], Any]]]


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

    def _block(self, nodes: Sequence[Node], level: Level, earlier: Bindings = ()) -> Step:
        """What has been read is bound to its names when the next step needs it."""
        steps: list[Step] = []
        pending = list(earlier)
        for node in nodes:
            if isinstance(node, Code):
                steps.append(self._code(node, [*pending, *self._position(node)]))
                pending = []
            elif isinstance(node, (OneOf, Output)) or code_in([node]):
                steps += [*self._binding(pending), self._nested(node, level)]
                pending = []
            if isinstance(node, (Line, Repeat)):
                pending += self._bindings(self._read_by(node), level)
        return in_order([*steps, *self._binding(pending)])

    def _nested(self, node: Node, level: Level) -> Step:
        if isinstance(node, Repeat):
            return self._repeat(node)
        if isinstance(node, OneOf):
            return self._one_of(node)
        assert isinstance(node, Output)
        return self._block(node.body, level)

    def _read_by(self, node: Node) -> list[Variable]:
        variables = read_in([node])
        if isinstance(node, Repeat) and node.until is not None:
            variables.append(self._description.variables[node.level.count.source])
        return variables

    def _bindings(self, variables: Iterable[Variable], level: Level) -> Bindings:
        used = (variable.name for variable in variables if variable.name in self._used)
        return [(name, self.table.values_by_row(name, level)) for name in used]

    def _position(self, code: Code) -> Bindings:
        """`i` is set for each block, since an earlier one may have had a loop of that name."""
        if not code.level.parent or "i" not in self._used or "i" in self._description.variables:
            return []
        return [("i", self.table.column(code.level.position).__getitem__)]

    def _binding(self, bindings: Bindings) -> list[Step]:
        def bind(row: int) -> None:
            for name, value_in in bindings:
                self.names[name] = value_in(row)

        return [bind] if bindings else []

    def _code(self, code: Code, bindings: Bindings) -> Step:
        names = self.names

        def step(row: int) -> None:
            for name, value_in in bindings:
                names[name] = value_in(row)
            run(code, names, row)

        return step

    def _alternatives(self, node: OneOf) -> dict[Any, Step]:
        level = node.kind.level
        steps = {}
        for kind, block in node.alternatives.items():
            first = [*self._bindings([node.kind], level), *self._absences(node, block)]
            steps[kind] = self._block(block, level, first)
        return steps

    def _absences(self, node: OneOf, block: Sequence[Node]) -> Bindings:
        """Later code must not find what another alternative has read in an earlier turn."""
        later = set(self._description.code) - set(code_in([node]))
        used = {name for code in later for name in used_by(code.tree)}
        bindings: list[tuple[str, Callable[[int], Any]]] = []
        for variable in read_in([node]):
            if variable.name in used and variable not in (node.kind, *read_in(block)):
                is_single = variable.level is node.kind.level
                bindings.append(
                    (variable.name, (lambda row: None) if is_single else lambda row: [])
                )
        return bindings

    def _one_of(self, node: OneOf) -> Step:
        kinds = self.table.columns[node.kind.name]
        alternatives = self._alternatives(node)
        return lambda row: alternatives[kinds[row]](row)

    def _repeat(self, node: Repeat) -> Step:
        groups = self.table.groups(node.level, node.level.outer)
        turn = self._turn_of(node.body, node.level)
        recover = self._recovery(node, turn)

        def step(parent_row: int) -> None:
            for row in groups[parent_row]:
                try:
                    turn(row)
                except Stopped as stopped:
                    if not (stopped.is_an_assert and recover(row)):
                        raise

        return step

    def _recovery(self, node: Repeat, turn: Step) -> Recovery:
        return lambda row: False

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
