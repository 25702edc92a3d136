"""The user's own modules and headers that a program takes from beside it."""

import ast
import os
import re
import sys
import warnings
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from harness.data.blob import MIB
from harness.model.limits import MAX_SOURCE_MIB
from harness.programs.languages import Language, of_extension

_IMPORT_STATEMENT = re.compile(
    rb"\b(?:from|import|require|require_relative|use|load)\b"
    rb"(?:[^\n(]{0,500}\([^()]{0,2000}\))?(?:\\\r?\n|.){0,500}"
)
_INCLUDE = re.compile(rb'(?m)^[ \t]*#[ \t]*include[ \t]*"([^"\n/][^"\n]*)"')
_READS_INPUT = re.compile(rb"\binput\s*\(|\bstdin\b|\bopen\s*\(\s*0")
_DEFINITIONS = ast.FunctionDef | ast.ClassDef | ast.Assign | ast.AnnAssign
_MAX_MODULES = 200


def loaded_by(script: Path, language: Language | None = None) -> list[Path]:
    """List a script, and each file that one of its imports may name, in any language.

    It errs on the side of too many. A compiled language loads none.
    """
    if language is None and script.suffix:
        language = of_extension(script.suffix)
    found = [script]
    if language is None or not language.interpreted:
        return found
    for path in found:
        for statement in _IMPORT_STATEMENT.findall(_start_of(path)):
            folders = {script.parent, path.parent}
            named = _named(os.fsdecode(statement), folders, language.extensions)
            found += sorted(named.difference(found))[: _MAX_MODULES - len(found)]
    return found


def _named(statement: str, folders: set[Path], extensions: Collection[str]) -> set[Path]:
    words = re.findall(r"\.\.(?=/)|[\w-]{1,100}", statement)
    # In Python, `from ..name import` starts in the folder above.
    if re.match(r"from\s+\.\.", statement):
        folders = folders | {folder.parent for folder in folders}
    packages: set[Path] = set()
    for word in words:
        paths = (folder / word for folder in folders | packages)
        packages |= {Path(os.path.normpath(path)) for path in paths if os.path.isdir(path)}
    stems = [f"{folder}/{word}" for folder in folders | packages for word in words]
    stems += [f"{package}/{stem}" for package in packages for stem in ("__init__", "index")]
    files = (stem + suffix for stem in stems for suffix in extensions)
    return {Path(file) for file in files if os.path.isfile(file)}


def with_headers(sources: Iterable[Path]) -> list[Path]:
    """List some sources, and the files beside them that they include in quotes, and so on."""
    found = list(sources)
    for path in found:
        names = _INCLUDE.findall(_start_of(path))
        headers = {Path(os.path.normpath(path.parent / os.fsdecode(name))) for name in names}
        found += sorted(filter(os.path.isfile, headers.difference(found)))
    return found


def standard_names(folder: Path) -> Iterator[Path]:
    """Yield the files in a folder that Python would take for modules of its standard library."""
    with suppress(OSError):
        for name in os.listdir(folder):
            if name.endswith(".py") and name[:-3] in sys.stdlib_module_names:
                yield folder / name


def is_library(path: Path) -> bool:
    """Whether a Python file only defines things, and so is not somebody's solution."""
    content = _start_of(path)
    tree = parse_python(content)
    if tree is None:
        return False
    statements = tree.body
    defines = any(isinstance(statement, _DEFINITIONS) for statement in statements)
    calls = any(
        isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call)
        for statement in statements
    )
    return defines and not calls and not _READS_INPUT.search(content)


def _start_of(path: Path) -> bytes:
    with suppress(OSError), path.open("rb") as file:
        return file.read(MAX_SOURCE_MIB * MIB)
    return b""


def parse_python(source: str | bytes) -> ast.Module | None:
    """Return None if it is no Python, or too much for the parser."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
