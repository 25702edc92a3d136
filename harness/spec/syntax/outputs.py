"""Taking what is printed out of a description, which leaves that of the input."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Sequence

from harness.spec.syntax.code import set_by, used_by
from harness.spec.syntax.description import (
    Aggregate,
    Code,
    Condition,
    Description,
    Node,
    OneOf,
    Output,
    Repeat,
    code_in,
    nodes_in,
    read_in,
)
from harness.spec.syntax.rules import takes_spaces
from harness.spec.syntax.source import SourceLine


def of_the_input(whole: Description) -> Description:
    if not any(isinstance(node, Output) for node in nodes_in(whole.layout)):
        return whole
    _require_checkable(whole)
    layout = _Stripper().block(whole.layout)
    variables = {name: one for name, one in whole.variables.items() if not one.is_printed}
    used = [node.level for node in nodes_in(layout) if isinstance(node, Repeat)]
    used += [variable.level for variable in variables.values()]
    levels = {name: level for name, level in whole.levels.items() if level in used}

    def is_of_the_input(names: Iterable[str]) -> bool:
        return not any(variable.is_printed for variable in whole.variables_in(names))

    description = Description(
        whole.root,
        layout,
        variables,
        {name: one for name, one in whole.aggregates.items() if is_of_the_input([name])},
        levels,
        [condition for condition in whole.conditions if is_of_the_input(condition.test.names)],
        whole.readings,
        with_outputs=whole,
    )
    for test, rule in whole.conditions:
        _add_distinct_inputs(description, whole.aggregates.get(test.source), rule)
    return description


def _add_distinct_inputs(
    description: Description, aggregate: Aggregate | None, rule: SourceLine
) -> None:
    """No output can meet `distinct(x, y)` unless the input's own x all differ."""
    if aggregate is None or aggregate.function != "distinct":
        return
    own = [one for one in aggregate.arguments if set(one.names) <= description.variables.keys()]
    if own and len(own) < len(aggregate.arguments):
        test = description.aggregate("distinct", own, aggregate.level, aggregate.label)
        description.conditions.append(Condition(test, rule))


def _require_checkable(whole: Description) -> None:
    """A printed name of which nothing is asked would let every output pass."""
    formulas = [test for test, _ in whole.conditions] + [goal.value for goal in whole.goals]
    formulas += [level.count for level in whole.levels.values()]
    asked = {one.name for formula in formulas for one in whole.variables_in(formula.names)}
    for code in whole.code:
        asked |= used_by(code.tree)
    for node in nodes_in(whole.layout):
        first = node.body[0] if isinstance(node, Output) else None
        if isinstance(first, OneOf) and not (first.kind.is_an_answer or first.kind.name in asked):
            cure = "write `output one of:` if it must be the jury's"
            raise first.kind.line.error(f"nothing checks which of these is printed: {cure}")
    for variable in read_in(whole.layout):
        name = variable.name
        if not variable.is_printed or variable.is_kind:
            continue
        if name not in asked:
            cure = f"add a rule or an assert, or `same {name}` if it must be the jury's"
            raise variable.line.error(f"{name} is printed, but nothing checks it: {cure}")
        if variable.pattern and takes_spaces(variable):
            raise variable.pattern.error(f"an output is read by tokens, so {name} has no space")


class _Stripper:
    """Code that uses what was printed belongs to the output too, wherever it stands."""

    def __init__(self) -> None:
        self._of_the_input: set[str] = set()
        self._of_the_output: set[str] = set()

    def block(self, nodes: Sequence[Node]) -> tuple[Node, ...]:
        kept: list[Node] = []
        for node in nodes:
            if isinstance(node, Output) or self._uses_the_output(node):
                self._note_printed(node)
            elif isinstance(node, OneOf):
                blocks = {kind: self.block(block) for kind, block in node.alternatives.items()}
                kept.append(OneOf(node.kind, blocks))
            elif isinstance(node, Repeat):
                body = self.block(node.body)
                kept += [node._replace(body=body)] if body else []
            else:
                self._of_the_input.update(variable.name for variable in read_in([node]))
                self._of_the_input |= set_by(node.tree) if isinstance(node, Code) else set()
                kept.append(node)
        return tuple(kept)

    def _uses_the_output(self, node: Node) -> bool:
        if not isinstance(node, Code):
            return False
        printed = self._of_the_output - self._of_the_input
        for statement in node.tree.body:
            if printed & _needed_by(statement):
                return True
            printed -= set_by(statement)
        return False

    def _note_printed(self, node: Node) -> None:
        printed = {variable.name for variable in read_in([node])}
        self._of_the_output |= printed
        self._of_the_input -= printed
        for code in code_in([node]):
            self._of_the_output |= set_by(code.tree)


def _needed_by(statement: ast.stmt) -> set[str]:
    """Return the names that must have values before a statement runs. A loop sets its own."""
    if isinstance(statement, (ast.Assign, ast.AugAssign)):
        return used_by(statement)
    return used_by(statement) - set_by(statement)
