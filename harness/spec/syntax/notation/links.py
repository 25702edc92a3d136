"""Taking a chain apart into single comparisons, each with the range in which it holds."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from harness.spec.syntax.notation.linear import at, plus
from harness.spec.syntax.notation.symbols import FALLING, RISING
from harness.spec.syntax.notation.tree import Chain, Run, Unreadable, conjuncts, link


class Claim(NamedTuple):
    """A test that holds wherever all the premises do."""

    test: ast.expr
    premises: tuple[ast.expr, ...] = ()


def claims_of(rule: ast.expr) -> Iterator[Claim]:
    if not isinstance(rule, Chain):
        yield Claim(rule)
        return
    for before, sign, after in zip(rule.places, rule.signs, rule.places[1:]):
        for left in before.elts:
            for right in after.elts:
                yield from _compared(left, sign, right)
    yield from orders_in(rule)


def orders_in(chain: Chain) -> Iterator[Claim]:
    for place in chain.places:
        for run in place.elts:
            if isinstance(run, Run) and run.join != ",":
                if run.join not in (*RISING, *FALLING, "="):
                    raise Unreadable("write `distinct(A)`, or for neighbours `A[i] != A[i + 1]`")
                following = at(run.term, run.index.name, plus(run.index, 1))
                but_last = link(run.first, "<=", run.index), link(run.index, "<", run.last)
                yield Claim(link(run.term, run.join, following), but_last)


def links_of(premises: Sequence[ast.expr]) -> tuple[ast.expr, ...]:
    links = []
    for premise in premises:
        for part in conjuncts(premise):
            for claim in claims_of(part):
                if claim.premises:
                    raise Unreadable("a condition cannot have dots: write it with `all` or `any`")
                links.append(claim.test)
    return tuple(links)


def _compared(left: ast.expr, sign: str, right: ast.expr) -> Iterator[Claim]:
    if isinstance(left, Run):
        for term, how, premises in _toward(left, sign, left.last):
            for test, others in _compared(term, how, right):
                yield Claim(test, premises + others)
    elif isinstance(right, Run):
        for term, how, premises in _toward(right, sign, right.first):
            yield Claim(link(left, how, term), premises)
    else:
        yield Claim(link(left, sign, right))


def _toward(
    run: Run, sign: str, end: ast.expr
) -> Iterator[tuple[ast.expr, str, tuple[ast.expr, ...]]]:
    """Yield which terms of a run stand in which relation to its neighbour at one end.

    From `0 = A_1 < … < A_N` follows `0 <= A_i` too, which a generator needs to be told.
    """
    everywhere = link(run.first, "<=", run.index), link(run.index, "<=", run.last)
    direction = RISING if run.join in RISING else FALLING
    if run.join in (",", "=") or sign in direction:
        yield run.term, sign, everywhere
        return
    yield at(run.term, run.index.name, end), sign, ()
    if sign == "=":
        yield run.term, direction[1], everywhere
