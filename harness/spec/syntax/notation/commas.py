"""Whether a comma lists two operands, as in `1 <= a, b <= n`, or ends a rule."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from harness.spec.syntax.notation.dots import Row, is_count
from harness.spec.syntax.notation.symbols import FALLING, RISING
from harness.spec.syntax.notation.tree import (
    Chain,
    Element,
    Index,
    Run,
    Unreadable,
    free_indices,
    is_constant,
    listed,
    same,
)
from harness.spec.syntax.notation.vocabulary import Vocabulary

_DOUBT = "a comma here may end a rule or list two names: put `;` between two rules"

Place = list[ast.expr]


def chains_of(row: Row, vocabulary: Vocabulary) -> list[Chain]:
    """Cut a row of operands, signs and commas into its rules."""
    places: list[Place] = [[row.terms[0]]]
    signs = []
    for join, term in zip(row.joins, row.terms[1:]):
        if join == ",":
            places[-1].append(term)
        else:
            places.append([term])
            signs.append(join)
    chains = [Chain([listed(*places[0])], [])]
    for number, place in enumerate(places[1:]):
        chain = chains[-1]
        chain.signs.append(signs[number])
        cut = None
        if len(place) > 1 and number + 1 < len(signs):
            comma = _Commas(vocabulary, chains, place, signs[number + 1], places[number + 2])
            cut = comma.cut()
        chain.places.append(listed(*place[:cut]))
        if cut is not None:
            chains.append(Chain([listed(*place[cut:])], []))
    return chains


class _Commas:
    """The commas between two signs. `chains` are the rules so far, of which the last is open."""

    def __init__(
        self, vocabulary: Vocabulary, chains: list[Chain], place: Place, sign: str, after: Place
    ) -> None:
        self._vocabulary = vocabulary
        self._finished = chains[:-1]
        self._before = [operand for earlier in chains[-1].places for operand in earlier.elts]
        self._signs = chains[-1].signs
        self._place = place
        self._next_sign = sign
        self._next = after[0]

    def cut(self) -> int | None:
        """Return how many operands belong to the rule that ends here, or None if none ends."""
        if not self._could_be_a_list():
            return self._only_cut()
        if len(self._signs) == 1 and all(map(is_constant, self._before)):
            # `1 <= a` is no whole rule, unless what follows is about `a` again.
            if len(self._place) == 2 and self._share_a_name(*self._place):
                raise Unreadable(_DOUBT)
            return None
        if not self._are_alike(self._place):
            return self._only_cut()
        is_bounded = self._is_a_bound(self._next) or (
            len(self._signs) == 1 and self._is_a_bound(self._before[0])
        )
        is_mirrored = self._share_a_name(self._before[0], self._next)
        named_earlier = self._vocabulary.names_in(*self._finished)
        is_new = named_earlier.isdisjoint(self._vocabulary.names_in(*self._place))
        if (is_bounded and is_new) or is_mirrored:
            return None
        raise Unreadable(_DOUBT)

    def _could_be_a_list(self) -> bool:
        signs = {self._signs[-1], self._next_sign}
        if not (signs.issubset(RISING) or signs.issubset(FALLING)):
            return False
        if any(is_constant(operand) or is_count(operand) for operand in self._place):
            return False
        # No chain that goes one way comes to the same operand twice.
        operands = [*self._before, *self._place, self._next]
        named = [operand for operand in operands if not is_constant(operand)]
        return not any(same(one, other) for at, one in enumerate(named) for other in named[:at])

    def _only_cut(self) -> int:
        place = self._place
        if len(place) == 2:
            return 1
        cuts = [
            cut
            for cut in range(1, len(place))
            if self._are_alike(place[:cut]) and self._are_alike(place[cut:])
        ]
        if len(cuts) > 1:
            # In `1 <= a <= n, b, c >= 1` the chain has its upper bound.
            cuts = [cut for cut in cuts if cut == 1 and len(self._signs) > 1]
        if len(cuts) != 1:
            raise Unreadable(_DOUBT)
        return cuts[0]

    def _are_alike(self, operands: Sequence[ast.expr]) -> bool:
        """Whether they could be listed together: all numbers, or all names of one level."""
        if len(operands) == 1:
            return True
        if all(is_constant(operand) for operand in operands):
            return self._signs[-1] in ("=", "!=")
        names = [self._vocabulary.names_in(operand) for operand in operands]
        if not all(map(_is_simple, operands)) or (len(set(map(frozenset, names))) < len(names)):
            return all(isinstance(operand, Index) for operand in operands)
        return len({self._vocabulary.deepest([operand]) for operand in operands}) == 1

    def _is_a_bound(self, operand: ast.expr) -> bool:
        """Whether it stays the same while the listed operands vary."""
        if is_constant(operand):
            return True
        if free_indices(*self._place) and not self._vocabulary.names_in(*self._place):
            return not free_indices(operand)
        level = self._vocabulary.deepest([operand])
        return not self._vocabulary.deepest(self._place).encloses(level)

    def _share_a_name(self, one: ast.expr, other: ast.expr) -> bool:
        if isinstance(one, Element) and isinstance(other, Element):
            return False
        return not self._vocabulary.names_in(one).isdisjoint(self._vocabulary.names_in(other))


def _is_simple(operand: ast.expr) -> bool:
    if isinstance(operand, ast.Call) and len(operand.args) == 1:
        return _is_simple(operand.args[0])
    return isinstance(operand, (ast.Name, Element, Index, Run))
