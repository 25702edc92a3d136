"""Taking a grader or a call into use, for solutions that are functions."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness.data.blob import File
from harness.data.files import shown
from harness.errors import UsageError
from harness.model.case import Case
from harness.model.spec import SPEC_NAME
from harness.model.spec_questions import ShowArguments, TheCall
from harness.programs.graders import graders_in
from harness.tools.calls import ToolCall
from harness.tools.toolset import Caching, Toolset
from harness.workflows.spec_answers import ask_spec


async def for_functions(toolset: Toolset, graders: Sequence[Path], call: str | None) -> Toolset:
    """What the user has given takes the place of the problem's own graders."""
    if graders and call:
        raise UsageError("give either --grader or --call")
    if call:
        return await _with_call(toolset, call)
    problem = toolset.problem
    paths = tuple(path.absolute() for path in graders or problem.code.graders)
    if not graders_in(paths):
        raise UsageError(f"the grader {shown(paths[0])} holds no source or header")
    code = problem.code._replace(graders=paths, included={})
    return replace(toolset, problem=replace(problem, code=code))


async def _with_call(toolset: Toolset, text: str) -> Toolset:
    """A driver would misread a case that has another layout, so each is held against the spec."""
    problem = toolset.problem
    spec = problem.spec
    if spec is None:
        raise UsageError(f"--call needs a spec, which names its arguments: write {SPEC_NAME}")
    if not problem.protocol.is_batch or problem.protocol.uses_files:
        raise UsageError("--call is for a function that gets its whole input: write a --grader")
    cached = replace(toolset, caching=Caching.ON)
    call = await ask_spec(cached, spec, TheCall(text), cached=True)
    if isinstance(call, str):
        raise UsageError(call)
    cases = [case for case in (*problem.cases.cases, *problem.cases.unanswered) if case.input]
    work = (require_readable(cached, text, case) for case in cases)
    await toolset.runner.executor.gather(work)
    code = problem.code._replace(call=call, graders=(), included={})
    return replace(toolset, problem=replace(problem, code=code))


async def require_readable(toolset: Toolset, text: str, case: Case) -> None:
    spec = toolset.problem.spec
    assert spec is not None
    data = toolset.runner.store.tidied(case.input)
    result = await toolset.call(ToolCall(spec.tool(ShowArguments(text)), "spec", data, cached=True))
    if result.complaint:
        name = shown(Path(case.input.path)) if isinstance(case.input, File) else case.name
        raise UsageError(f"the spec cannot read an input for --call: {name}{result.complaint}")
    result.require_on(case.name)
