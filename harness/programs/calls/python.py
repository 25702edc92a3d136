"""The driver for Python is a script that carries the solution, less its test code."""

import sys
from collections.abc import Callable, Sequence
from importlib.util import decode_source
from pathlib import Path

from harness.model.call import FunctionCall
from harness.programs.calls.reading import filled, in_python
from harness.programs.calls.top_level import parts_to_run
from harness.programs.definition import ONLY_IN_SOLUTION, Definition
from harness.programs.modules import loaded_by
from harness.programs.python_code import ANY_MORE
from harness.programs.source import Source, SourceFile

_RECEIVERS = ("self", "cls")


def objection(definition: Definition, call: FunctionCall, _: Sequence[Definition]) -> str | None:
    if definition.owner not in ("", "Solution"):
        return ONLY_IN_SOLUTION
    given = [argument.label for argument in call.arguments]
    names = [name.removesuffix("=") for name in definition.parameters if name not in _RECEIVERS]
    if names != given and sorted(names) == sorted(given):
        return "its parameters are in another order"
    fits = _takes(definition, len(given) + _gets_an_instance(definition, call))
    return None if fits else "it has another number of parameters"


def _takes(definition: Definition, count: int) -> bool:
    parameters = definition.parameters
    required = sum(map(str.isidentifier, parameters))
    return required <= count and (count <= len(parameters) or ANY_MORE in parameters)


def _gets_an_instance(definition: Definition, call: FunctionCall) -> bool:
    """A method may be static, or lack its `self`."""
    is_named_so = any(first in _RECEIVERS for first in definition.parameters[:1])
    is_one_short = not _takes(definition, len(call.arguments))
    return bool(definition.owner) and (is_named_so or is_one_short)


def with_driver(
    source: Source, definition: Definition, call: FunctionCall, new_folder: Callable[[], Path]
) -> Source:
    first = source.files[0]
    function = call.function
    if definition.owner:
        function = f"Solution{'()' if _gets_an_instance(definition, call) else ''}.{function}"
    text = filled(
        "python",
        call,
        solution=ascii(_carried(first, definition)),
        modules=ascii({file.path.stem: _carried(file, None) for file in _modules_of(source)}),
        reading=in_python(call),
        function=function,
    )
    # No module can have this name.
    path = new_folder() / "the-driver.py"
    path.write_bytes(text.encode())
    return source._replace(starter=SourceFile(path, text.encode()))


def _carried(file: SourceFile, function: Definition | None) -> tuple[str, list[tuple[int, str]]]:
    return str(file.path), parts_to_run(decode_source(file.content), function)


def _modules_of(source: Source) -> list[SourceFile]:
    """Return those that lie beside the solution. They may have test code too."""
    paths = loaded_by(source.files[0].path, source.language)[1:]
    own = [path for path in paths if path.parent == source.folder]
    own = [path for path in own if path.stem not in sys.stdlib_module_names]
    return [SourceFile.read(path, source.language) for path in own]
