"""What the names of a layout are, as far as the reading of a rule depends on it."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from harness.spec.syntax.description import (
    Code,
    Description,
    Level,
    Output,
    Repeat,
    nodes_in,
    read_in,
)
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
        for node in nodes_in(self._description.layout):
            if isinstance(node, Repeat) and node.level is level:
                lines = [part for part in node.body if not isinstance(part, (Code, Output))]
                if len(lines) > 1 and self._variables[name] in read_in(node.body):
                    return True
        return False
