"""The user's own modules that an interpreted program loads from beside it."""

import ast
import os
import re
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from harness.data.blob import MIB
from harness.model.limits import MAX_SOURCE_MIB

_IMPORT_LINE = re.compile(rb"\b(?:from|import|require|require_relative|use|load)\b.{0,500}")
_READS_INPUT = re.compile(rb"\binput\s*\(|\bstdin\b|\bopen\s*\(\s*0")
_DEFINITIONS = ast.FunctionDef | ast.ClassDef | ast.Assign | ast.AnnAssign
_MOST_MODULES = 200


def imported(entry: Path, extensions: Collection[str]) -> list[Path]:
    """The entry point, and each file that a line of imports may name, in any language."""
    found = [entry]
    for path in found:
        for line in _IMPORT_LINE.findall(_start_of(path)):
            named = _named(os.fsdecode(line), {entry.parent, path.parent}, extensions)
            found += [each for each in named if each not in found][: _MOST_MODULES - len(found)]
    return found


def _named(line: str, folders: set[Path], extensions: Collection[str]) -> set[Path]:
    words = re.findall(r"\.\.(?=/)|[\w-]{1,100}", line)
    below: set[Path] = set()
    for word in words:
        paths = (each / word for each in folders | below)
        below |= {Path(os.path.normpath(path)) for path in paths if path.is_dir()}
    stems = [f"{each}/{word}" for each in folders | below for word in words]
    stems += [f"{each}/{stem}" for each in below for stem in ("__init__", "index")]
    files = (stem + suffix for stem in stems for suffix in extensions)
    return set(map(Path, filter(os.path.isfile, files)))


def standard_names(folder: Path) -> Iterator[Path]:
    """The files in a folder that Python would take for modules of its standard library."""
    with suppress(OSError):
        for name in os.listdir(folder):
            if name.endswith(".py") and name[:-3] in sys.stdlib_module_names:
                yield folder / name


def is_library(path: Path) -> bool:
    """Whether a Python file only defines things, and so is not somebody's solution."""
    content = _start_of(path)
    try:
        statements = ast.parse(content).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    defines = any(isinstance(statement, _DEFINITIONS) for statement in statements)
    calls = any(
        isinstance(each, ast.Expr) and isinstance(each.value, ast.Call) for each in statements
    )
    return defines and not calls and not _READS_INPUT.search(content)


def _start_of(path: Path) -> bytes:
    with suppress(OSError), path.open("rb") as file:
        return file.read(MAX_SOURCE_MIB * MIB)
    return b""
