"""Putting off a division to the end, where its rounding can change no comparison."""

from __future__ import annotations

import ast


def as_one_quotient(node: ast.BinOp) -> ast.BinOp:
    """Write `2/3 * n` as `2*n / 3`. The first would be a little more than 2 for n = 3."""
    left = _parts(node.left)
    right = _parts(node.right)
    if isinstance(node.op, ast.Div) and right:
        return as_one_quotient(_over(_times(node.left, right[1]), right[0]))
    if isinstance(node.op, ast.Mult) and left:
        return as_one_quotient(_over(_times(left[0], node.right), left[1]))
    if isinstance(node.op, ast.Mult) and right:
        return as_one_quotient(_over(_times(node.left, right[0]), right[1]))
    if isinstance(node.op, ast.Div) and left:
        return _over(left[0], _times(left[1], node.right))
    if isinstance(node.op, (ast.Add, ast.Sub)) and left and right:
        dividend = ast.BinOp(_times(left[0], right[1]), node.op, _times(right[0], left[1]))
        return _over(dividend, _times(left[1], right[1]))
    return node


def _parts(node: ast.expr) -> tuple[ast.expr, ast.expr] | None:
    """Return the dividend and the divisor, if this is a quotient."""
    if not isinstance(node, ast.BinOp):
        return None
    quotient = as_one_quotient(node)
    return (quotient.left, quotient.right) if isinstance(quotient.op, ast.Div) else None


def _times(one: ast.expr, other: ast.expr) -> ast.BinOp:
    return ast.BinOp(one, ast.Mult(), other)


def _over(dividend: ast.expr, divisor: ast.expr) -> ast.BinOp:
    return ast.BinOp(dividend, ast.Div(), divisor)
