"""Running one program once, on the user's own streams."""

from dataclasses import replace
from typing import Any, NamedTuple

from harness.data.blob import Blob
from harness.data.excerpt import Excerpt
from harness.judging.advice import advice_on, faulty_line
from harness.judging.verdict import reject_run
from harness.model.case import Case
from harness.model.results import CaseResult, Failure, SolutionResult
from harness.model.verdict import Verdict
from harness.programs.runnable import Runnable
from harness.tools.toolset import Toolset
from harness.workflows.submit.submission import Submission, build_all, diagnosed

# Someone who is typing may take as long as they like.
_FOR_EVER = 1e9


class SingleRun(NamedTuple):
    result: CaseResult
    # What it wrote to the output file, if it has one.
    written: Blob


async def build_or_result(toolset: Toolset, submission: Submission) -> Runnable | SolutionResult:
    """Build a submission. Returns its result if it does not compile."""
    toolset.isolation.allow([submission.name])
    [built] = await build_all(toolset, [submission])
    if isinstance(built, Runnable):
        return built
    if built.error:
        raise built.error
    return built.result


async def run_once(
    toolset: Toolset, submission: Submission, program: Runnable, data: Blob | None
) -> SingleRun:
    """Without `data`, the program reads standard input itself."""
    limits = toolset.limits_for(program)
    protocol = toolset.problem.protocol
    given = b"" if data is None else toolset.runner.store.tidied(data)
    if toolset.problem.code.call:
        from harness.workflows.functions import require_readable

        await require_readable(toolset, toolset.problem.code.call.text, Case("the input", given))
    details: dict[str, Any] = {"streams": {"stdout": 1, "echo": 2}}
    if data is None:
        details["streams"]["stdin"] = 0
        details["wall_seconds"] = _FOR_EVER
    if protocol.input_file:
        details["files"] = {protocol.input_file: given}
    else:
        details["stdin"] = given
    if protocol.output_file:
        details["collect"] = [protocol.output_file]
    sandbox = toolset.isolation.sandbox
    run = await toolset.runner.run(program, limits, sandbox, alone=True, **details)

    case = Case("the input", given)
    result = CaseResult(case, Verdict.AC, run.cpu_seconds, run.wall_seconds, run.memory_kib)
    rejection = reject_run(run, limits, program.out_of_memory)
    if rejection:
        # The user has already seen the input and the output.
        nothing = Excerpt.head(b"")
        advice = advice_on(program, run, limits, rejection, protocol)
        line = faulty_line(program, run, rejection)
        failure = Failure(rejection, nothing, None, nothing, nothing, advice, line)
        result = replace(result, verdict=rejection.verdict, failure=failure)
        if data is not None and protocol.is_batch:
            result = await diagnosed(toolset, submission, program, result)
    return SingleRun(result, run.files.get(protocol.output_file or "", b""))
