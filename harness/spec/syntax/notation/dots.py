"""Working out what an ellipsis stands for, from the terms on its two sides."""

from __future__ import annotations

import ast
from typing import NamedTuple

from harness.spec.syntax.notation.linear import at, difference, integer, plus
from harness.spec.syntax.notation.tree import (
    Dots,
    Element,
    Index,
    Run,
    Series,
    Unreadable,
    between,
    found,
    operands_of,
    same,
    with_children,
)

_UNCLEAR = "the dots are unclear: count up by one, as in `A_1 + A_2 + … + A_N`"


class Row(NamedTuple):
    """Terms, with what stands between each two."""

    terms: list[ast.expr]
    joins: list[str]


def with_runs(row: Row, label: str) -> Row:
    """Replace each ellipsis, and the terms that lead to it and from it, by a run.

    `label` sets the indices of these runs apart from all others in the rule.
    """
    terms = list(row.terms)
    joins = list(row.joins)
    while any(isinstance(term, Dots) for term in terms):
        place = [type(term) for term in terms].index(Dots)
        if not 0 < place < len(terms) - 1 or joins[place - 1] != joins[place]:
            raise Unreadable(_UNCLEAR)
        index = Index(f"…{label}.{place}")
        run = _run(terms[place - 1], terms[place + 1], index, joins[place])
        start = place - 1
        while start > 0 and joins[start - 1] == run.join and _follows(run, terms[start - 1], -1):
            run.first = plus(run.first, -1)
            start -= 1
        end = place + 1
        while end < len(joins) and joins[end] == run.join and _follows(run, terms[end + 1], 1):
            run.last = plus(run.last, 1)
            end += 1
        terms[start : end + 1] = [run]
        del joins[start:end]
    return Row(terms, joins)


def as_series(function: str, run: Run) -> Series:
    return Series(function, [run.term], [run.index.name], [between(run.first, run.index, run.last)])


def is_count(node: ast.expr) -> bool:
    """Whether this is a run of plain numbers, as `1, 2, …, N` is."""
    return isinstance(node, Run) and node.join == "," and node.term is node.index


def _run(left: ast.expr, right: ast.expr, index: Index, join: str) -> Run:
    ends = _differing_subscripts(left, right)
    if ends is None and integer(left) is not None:
        run = Run(index, index, left, right, join)
    elif ends is not None:
        first, last = ends
        run = Run(_general_term(left, right, first, index), index, first, last, join)
    else:
        raise Unreadable(_UNCLEAR)
    length = difference(run.last, run.first)
    goes_down = length < 0 if length is not None else integer(run.last) is not None
    if goes_down or not _alike(at(run.term, index.name, run.last), right):
        raise Unreadable(_UNCLEAR)
    return run


def _differing_subscripts(left: ast.expr, right: ast.expr) -> tuple[ast.expr, ast.expr] | None:
    for one, other in zip(found(Element, left), found(Element, right)):
        for first, last in zip(one.subscripts, other.subscripts):
            if difference(first, last) != 0:
                return first, last
    return None


def _general_term(left: ast.expr, right: ast.expr, first: ast.expr, index: Index) -> ast.expr:
    """Return the left term, with the index in each subscript that the right one has changed."""
    if same(left, right):
        return left
    offset = difference(left, first)
    if offset is not None:
        return plus(index, offset)
    counterparts = dict(zip(operands_of(left), operands_of(right)))

    def general(part: ast.expr) -> ast.expr:
        return _general_term(part, counterparts.get(part, part), first, index)

    return with_children(left, general)


def _alike(one: ast.expr, other: ast.expr) -> bool:
    """Whether two terms are the same, but for the way in which their subscripts are written."""
    if difference(one, other) == 0:
        return True
    ours = operands_of(one)
    theirs = operands_of(other)
    if len(ours) != len(theirs) or not same(_hollow(one), _hollow(other)):
        return False
    return all(map(_alike, ours, theirs))


def _hollow(node: ast.expr) -> ast.expr:
    """Return a node with its kind, its name and its sign, but without its operands."""
    return with_children(node, lambda child: Dots() if isinstance(child, ast.expr) else child)


def _follows(run: Run, term: ast.expr, step: int) -> bool:
    """Whether a term takes a run one step further. One that would skip some is refused."""
    end = run.first if step < 0 else run.last
    if _alike(at(run.term, run.index.name, plus(end, step)), term):
        return True
    neighbour = at(run.term, run.index.name, end)
    ends = (end, term) if run.term is run.index else _differing_subscripts(neighbour, term)
    is_of_the_run = ends and _alike(at(run.term, run.index.name, ends[1]), term)
    if ends and is_of_the_run and difference(*ends) is not None:
        raise Unreadable(_UNCLEAR)
    return False
