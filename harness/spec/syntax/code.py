"""Parsing the lines of a layout that begin with `>`, and finding the names that they use."""

from __future__ import annotations

import ast
import builtins
import sys
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from types import CodeType

from harness.spec.syntax.description import Code, Description, Level, Variable
from harness.spec.syntax.expression import COMPREHENSIONS, called
from harness.spec.syntax.source import SourceLine

# What a traceback calls the spec.
FILE_NAME = "<the spec>"
DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
_SCOPES = (*DEFINITIONS, *COMPREHENSIONS, ast.DictComp, ast.Lambda)


def parse_code(lines: Sequence[SourceLine], level: Level, after: Variable | None) -> Code:
    by_number = {line.number or 1: line for line in lines}
    numbers = range(1, max(by_number) + 1)
    source = "\n".join(by_number[at].text[1:] if at in by_number else "" for at in numbers)
    try:
        with warnings.catch_warnings():
            # Such as `assert (x, "why")`, which could never fail.
            warnings.simplefilter("error", SyntaxWarning)
            tree = ast.parse(textwrap.dedent(source), FILE_NAME)
            compiled = compiled_from(tree.body)
    except SyntaxError as error:
        line = by_number.get(error.lineno or 0, lines[-1])
        raise line.error(f"this is no Python: {error.msg}") from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise lines[0].error(f"cannot read this code: {error}") from None
    code = Code(by_number, tree, compiled, level, after)
    _require_standard_imports(code)
    _require_checks_that_can_fail(code)
    return code


def compiled_from(statements: Sequence[ast.stmt]) -> CodeType:
    """The asserts stay, whatever PYTHONOPTIMIZE says."""
    module = ast.Module(list(statements), [])
    return compile(module, FILE_NAME, "exec", dont_inherit=True, optimize=0)


def _require_standard_imports(code: Code) -> None:
    """An export runs the code where nothing else is installed."""
    for node in ast.walk(code.tree):
        if not isinstance(node, IMPORTS):
            continue
        modules = [alias.name for alias in node.names]
        if isinstance(node, ast.ImportFrom):
            modules = ["." * node.level + (node.module or "")]
        for module in modules:
            top = module.partition(".")[0]
            # Python 3.9 has no such list, and only ever runs a spec that has been checked.
            if top not in getattr(sys, "stdlib_module_names", [top]):
                line = code.lines[node.lineno]
                raise line.error(f"a spec may import the standard library, and not {module}")


def _require_checks_that_can_fail(code: Code) -> None:
    for node in ast.walk(code.tree):
        if isinstance(node, ast.Expr) and _is_a_test(node.value):
            raise code.lines[node.lineno].error("this checks nothing: put `assert` before it")
        if isinstance(node, ast.Assert) and any(map(_is_always_true, _parts_of(node.test))):
            raise code.lines[node.lineno].error("this is always true: write `assert all(…)`")


def _is_a_test(node: ast.expr) -> bool:
    if isinstance(node, ast.BoolOp):
        return all(map(_is_a_test, node.values))
    is_a_negation = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
    return isinstance(node, ast.Compare) or is_a_negation or called(node) in ("all", "any")


def _parts_of(test: ast.expr) -> list[ast.expr]:
    return test.values if isinstance(test, ast.BoolOp) else [test]


def _is_always_true(node: ast.expr) -> bool:
    if isinstance(node, (ast.ListComp, ast.SetComp)):
        return _is_a_test(node.elt)
    return isinstance(node, (ast.GeneratorExp, ast.Lambda))


def set_by(node: ast.AST) -> set[str]:
    """Return the names that some code binds in its own scope."""
    if isinstance(node, DEFINITIONS):
        return {node.name}
    if isinstance(node, _SCOPES):
        return set()
    names = set(_bound_by(node))
    for child in ast.iter_child_nodes(node):
        names |= set_by(child)
    return names


def _bound_by(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
        yield node.id
    elif isinstance(node, ast.arg):
        yield node.arg
    elif isinstance(node, ast.alias):
        yield (node.asname or node.name).partition(".")[0]
    elif isinstance(getattr(node, "name", None), str):
        # A function, a class, a caught exception, or a name in a pattern of `match`.
        yield vars(node)["name"]


def used_by(node: ast.AST) -> set[str]:
    """Return the names that some code reads, but for those of its own functions and loops."""
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Load) else set()
    names = set()
    if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        names.add(node.target.id)
    for child in ast.iter_child_nodes(node):
        names |= used_by(child)
    return names - _local_to(node)


def _local_to(node: ast.AST) -> set[str]:
    if not isinstance(node, _SCOPES):
        return set()
    names = set()
    for child in ast.iter_child_nodes(node):
        names |= set_by(child)
    for part in ast.walk(node):
        if isinstance(part, ast.Global):
            names.difference_update(part.names)
    return names


def require_known_names(description: Description) -> None:
    """Find a misspelt name now, and not on the rare input that leads to it."""
    known = {"i", *description.variables, *vars(builtins)}
    for code in description.code:
        known.update(name for node in ast.walk(code.tree) for name in _bound_by(node))
    if "*" in known:
        return
    for code in description.code:
        for node in ast.walk(code.tree):
            if isinstance(node, ast.Name) and node.id not in known:
                cause = "it is no name of the layout, and the code does not set or import it"
                raise code.lines[node.lineno].error(f"{node.id} is unknown: {cause}")
