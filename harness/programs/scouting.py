"""Making a scout of a program, with the shim that its language names."""

import re
from dataclasses import replace
from pathlib import Path

from harness.errors import UsageError
from harness.programs.build import Builder, BuildRequest
from harness.programs.runnable import Runnable

_THREAD = re.compile(rb"\bThread\b")
_SHIMS = Path(__file__).with_name("scouts")


async def scout_of(builder: Builder, program: Runnable) -> Runnable | None:
    """Return None if it can have none."""
    row = program.language
    if not (row and row.scout and program.source) or row.is_sanitized:
        return None
    shim = _SHIMS / row.scout
    try:
        if shim.suffix == ".java":
            return await _hosted(builder, program, shim)
        return await builder.compiler.build_again_with(program, shim)
    except UsageError:
        return None


async def _hosted(builder: Builder, program: Runnable, shim: Path) -> Runnable | None:
    """Turn `java FLAGS -cp FOLDER CLASS` into `java FLAGS -cp ITS_FOLDER Scout FOLDER CLASS`."""
    if program.argv[-3:-2] != ("-cp",):
        return None
    host = await builder.build(BuildRequest(str(shim), program.language))
    if not isinstance(host, Runnable):
        return None
    java, *arguments = host.argv
    # A thread may have a small stack. Frames that a warm JVM has compiled would take less of it.
    interpreted = ["-Xint"] if program.mentions(_THREAD) else []
    return replace(program, argv=(java, *interpreted, *arguments, *program.argv[-2:]))
