"""The little algebra that turns a condition into a bound on one of its names."""

import ast
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from harness.spec.syntax.expression import Expression, called, expression, names_in

_STEADY_FUNCTIONS = ("min", "max", "floor", "ceil", "isqrt", "_power", "_divide", "_has_room")
_STEADY_OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.FloorDiv)


class Trend(IntEnum):
    """How an expression follows one of its names. That of a whole is the worst of its parts."""

    # It only rises or only falls, so bisection finds where a condition stops holding.
    STEADY = 0
    # As steady, but for single values that `!=` leaves out.
    PUNCTURED = 1
    ERRATIC = 2


class Inequality(NamedTuple):
    """`subject` is at most `limit` if it is `upper`, and otherwise at least that."""

    subject: Expression
    limit: Expression
    upper: bool
    strict: bool


@cache
def trend(formula: Expression, name: str, least: float) -> Trend:
    """`least` is what the name is known to be at least."""
    return _trend(formula.tree, name, least)


def _trend(node: ast.AST, name: str, least: float) -> Trend:
    if name not in names_in(node) or isinstance(node, ast.Name):
        return Trend.STEADY
    if _is_curved(node, name) and not _rises_from_zero(node, name, least):
        return Trend.ERRATIC
    own = Trend.ERRATIC
    if (
        isinstance(node, ast.BoolOp | ast.UnaryOp | ast.IfExp)
        or called(node) in _STEADY_FUNCTIONS
        or (isinstance(node, ast.BinOp) and isinstance(node.op, _STEADY_OPERATORS))
    ):
        own = Trend.STEADY
    elif isinstance(node, ast.Compare):
        if all(isinstance(sign, ast.Lt | ast.LtE | ast.Gt | ast.GtE) for sign in node.ops):
            own = Trend.STEADY
        elif all(isinstance(sign, ast.NotEq) for sign in node.ops):
            own = Trend.PUNCTURED
    return max(own, *(_trend(child, name, least) for child in ast.iter_child_nodes(node)))


def _is_curved(node: ast.AST, name: str) -> bool:
    """Whether it is a square of the name or the like, which may fall before it rises."""
    match node:
        case ast.Call(ast.Name("_power"), [base, _]):
            return name in names_in(base)
        case ast.BinOp(left, ast.Mult(), right):
            return name in names_in(left) and name in names_in(right)
        case ast.BinOp(left, ast.Sub(), right) if name in names_in(left) and name in names_in(
            right
        ):
            return _is_curved(left, name) or _is_curved(right, name)
    return False


def _rises_from_zero(node: ast.AST, name: str, least: float) -> bool:
    """Whether it is sure never to be negative, and never to fall as the name rises."""
    match node:
        case ast.Constant(int()):
            return True
        case ast.Name():
            return node.id == name and least >= 0
        case ast.BinOp(ast.Name() as left, ast.Sub(), ast.Constant(int(amount))):
            return _rises_from_zero(left, name, least - amount)
        case ast.BinOp(left, ast.Add() | ast.Mult(), right) | ast.Call(
            ast.Name("_power"), [left, right]
        ):
            return _rises_from_zero(left, name, least) and _rises_from_zero(right, name, least)
    return False


def conjuncts(tree: ast.expr) -> Iterator[Expression]:
    """Split a condition at each `and`, and at each link of a chain."""
    if isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.And):
        for value in tree.values:
            yield from conjuncts(value)
    elif isinstance(tree, ast.Compare):
        lefts = [tree.left, *tree.comparators[:-1]]
        for left, sign, right in zip(lefts, tree.ops, tree.comparators, strict=True):
            yield expression(ast.Compare(left, [sign], [right]))
    else:
        yield expression(tree)


def inequalities(test: Expression, name: str) -> list[Inequality]:
    """Solve a comparison for a name as far as sums allow. An equation is two inequalities.

    The list is empty if the test is no comparison, or has the name on both sides.
    """
    tree = test.tree
    if not isinstance(tree, ast.Compare):
        return []
    side, other = tree.left, tree.comparators[0]
    directions: dict[type, list[bool]] = {
        ast.Lt: [True],
        ast.LtE: [True],
        ast.Gt: [False],
        ast.GtE: [False],
        ast.Eq: [True, False],
    }
    uppers = directions.get(type(tree.ops[0]), [])
    if name in names_in(other):
        side, other = other, side
        uppers = [not upper for upper in uppers]
    if name in names_in(other):
        return []
    strict = isinstance(tree.ops[0], ast.Lt | ast.Gt)
    unsolved = (Inequality(expression(side), expression(other), upper, strict) for upper in uppers)
    return [solved for inequality in unsolved for solved in _solved(inequality, name)]


def _solved(inequality: Inequality, name: str) -> Iterator[Inequality]:
    subject, limit, upper, _ = inequality
    tree = subject.tree

    def then(inner: ast.expr, new_limit: str, new_upper: bool) -> Iterator[Inequality]:
        moved = Inequality(expression(inner), expression(new_limit), new_upper, inequality.strict)
        return _solved(moved, name)

    parts = limit.tree.args if isinstance(limit.tree, ast.Call) else []
    if len(parts) > 1 and called(limit.tree) == ("min" if upper else "max"):
        for part in parts:
            yield from then(tree, ast.unparse(part), upper)
    elif isinstance(tree, ast.Call) and called(tree) == "abs" and upper:
        yield from then(tree.args[0], limit.source, True)
        yield from then(tree.args[0], f"-{limit}", False)
    elif isinstance(tree, ast.UnaryOp) and isinstance(tree.op, ast.USub):
        yield from then(tree.operand, f"-{limit}", not upper)
    elif isinstance(tree, ast.BinOp) and isinstance(tree.op, ast.Add | ast.Sub):
        left, right = expression(tree.left), expression(tree.right)
        is_sum = isinstance(tree.op, ast.Add)
        if name not in right.names:
            yield from then(tree.left, f"{limit} {'-' if is_sum else '+'} {right}", upper)
        elif name in left.names:
            yield inequality
        elif is_sum:
            yield from then(tree.right, f"{limit} - {left}", upper)
        else:
            yield from then(tree.right, f"{left} - {limit}", not upper)
    else:
        yield inequality


def combined(function: str, parts: list[Expression]) -> Expression:
    """Return the `min` or the `max` of some expressions."""
    return parts[0] if len(parts) == 1 else expression(f"{function}({', '.join(map(str, parts))})")


def literals(formula: Expression) -> list[object]:
    return [node.value for node in ast.walk(formula.tree) if isinstance(node, ast.Constant)]
