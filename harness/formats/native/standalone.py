"""A problem's validator, or its spec as a checker, as one Python file that runs without harness."""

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
    from harness.spec.check.transcript import Leniency
    from harness.spec.spec import Spec

_PROGRAM = '''\
#!/usr/bin/env python3
"""{purpose}"""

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
{main}'''
_VALIDATOR = "The input validator. It exits with 42 if standard input is valid, and with 43 if not."
_VALIDATE = """\
try:
    {call}
except ValueError as error:
    sys.stderr.write("line %s: %s\\n" % (getattr(error, "line", "?"), error))
    sys.exit(43)
sys.exit(42)
"""
_CHECKER = "The output validator. It exits with 42 or 43, and with 1 if the jury is at fault."
_CHECK = """\
from pathlib import Path

from harness.errors import HarnessError
from harness.spec.check.jury import JuryAtFault, check
from harness.spec.check.transcript import Leniency, Rejected
from harness.spec.syntax.parser import parse

data, answer, feedback = map(Path, sys.argv[1:4])
try:
    spec = {parse}
    check(spec, data.read_bytes(), answer.read_bytes(), sys.stdin.buffer.read(), {leniency})
except (Rejected, JuryAtFault, HarnessError) as error:
    (feedback / "judgemessage.txt").write_bytes(str(error).encode(errors="replace") + b"\\n")
    sys.exit(43 if isinstance(error, Rejected) else 1)
sys.exit(42)
"""


def validator_program(validator: Callable[[bytes], object]) -> str:
    module = validator.__module__
    function = getattr(validator, "__qualname__", "")
    if not function.isidentifier():
        raise blame(validator, "to be exported, the validator must be a top-level function")
    sources: dict[str, str] = {}
    _gather(validator, module, sources)
    call = f'importlib.import_module("{module}").{function}(sys.stdin.buffer.read())'
    packages = [name for name in sources if _is_package(name)]
    return _program(sources, packages, _VALIDATOR, _VALIDATE.format(call=call))


def spec_program(spec: "Spec") -> str:
    steps = (
        "from harness.spec.check.validator import validate",
        "from harness.spec.syntax.parser import parse",
        f"validate({_parsing(spec)}, sys.stdin.buffer.read())",
    )
    return _with_the_parser(_VALIDATOR, _VALIDATE.format(call="\n    ".join(steps)))


def checker_program(spec: "Spec", leniency: "Leniency") -> str:
    return _with_the_parser(_CHECKER, _CHECK.format(parse=_parsing(spec), leniency=repr(leniency)))


def _parsing(spec: "Spec") -> str:
    return f"parse({spec.text!r}, {spec.path.name!r}, {spec.rules!r}, {spec.has_empty_lines})"


def _with_the_parser(purpose: str, main: str) -> str:
    """Return a program that carries the modules which parse a spec, and check by one."""
    root = Path(harness.__file__).parent
    folders = [root / "spec" / name for name in ("syntax", "check")]
    paths = [root / "errors.py", Path(reader.__file__)]
    paths += sorted(path for folder in folders for path in folder.rglob("[a-z]*.py"))
    sources = {
        ".".join(path.relative_to(root.parent).with_suffix("").parts): path.read_text("utf-8")
        for path in paths
    }
    packages = sorted({"harness.spec", *(name.rpartition(".")[0] for name in sources)})
    return _program(dict.fromkeys(packages, "") | sources, packages, purpose, main)


def _program(sources: dict[str, str], packages: list[str], purpose: str, main: str) -> str:
    lines = "".join(f'SOURCES["{name}"] = {_literal(text)}\n' for name, text in sources.items())
    return _PROGRAM.format(sources=lines, packages=packages, purpose=purpose, main=main)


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
        sources["harness"] = Path(reader.__file__).read_text("utf-8")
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
