"""The driver for C++ follows the solution in one file. The compiler matches the types."""

import os
import re
from collections.abc import Callable, Sequence
from itertools import starmap
from pathlib import Path

from harness.model.call import Argument, FunctionCall
from harness.programs import braces
from harness.programs.calls.reading import filled, in_braces
from harness.programs.definition import ONLY_IN_SOLUTION, Definition
from harness.programs.source import Source

# What the compiler calls the driver's part of the file, and its words for a misfit.
DRIVER_FILE, DOES_NOT_FIT = "the driver", "the function does not fit the call"
_INCLUDE = re.compile(r"(?m)^[ \t]*#[ \t]*include\b")
_MACRO = re.compile(r"(?m)^[ \t]*#[ \t]*define[ \t]+([A-Za-z]\w*)")
# Interview sites give every solution these.
_PRELUDE = "#include <bits/stdc++.h>\nusing namespace std;\n"


def objection(definition: Definition, call: FunctionCall, _: Sequence[Definition]) -> str | None:
    return None if definition.owner in ("", "Solution") else ONLY_IN_SOLUTION


def with_driver(
    source: Source, definition: Definition, call: FunctionCall, new_folder: Callable[[], Path]
) -> Source:
    # This keeps every byte, whatever the encoding is.
    code = source.files[0].content.decode("latin-1")
    # The linker would take the solution's own `dup` for that of the system, which the driver calls.
    taken = ["main"] if "unistd.h" in code else ["main", "dup2?"]
    callee = "(new ::Solution())->" if definition.owner else "::"
    driver = filled(
        "cpp",
        call,
        undefined="\n".join(f"#undef {name}" for name in dict.fromkeys(_MACRO.findall(code))),
        driver_file=DRIVER_FILE,
        does_not_fit=DOES_NOT_FIT,
        callee=braces.renamed(callee + call.function, taken),
        reading=in_braces(call, 1),
        arguments=", ".join(starmap(_argument, enumerate(call.arguments))),
    )
    prelude = "" if _INCLUDE.search(code) else _PRELUDE
    # The compiler and the sanitizers are to name the lines of the user's own file.
    path = "".join(f"\\{byte:03o}" for byte in os.fsencode(source.files[0].path))
    solution = f'{prelude}#line 1 "{path}"\n{braces.renamed(code, taken)}\n\n'
    return source.with_content(solution.encode("latin-1") + driver.encode())


def _argument(place: int, argument: Argument) -> str:
    value = f"argument(values.at({place}), {argument.slots[0].depth})"
    return f"Argument<{argument.depth}, Type::{argument.type}>{{{value}}}"
