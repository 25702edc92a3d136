"""Comparing the reference with a brute force, on the cases that are small enough for it."""

from collections.abc import Sequence
from dataclasses import replace

from harness.data.blob import Blob, sha256
from harness.data.text import counted
from harness.judging import tools
from harness.judging.answers import agree
from harness.judging.engine import Engine
from harness.model.case import Case
from harness.model.events import Note
from harness.model.tools import Function, Tool

_SLOWDOWN, _LEAST_SECONDS = 2, 2
# After this many cases in a row that are too much for it, larger ones are not tried.
_PATIENCE = 4
_UNFINISHED = b"\0unfinished"


async def compare_with_brute(engine: Engine, cases: Sequence[Case]) -> None:
    if (brute := engine.project.brute) is None:
        return
    if engine.project.hides_inputs:
        engine.caution("the brute force is not used, since the answers are the interactor's affair")
        return
    ordered, agreed, tried, misses = sorted(cases, key=lambda case: len(case.input)), 0, 0, 0
    work = (_output(engine, brute, case, is_smallest=case is ordered[0]) for case in ordered)
    with engine.executor.in_order(work) as outputs:
        async for output in outputs:
            tried, misses = tried + 1, misses + 1 if output == _UNFINISHED else 0
            if misses == _PATIENCE:
                break
            if not misses:
                await agree(engine, ordered[tried - 1], brute, output)
                agreed += 1
    text = f"The brute force agrees on {agreed} of {counted(len(cases), 'case')}"
    text += f"; it did not finish {tried - agreed}" * (tried > agreed)
    text += f", and was not tried on the {len(cases) - tried} largest" * (tried < len(cases))
    if agreed:
        engine.emit(Note(text))
    else:
        engine.caution(text)


async def _output(engine: Engine, brute: Tool, case: Case, is_smallest: bool) -> Blob:
    """A crash may only mean that an input is too large for it, unless none is smaller."""
    project = engine.project
    limits = replace(
        project.tool_limits, seconds=max(_LEAST_SECONDS, _SLOWDOWN * project.limits.seconds)
    )
    if not isinstance(brute, Function):
        limits = brute.limits or limits

    async def make() -> tuple[Blob, bool]:
        if isinstance(brute, Function):
            reply = await engine.call(brute, case.input, limits=limits)
            if reply.error and is_smallest:
                reply.require(brute, tools.on(case.name, case.input))
            return (_UNFINISHED, True) if reply.value is None else (reply.value, reply.pure)
        program = replace(brute, limits=limits)
        run = await tools.execute(
            engine, program, "brute force", lambda run: run.succeeded, stdin=case.input
        )
        if not (run.succeeded or run.stopped) and is_smallest:
            raise tools.failed(brute, "brute force", run, tools.on(case.name, case.input))
        return run.stdout if run.succeeded else _UNFINISHED, True

    return await tools.remembered(
        engine, brute, "brute force", lambda: (sha256(case.input), limits), make
    )
