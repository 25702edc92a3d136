"""What the indices of a claim run over, and which of its premises narrow that."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from harness.spec.syntax.description import Level
from harness.spec.syntax.notation.linear import difference, integer, plus
from harness.spec.syntax.notation.links import Claim
from harness.spec.syntax.notation.numbering import bound_in, offset_in, without_positions
from harness.spec.syntax.notation.scope import Scope
from harness.spec.syntax.notation.tree import (
    Chain,
    Element,
    Index,
    Letter,
    Series,
    Unreadable,
    call,
    free_indices,
    link,
)
from harness.spec.syntax.notation.vocabulary import USUAL_INDICES


class Subscript(NamedTuple):
    written: ast.expr
    # The same, counted from 1 among `length` turns of a level, or with no level, letters.
    position: ast.expr
    length: ast.expr
    level: Level | None


class Use(NamedTuple):
    """A subscript whose position is an index plus `offset`."""

    name: str
    offset: int
    subscript: Subscript


def subscripted(*trees: ast.AST) -> Iterator[Element | Letter]:
    """Yield the elements and letters that have a free index, each after those within it."""
    free = set(free_indices(*trees))

    def visit(node: ast.AST, free: set[str]) -> Iterator[Element | Letter]:
        inner = free.difference(node.indices) if isinstance(node, Series) else free
        for child in ast.iter_child_nodes(node):
            yield from visit(child, inner)
        if isinstance(node, (Element, Letter)) and free.intersection(free_indices(node)):
            yield node

    for tree in trees:
        yield from visit(tree, free)


def subscripts_in(scope: Scope, *trees: ast.expr) -> Iterator[Subscript]:
    for node in subscripted(*trees):
        if isinstance(node, Letter):
            yield Subscript(node.position, node.position, call("len", node.text), None)
            continue
        for written, (position, level) in zip(node.subscripts, scope.positions(node)):
            yield Subscript(written, position, level.written_count, level)


def uses_of(index: str, scope: Scope, *trees: ast.expr) -> list[Use]:
    uses = []
    for subscript in subscripts_in(scope, *trees):
        running = offset_in(subscript.position)
        if running and running[0] == index:
            uses.append(Use(index, running[1], subscript))
    return uses


def anchor(uses: Sequence[Use]) -> Use:
    """Return the use that the others are taken as neighbours of."""
    return min(uses, key=lambda use: (not isinstance(use.subscript.written, Index), use.offset))


def with_binding_premises(claim: Claim, scope: Scope) -> Claim:
    """Leave out the premises about other indices, and the ranges that span a whole list."""
    test = claim.test
    indices = free_indices(test)
    for _ in claim.premises:
        linked = [each for each in claim.premises if set(free_indices(each)) & set(indices)]
        indices = free_indices(test, *linked)
    premises = [each for each in claim.premises if set(free_indices(each)).issubset(indices)]
    _require_ranges(test, premises, scope)
    premises = [premise for premise in premises if not isinstance(premise, Index)]
    for index in indices:
        uses = uses_of(index, scope, test)
        if uses and index not in free_indices(*premises):
            premises += _usual_range(anchor(uses))
        if uses and not isinstance(test, Chain):
            # After an `or`, a neighbour that is not there may never be looked at.
            uses = [anchor(uses)]
        uses = uses or uses_of(index, scope, *premises)
        premises = [each for each in premises if not any(_implies(use, each) for use in uses)]
    return Claim(test, tuple(premises))


def _require_ranges(test: ast.expr, premises: Sequence[ast.expr], scope: Scope) -> None:
    """Refuse a subscript that may be a misspelt name, and a position before the first."""
    stated = free_indices(*premises)
    for index in free_indices(test):
        if index[0] not in USUAL_INDICES and index not in stated:
            raise Unreadable(unknown(index, scope))
    for bound in filter(None, map(bound_in, premises)):
        least = integer(bound.limit)
        for use in uses_of(bound.name, scope, test):
            if not bound.upper and least is not None and least + use.offset < 1:
                raise Unreadable(f"with {bound.name} = {least} it names a value before the first")


def unknown(index: str, scope: Scope) -> str:
    if index.upper() in scope.vocabulary:
        return f"{index} is unknown. Letter case counts: write {index.upper()}"
    return f"{index} is unknown. If it is a position, give its range: `(1 <= {index} <= n)`"


def _usual_range(use: Use) -> list[ast.expr]:
    """An index with no range runs over the subscripts, so `A_{i+1}` is never the first value."""
    subscript = use.subscript
    shift = difference(subscript.written, subscript.position) or 0
    index = Index(use.name)
    return [
        link(plus(ast.Constant(1), shift), "<=", index),
        link(index, "<=", plus(subscript.length, shift)),
    ]


def _implies(use: Use, premise: ast.expr) -> bool:
    """Whether a premise holds wherever the value that this use picks exists."""
    bound = bound_in(premise)
    if bound is None or bound.name != use.name:
        return False
    position = plus(bound.limit, use.offset)
    if bound.upper:
        room = difference(position, without_positions(use.subscript.length))
    else:
        room = difference(ast.Constant(1), position)
    return room is not None and room >= 0
