"""What the names of a layout are, as far as the reading of a rule depends on it."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator, Sequence

from harness.spec.syntax.description import Description, Level, Line, Node, Repeat, Token
from harness.spec.syntax.notation.tree import Element, found

# The letters that run over positions without being told to.
USUAL_INDICES = "ijk"


class Vocabulary:
    def __init__(self, description: Description, has_reals: bool = False) -> None:
        self.has_reals = has_reals
        self._description = description
        self._variables = description.variables

    def __contains__(self, name: str) -> bool:
        return name in self._variables and not name.startswith("_")

    def joined(self, name: str, subscript: str) -> str | None:
        """Return the name of the layout, `x_1` or `x1`, that a statement prints as x₁."""
        for spelling in (f"{name}_{subscript}", name + subscript):
            if spelling in self:
                return spelling
        return None

    def is_text(self, name: str) -> bool:
        return name in self and self._variables[name].pattern is not None

    def is_list(self, name: str) -> bool:
        return name in self and self.level(name).parent is not None

    def is_optional(self, name: str) -> bool:
        return self._variables[name].when is not None

    def level(self, name: str) -> Level:
        return self._variables[name].level

    def levels(self, name: str) -> tuple[Level, ...]:
        """Return the lists and repetitions that a name lies in, from the outermost."""
        return self.level(name).path[1:]

    def levels_of(self, element: Element) -> tuple[Level, ...]:
        """Return the level whose turns each subscript counts. They are the innermost ones."""
        return self.levels(element.name)[-len(element.subscripts) :]

    def dimensions(self, name: str) -> int:
        """Return how many subscripts a statement surely gives a name. A test's number gets none."""
        count = 0
        for level in reversed(self.levels(name)):
            if self.counts_tests(level) or self._has_several_lines(level, name):
                break
            count += 1
        return count

    def counts_tests(self, level: Level) -> bool:
        return level.count.source in ("t", "T")

    def names_in(self, *trees: ast.AST) -> set[str]:
        names = {node.id for node in found(ast.Name, *trees) if node.id in self}
        return names | {element.name for element in found(Element, *trees)}

    def deepest(self, trees: Iterable[ast.AST]) -> Level:
        return self._description.deepest(sorted(self.names_in(*trees)))

    def _has_several_lines(self, level: Level, name: str) -> bool:
        """Whether a name is read in a turn of several lines, which may be a test or a record."""
        for repeat in _repetitions(self._description.layout):
            if repeat.level is level and len(repeat.body) > 1 and name in _names(repeat.body):
                return True
        return False


def _names(nodes: Sequence[Node]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, Repeat):
            yield from _names(node.body)
        elif isinstance(node, Line):
            yield from (item.variable.name for item in node.items if not isinstance(item, Token))


def _repetitions(nodes: Sequence[Node]) -> Iterator[Repeat]:
    for node in nodes:
        if isinstance(node, Repeat):
            yield node
            yield from _repetitions(node.body)
