"""Intervals, congruences and the other relations, as plain comparisons."""

from __future__ import annotations

import ast
from dataclasses import dataclass

from harness.spec.syntax.notation.dots import is_count
from harness.spec.syntax.notation.linear import integer
from harness.spec.syntax.notation.symbols import FALLING, RISING, SIGNS
from harness.spec.syntax.notation.tree import (
    Chain,
    Run,
    Unreadable,
    all_of,
    is_constant,
    link,
    listed,
    negation,
)

_NEGATIONS = ("∉", "not in", "≢", "∤", "!=")


@dataclass(eq=False)
class Interval(ast.expr):
    """Each of its signs is `<` at an open end, and `<=` at a closed one."""

    low: ast.expr
    high: ast.expr
    signs: list[str]
    _fields = ("low", "high", "signs")


def comparisons(chain: Chain) -> ast.expr:
    """Return what a chain says, with no sign but those that Python has."""
    for place, sign in zip(chain.places, ["", *chain.signs]):
        numbers = [operand for operand in place.elts if is_constant(operand)]
        if numbers and len(place.elts) > 1 and sign not in ("=", "!="):
            raise Unreadable("a comma stands beside a number, where no rule begins or ends")
    if len(chain.signs) == 1:
        return _relation(chain.places[0].elts, chain.signs[0], chain.places[1].elts)
    operands = [operand for place in chain.places for operand in place.elts]
    is_special = any(isinstance(operand, Interval) or is_count(operand) for operand in operands)
    if is_special or not set(chain.signs).issubset(SIGNS):
        raise Unreadable("only comparisons make a chain: write a rule for each relation")
    for place, sign in zip(chain.places[1:], chain.signs):
        if sign == "=" and len(place.elts) > 1 and any(map(is_constant, place.elts)):
            raise Unreadable("to allow several values, write `x in (1, 2)` as a rule of its own")
    return _with_unequal(chain) if "!=" in chain.signs else chain


def congruence(chain: Chain, modulus: ast.expr) -> ast.expr:
    if len(chain.signs) > 1 or chain.signs[0] not in ("≡", "≢", "=", "!="):
        raise Unreadable("write a congruence as `a % m == 1`")
    sign = "!=" if chain.signs[0] in _NEGATIONS else "="
    lefts, rights = (place.elts for place in chain.places)
    if len(rights) > 1:
        raise Unreadable("write several remainders as `a % m in (1, 2)`")
    remainder = ast.BinOp(rights[0], ast.Mod(), modulus)
    number = integer(rights[0])
    is_reduced = number == 0 or (number is not None and 0 < number < (integer(modulus) or 0))
    remainders = listed(*(ast.BinOp(left, ast.Mod(), modulus) for left in lefts))
    return Chain([remainders, listed(rights[0] if is_reduced else remainder)], [sign])


def _relation(lefts: list[ast.expr], sign: str, rights: list[ast.expr]) -> ast.expr:
    right = rights[0]
    if sign in ("≡", "≢"):
        raise Unreadable("the congruence has no modulus: write it as `a % m == 1`")
    if sign in ("∣", "∤"):
        remainders = [ast.BinOp(whole, ast.Mod(), part) for part in lefts for whole in rights]
        return Chain([listed(*remainders), listed(ast.Constant(0))], ["=" if sign == "∣" else "!="])
    if sign == "=" and len(rights) > 1:
        if not all(map(is_constant, rights)):
            raise Unreadable("to allow several values, write `x in (a, b)`")
        return Chain([listed(*lefts), listed(listed(*rights))], ["in"])
    is_membership = sign in ("∈", "∉", "in", "not in")
    if isinstance(right, Run) and is_count(right) and (is_membership or sign == "="):
        right = Interval(right.first, right.last, ["<=", "<="])
    if isinstance(right, Interval) and len(rights) == 1:
        ends = listed(right.low), listed(right.high)
        if sign not in _NEGATIONS:
            return Chain([ends[0], listed(*lefts), ends[1]], right.signs)
        inside = [Chain([ends[0], listed(left), ends[1]], right.signs) for left in lefts]
        return all_of(list(map(negation, inside)))
    if is_membership:
        sign = "not in" if sign in _NEGATIONS else "in"
    return Chain([listed(*lefts), listed(*rights)], [sign])


def _with_unequal(chain: Chain) -> ast.expr:
    """In `1 <= u != v <= n`, both bounds are meant for both names."""
    at = chain.signs.index("!=")
    others = chain.signs[:at] + chain.signs[at + 1 :]
    is_inside = 0 < at < len(others)
    is_one_way = set(others).issubset(RISING) or set(others).issubset(FALLING)
    left, right = chain.places[at : at + 2]
    if not (is_inside and is_one_way and len(left.elts) == len(right.elts) == 1):
        raise Unreadable("!= is unclear in a chain: write it apart, or write `distinct(a, b, c)`")
    places = [*chain.places[:at], listed(*left.elts, *right.elts), *chain.places[at + 2 :]]
    return all_of([Chain(places, others), link(left.elts[0], "!=", right.elts[0])])
