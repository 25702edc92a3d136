"""Claims about every two positions, put in a form that takes one pass over a list."""

from __future__ import annotations

import ast

from harness.spec.syntax.notation.linear import at, plus
from harness.spec.syntax.notation.links import Claim
from harness.spec.syntax.notation.symbols import FALLING, MIRRORED, RISING
from harness.spec.syntax.notation.tree import (
    Element,
    Index,
    Letter,
    Series,
    Unreadable,
    call,
    found,
    free_indices,
    link,
    listed,
    same,
    sides,
)


def in_one_pass(claim: Claim) -> Claim | None:
    """Return another claim that says the same, if each side has one of the two positions."""
    comparison = _comparison(claim.test)
    if comparison is None:
        return None
    left, sign, right = comparison
    ours = [index for index in free_indices(left) if index not in free_indices(right)]
    theirs = [index for index in free_indices(right) if index not in free_indices(left)]
    if len(ours) != 1 or len(theirs) != 1:
        return None
    about_them = [each for each in claim.premises if {*ours, *theirs} & set(free_indices(each))]
    order = _order(about_them, ours[0], theirs[0])
    if order is None:
        return None
    test = _whole_test(left, sign, right, Index(ours[0]), Index(theirs[0]), order)
    others = tuple(premise for premise in claim.premises if premise not in about_them)
    return Claim(test, others) if test else None


def differs_from_itself(test: ast.expr) -> ast.expr | None:
    """Return `i != j` for `A_i != A_j`, which statements take for granted."""
    comparison = _comparison(test)
    if comparison is None or comparison[1] != "!=":
        return None
    left, _, right = comparison
    ours, theirs = free_indices(left), free_indices(right)
    if ours == theirs or len(ours) != len(theirs) or set(ours) & set(theirs):
        return None
    for one, other in zip(ours, theirs):
        right = at(right, other, Index(one))
    if not same(left, right):
        return None
    if len(ours) == 1:
        return link(Index(ours[0]), "!=", Index(theirs[0]))
    return link(listed(*map(Index, ours)), "!=", listed(*map(Index, theirs)))


def require_clear(test: ast.expr) -> None:
    """Refuse `|x_i - x_j| >= 2` with no range, which may or may not be meant for `i = j`."""
    indices: dict[str, set[str]] = {}
    rows = [id(letter.text) for letter in found(Letter, test) if _is_a_cell(letter)]
    picks = [(each.name, each.subscripts) for each in found(Element, test) if id(each) not in rows]
    for letter in found(Letter, test):
        if not _is_a_cell(letter):
            picks.append((ast.dump(letter.text), [letter.position]))
    for name, subscripts in picks:
        if len(subscripts) == 1 and isinstance(subscripts[0], Index):
            indices.setdefault(name, set()).add(subscripts[0].name)
    if any(len(letters.intersection(free_indices(test))) > 1 for letters in indices.values()):
        raise Unreadable("say which two positions are meant: add `(i != j)` or `(i < j)`")


def _is_a_cell(letter: Letter) -> bool:
    """Whether it is picked by two indices, like a number of a grid."""
    return bool(free_indices(letter.text)) and bool(free_indices(letter.position))


def _comparison(test: ast.expr) -> tuple[ast.expr, str, ast.expr] | None:
    """`x_i != x_j or y_i != y_j` is a comparison of two pairs."""
    if not (isinstance(test, ast.BoolOp) and isinstance(test.op, ast.Or)):
        return sides(test)
    parts = [part for part in map(sides, test.values) if part and part[1] == "!="]
    if len(parts) < len(test.values):
        return None
    return listed(*(part[0] for part in parts)), "!=", listed(*(part[2] for part in parts))


def _order(premises: list[ast.expr], ours: str, theirs: str) -> str | None:
    """Return the sign that the premises put between two indices, or "" if there are none."""
    signs = set()
    for premise in premises:
        left, sign, right = sides(premise) or (premise, "", premise)
        if not isinstance(left, Index) or not isinstance(right, Index):
            return None
        if (left.name, right.name) == (theirs, ours):
            sign = MIRRORED.get(sign, "")
        elif (left.name, right.name) != (ours, theirs):
            return None
        signs.add(sign)
    if len(signs) > 1:
        signs.discard("!=")
    if len(signs) > 1 or not signs.issubset(("<", ">", "!=")):
        return None
    return signs.pop() if signs else ""


def _whole_test(
    left: ast.expr, sign: str, right: ast.expr, ours: Index, theirs: Index, order: str
) -> ast.expr | None:
    def over(function: str, term: ast.expr, index: Index) -> Series:
        return Series(function, [_hashable(term)], [index.name], [])

    here = at(right, theirs.name, ours)
    if sign == "!=" and same(left, here):
        return over("distinct", left, ours)
    if sign == "!=" and not order:
        return link(_hashable(right), "not in", over("set", left, ours))
    is_reversed = isinstance(here, ast.Tuple) and same(left, listed(*reversed(here.elts)))
    if sign == "!=" and (order == "!=" or is_reversed):
        return Series("apart", [_hashable(left), _hashable(here)], [ours.name], [])
    if sign not in (*RISING, *FALLING):
        return None
    if not order:
        return link(over("max" if sign in RISING else "min", left, ours), sign, right)
    if order != "!=" and same(left, here):
        following = at(left, ours.name, plus(ours, 1))
        return link(left, sign, following) if order == "<" else link(following, sign, left)
    return None


def _hashable(term: ast.expr) -> ast.expr:
    if isinstance(term, ast.Set) and len(term.elts) == 2:
        return listed(call("min", *term.elts), call("max", *term.elts))
    return term
