"""The driver for Java follows the solution in one file, and finds its method by reflection."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from harness.model.call import Argument, FunctionCall, ValueType
from harness.programs import braces
from harness.programs.calls.reading import filled, in_braces
from harness.programs.definition import Definition
from harness.programs.source import Source

_REALS = {"double", "float", "Double", "Float", "BigDecimal"}
_LETTERS = {"char", "Character"}
_HOLDERS = {
    ValueType.TEXT: {"String", *_LETTERS},
    ValueType.REAL: {"String", *_REALS},
    ValueType.INTEGER: {
        *("String", "BigInteger", "int", "Integer", "long", "Long", "short", "Short"),
        *("byte", "Byte", "boolean", "Boolean", *_REALS),
    },
}
_LISTS = re.compile(r"\b(?:(?:Array|Linked)?List|Collection|Iterable)\s*<|\[|\.\.\.")
_HEADING = re.compile(r"(?:\s*(?:package|import)\b[^;]*;)*")
# Interview sites give every solution these.
_PRELUDE = "import java.util.*; import java.math.*; "


def objection(
    definition: Definition, call: FunctionCall, defined: Sequence[Definition]
) -> str | None:
    if len(definition.parameters) != len(call.arguments):
        return "it has another number of parameters"
    if not all(map(_holds, definition.parameters, call.arguments)):
        return "a parameter cannot hold its argument"
    if re.search(rf"\bvoid {call.function}\b", definition.signature):
        return "it returns nothing"
    owner = definition.owner
    constructors = [
        one for one in defined if one.owner == owner and owner.split(".")[-1] == one.name
    ]
    needs_arguments = constructors and all(one.parameters for one in constructors)
    if needs_arguments and "static" not in definition.signature.split():
        return f"every constructor of {owner} needs arguments"
    return None


def _holds(parameter: str, argument: Argument) -> bool:
    depth = len(_LISTS.findall(parameter))
    *words, _ = re.findall(r"[\w$]+", _LISTS.sub(" ", parameter))
    item = words[-1] if words else ""
    is_spelt_out = argument.type is ValueType.TEXT and item in _LETTERS
    depths = (argument.depth, argument.depth + is_spelt_out)
    return depth in depths and item in _HOLDERS[argument.type]


def with_driver(
    source: Source, definition: Definition, call: FunctionCall, new_folder: Callable[[], Path]
) -> Source:
    code = braces.renamed(source.files[0].text, [r"main(?=\s*\()"])
    heading = _HEADING.match(braces.only_code(code))
    assert heading is not None
    head, body = code[: heading.end()], code[heading.end() :]
    if "import" not in heading[0]:
        head += _PRELUDE
    if not definition.owner:
        body = f"class Solution {{ {body}\n}}"
    driver = filled(
        "java",
        call,
        owner=definition.owner or "Solution",
        function=call.function,
        reading=in_braces(call, 2),
        depths=", ".join(str(one.slots[0].depth) for one in call.arguments),
        parameters=", ".join(map(_class_literal, definition.parameters)),
    )
    return source.with_content(f"{head}{body}\n{driver}".encode())


def _class_literal(parameter: str) -> str:
    """Turn `final List<Integer> rows[]` into `List[].class`."""
    erased = re.sub(r"<.*>|\bfinal\b", " ", parameter).replace("...", "[]")
    name = re.findall(r"[\w$.]+", erased)[0]
    return f"{name}{'[]' * erased.count('[')}.class"
