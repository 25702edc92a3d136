"""Sums of terms, which tell that `N` lies one after `N - 1` however the two are written."""

from __future__ import annotations

import ast
from collections import Counter

from harness.spec.syntax.notation.tree import Index, Series, with_children

# What stands for the number 1 among the terms of a sum.
_ONE = ""


def difference(one: ast.expr, other: ast.expr) -> int | None:
    """Return `one - other`, if that is the same whatever the names stand for."""
    terms = _terms(ast.BinOp(one, ast.Sub(), other))
    constant = terms.pop(_ONE, 0)
    return None if any(terms.values()) else constant


def integer(node: ast.expr) -> int | None:
    return difference(node, ast.Constant(0))


def plus(node: ast.expr, amount: int) -> ast.expr:
    """Add a number, and fold it into any number that the node ends with."""
    if not amount:
        return node
    value = integer(node)
    if value is not None:
        return _number(value + amount)
    if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Add, ast.Sub)):
        ending = difference(node, node.left)
        if ending is not None:
            return plus(node.left, ending + amount)
    return ast.BinOp(node, ast.Add() if amount > 0 else ast.Sub(), ast.Constant(abs(amount)))


def at(node: ast.expr, index: str, value: ast.expr) -> ast.expr:
    """Return a term with a value in place of an index."""
    if isinstance(node, Series) and index in node.indices:
        return node
    offset = difference(node, Index(index)) if isinstance(node, (Index, ast.BinOp)) else None
    if offset is not None:
        return plus(value, offset)
    return with_children(node, lambda child: at(child, index, value))


def _number(value: int) -> ast.expr:
    return ast.Constant(value) if value >= 0 else ast.UnaryOp(ast.USub(), ast.Constant(-value))


def _terms(node: ast.expr) -> Counter[str]:
    """Return how often each term occurs in a sum."""
    if isinstance(node, ast.Constant) and isinstance(node.value, int):
        return Counter({_ONE: node.value})
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return _times(_terms(node.operand), -1)
    if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Add, ast.Sub)):
        total = _terms(node.left)
        total.update(_times(_terms(node.right), 1 if isinstance(node.op, ast.Add) else -1))
        return total
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        left = _terms(node.left)
        right = _terms(node.right)
        if list(left) == [_ONE]:
            return _times(right, left[_ONE])
        if list(right) == [_ONE]:
            return _times(left, right[_ONE])
    return Counter({ast.dump(node): 1})


def _times(terms: Counter[str], factor: int) -> Counter[str]:
    return Counter({term: times * factor for term, times in terms.items()})
