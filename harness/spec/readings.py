"""Each rule of a spec as it was read, in its plain spelling."""

import ast
import copy

from harness.model.spec import RuleAsRead
from harness.spec.syntax.description import Description
from harness.spec.syntax.rules import pattern_of, texts_of
from harness.spec.wording import rules_of


def rules_as_read(description: Description) -> list[RuleAsRead]:
    found = []
    for rule in rules_of(description):
        conditions = [f"{name} matches {pattern_of(rule)}" for name in texts_of(rule)]
        conditions += map(_spelled, description.readings.get(rule, ()))
        found.append(RuleAsRead(rule.place, rule.text, tuple(conditions)))
    return found


def _spelled(tree: ast.expr) -> str:
    return ast.unparse(_Powers().visit(copy.deepcopy(tree)))


class _Powers(ast.NodeTransformer):
    """Writes a power with the `^` of a spec."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if not isinstance(node.op, ast.Pow):
            return self.generic_visit(node)
        parts = []
        for part in (node.left, node.right):
            is_compound = isinstance(part, ast.BinOp | ast.UnaryOp | ast.IfExp | ast.Compare)
            parts.append(f"({_spelled(part)})" if is_compound else _spelled(part))
        return ast.Name("^".join(parts))
