"""From a claim with indices to a plain rule.

Where it can be, a claim is put row by row: `A_i < B_i` becomes `A < B`, which a generator can
build. Any other gets a loop for each index.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from contextlib import suppress

from harness.spec.syntax.description import Level
from harness.spec.syntax.expression import called
from harness.spec.syntax.functions import AGGREGATES
from harness.spec.syntax.notation import loops, pairs
from harness.spec.syntax.notation.links import Claim, links_of
from harness.spec.syntax.notation.numbering import Numbering
from harness.spec.syntax.notation.scope import Row, Scope, Unaligned
from harness.spec.syntax.notation.symbols import MIRRORED, SIGNS
from harness.spec.syntax.notation.tree import (
    Element,
    Index,
    Letter,
    Series,
    Unreadable,
    all_of,
    any_of,
    call,
    found,
    free_indices,
    link,
    named,
    negation,
    sides,
)
from harness.spec.syntax.notation.uses import (
    anchor,
    subscripted,
    uses_of,
    with_binding_premises,
)
from harness.spec.syntax.notation.vocabulary import Vocabulary

_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}
_ORDERS = {"<": "increasing", "<=": "nondecreasing", ">": "decreasing", ">=": "nonincreasing"}
# What a term counts for, outside the limits of its series.
_NEUTRAL = {"sum": 0, "prod": 1, "gcd": 0, "any": False, "all": True}


def plain_rule(claim: Claim, vocabulary: Vocabulary, numbering: Numbering) -> ast.expr:
    try:
        return _plain(claim, Scope(vocabulary, numbering, _series))
    except Unaligned:
        cure = "write it with `sum(a)`, `a[i + 1]` and the like, or with `holds`"
        raise Unreadable(f"its positions do not go with those of one list: {cure}") from None


def _plain(claim: Claim, scope: Scope) -> ast.expr:
    if not claim.premises and _is_plain_already(claim.test):
        return scope.plain(claim.test)
    different = pairs.differs_from_itself(claim.test)
    if different:
        claim = Claim(claim.test, (*claim.premises, different))
    binding = with_binding_premises(claim, scope)
    quick = pairs.in_one_pass(binding)
    if quick:
        with suppress(Unaligned):
            return _by_rows(with_binding_premises(quick, scope), scope)
    with suppress(Unaligned):
        return _by_rows(binding, scope)
    if not claim.premises:
        pairs.require_clear(claim.test)
    return call(
        "all", loops.over_indices(binding, scope, _bare_levels(claim.test, scope.vocabulary))
    )


def _is_plain_already(test: ast.expr) -> bool:
    """Whether it has no index in a subscript, but for the `i` in `a[i]` that any rule may use."""
    for node in subscripted(test):
        if isinstance(node, Letter) or not node.in_brackets or len(node.subscripts) > 1:
            return False
        if free_indices(node) != ["i"]:
            return False
    return True


def _by_rows(claim: Claim, scope: Scope) -> ast.expr:
    indices = free_indices(claim.test, *claim.premises)
    scope = _with_rows(claim, indices, scope)
    others = [index for index in indices if index not in scope.rows]
    is_the_usual_i = others == ["i"] and not scope.rows and not any(subscripted(claim.test))
    if others and not is_the_usual_i:
        if not any(found(Letter, claim.test)):
            raise Unaligned
        return call("all", loops.over_indices(claim, scope, []))
    test = scope.plain(claim.test)
    excuses = [scope.plain(_opposite(premise)) for premise in claim.premises]
    return any_of([*excuses, test]) if excuses else _as_an_order(test)


def _with_rows(claim: Claim, indices: Sequence[str], scope: Scope) -> Scope:
    """Tie each index to the level whose rows it counts."""
    trees = claim.test, *claim.premises
    bare = [level for tree in trees for level in _bare_levels(tree, scope.vocabulary)]
    rows = dict(scope.rows)
    for index in indices:
        uses = uses_of(index, scope, *trees)
        levels = {use.subscript.level for use in uses}
        if len(levels) > 1:
            raise Unaligned
        level = levels.pop() if levels else None
        if level is None:
            continue
        this_row = anchor(uses_of(index, scope, claim.test) or uses)
        if level in bare and not isinstance(this_row.subscript.written, Index):
            raise Unaligned
        rows[index] = Row(level, -this_row.offset)
    if not rows:
        return scope
    deepest = max(rows, key=lambda index: len(rows[index].level.path))
    innermost = rows[deepest].level
    row_levels = {row.level for row in rows.values()}
    if len(row_levels) < len(rows) or not row_levels.issubset(innermost.path):
        raise Unaligned
    has_a_name = "i" not in scope.vocabulary and set(bare).issubset(innermost.path)
    return scope._replace(rows=rows, counted=deepest if has_a_name else None)


def _bare_levels(node: ast.AST, vocabulary: Vocabulary) -> list[Level]:
    """Return the levels of the names with no subscript, which stand for the value in each row."""

    def names(node: ast.AST) -> Iterator[str]:
        is_whole = isinstance(node, ast.Call) and called(node) in AGGREGATES and len(node.args) == 1
        if isinstance(node, ast.Name) and node.id in vocabulary:
            yield node.id
        elif not is_whole and not isinstance(node, Series):
            for child in ast.iter_child_nodes(node):
                yield from names(child)

    return [vocabulary.level(name) for name in names(node)]


def _opposite(premise: ast.expr) -> ast.expr:
    comparison = sides(premise)
    if comparison is None or comparison[1] not in _OPPOSITES:
        return negation(premise)
    left, sign, right = comparison
    if isinstance(right, Index) and not isinstance(left, Index):
        return link(right, MIRRORED[_OPPOSITES[sign]], left)
    return link(left, _OPPOSITES[sign], right)


def _as_an_order(test: ast.expr) -> ast.expr:
    """Write `a < a[i + 1]` and its like as `increasing(a)`."""
    if not isinstance(test, ast.Compare):
        return test
    pair = ast.unparse(test.left), ast.unparse(test.comparators[0])
    name = min(pair, key=len)
    for sign in _ORDERS:
        if isinstance(test.ops[0], SIGNS[sign]) and name.isidentifier():
            if pair in ((name, f"{name}[i + 1]"), (f"{name}[i - 1]", name)):
                return call(_ORDERS[sign], named(name))
            if pair in ((f"{name}[i + 1]", name), (name, f"{name}[i - 1]")):
                return call(_ORDERS[MIRRORED[sign]], named(name))
    return test


def _series(series: Series, scope: Scope) -> ast.expr:
    outer = free_indices(series)
    if set(outer).issubset(scope.rows):
        with suppress(Unaligned):
            return _series_by_rows(series, scope)
    if not set(outer).issubset(scope.names) or len(series.arguments) > 1:
        raise Unaligned
    if series.function not in (*_NEUTRAL, "min", "max") or not any(subscripted(*series.arguments)):
        raise Unaligned
    claim = Claim(series.arguments[0], (*links_of(series.premises), *map(Index, scope.names)))
    claim = with_binding_premises(claim, scope)
    bare = _bare_levels(claim.test, scope.vocabulary)
    terms = loops.over_indices(claim, scope._replace(rows={}), bare)
    return call(series.function, ast.Starred(terms) if series.function == "gcd" else terms)


def _series_by_rows(series: Series, scope: Scope) -> ast.expr:
    if len(series.indices) > 1 and len(series.arguments) == 1:
        if not series.premises and set(series.indices) & {*scope.rows, *scope.names}:
            raise Unreadable(r"say which index the sum runs over, as in `\sum_j A_{i,j}`")
        return _series_by_rows(_nested(series), scope)
    rows = {index: scope.rows[index] for index in free_indices(series)}
    scope = Scope(scope.vocabulary, scope.numbering, _series, rows)
    terms = [_term(argument, series, scope) for argument in series.arguments]
    return call(series.function, *terms)


def _nested(series: Series) -> Series:
    """Make a series over two indices into one of series."""
    if series.function not in (*_NEUTRAL, "min", "max"):
        raise Unaligned
    in_order = free_indices(*found(Element, *series.arguments), *map(Index, series.indices))
    *others, last = [index for index in in_order if index in series.indices]
    premises = links_of(series.premises)
    its_own = [premise for premise in premises if last in free_indices(premise)]
    inner = Series(series.function, series.arguments, [last], its_own)
    return Series(series.function, [inner], others, [p for p in premises if p not in its_own])


def _term(argument: ast.expr, series: Series, scope: Scope) -> ast.expr:
    own = [index for index in free_indices(argument) if index in series.indices]
    if len(own) > 1 or (not own and len(series.arguments) == 1):
        raise Unaligned
    if not own:
        return scope.plain(argument)
    claim = Claim(argument, (*links_of(series.premises), *map(Index, scope.rows)))
    claim = with_binding_premises(claim, scope)
    scope = _with_rows(claim, own, scope)
    if own[0] not in scope.rows or not set(free_indices(*claim.premises)).issubset(scope.rows):
        raise Unaligned
    if not all(row.level.encloses(scope.rows[own[0]].level) for row in scope.rows.values()):
        # It runs down a column, while an outer index stays on its place in the rows.
        raise Unaligned
    term = scope.plain(argument)
    if not claim.premises:
        return term
    if series.function not in _NEUTRAL:
        raise Unaligned
    inside = all_of([scope.plain(premise) for premise in claim.premises])
    return ast.IfExp(inside, term, ast.Constant(_NEUTRAL[series.function]))
