"""Running one program once, on the user's own streams."""

from dataclasses import replace
from typing import Any, NamedTuple

from harness.data.blob import Blob
from harness.data.excerpt import Excerpt
from harness.judging.engine import Engine
from harness.judging.hints import hint
from harness.judging.verdict import misconduct
from harness.model.case import Case
from harness.model.results import CaseResult, Failure, SolutionResult
from harness.model.verdict import Verdict
from harness.programs.build import Unbuilt
from harness.programs.runnable import Runnable
from harness.workflows.submit.judge import Submission, build, diagnosed

# Someone who is typing may take as long as they like.
_FOR_EVER = 1e9


class Outcome(NamedTuple):
    result: CaseResult
    # What it wrote to the output file, if it has one.
    written: Blob


async def prepare(engine: Engine, submission: Submission) -> Runnable | SolutionResult:
    engine.need([submission.name])
    [built] = await build(engine, [submission])
    if isinstance(built, Unbuilt) and built.error:
        raise built.error
    return built.result if isinstance(built, Unbuilt) else built


async def run(
    engine: Engine, submission: Submission, built: Runnable, data: Blob | None
) -> Outcome:
    """Without `data`, the program reads standard input itself."""
    limits, (reads, writes) = engine.limits(built), engine.project.files
    given = b"" if data is None else engine.store.tidied(data)
    waits: dict[str, Any] = {"wall_seconds": _FOR_EVER} if data is None else {}
    ran = await engine.run(
        built,
        limits,
        alone=True,
        stdin=b"" if reads else given,
        files={reads: given} if reads else {},
        collect=[writes] if writes else [],
        streams={"stdout": 1, "echo": 2} | ({"stdin": 0} if data is None else {}),
        **waits,
    )
    result = CaseResult(
        Case("the input", given), Verdict.AC, ran.cpu_seconds, ran.wall_seconds, ran.memory_kib
    )
    if fault := misconduct(ran, limits, built.out_of_memory):
        nothing = Excerpt.head(b"")
        advice = hint(built, ran, limits, fault[0], engine.project.files)
        result = replace(
            result,
            verdict=fault[0],
            failure=Failure(fault[1], nothing, None, nothing, nothing, advice),
        )
        if data is not None and not engine.project.hides_inputs:
            result = await diagnosed(engine, submission, built, result)
    return Outcome(result, ran.files.get(writes, b""))
