"""The little algebra that turns a condition into a bound on one of its names."""

import ast
import math
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from itertools import product
from typing import NamedTuple

from harness.spec.syntax.expression import Expression, called, expression, names_in

_STEADY_FUNCTIONS = ("min", "max", "floor", "ceil", "isqrt", "_power", "_divide", "_has_room")
_STEADY_OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.FloorDiv)
_MAX_DISTRIBUTED = 8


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
    elif isinstance(tree, ast.BoolOp):
        yield from _distributed(tree)
    elif isinstance(tree, ast.Compare):
        lefts = [tree.left, *tree.comparators[:-1]]
        for left, sign, right in zip(lefts, tree.ops, tree.comparators, strict=True):
            yield expression(ast.Compare(left, [sign], [right]))
    else:
        yield expression(tree)


def _distributed(either: ast.BoolOp) -> list[Expression]:
    """Write `t == 1 or 3 <= x <= 5` as two conditions, each of which limits `x` on one side."""
    parts = [list(conjuncts(value)) for value in either.values]
    if not 1 < math.prod(map(len, parts)) <= _MAX_DISTRIBUTED:
        return [expression(either)]
    return [expression(" or ".join(map(str, choice))) for choice in product(*parts)]


def may_turn(formula: Expression, name: str) -> bool:
    """Whether a steady-looking formula may yet turn back, as `b - b // 2 * 2` and `4 // b` do."""
    uses = [node for node in ast.walk(formula.tree) if getattr(node, "id", None) == name]
    return len(uses) > 1 or bool(_divisors_with(formula, name))


def may_peak(test: Expression, name: str, least: float) -> bool:
    """Whether a test may hold inside a name's range and at neither end: `min(b, 4 - b) > 0`."""
    for divisor in _divisors_with(test, name):
        if not _rises_from_zero(divisor, name, least - 1):
            return True
    for node in ast.walk(test.tree):
        if sum(name in names_in(part) for part in _rivals(node)) > 1:
            return True
    return False


def _divisors_with(formula: Expression, name: str) -> list[ast.expr]:
    divisors = []
    for node in ast.walk(formula.tree):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.FloorDiv):
            divisors.append(node.right)
        if isinstance(node, ast.Call) and called(node) == "_divide":
            divisors.append(node.args[1])
    return [divisor for divisor in divisors if name in names_in(divisor)]


def _rivals(node: ast.AST) -> list[ast.expr]:
    """Return the parts of a node that make a peak if one of them rises and another falls."""
    match node:
        case ast.BoolOp(ast.And(), parts) | ast.Call(ast.Name("min" | "max"), parts):
            return parts
        case ast.UnaryOp(ast.Not(), ast.BoolOp(_, parts)):
            return parts
        case ast.BinOp(left, ast.Sub(), right):
            return [left, right]
        case ast.IfExp(condition, one, other):
            return [condition, one, other]
        case ast.Compare(left, [_, _, *_], others):
            # What stands in the middle of a chain is in two comparisons.
            return [left, *others, *others[:-1]]
    return []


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


def equal_to(test: Expression, name: str) -> Expression | None:
    """Return what an equation says that a name is."""
    tree = test.tree
    if not isinstance(tree, ast.Compare) or not isinstance(tree.ops[0], ast.Eq):
        return None
    solved = inequalities(test, name)
    is_solved = len(solved) == 2 and all(one.subject.name == name for one in solved)
    return solved[0].limit if is_solved and solved[0].limit is solved[1].limit else None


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
