"""The tree of a rule. It is Python's own, with a node for each thing that only statements have."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

Node = TypeVar("Node", bound=ast.AST)


class Unreadable(Exception):
    """A rule is not understood, or can be understood in two ways. It says what to write."""


@dataclass(eq=False)
class Index(ast.expr):
    """A letter that runs over positions, as the `i` in `A_i`."""

    name: str
    _fields = ("name",)


@dataclass(eq=False)
class Element(ast.expr):
    """`A_{i,j}`, or with `in_brackets` `A[i, j]`, where the first position is always 1."""

    name: str
    subscripts: list[ast.expr]
    in_brackets: bool = False
    _fields = ("name", "subscripts", "in_brackets")


@dataclass(eq=False)
class Letter(ast.expr):
    """A letter of a text, as in `s_i`. The first is at position 1."""

    text: ast.expr
    position: ast.expr
    _fields = ("text", "position")


@dataclass(eq=False)
class Dots(ast.expr):
    """An ellipsis, until the terms around it have been made into a `Run`."""

    _fields = ()


@dataclass(eq=False)
class Run(ast.expr):
    """A term for each index from `first` to `last`, with `join` between, as `A_1 < … < A_N`."""

    term: ast.expr
    index: Index
    first: ast.expr
    last: ast.expr
    join: str
    _fields = ("term", "index", "first", "last", "join")


@dataclass(eq=False)
class Series(ast.expr):
    """A function, such as a sum, of its arguments at all the indices that meet the premises."""

    function: str
    arguments: list[ast.expr]
    indices: list[str]
    premises: list[ast.expr]
    _fields = ("function", "arguments", "indices", "premises")


@dataclass(eq=False)
class Chain(ast.expr):
    """Comparisons, as in `1 <= a, b <= n`. Each place between two signs lists its operands."""

    places: list[ast.Tuple]
    signs: list[str]
    _fields = ("places", "signs")


class Clause(NamedTuple):
    """Rules that hold wherever the premises do, as in `A_i < B_i (1 <= i < N)`."""

    rules: list[ast.expr]
    premises: list[ast.expr]
    # Whether the premises stand after the rules, and so may be meant for the last one only.
    premises_follow: bool = True


def named(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def listed(*items: ast.expr) -> ast.Tuple:
    return ast.Tuple(list(items), ast.Load())


def call(function: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(named(function), list(arguments), [])


def link(left: ast.expr, sign: str, right: ast.expr) -> Chain:
    return Chain([listed(left), listed(right)], [sign])


def between(first: ast.expr, middle: ast.expr, last: ast.expr) -> Chain:
    return Chain([listed(first), listed(middle), listed(last)], ["<=", "<="])


def sides(node: ast.expr) -> tuple[ast.expr, str, ast.expr] | None:
    """Return the two sides and the sign, if this is one comparison of two operands."""
    if not isinstance(node, Chain) or [len(place.elts) for place in node.places] != [1, 1]:
        return None
    left, right = node.places
    return left.elts[0], node.signs[0], right.elts[0]


def all_of(conditions: list[ast.expr]) -> ast.expr:
    return conditions[0] if len(conditions) == 1 else ast.BoolOp(ast.And(), conditions)


def any_of(conditions: list[ast.expr]) -> ast.expr:
    return conditions[0] if len(conditions) == 1 else ast.BoolOp(ast.Or(), conditions)


def conjuncts(condition: ast.expr) -> list[ast.expr]:
    if isinstance(condition, ast.BoolOp) and isinstance(condition.op, ast.And):
        return [part for value in condition.values for part in conjuncts(value)]
    return [condition]


def negation(condition: ast.expr) -> ast.expr:
    return ast.UnaryOp(ast.Not(), condition)


def same(one: ast.AST, other: ast.AST) -> bool:
    return ast.dump(one) == ast.dump(other)


def found(kind: type[Node], *trees: ast.AST) -> Iterator[Node]:
    for tree in trees:
        yield from (node for node in ast.walk(tree) if isinstance(node, kind))


def is_constant(node: ast.expr) -> bool:
    return not any(isinstance(part, (ast.Name, Index, Element)) for part in ast.walk(node))


def free_indices(*trees: ast.AST) -> list[str]:
    """Return the indices that no series or run in the trees has for its own."""
    names = []
    for tree in trees:
        inner = free_indices(*ast.iter_child_nodes(tree))
        if isinstance(tree, Index):
            names.append(tree.name)
        elif isinstance(tree, Series):
            names += [name for name in inner if name not in tree.indices]
        elif isinstance(tree, Run):
            names += [name for name in inner if name != tree.index.name]
        else:
            names += inner
    return list(dict.fromkeys(names))


def operands_of(node: ast.AST) -> list[ast.expr]:
    return [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]


def with_children(node: Node, change: Callable[[Any], Any]) -> Node:
    """Return a copy of a node in which each child has been changed."""
    fields = {}
    for name, value in ast.iter_fields(node):
        if isinstance(value, list):
            value = [change(item) if isinstance(item, ast.AST) else item for item in value]
        elif isinstance(value, ast.AST):
            value = change(value)
        fields[name] = value
    return type(node)(**fields)
