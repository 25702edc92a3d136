"""Using a problem's own tools. Each may be a program or a function, and callers need not care."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from harness.data.blob import Blob, on_disk, sha256
from harness.data.text import cut, one_line
from harness.errors import HarnessError
from harness.judging.engine import Engine
from harness.model.tools import Function, Program, Tool
from harness.process.job import Run
from harness.process.tasks import Work
from harness.programs.cache import digest

ICPC_ACCEPTS, ICPC_REJECTS = 42, 43
_ACCEPTING = {"icpc": (ICPC_ACCEPTS,), "testlib": (0,), "either": (0, ICPC_ACCEPTS)}
# To be raised if a change to harness, as to `Rng` or `Reader`, changes what a tool makes.
_VERSION = 1
_QUOTED_BYTES = 200


class Complaint(NamedTuple):
    """What a validator has against an input. `line` is 0 if it did not say."""

    line: int
    message: str

    def __str__(self) -> str:
        """In the form that follows a file name."""
        return f":{self.line}: {self.message}" if self.line else f": {self.message}"


def on(name: str, data: Blob) -> str:
    """Which input a tool was working on, for a message."""
    more = f"… ({len(data):,} bytes)" if len(data) > _QUOTED_BYTES else ""
    return f"on {name}, the input {cut(data, 0, _QUOTED_BYTES).decode(errors='replace')!r}{more}"


async def execute(
    engine: Engine,
    program: Program,
    role: str,
    settles: Callable[[Run], bool],
    arguments: Sequence[str] = (),
    **details: Any,
) -> Run:
    """Build and run one of the problem's programs. A forked run counts only if it `settles`."""
    runnable = await engine.builder.tool(program.path, role)
    limits = program.limits or engine.project.tool_limits
    arguments = (*arguments, *program.arguments)
    return await engine.run_quickly(runnable, limits, arguments, settles, **details)


def failed(program: Program, role: str, run: Run, about: str) -> HarnessError:
    said = f": {last_words(run.stderr)}" if run.stderr.strip() else ""
    return HarnessError(f"the {role} {program.path} {run.ending} {about}{said}")


def generator_failed(program: Program, words: Sequence[str], run: Run) -> HarnessError:
    return failed(program, "generator", run, f"with the arguments '{' '.join(words)}'")


async def generate(engine: Engine, program: Program, **details: Any) -> Run:
    run = await execute(engine, program, "generator", lambda run: run.succeeded, **details)
    if not run.succeeded:
        raise generator_failed(program, program.arguments, run)
    return run


async def remembered(
    engine: Engine,
    tool: Tool,
    role: str,
    given: Callable[[], object],
    make: Callable[[], Work[tuple[Blob, bool]]],
) -> Blob:
    """What a tool makes of what it is `given`. `make` also says whether that may be kept."""
    identity = ""
    if engine.remembers and isinstance(tool, Program):
        built = (await engine.builder.tool(tool.path, role)).digest
        identity = built and digest(built, tool.arguments, tool.style)
    elif engine.remembers and isinstance(tool, Function):
        identity = tool.digest
    if not identity:
        return (await make())[0]
    key = digest(_VERSION, identity, role, given())
    if engine.trusts and (known := engine.memo.recall(key)) is not None:
        return known
    made, lasting = await make()
    if lasting:
        engine.memo.keep(key, made)
    return made


async def solve(engine: Engine, solver: Tool, role: str, name: str, data: Blob) -> Blob:
    async def make() -> tuple[Blob, bool]:
        if isinstance(solver, Function):
            reply = await engine.call(solver, data)
            return reply.require(solver, on(name, data) if reply.value is None else ""), reply.pure
        run = await execute(engine, solver, role, lambda run: run.succeeded, stdin=data)
        if not run.succeeded:
            raise failed(solver, role, run, on(name, data))
        return run.stdout, True

    return await remembered(engine, solver, role, lambda: sha256(data), make)


async def complaint(
    engine: Engine,
    name: str,
    data: Blob,
    validators: Sequence[Tool] | None = None,
    files: Mapping[str, Blob] | None = None,
    reached: list[Blob] | None = None,
) -> Complaint | None:
    """That of the first validator to have one. Unless they are given, they are the problem's.

    `reached` gets what each `Reader` has noted about the bounds, as JSON.
    """
    found: list[Complaint] = []

    async def ask(validator: Tool) -> tuple[Blob, bool]:
        if isinstance(validator, Program):
            found.extend(
                filter(None, [await _ask_program(engine, validator, name, data, files or {})])
            )
            return b"{}", not (found or files)
        reply = await engine.call(validator, data)
        if reply.invalid:
            found.append(Complaint(*reply.invalid))
            return b"{}", False
        return reply.require(validator, on(name, data) if reply.value is None else ""), reply.pure

    for validator in engine.project.validators if validators is None else validators:
        noted = await remembered(
            engine, validator, "validator", lambda: sha256(data), partial(ask, validator)
        )
        if found:
            return found[0]
        if reached is not None:
            reached.append(noted)
    return None


async def _ask_program(
    engine: Engine, validator: Program, name: str, data: Blob, files: Mapping[str, Blob]
) -> Complaint | None:
    def accepts(run: Run) -> bool:
        return run.exit_code in _ACCEPTING[validator.style]

    # One that is a folder runs among its own files.
    folder = Path(validator.path)
    own = {
        str(path.relative_to(folder)): on_disk(path) for path in folder.rglob("*") if path.is_file()
    }
    files = {**own, **files}
    run = await execute(engine, validator, "validator", accepts, stdin=data, files=files)
    if run.stopped or run.error:
        raise failed(validator, "validator", run, on(name, data))
    if accepts(run):
        return None
    said = last_words(run.stdout[-300:] + run.stderr)
    line = re.search(r"\(stdin, line (\d+)\)|^line (\d+):", said)
    message = f"{str(validator.path).rpartition('/')[2]} {run.ending}. {said}".strip()
    return Complaint(int(line[1] or line[2]) if line else 0, message)


def last_words(said: bytes) -> str:
    """Of a Python traceback, only the innermost frame."""
    return one_line(
        re.sub(rb'(?s)Traceback \(most recent.*(?=File ")|\n *[~^]+(?=\n)', b"", said), -300
    )
