"""The driver for Python is a script that carries the solution, less its test code."""

from collections.abc import Callable
from importlib.util import decode_source
from pathlib import Path

from harness.model.call import FunctionCall
from harness.programs.calls.reading import filled, in_python
from harness.programs.calls.top_level import parts_to_run
from harness.programs.definition import Definition
from harness.programs.python_code import ANY_MORE
from harness.programs.source import Source, SourceFile

_RECEIVERS = ("self", "cls")


def fits(definition: Definition, call: FunctionCall) -> bool:
    if definition.owner not in ("", "Solution"):
        return False
    return _takes(definition, len(call.arguments) + _gets_an_instance(definition, call))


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
        path=ascii(str(first.path)),
        parts=ascii(parts_to_run(decode_source(first.content), definition)),
        reading=in_python(call),
        function=function,
    )
    # No module can have this name.
    path = new_folder() / "the-driver.py"
    path.write_text(text, "utf-8")
    return source._replace(starter=SourceFile(path, text.encode()))
