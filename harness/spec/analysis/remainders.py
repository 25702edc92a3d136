"""Recognising a rule on the remainder of a sum."""

import ast

from harness.spec.analysis.needs import Remainder
from harness.spec.syntax.description import Level
from harness.spec.syntax.expression import Expression, expression, names_in
from harness.spec.syntax.source import SourceLine


def as_remainder(test: Expression, name: str, outer: Level, rule: SourceLine) -> Remainder | None:
    """Recognise `sum % m == r` and `sum % m != r`, either way round. `name` is that of the sum."""
    tree = test.tree
    if not isinstance(tree, ast.Compare) or not isinstance(tree.ops[0], ast.Eq | ast.NotEq):
        return None
    for side, other in ((tree.left, tree.comparators[0]), (tree.comparators[0], tree.left)):
        match side:
            case ast.BinOp(ast.Name(summed), ast.Mod(), modulus) if summed == name:
                if name not in (*names_in(modulus), *names_in(other)):
                    is_wanted = isinstance(tree.ops[0], ast.Eq)
                    return Remainder(outer, expression(modulus), expression(other), is_wanted, rule)
    return None
