"""Whether a Python program can be run as a fork of an interpreter that has already started.

All the forks of one interpreter share its hash seed. So a solution is forked only if it keeps to
a part of Python in which it cannot tell: known modules, and sets whose order it never sees.
Anything that is not listed here as harmless gets a new interpreter for every run.
"""

import ast
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from harness.programs.modules import parse_python

_INTERPRETER = re.compile(r"python(?:3[\d.]*)?")
_OPTIONS = re.compile(r"(?: -[WX] ?\S+| -[uOBsSEIP]+)*")
_MAX_SOURCE_BYTES = 1 << 16

# None of these hands out a set, or leaves state that forks would share. `random` seeds itself anew.
_HARMLESS_MODULES = {
    *("__future__", "abc", "array", "atexit", "bisect", "cmath", "collections", "copy"),
    *("dataclasses", "datetime", "decimal", "enum", "fractions", "functools", "heapq", "io"),
    *("itertools", "json", "math", "numbers", "operator", "os", "random", "re", "statistics"),
    *("string", "struct", "sys", "textwrap", "time", "typing"),
}
# These reach objects by their names as text, or look at the process or the interpreter.
_UNSAFE_FUNCTIONS = {"hash", "eval", "exec", "getattr", "globals", "locals", "vars"}
_UNSAFE_WORDS = re.compile(
    r"attrgetter|methodcaller|KeysView|ItemsView|MutableSet|modules|_getframe|tb_frame|gi_frame"
    r"|fork|forkpty|system|popen|kill|killpg|getppid|(?:posix_)?spawn\w*|exec[lv]\w*"
    r"|__(?!(?:name|init|file)__)\w+__"
)
_SET_TYPES = ("set", "frozenset")
_VIEWS = ("keys", "items")
_METHODS_THAT_IGNORE_ORDER = ("add", "discard", "remove", "update", "clear", "isdisjoint")
_FUNCTIONS_THAT_IGNORE_ORDER = ("len", "sorted", "min", "max", "bool")
_FUNCTIONS_THAT_ITERATE = (
    *_FUNCTIONS_THAT_IGNORE_ORDER,
    "list",
    "tuple",
    "sum",
    "enumerate",
    "zip",
)
_PREAMBLE = re.compile(
    r"\w+ = sys\.std(?:in|out)(?:\.\w+)*|sys\.setrecursionlimit\([\d *+<]+\)", re.ASCII
)

Parents = dict[ast.AST, ast.AST]


def script_position(argv: Sequence[str], entry: str) -> int | None:
    """Return where the script is in a command that starts CPython on it, or None for any other."""
    if entry not in argv or not _INTERPRETER.fullmatch(os.path.basename(argv[0])):
        return None
    position = argv.index(entry)
    options = "".join(f" {word}" for word in argv[1:position])
    return position if _OPTIONS.fullmatch(options) else None


def parse(content: bytes | None) -> ast.Module | None:
    if content is None or len(content) > _MAX_SOURCE_BYTES:
        return None
    return parse_python(content)


def first_imports(tree: ast.Module) -> Iterator[str]:
    """Yield the modules that a script imports before it does anything that could notice them."""
    for statement in tree.body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            names = _imported(statement)
            if not _HARMLESS_MODULES.issuperset(names):
                return
            yield from names
        elif not _is_preamble(statement):
            return


def _is_preamble(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
        return True
    is_short = statement.lineno == statement.end_lineno and (statement.end_col_offset or 0) < 80
    return is_short and _PREAMBLE.fullmatch(ast.unparse(statement)) is not None


def _imported(statement: ast.Import | ast.ImportFrom) -> list[str]:
    if isinstance(statement, ast.Import):
        return [alias.name for alias in statement.names]
    return ["." * statement.level + (statement.module or "")]


def cannot_tell(trees: Sequence[ast.Module], paths: Iterable[Path]) -> bool:
    """Whether the program in these modules is sure to run in a fork as it would on its own."""
    own = {name for path in paths for name in (path.stem, path.parent.name)}
    modules = _HARMLESS_MODULES | own | {""}
    parents = {
        child: node
        for tree in trees
        for node in ast.walk(tree)
        for child in ast.iter_child_nodes(node)
    }
    sets = {_name_given_to(node, parents) for node in parents if _is_set(node)}
    return all(_is_harmless(node, parents, modules, sets) for node in parents)


def _is_harmless(node: ast.AST, parents: Parents, modules: set[str], sets: set[str | None]) -> bool:
    """`sets` are the names that are given to a set anywhere in the program."""
    parent = parents[node]
    match node:
        case ast.Import() | ast.ImportFrom():
            return all(name.partition(".")[0] in modules for name in _imported(node))
        case ast.alias(name) | ast.Attribute(attr=name) if name in sets:
            return False
        case ast.Attribute(attr=name) if name in _VIEWS:
            return _is_called(node, parent) and _only_iterates(parents[parent])
        case ast.alias(name) | ast.Attribute(attr=name):
            return not _UNSAFE_WORDS.fullmatch(name)
        case ast.Name(name, ast.Load()) if name in _SET_TYPES:
            return _is_called(node, parent) or _is_annotation(node, parents)
        case ast.Name(name, ast.Load()) if name in sets:
            return _ignores_order(node, parent)
        case ast.Name("id", ast.Load()):
            return not _is_called(node, parent)
        case ast.Name(name, ast.Load()):
            return name not in _UNSAFE_FUNCTIONS and not _UNSAFE_WORDS.fullmatch(name)
    if _is_set(node):
        return _ignores_order(node, parent) or _name_given_to(node, parents) is not None
    return True


def _is_set(node: ast.AST) -> bool:
    match node:
        case ast.Set() | ast.SetComp():
            return True
        case ast.Call(ast.Name(name)):
            return name in _SET_TYPES
    return False


def _name_given_to(node: ast.AST, parents: Parents) -> str | None:
    match parents[node]:
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return name
    return None


def _is_called(node: ast.AST, parent: ast.AST) -> bool:
    return isinstance(parent, ast.Call) and parent.func is node


def _is_annotation(node: ast.AST, parents: Parents) -> bool:
    while node in parents:
        parent = parents[node]
        if node in (getattr(parent, "annotation", None), getattr(parent, "returns", None)):
            return True
        node = parent
    return False


def _ignores_order(node: ast.AST, parent: ast.AST) -> bool:
    """Whether this use of a set merely fills, searches, counts or sorts it."""
    match parent:
        case ast.Compare() | ast.UnaryOp(ast.Not()):
            return True
        case ast.If(test) | ast.While(test):
            return test is node
        case ast.Attribute(attr=method):
            return method in _METHODS_THAT_IGNORE_ORDER
        case ast.Call(ast.Name(function), [_], []):
            return function in _FUNCTIONS_THAT_IGNORE_ORDER
    return False


def _only_iterates(user: ast.AST) -> bool:
    """Whether this use of a dict's view keeps its order. An operator would make a set of it."""
    match user:
        case ast.For() | ast.comprehension() | ast.Compare() | ast.Starred():
            return True
        case ast.Call(ast.Name(function)):
            return function in _FUNCTIONS_THAT_ITERATE
    return False
