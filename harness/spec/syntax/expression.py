"""A Python expression in the names of a spec, as a tree and as a function."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import Any

from harness.spec.syntax.functions import PLAIN

COMPREHENSIONS = (ast.GeneratorExp, ast.ListComp, ast.SetComp)


class Expression:
    """Make one with `expression`, so that equal ones are the same object."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.tree = ast.parse(source, mode="eval").body
        self.names = names_in(self.tree)

    @cached_property
    def function(self) -> Callable[..., Any]:
        """It takes a value for each of `names`."""
        body = _Powers().visit(ast.parse(self.source, mode="eval"))
        code = f"lambda {', '.join(self.names)}: {ast.unparse(body)}"
        # PyPy, on which an export may run, does not look into a `__builtins__` of our own.
        function: Callable[..., Any] = eval(code, {**PLAIN, "__builtins__": {}})
        return function

    @property
    def name(self) -> str | None:
        """The name that it is, if it is no more than that."""
        return self.source if isinstance(self.tree, ast.Name) else None

    def replacing(self, name: str, other: Expression) -> Expression:
        copy = ast.parse(self.source, mode="eval")
        return expression(_Replacer(name, other.tree).visit(copy).body)

    def __str__(self) -> str:
        return f"({self.source})"


class _Replacer(ast.NodeTransformer):
    def __init__(self, name: str, replacement: ast.expr) -> None:
        self._name = name
        self._replacement = replacement

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self._replacement if node.id == self._name else node


class _Powers(ast.NodeTransformer):
    """Works out the `10^9` of a rule once, and not for each value."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        values = [each.value for each in node.args if isinstance(each, ast.Constant)]
        small = [value for value in values if isinstance(value, int) and 0 <= value <= 100]
        if called(node) == "_power" and len(small) == 2:
            return ast.Constant(small[0] ** small[1])
        return node


def expression(given: str | ast.expr) -> Expression:
    tree = ast.parse(given, mode="eval").body if isinstance(given, str) else given
    return _shared(ast.unparse(tree))


@cache
def _shared(source: str) -> Expression:
    return Expression(source)


def names_in(node: ast.AST) -> tuple[str, ...]:
    """Return the names that a tree needs values for."""
    return tuple(dict.fromkeys(_free_names(node, frozenset(PLAIN))))


def _free_names(node: ast.AST, bound: frozenset[str]) -> Iterator[str]:
    if isinstance(node, ast.Name) and node.id not in bound:
        yield node.id
    for child in ast.iter_child_nodes(node):
        yield from _free_names(child, bound | bound_by(node))


def bound_by(node: ast.AST) -> set[str]:
    """Return the names that a lambda or a comprehension brings in."""
    if isinstance(node, ast.Lambda):
        return {argument.arg for argument in node.args.args}
    if isinstance(node, COMPREHENSIONS):
        targets = (part for loop in node.generators for part in ast.walk(loop.target))
        return {target.id for target in targets if isinstance(target, ast.Name)}
    return set()


def called(node: ast.AST) -> str | None:
    """Return the name of the function that a node calls, if it is such a call."""
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        return node.func.id
    return None
