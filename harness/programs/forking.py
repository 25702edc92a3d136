"""Whether a Python program can be run as a fork of a started interpreter, with the same result.

All the forks of one interpreter share its hash seed, so a program whose output could depend on the
order of a set would be lucky or unlucky on all its cases at once. Such a program is never forked.
"""

import ast
import os
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

_INTERPRETER = re.compile(r"python(?:3[\d.]*)?")
_OPTIONS = re.compile(r"(?: -[WX] ?\S+| -[uOBsSEIP]+)*")
_MOST_BYTES = 1 << 16
# Importing these has no effect that a fork would share. `random` seeds itself anew in each.
_PRELOADED = {
    *("__future__", "array", "bisect", "cmath", "collections", "copy", "dataclasses", "datetime"),
    *("decimal", "enum", "fractions", "functools", "heapq", "io", "itertools", "json", "math"),
    *("operator", "os", "random", "re", "statistics", "string", "sys", "time", "typing"),
}
_SET_MAKERS = ("set", "frozenset")
_BLIND_METHODS = ("add", "discard", "remove", "update", "clear", "isdisjoint", "issubset")


def plan(
    argv: Sequence[str], entry: str, sources: Mapping[Path, bytes | None], shadowed: bool
) -> tuple[int, tuple[str, ...]] | None:
    """Where in `argv` the script is, and the modules to import before forking."""
    if entry not in argv or not _INTERPRETER.fullmatch(os.path.basename(argv[0])):
        return None
    script = argv.index(entry)
    if not _OPTIONS.fullmatch("".join(f" {word}" for word in argv[1:script])):
        return None
    trees = []
    for content in sources.values():
        if content is None or len(content) > _MOST_BYTES:
            return None
        try:
            with warnings.catch_warnings(action="ignore"):
                trees.append(ast.parse(content))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None
    if not trees or any(map(may_depend_on_hashes, trees)):
        return None
    return script, () if shadowed else tuple(filter(_PRELOADED.__contains__, _imports(trees[0])))


def _imports(tree: ast.Module) -> Iterator[str]:
    for statement in tree.body:
        if isinstance(statement, ast.Import):
            yield from (alias.name for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom) and not statement.level:
            yield statement.module or ""


def may_depend_on_hashes(tree: ast.Module) -> bool:
    """False only if every set is merely filled, searched, counted or sorted."""
    parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
    names = set()
    for node, parent in parents.items():
        match node:
            case ast.Name("hash" | "eval" | "exec") | ast.Attribute(attr="__hash__"):
                if not isinstance(node.ctx, ast.Store):
                    return True
            case ast.Call(ast.Attribute(attr="keys" | "items")):
                if isinstance(parent, ast.BinOp | ast.AugAssign):
                    return True
            case ast.Name(name) if name in _SET_MAKERS:
                if not (_is_called(node, parent) or _is_annotation(node, parents)):
                    return True
        if _is_set(node) and not _is_blind_to_order(node, parent):
            match parent:
                case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
                    names.add(name)
                case _:
                    return True
    uses = (node for node in parents if isinstance(node, ast.Name) and node.id in names)
    return not all(
        isinstance(use.ctx, ast.Store) or _is_blind_to_order(use, parents[use]) for use in uses
    )


def _is_set(node: ast.AST) -> bool:
    match node:
        case ast.Set() | ast.SetComp():
            return True
        case ast.Call(ast.Name(name)):
            return name in _SET_MAKERS
    return False


def _is_called(node: ast.AST, parent: ast.AST) -> bool:
    return isinstance(parent, ast.Call) and parent.func is node


def _is_annotation(node: ast.AST, parents: Mapping[ast.AST, ast.AST]) -> bool:
    while (parent := parents.get(node)) is not None:
        if node in (getattr(parent, "annotation", None), getattr(parent, "returns", None)):
            return True
        node = parent
    return False


def _is_blind_to_order(node: ast.AST, parent: ast.AST) -> bool:
    match parent:
        case ast.Compare() | ast.UnaryOp(ast.Not()):
            return True
        case ast.If(test) | ast.While(test):
            return test is node
        case ast.Attribute(attr=method):
            return method in _BLIND_METHODS
        case ast.Call(ast.Name("len" | "sorted" | "min" | "max" | "bool"), [_], []):
            return True
    return False
