"""Which lists and repetitions give a name a subscript in a statement, and with which letter."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from itertools import pairwise, product

from harness.spec.syntax.description import (
    Code,
    Description,
    Level,
    Line,
    Node,
    OneOf,
    Output,
    Repeat,
    read_in,
)
from harness.spec.syntax.notation.tree import Chain, Element, Letter, found

_COUNTS_OF_TESTS = ("t", "tc", "tests", "cases")
_LETTERS = "ijklmpqr"


class Subscripts:
    """A setter writes `n` for the value of a test or of a kind of query, and `a_i` in a list."""

    def __init__(self, description: Description, trees: Sequence[ast.expr] = ()) -> None:
        """`trees` are the parts of one rule."""
        self._description = description
        self.tests = _level_of_the_tests(description)
        variables = description.variables
        self.queries = {one.level for one in variables.values() if one.is_kind}
        # The first is always `i`, since a rule can say that itself.
        self._letters = [one for one in _LETTERS if one == "i" or one not in variables]
        self._levels = [level for tree in trees for level in self.levels_in(tree)]
        self._has_own_subscripts = any(found(Element, *trees)) or any(found(Letter, *trees))
        self._is_crossed = any(map(self._crosses_lists, found(Chain, *trees)))

    def levels_in(self, tree: ast.expr) -> list[Level]:
        variables = self._description.variables
        names = [node.id for node in found(ast.Name, tree) if node.id in variables]
        return [variables[name].level for name in names]

    def deepest(self, *trees: ast.expr) -> Level:
        levels = [level for tree in trees for level in self.levels_in(tree)]
        return max(levels, key=lambda level: len(level.path), default=self._description.root)

    def indexed(self, level: Level) -> list[Level]:
        """Return those of the levels down to this one that have a subscript."""
        return [one for one in level.path[1:] if one is not self.tests and one not in self.queries]

    def letters(self, level: Level) -> list[str]:
        order = self.indexed(level)
        if self._is_crossed:
            every = [one for each in (*self._levels, level) for one in self.indexed(each)]
            order = list(dict.fromkeys(every))
        places = [order.index(one) for one in self.indexed(level)]
        return [self._letters[place % len(self._letters)] for place in places]

    @property
    def position(self) -> str:
        """The letter for a rule's own `i`, which is the position in the nearest list."""
        letters = max(map(self.letters, self._levels), key=len, default=[])
        return letters[-1] if letters and not self._has_own_subscripts else "i"

    def _crosses_lists(self, chain: Chain) -> bool:
        """Between lists with different counts, a comparison is about every two values."""
        for left, right in pairwise(chain.places):
            for one, other in product(self._compared(left), self._compared(right)):
                if not (one.encloses(other) or other.encloses(one)):
                    return True
        return False

    def _compared(self, place: ast.Tuple) -> list[Level]:
        plain = [item for item in place.elts if not any(found(ast.Call, item))]
        return [level for item in plain for level in self.levels_in(item)]


def _level_of_the_tests(description: Description) -> Level | None:
    """Tests are the one repetition of an input, after at most a line of single values."""
    *before, last = _of_the_input(description.layout)
    if not isinstance(last, Repeat) or isinstance(last.body[0], OneOf):
        return None
    heading = read_in(before)
    if any(one.level is not description.root for one in heading):
        return None
    is_alone = len(heading) <= 1 and all(isinstance(node, Line) for node in before)
    is_named = last.level.count.source.lower() in _COUNTS_OF_TESTS
    has_several_lines = len(_of_the_input(last.body)) > 1
    if last.until is not None or (is_alone and is_named):
        return last.level
    has_lists = any(one.level is not last.level for one in read_in(last.body))
    return last.level if has_several_lines and has_lists and (is_alone or is_named) else None


def _of_the_input(nodes: Sequence[Node]) -> list[Node]:
    return [node for node in nodes if not isinstance(node, Code | Output)]
