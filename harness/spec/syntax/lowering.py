"""From a rule's Python to an expression whose names each have one value in a row.

A call such as `sum(a)` becomes the name of an aggregate, and `i` that of a level's position.
"""

from __future__ import annotations

import ast
import difflib
from collections.abc import Sequence
from decimal import Decimal

from harness.spec.syntax import functions
from harness.spec.syntax.description import Description, Level, common_level
from harness.spec.syntax.expression import (
    COMPREHENSIONS,
    Expression,
    bound_by,
    called,
    expression,
    names_in,
)
from harness.spec.syntax.quotients import as_one_quotient
from harness.spec.syntax.source import SourceLine

_ARGUMENTS = {
    "tree": "n, u, v",
    "connected": "n, u, v",
    "simple": "u, v",
    "acyclic": "u, v",
    "apart": "a, b",
    **dict.fromkeys(functions.FIGURES, "x, y"),
}


def lower(
    tree: ast.expr, line: SourceLine, description: Description, level: Level | None = None
) -> Expression:
    """`level` is the one that `i` counts in. By default it is that of the deepest name."""
    for pairs_up in (True, False):
        lowering = _Lowering(description, line, pairs_up)
        result = lowering.placed(lowering.visit(expression_copy(tree)), level)
        if description.line_up(result.names):
            break
    return result


def expression_copy(tree: ast.expr) -> ast.expr:
    return ast.parse(ast.unparse(tree), mode="eval").body


def _call(function: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(function, ast.Load()), list(arguments), [])


def _has_a_number(comparison: ast.Compare) -> bool:
    """Whether one of the things compared is made of nothing but numbers."""
    for operand in (comparison.left, *comparison.comparators):
        values = [node.value for node in ast.walk(operand) if isinstance(node, ast.Constant)]
        if values and not names_in(operand) and not any(isinstance(each, str) for each in values):
            return True
    return False


class _Lowering(ast.NodeTransformer):
    """With `pairs_up`, `a[i]` is just `a`. That is so unless `i` counts in another list."""

    def __init__(self, description: Description, line: SourceLine, pairs_up: bool) -> None:
        self._description = description
        self._pairs_up = pairs_up
        self._line = line
        # The names of the lambdas and comprehensions that the visit is inside.
        self._local: set[str] = set()
        # The levels of the lists that were given a subscript with `i`.
        self._indexed: list[Level] = []

    def placed(self, tree: ast.expr, level: Level | None = None) -> Expression:
        """Return an expression in which `i` has been replaced."""
        result = expression(tree)
        if "i" not in result.names or "i" in self._description.variables:
            return result
        levels = [self._level(tree), *self._indexed]
        level = level or max(levels, key=lambda level: len(level.path))
        if level.parent is None:
            raise self._line.error("`i` is a position, but there is no list or repetition here")
        return result.replacing("i", expression(level.position))

    def _level(self, tree: ast.expr) -> Level:
        names = set(names_in(tree)) - self._local
        if "i" not in self._description.variables:
            names.discard("i")
        return self._description.deepest(sorted(names))

    def _is_text(self, tree: ast.expr) -> bool:
        variable = isinstance(tree, ast.Name) and self._description.variables.get(tree.id)
        return bool(variable and variable.is_text)

    def _is_list(self, tree: ast.expr) -> bool:
        """Whether this is a name that has several numbers, rather than one or a text."""
        return (
            isinstance(tree, ast.Name)
            and tree.id in self._description.variables
            and not self._is_text(tree)
            and self._level(tree).parent is not None
        )

    def _whole(self, tree: ast.expr, function: str = "list") -> ast.expr:
        return self._aggregate(function, [tree], ast.unparse(tree)) if self._is_list(tree) else tree

    def generic_visit(self, node: ast.AST) -> ast.AST:
        outer = self._local
        self._local = outer | bound_by(node)
        super().generic_visit(node)
        if isinstance(node, COMPREHENSIONS):
            for loop in node.generators:
                loop.iter = self._whole(loop.iter)
        self._local = outer
        return node

    def visit_Name(self, node: ast.Name) -> ast.expr:
        known = [name for name in self._description.variables if not name.startswith("_")]
        is_function = node.id in functions.PLAIN and not node.id.startswith("_")
        if node.id in known or node.id in self._local or node.id == "i" or is_function:
            return node
        alike = [name for name in known if name.lower() == node.id.lower()]
        if alike:
            raise self._line.error(f"{node.id} is unknown. Letter case counts: write {alike[0]}")
        names = ", ".join(known[:20]) or "none"
        raise self._line.error(f"{node.id} is unknown. The names that are read by now: {names}")

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if not isinstance(node.value, float):
            return node
        number = Decimal(repr(node.value))
        if not number.is_finite():
            raise self._line.error("this number is too large for an exponent: write it as 10^400")
        if number == number.to_integral_value():
            return ast.Constant(int(number))
        return _call("_decimal", ast.Constant(str(number)))

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if node.attr not in functions.METHODS:
            methods = ", ".join(sorted(functions.METHODS))
            raise self._line.error(f"a rule cannot use .{node.attr}, but only {methods}")
        node.value = self._whole(self.visit(node.value))
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        node = as_one_quotient(node)
        self.generic_visit(node)
        if isinstance(node.op, ast.Pow):
            return _call("_power", node.left, node.right)
        if isinstance(node.op, ast.LShift):
            return ast.BinOp(node.left, ast.Mult(), _call("_power", ast.Constant(2), node.right))
        if isinstance(node.op, ast.Div):
            return _call("_divide", node.left, node.right)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        self._require_one_type(node)
        if isinstance(node.ops[-1], (ast.In, ast.NotIn)):
            node.comparators[-1] = self._whole(node.comparators[-1], "set")
        return node

    def _require_one_type(self, comparison: ast.Compare) -> None:
        """Python finds every text unequal to every number, which no rule can mean."""
        for operand in (comparison.left, *comparison.comparators):
            text = operand.value if isinstance(operand, ast.Subscript) else operand
            if self._is_text(text) and not self._is_local(text) and _has_a_number(comparison):
                name = ast.unparse(text)
                cure = f"write len({name}), int({name}), or '1' in quotes"
                raise self._line.error(f"{name} is text: {cure}")

    def _is_local(self, tree: ast.expr) -> bool:
        return not self._local.isdisjoint(names_in(tree))

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        level = self._level(node.value)
        is_the_usual_i = "i" not in self._local and "i" not in self._description.variables
        is_this_row = ast.unparse(node.slice) == "i" and is_the_usual_i and level.parent
        if is_this_row and (self._pairs_up or not self._is_list(node.value)):
            return node.value
        has_positions = isinstance(node.slice, ast.Tuple) and isinstance(node.value, ast.Name)
        if not self._is_list(node.value) and not (has_positions and level.parent):
            return node
        positions = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        name = ast.unparse(node.value)
        if isinstance(node.slice, ast.Slice) or len(positions) >= len(level.path):
            raise self._line.error(f"an element is named by one position from 1, as in {name}[1]")
        value = node.value
        for _ in positions:
            value = self._aggregate("list", [value], name)
        for position, own in zip(positions, level.path[-len(positions) :]):
            if is_the_usual_i and "i" in names_in(position):
                self._indexed.append(own)
            value = _call("_item" if self._is_local(position) else "_element", value, position)
        return value

    def visit_Call(self, node: ast.Call) -> ast.AST:
        function = called(node)
        if function is None or function in self._local:
            return self.generic_visit(node)
        if function not in functions.NAMES or function.startswith("_"):
            close = difflib.get_close_matches(function.lower(), sorted(functions.NAMES), 1)
            cure = f"write {close[0]}" if close else "`holds(lambda a: …, a)` takes any condition"
            raise self._line.error(f"there is no function {function}: {cure}")
        label = ast.unparse(node)
        is_of_one_list = function in functions.AGGREGATES and len(node.args) == 1
        visit = self._visit_apart if is_of_one_list else self.visit
        node.args = [visit(argument) for argument in node.args]
        node.keywords = [self.visit(keyword) for keyword in node.keywords]
        if function == "holds":
            return self._holds(node.args)
        if function in ("len", "abs") and len(node.args) == 1 and self._is_text(node.args[0]):
            return self._length(node.args[0])
        if self._takes_all_values(function, node.args):
            return self._aggregate(function, node.args, label)
        return self._plain(function, node)

    def _visit_apart(self, argument: ast.expr) -> ast.expr:
        """In `sum(a[i + 1])`, `i` counts in `a`, whatever it does outside the call."""
        outside, self._indexed = self._indexed, []
        tree: ast.expr = self.visit(argument)
        if self._indexed:
            tree = expression_copy(self.placed(tree).tree)
        self._indexed = outside
        return tree

    def _length(self, text: ast.expr) -> ast.expr:
        name = ast.unparse(text)
        if name in self._local or not self._description.variables[name].pattern:
            return _call("len", text)
        return ast.Name(self._description.variables[name].length, ast.Load())

    def _takes_all_values(self, function: str, arguments: list[ast.expr]) -> bool:
        if function not in functions.AGGREGATES or not arguments:
            return False
        if any(self._local.intersection(names_in(argument)) for argument in arguments):
            return False
        if function in ("distinct", *_ARGUMENTS):
            return any(self._level(argument).parent for argument in arguments)
        [first, *others] = arguments
        is_collection = isinstance(first, (ast.List, ast.Set, *COMPREHENSIONS))
        is_collection |= called(first) in ("counts", "set", "sorted", "list", "map", "range")
        is_collection |= ast.unparse(first).startswith(("_counts", "_set", "_sorted", "_list"))
        is_collection |= function in ("set", "sorted", "list") and self._is_text(first)
        return not others and not is_collection and self._level(first).parent is not None

    def _plain(self, function: str, node: ast.Call) -> ast.expr:
        if function == "distinct" and len(node.args) > 1:
            return _call(function, ast.Tuple(node.args, ast.Load()))
        of_one_number = (
            function in functions.AGGREGATES
            and len(node.args) == 1
            and ast.unparse(node.args[0]) in set(self._description.variables) - self._local
            and not self._is_text(node.args[0])
        )
        if of_one_number or function not in functions.PLAIN:
            form = f"{function}({_ARGUMENTS.get(function, 'a')})"
            raise self._line.error(f"`{form}` needs names from a list or a repetition")
        return node

    def _holds(self, arguments: list[ast.expr]) -> ast.expr:
        if len(arguments) < 2 or not isinstance(arguments[0], ast.Lambda):
            raise self._line.error("write it as in `holds(lambda a, b: a != b, a, b)`")
        function, *names = arguments
        level = self._level_around(names)
        lists = [self._aggregate("list", [name], ast.unparse(name), level) for name in names]
        return ast.Call(function, lists, [])

    def _level_around(self, arguments: Sequence[ast.expr]) -> Level:
        """Return the level in each row of which the arguments' values are taken together."""
        levels = set(map(self._level, arguments))
        innermost = [level for level in levels if not any(map(level.encloses, levels - {level}))]
        return common_level(level.outer for level in innermost)

    def _aggregate(
        self, function: str, arguments: Sequence[ast.expr], label: str, level: Level | None = None
    ) -> ast.expr:
        form = _ARGUMENTS.get(function)
        if form and len(arguments) != len(form.split()):
            raise self._line.error(f"write it as `{function}({form})`")
        inner = self._level(ast.Tuple(list(arguments), ast.Load()))
        placed = [self.placed(argument, inner) for argument in arguments]
        together = [placed[-2].names + placed[-1].names] if form else []
        for names in (*(argument.names for argument in placed), *together):
            if not self._description.line_up(names):
                raise self._line.error(f"`{label}` mixes names from different lists")
        level = level or self._level_around(arguments)
        return expression_copy(self._description.aggregate(function, placed, level, label).tree)
