"""A problem's validator as one Python file that runs without harness."""

import ast
import sys
from collections.abc import Callable, Iterator
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import TYPE_CHECKING

import harness
from harness.authoring import reader
from harness.formats.native.modules import blame

if TYPE_CHECKING:
    from harness.spec.spec import Spec

_PROGRAM = '''\
#!/usr/bin/env python3
"""The input validator. It exits with 42 if standard input is valid, and with 43 if not."""

import importlib
import importlib.util
import sys

PACKAGES = {packages}
SOURCES = {{}}
{sources}

class Embedded:
    def find_spec(self, name, path, target=None):
        if name in SOURCES:
            return importlib.util.spec_from_loader(name, self, is_package=name in PACKAGES)

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        exec(SOURCES[module.__name__], vars(module))


sys.meta_path.insert(0, Embedded())
try:
    {call}
except ValueError as error:
    sys.stderr.write("line %s: %s\\n" % (getattr(error, "line", "?"), error))
    sys.exit(43)
sys.exit(42)
'''


def validator_program(validator: Callable[[bytes], object]) -> str:
    module = validator.__module__
    function = getattr(validator, "__qualname__", "")
    if not function.isidentifier():
        raise blame(validator, "to be exported, the validator must be a top-level function")
    sources: dict[str, str] = {}
    _gather(validator, module, sources)
    call = f'importlib.import_module("{module}").{function}(sys.stdin.buffer.read())'
    return _program(sources, [name for name in sources if _is_package(name)], call)


def spec_program(spec: "Spec") -> str:
    """Return a validator made of a spec's text, and of the modules that parse and check one."""
    root = Path(harness.__file__).parent
    folders = [root / "spec" / name for name in ("syntax", "check")]
    paths = [root / "errors.py", Path(reader.__file__)]
    paths += sorted(path for folder in folders for path in folder.rglob("[a-z]*.py"))
    sources = {
        ".".join(path.relative_to(root.parent).with_suffix("").parts): path.read_text("utf-8")
        for path in paths
    }
    packages = sorted({"harness.spec", *(name.rpartition(".")[0] for name in sources)})
    steps = (
        "from harness.spec.check.validator import validate",
        "from harness.spec.syntax.parser import parse",
        f"spec = parse({spec.text!r}, {spec.path.name!r}, {spec.rules!r}, {spec.has_empty_lines})",
        "validate(spec, sys.stdin.buffer.read())",
    )
    return _program(dict.fromkeys(packages, "") | sources, packages, "\n    ".join(steps))


def _program(sources: dict[str, str], packages: list[str], call: str) -> str:
    lines = "".join(f'SOURCES["{name}"] = {_literal(text)}\n' for name, text in sources.items())
    return _PROGRAM.format(sources=lines, packages=packages, call=call)


def _gather(validator: Callable[[bytes], object], name: str, sources: dict[str, str]) -> None:
    """Add a module's source to `sources`, with those of all the modules that it imports."""
    top = name.partition(".")[0]
    if name in sources or top in sys.stdlib_module_names:
        return
    if top == "harness":
        if name not in ("harness", "harness.Reader"):
            raise blame(
                validator, f"to be exported, the validator's modules must not import {name}"
            )
        sources["harness"] = Path(reader.__file__).read_text()
        return
    if top != "reference":
        raise blame(validator, f"to be exported, the validator's modules must not import {top}")
    try:
        spec = find_spec(name)
    except ModuleNotFoundError:
        return  # A name imported from a module, not a module.
    if spec is not None:
        sources[name] = Path(spec.origin).read_text("utf-8-sig") if spec.origin else ""
        for needed in (
            name.rpartition(".")[0] or name,
            *_imports(sources[name], spec.parent or ""),
        ):
            _gather(validator, needed, sources)


def _is_package(name: str) -> bool:
    spec = None if name == "harness" else find_spec(name)
    return spec is not None and spec.submodule_search_locations is not None


def _imports(source: str, package: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            yield origin
            yield from (f"{origin}.{alias.name}" for alias in node.names)


def _literal(text: str) -> str:
    """Quote a source text. It is left readable wherever its own quotes allow."""
    return f"r'''{text}'''" if "'''" not in text and text.endswith("\n") else repr(text)
