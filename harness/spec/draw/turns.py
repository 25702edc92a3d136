"""Going through a drawn input turn by turn, and drawing again what the spec's code refuses.

First the values of the line are changed, then its kind, and then the lists of the whole turn. A
turn that still fails is taken out.
"""

import ast
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from harness.authoring.rng import Rng
from harness.spec.analysis.blueprint import Blueprint
from harness.spec.analysis.freedom import Freedom
from harness.spec.analysis.needs import Unmet
from harness.spec.analysis.wishes import wishes_of
from harness.spec.check.running import Stopped, run
from harness.spec.check.table import Table
from harness.spec.check.walk import Bindings, Recovery, Step
from harness.spec.draw.cells import Cells
from harness.spec.draw.fitting import Fitting, Memory
from harness.spec.draw.pruning import LenientWalk, without
from harness.spec.syntax.description import Code, Level, OneOf, Repeat, Variable, code_in, read_in
from harness.spec.syntax.source import SourceLine
from harness.spec.traits import recalls

# It draws some names anew, and copies the other columns of a table.
Redraw = Callable[[Table, Sequence[Variable]], Table]

# For each try at a line: whether it is a retry.
_TRIES_FOR_A_LINE = (False, True, True, True)
# Beyond these, a repetition gets two more rounds of tries for each of its turns.
_ROUNDS_FOR_A_TURN, _ROUNDS_FOR_ALL = 20, 500
_MAX_SPARES, _MAX_SPARE_VALUES = 40, 2_000_000


def meeting_the_asserts(
    blueprint: Blueprint, freedom: Freedom, table: Table, memory: Memory, redraw: Redraw
) -> Table:
    """Change a table in place, and return it or a part of it. That may still be invalid.

    Raises Unmet where a failing turn cannot be taken out.
    """
    turns = _Turns(blueprint, freedom, table, memory, redraw)
    try:
        turns.run()
    except Stopped as stopped:
        if stopped.is_an_assert:
            raise Unmet(_first_assert(stopped.code)) from None
        # A failed try may have spoiled the state. Only a run from the start can tell.
        turns.failed.clear()
    table.forget_derived()
    return without(table, turns.failed) if turns.failed else table


def _first_assert(code: Code) -> SourceLine:
    numbers = [node.lineno for node in ast.walk(code.tree) if isinstance(node, ast.Assert)]
    line = code.lines[min(numbers or code.lines)]
    return line._replace(text=line.text.removeprefix(">").strip())


class _Turns(LenientWalk):
    def __init__(
        self, blueprint: Blueprint, freedom: Freedom, table: Table, memory: Memory, redraw: Redraw
    ) -> None:
        super().__init__(table)
        self._blueprint = blueprint
        self._freedom = freedom
        self._memory = memory
        self._rng: Rng = memory.rng
        self._redraw = redraw
        self._cells_of = cache(lambda variable: Cells(blueprint, table, variable, memory.rng))

    def _code(self, code: Code, bindings: Bindings) -> Step:
        variables = self._freedom.unseen[code]
        if not variables:
            return super()._code(code, bindings)
        wishes = wishes_of(code, variables, self._blueprint.needs)
        fitting = Fitting(list(map(self._cells_of, variables)), wishes, self.names, self._memory)
        names = self.names
        members = self._memory.members
        goes_by_age = self._memory.recall is not recalls.any_member

        def step(row: int) -> None:
            members.turn += 1
            for name, value_in in bindings:
                names[name] = value_in(row)
            for is_a_retry in _TRIES_FOR_A_LINE:
                try:
                    if (fitting.is_idle and not is_a_retry) or fitting.fit(row, is_a_retry):
                        run(code, names, row)
                        if goes_by_age:
                            fitting.note_ages(row)
                        return
                except Stopped as stopped:
                    if not stopped.is_an_assert:
                        raise
            raise Stopped(code, row, AssertionError())

        return step

    def _one_of(self, node: OneOf) -> Step:
        kinds = self.table.columns[node.kind.name]
        alternatives = self._alternatives(node)
        rivals = self._rivals(node)
        cells = {kind: self._free_cells(node, kind) for kind in alternatives}

        def step(row: int) -> None:
            others = None
            while True:
                kind = kinds[row]
                try:
                    return alternatives[kind](row)
                except Stopped as stopped:
                    others = self._rng.shuffled(rivals[kind]) if others is None else others
                    if not (stopped.is_an_assert and others):
                        raise
                kinds[row] = others.pop()
                self._switch(row, cells[kind], cells[kinds[row]])

        return step

    def _free_cells(self, node: OneOf, kind: Any) -> list[Cells]:
        own = (one for one in read_in(node.alternatives[kind]) if self._is_free_in(node, one))
        return list(map(self._cells_of, own))

    def _is_free_in(self, node: OneOf, variable: Variable) -> bool:
        return variable.level is node.kind.level and self._freedom.is_free(variable)

    def _rivals(self, node: OneOf) -> dict[Any, list[Any]]:
        """A turn can change to another kind that has the same lists, and the same fixed values."""
        fixed = {}
        for kind, block in node.alternatives.items():
            fixed[kind] = {one for one in read_in(block) if not self._is_free_in(node, one)}
        allowed = [kind for kind in node.alternatives if self._freedom.may_become(node.kind, kind)]
        return {
            kind: [other for other in allowed if other != kind and fixed[other] == fixed[kind]]
            for kind in node.alternatives
        }

    def _switch(self, row: int, old: list[Cells], new: list[Cells]) -> None:
        for cells in old:
            if cells not in new:
                cells.put(row, None)
        for cells in new:
            cells.fill(row)

    def _repeat(self, node: Repeat) -> Step:
        repeat = super()._repeat(node)

        def step(parent_row: int) -> None:
            self._memory.members.forget()
            repeat(parent_row)

        return step

    def _recovery(self, node: Repeat, turn: Step) -> Recovery:
        tried_alone = {one for code in code_in(node.body) for one in self._freedom.unseen[code]}
        others = [one for one in self._freedom.within(node.level) if one not in tried_alone]
        retries: _Rounds | _Spares = _Rounds(self.table.size(node.level))
        if any(one.level is not node.level for one in others):
            retries = _Spares(self.table, node.level, self._freedom, self._redraw)
        leave_out = super()._recovery(node, turn)

        def try_again(row: int) -> bool:
            tries = 0
            while retries.prepare(row, tries):
                try:
                    turn(row)
                except Stopped as stopped:
                    if not stopped.is_an_assert:
                        raise
                    tries += 1
                else:
                    return True
            return leave_out(row)

        return try_again


class _Rounds:
    """For a turn of single values, which draw themselves again."""

    def __init__(self, turns: int) -> None:
        self._most_for_one = _ROUNDS_FOR_A_TURN + turns
        self._left = _ROUNDS_FOR_ALL + 2 * turns

    def prepare(self, row: int, tries: int) -> bool:
        self._left -= 1
        return self._left > 0 and tries < self._most_for_one


class _Spares:
    """For a turn with lists, such as a test. It is replaced with that of another input."""

    def __init__(self, table: Table, level: Level, freedom: Freedom, redraw: Redraw) -> None:
        self._table = table
        self._level = level
        self._redraw = redraw
        self._free = freedom.within(level)
        self._spares: list[Table | None] = []
        values = sum(map(len, table.columns.values()))
        self._most = min(_MAX_SPARES, _MAX_SPARE_VALUES // max(values, 1))
        variables = table.description.variables.values()
        self._groups = {
            variable.name: table.groups(variable.level, level)
            for variable in variables
            if level.encloses(variable.level)
        }

    def prepare(self, row: int, tries: int) -> bool:
        if tries >= self._most:
            return False
        if tries == len(self._spares):
            try:
                self._spares.append(self._redraw(self._table, self._free))
            except Unmet:
                self._spares.append(None)
        spare = self._spares[tries]
        if spare is None:
            return True
        for name, groups in self._groups.items():
            own = slice(groups[row].start, groups[row].stop)
            self._table.columns[name][own] = spare.columns[name][own]
        return True
