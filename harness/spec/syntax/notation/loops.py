"""A claim as `(… for i in range(…))`, which can say anything but is only checked, not built."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from harness.spec.syntax.description import Level
from harness.spec.syntax.notation.linear import difference, plus
from harness.spec.syntax.notation.links import Claim
from harness.spec.syntax.notation.numbering import bound_in
from harness.spec.syntax.notation.scope import Scope, Unaligned
from harness.spec.syntax.notation.tree import (
    Element,
    Index,
    Unreadable,
    between,
    call,
    found,
    free_indices,
    named,
    same,
)
from harness.spec.syntax.notation.uses import (
    Subscript,
    anchor,
    subscripted,
    subscripts_in,
    unknown,
    uses_of,
)


def over_indices(claim: Claim, scope: Scope, bare: Sequence[Level]) -> ast.expr:
    """Loop over each index that is no row. `bare` are the levels of names with no subscript."""
    trees = *claim.premises, claim.test
    indices = [
        index
        for index in free_indices(*reversed(trees))
        if index not in {*scope.rows, *scope.names}
    ]
    if not indices:
        raise Unaligned
    subscripts = [
        subscript
        for subscript in subscripts_in(scope, *trees)
        if set(free_indices(subscript.position)).intersection(indices)
    ]
    _require_whole_lists(trees, subscripts, bare, scope)
    scope = scope._replace(names={**scope.names, **_loop_names(indices, trees, scope)})
    loops = []
    ranges = {}
    for place, index in enumerate(indices):
        first, last = ranges[index] = _range(index, claim, scope)
        if set(free_indices(first, last)).intersection(indices[place:]):
            raise Unaligned
        values = call("range", scope.plain(first), scope.plain(plus(last, 1)))
        loops.append(ast.comprehension(named(scope.names[index]), values, [], 0))
    # A rule says nothing of a position that is not there.
    guards: list[ast.expr] = [
        between(ast.Constant(1), subscript.position, subscript.length)
        for subscript in subscripts
        if not _is_always_there(subscript, ranges)
    ]
    plain_guards = {ast.dump(guard): scope.plain(guard) for guard in (*guards, *claim.premises)}
    loops[-1].ifs = list(plain_guards.values())
    return ast.GeneratorExp(scope.plain(claim.test), loops)


def _require_whole_lists(
    trees: Sequence[ast.expr], subscripts: Sequence[Subscript], bare: Sequence[Level], scope: Scope
) -> None:
    """Nothing else in the rule may change from one turn of a looped level to the next."""
    vocabulary = scope.vocabulary
    looped = {subscript.level for subscript in subscripts if subscript.level}
    elements = [node for node in subscripted(*trees) if isinstance(node, Element)]
    around = [vocabulary.levels_of(element)[0].outer for element in found(Element, *trees)]
    counts = [level.written_count for level in looped]
    in_counts = [vocabulary.level(name) for name in vocabulary.names_in(*counts)]
    if any(looped.intersection(level.path) for level in (*bare, *around, *in_counts)):
        raise Unaligned
    is_triangle = any(node.id == "i" for node in found(ast.Name, *counts)) and "i" not in vocabulary
    if is_triangle or (looped and any(vocabulary.is_optional(each.name) for each in elements)):
        raise Unaligned


def _loop_names(indices: Sequence[str], trees: Sequence[ast.expr], scope: Scope) -> dict[str, str]:
    taken = {node.id for node in found(ast.Name, *trees)}
    taken.update(scope.names.values())
    taken.update("i" if scope.rows else "")
    names = {}
    for index in indices:
        name = index if index.isidentifier() else "k"
        while name in taken or name in scope.vocabulary or (name != index and name in indices):
            name += name[0]
        taken.add(name)
        names[index] = name
    return names


def _range(index: str, claim: Claim, scope: Scope) -> tuple[ast.expr, ast.expr]:
    uses = uses_of(index, scope, claim.test) or uses_of(index, scope, *claim.premises)
    if uses:
        use = anchor(uses)
        return plus(ast.Constant(1), -use.offset), plus(use.subscript.length, -use.offset)
    bounds = [bound for bound in map(bound_in, claim.premises) if bound and bound.name == index]
    lows = [bound.limit for bound in bounds if not bound.upper]
    highs = [bound.limit for bound in bounds if bound.upper]
    if not lows or not highs:
        raise Unreadable(unknown(index, scope))
    return _rounded("ceil", lows[0]), _rounded("floor", highs[0])


def _rounded(function: str, limit: ast.expr) -> ast.expr:
    return call(function, limit) if any(found(ast.Div, limit)) else limit


def _is_always_there(subscript: Subscript, ranges: dict[str, tuple[ast.expr, ast.expr]]) -> bool:
    for index, (first, last) in ranges.items():
        offset = difference(subscript.position, Index(index))
        if offset is not None and same(plus(first, offset), ast.Constant(1)):
            return difference(plus(last, offset), subscript.length) == 0
    return False
