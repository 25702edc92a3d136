"""Sums, products and other functions of a whole list, and the indices that they run over."""

from __future__ import annotations

import ast

from harness.spec.syntax import functions
from harness.spec.syntax.expression import COMPREHENSIONS, called
from harness.spec.syntax.notation.dots import as_series
from harness.spec.syntax.notation.tree import (
    Chain,
    Element,
    Index,
    Run,
    Series,
    Unreadable,
    between,
    call,
    conjuncts,
    found,
    free_indices,
    sides,
)
from harness.spec.syntax.notation.vocabulary import Vocabulary

_LIMITS = r"write the limits as in `\sum_{i=1}^{N} A_i`"


def with_limits(
    function: str, term: ast.expr, below: ast.expr | None, above: ast.expr | None
) -> ast.expr:
    """Return the series that a sign such as ∑ makes with what stands below and above it."""
    indices = free_indices(term)
    if below is None and above is None:
        return Series(function, [term], indices, []) if indices else call(function, term)
    if below is None:
        raise Unreadable(_LIMITS)
    if above is None:
        return _over_a_range(function, term, below)
    start = sides(below)
    if start and start[1] == "=" and isinstance(start[0], Index):
        index, first = start[0], start[2]
    elif len(indices) == 1 and not isinstance(below, Chain) and not free_indices(below):
        index, first = Index(indices[0]), below
    else:
        raise Unreadable(_LIMITS)
    return Series(function, [term], [index.name], [between(first, index, above)])


def _over_a_range(function: str, term: ast.expr, below: ast.expr) -> Series:
    letters = below.elts if isinstance(below, ast.Tuple) else [below]
    if all(isinstance(letter, Index) for letter in letters):
        return Series(function, [term], free_indices(below), [])
    ranges = conjuncts(below)
    if not all(isinstance(chain, Chain) and "=" not in chain.signs for chain in ranges):
        raise Unreadable(_LIMITS)
    places = [place for chain in found(Chain, below) for place in chain.places]
    indices = [each for place in places for each in place.elts if isinstance(each, Index)]
    if not indices:
        raise Unreadable(_LIMITS)
    return Series(function, [term], free_indices(*indices), ranges)


def require_outside(earlier: ast.expr, term: ast.expr, vocabulary: Vocabulary) -> None:
    """Refuse `∑ a + b`, where `b` may be meant to be summed too."""
    sums = [node for node in ast.walk(earlier) if isinstance(node, Series) or called(node) == "sum"]
    is_a_sum_itself = isinstance(term, Series) or called(term) == "sum"
    if not sums or is_a_sum_itself:
        return
    if vocabulary.deepest(sums).encloses(vocabulary.deepest([term])) or free_indices(term):
        raise Unreadable("where the sum ends is unclear: write brackets, as in `sum(a + b)`")


def of_a_call(node: ast.Call, vocabulary: Vocabulary) -> ast.expr:
    """`max(A_i)` and `max(A_1, …, A_N)` are series. `max(A_i, B_i)` is about one position."""
    function = called(node) or ""
    if function not in (*functions.AGGREGATES, "holds") or not node.args or node.keywords:
        return node
    first, *others = node.args
    if isinstance(first, Run) and not others:
        return as_series(function, first)
    if others and function in ("min", "max", "gcd"):
        return node
    is_text = isinstance(first, Element) and vocabulary.is_text(first.name)
    if is_text and function in ("len", "set", "sorted", "list"):
        return node
    has_positions = any(free_indices(element) for element in found(Element, node))
    if not has_positions or isinstance(first, (ast.List, ast.Set, *COMPREHENSIONS)):
        return node
    indices = free_indices(node)
    return Series(function, node.args, indices, []) if indices else node
