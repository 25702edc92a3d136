"""Writing a tree as plain Python, once it is known what each of its indices runs over."""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping
from typing import NamedTuple

from harness.spec.syntax.description import Level
from harness.spec.syntax.notation import tree
from harness.spec.syntax.notation.linear import difference, integer, plus
from harness.spec.syntax.notation.numbering import Numbering, offset_in
from harness.spec.syntax.notation.symbols import SIGNS
from harness.spec.syntax.notation.tree import (
    Chain,
    Element,
    Index,
    Letter,
    Series,
    Unreadable,
    all_of,
    named,
)
from harness.spec.syntax.notation.vocabulary import Vocabulary


class Unaligned(Exception):
    """An index does not go row by row with the values that it picks, and so needs a loop."""


class Row(NamedTuple):
    """An index that is a level's position plus `shift`. A plain rule need not mention it."""

    level: Level
    shift: int


class Scope(NamedTuple):
    vocabulary: Vocabulary
    numbering: Numbering
    # How a series within the tree is written.
    series: Callable[[Series, Scope], ast.expr]
    rows: Mapping[str, Row] = {}
    # The name that each other index has in the plain rule.
    names: Mapping[str, str] = {}
    # The row whose position a plain rule calls `i`, if there is one.
    counted: str | None = None

    def plain(self, node: ast.expr) -> ast.expr:
        if isinstance(node, Index):
            return self._index(node.name)
        if isinstance(node, Element):
            return self._element(node)
        if isinstance(node, Letter):
            _require_a_position(node.position, "a letter")
            return ast.Subscript(
                self.plain(node.text), plus(self.plain(node.position), -1), ast.Load()
            )
        if isinstance(node, Series):
            return self.series(node, self)
        if isinstance(node, Chain):
            return self._chain(node)
        if type(node).__module__ not in ("ast", "_ast"):
            raise Unreadable("dots and intervals cannot stand there: write a rule for each part")
        running = offset_in(node) if isinstance(node, ast.BinOp) else None
        if running:
            return plus(self._index(running[0]), running[1])
        return tree.with_children(node, self.plain)

    def positions(self, element: Element) -> list[tuple[ast.expr, Level]]:
        """Return each subscript as a position from 1, with the level that it counts in."""
        levels = self.vocabulary.levels_of(element)
        return [
            (plus(subscript, 1 - self.numbering.first(element, level)), level)
            for subscript, level in zip(element.subscripts, levels)
        ]

    def open_positions(self, element: Element) -> list[tuple[ast.expr, Level]]:
        """Return the positions that are left, after those that only say "in this row"."""
        positions = self.positions(element)
        while positions and self._is_this_row(*positions[0]):
            del positions[0]
        return positions

    def _is_this_row(self, position: ast.expr, level: Level) -> bool:
        for index, row in self.rows.items():
            if row.level is level and difference(Index(index), position) == row.shift:
                return True
        return False

    def _index(self, name: str) -> ast.expr:
        if name not in self.rows:
            return named(self.names.get(name, name))
        if name != self.counted:
            raise Unaligned
        return plus(named("i"), self.rows[name].shift)

    def _element(self, element: Element) -> ast.expr:
        positions = [self.plain(position) for position, _ in self.open_positions(element)]
        if not positions:
            return named(element.name)
        for position in positions:
            _require_a_position(position, f"a value of {element.name}")
        # After a text, one number in brackets would pick a letter.
        is_single = len(positions) == 1 and not self.vocabulary.is_text(element.name)
        inside = positions[0] if is_single else tree.listed(*positions)
        return ast.Subscript(named(element.name), inside, ast.Load())

    def _chain(self, chain: Chain) -> ast.expr:
        operands = [operand for place in chain.places for operand in place.elts]
        plain = _with_digits if any(isinstance(each, Letter) for each in operands) else None
        places = [
            [self.plain(plain(operand) if plain else operand) for operand in place.elts]
            for place in chain.places
        ]
        signs = [SIGNS[sign]() for sign in chain.signs]
        if len(operands) == len(places):
            first, *others = (place[0] for place in places)
            return ast.Compare(first, signs, others)
        links: list[ast.expr] = []
        for lefts, sign, rights in zip(places, signs, places[1:]):
            links += [ast.Compare(left, [sign], [right]) for left in lefts for right in rights]
        return all_of(links)


def _require_a_position(position: ast.expr, what: str) -> None:
    number = integer(position)
    if number is not None and number < 1:
        raise Unreadable(f"{what} is named by one position from 1, unless a range says otherwise")


def _with_digits(operand: ast.expr) -> ast.expr:
    """Beside a letter, as in `s_i ∈ {0, 1}`, a digit is a letter too."""
    if isinstance(operand, ast.Tuple):
        return tree.listed(*map(_with_digits, operand.elts))
    if isinstance(operand, ast.Constant) and operand.value in range(10):
        return ast.Constant(str(operand.value))
    return operand
