"""Comparing the reference with a brute force, on the cases that are small enough for it."""

from collections.abc import Sequence
from dataclasses import replace

from harness.data.blob import Blob
from harness.data.text import counted
from harness.judging.answers import require_agreement
from harness.model.case import Case, input_size
from harness.model.events import Note
from harness.model.tools import Program, Tool
from harness.tools.calls import ToolCall
from harness.tools.toolset import Toolset

_SLOWDOWN, _MIN_SECONDS = 2, 2
# After this many cases in a row that are too much for it, larger ones are not tried.
_PATIENCE = 4


async def compare_with_brute(toolset: Toolset, cases: Sequence[Case]) -> None:
    runner = toolset.runner
    brute = toolset.problem.solvers.brute
    if brute is None:
        return
    if not toolset.problem.protocol.is_batch:
        runner.warn("the brute force is not used, since the answers are the interactor's affair")
        return
    ordered = sorted(cases, key=input_size)
    agreed = tried = misses_in_a_row = 0
    work = (_output(toolset, brute, case, is_smallest=case is ordered[0]) for case in ordered)
    with runner.executor.in_order(work) as outputs:
        async for output in outputs:
            case = ordered[tried]
            tried += 1
            if output is not None:
                await require_agreement(toolset, case, brute, output)
                agreed += 1
                misses_in_a_row = 0
                continue
            misses_in_a_row += 1
            if misses_in_a_row == _PATIENCE:
                break
    text = f"The brute force agrees on {agreed} of {counted(len(cases), 'case')}"
    if tried > agreed:
        text += f"; it did not finish {tried - agreed}"
    if tried < len(cases):
        text += f", and was not tried on the {len(cases) - tried} largest"
    if agreed:
        runner.emit(Note(text))
    else:
        runner.warn(text)


async def _output(toolset: Toolset, brute: Tool, case: Case, is_smallest: bool) -> Blob | None:
    """Return what the brute force prints, or None if the case is too much for it.

    A crash may mean just that, unless no case is smaller.
    """
    problem = toolset.problem
    seconds = max(_MIN_SECONDS, _SLOWDOWN * problem.limits.seconds)
    own_limits = brute.limits if isinstance(brute, Program) else None
    limits = own_limits or replace(problem.tool_limits, seconds=seconds)
    data = toolset.runner.store.as_if_saved(case.input)
    result = await toolset.call(ToolCall(brute, "brute force", data, limits=limits, cached=True))
    if is_smallest and not result.was_stopped:
        result.require_on(case.name)
    output: Blob | None = result.value
    return output
