"""Which subscript the first value of each list has.

It is 1, unless a rule runs through all of the list from another start, as `a_0, …, a_{N-1}` does.
"""

from __future__ import annotations

import ast
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from harness.spec.syntax.description import Level
from harness.spec.syntax.notation.linear import difference, integer, plus
from harness.spec.syntax.notation.links import Claim, links_of
from harness.spec.syntax.notation.symbols import FALLING, RISING
from harness.spec.syntax.notation.tree import (
    Element,
    Index,
    Series,
    Unreadable,
    found,
    free_indices,
    named,
    sides,
    with_children,
)
from harness.spec.syntax.notation.vocabulary import Vocabulary


class Bound(NamedTuple):
    """The least or the greatest value that a premise allows an index."""

    name: str
    limit: ast.expr
    upper: bool


def bound_in(premise: ast.expr) -> Bound | None:
    """Return what a premise says, if it bounds an index by no other index."""
    comparison = sides(premise)
    if comparison is None or comparison[1] not in (*RISING, *FALLING):
        return None
    left, sign, right = comparison
    upper = sign in RISING
    if not isinstance(left, Index):
        left, right, upper = right, left, not upper
    limit = without_positions(right)
    if not isinstance(left, Index) or free_indices(limit):
        return None
    if sign in ("<", ">"):
        limit = plus(limit, -1 if upper else 1)
    return Bound(left.name, limit, upper)


def without_positions(node: ast.expr) -> ast.expr:
    """Write `K_i` as `K`, as the count of a list in the layout does."""
    if isinstance(node, Element) and all(isinstance(each, Index) for each in node.subscripts):
        return named(node.name)
    return with_children(node, without_positions)


def offset_in(subscript: ast.expr) -> tuple[str, int] | None:
    """Return the index and the number of a subscript such as `i + 1`."""
    for index in free_indices(subscript)[:1]:
        offset = difference(subscript, Index(index))
        if offset is not None:
            return index, offset
    return None


class Numbering:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._firsts: dict[Level, dict[str, int]] = {}

    def learn(self, claims: Iterable[Claim]) -> None:
        """Note what the claims of one line show."""
        ends: dict[tuple[str, Level], list[ast.expr]] = {}
        for test, premises in claims:
            ranges = [premise for series in found(Series, test) for premise in series.premises]
            bounds = list(filter(None, map(bound_in, (*premises, *links_of(ranges)))))
            for element in found(Element, test):
                levels = () if element.in_brackets else self._vocabulary.levels_of(element)
                for subscript, level in zip(element.subscripts, levels):
                    ends.setdefault((element.name, level), []).extend(_ends(subscript, bounds))
        for (name, level), subscripts in ends.items():
            first = _first_of_all(subscripts, level)
            if (
                first is not None
                and self._firsts.setdefault(level, {}).setdefault(name, first) != first
            ):
                raise Unreadable(f"an earlier rule numbers {name} from another start")

    def first(self, element: Element, level: Level) -> int:
        firsts = self._firsts.get(level, {})
        if element.in_brackets or not firsts:
            return 1
        if element.name in firsts:
            return firsts[element.name]
        shared = set(firsts.values())
        return shared.pop() if len(shared) == 1 else 1


def _ends(subscript: ast.expr, bounds: Sequence[Bound]) -> list[ast.expr]:
    """Return the least and the greatest values of a subscript, where they are known."""
    running = offset_in(subscript)
    if running is None:
        fixed = without_positions(subscript)
        return [] if free_indices(fixed) else [fixed]
    index, offset = running
    return [plus(bound.limit, offset) for bound in bounds if bound.name == index]


def _first_of_all(subscripts: Sequence[ast.expr], level: Level) -> int | None:
    """Return the least of the subscripts, if they span exactly as many positions as there are."""
    numbers = [number for number in map(integer, subscripts) if number is not None]
    beyond = [difference(subscript, level.written_count) for subscript in subscripts]
    excesses = [excess for excess in beyond if excess is not None]
    if numbers and excesses and max(excesses) == min(numbers) - 1:
        return min(numbers)
    return None
