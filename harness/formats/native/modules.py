"""Importing a problem folder's code, and finding the line that is to blame when it fails."""

import importlib
import sys
import traceback
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import TypeVar

from harness.data.files import shown
from harness.errors import HarnessError

T = TypeVar("T")
PACKAGES = ("reference", "generators")


def mount(root: Path) -> None:
    """Make a problem's packages importable, without sys.path, where it could hide a library."""
    for name in PACKAGES:
        sys.modules[name] = module_from_spec(_package_spec(root / name))
    for name in PACKAGES:
        module = sys.modules[name]
        if (root / name / "__init__.py").is_file() and module.__loader__:
            module.__loader__.exec_module(module)  # type: ignore[attr-defined]


def _package_spec(folder: Path) -> ModuleSpec:
    init = folder / "__init__.py"
    spec = spec_from_file_location(folder.name, init) if init.is_file() else None
    spec = spec or ModuleSpec(folder.name, None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    return spec


def import_value(root: Path, module: str, name: str, kind: type[T]) -> T:
    value = getattr(importlib.import_module(module), name, None)
    if not isinstance(value, kind):
        path = root / f"{module.replace('.', '/')}.py"
        raise HarnessError(f"{path}:1: this file must set {name} to a harness.{kind.__name__}")
    return value


def place_of(function: Callable[..., object]) -> str:
    code = getattr(function, "__code__", None)
    return f"{code.co_filename}:{code.co_firstlineno}" if code else "reference/problem.py"


def blame(function: Callable[..., object], message: str) -> HarnessError:
    return HarnessError(f"{place_of(function)}: {message}")


def described(error: BaseException) -> str:
    """Describe an exception, with the last line of the problem's code that it passed through."""
    if isinstance(error, HarnessError):
        return str(error)
    places = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] in PACKAGES
    ]
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        places = [(error.filename, error.lineno)]
        message = error.msg
    where = ""
    if places:
        path, line = places[-1]
        where = f"{shown(Path(path))}:{line}: "
    return f"{where}{type(error).__name__}: {message[:1000]}".removesuffix(": ")
