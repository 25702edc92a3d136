"""Inputs that have no answer: running a solution on them, and writing the answers."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness.data.blob import Blob, File, write_whole
from harness.errors import UsageError
from harness.judging.answers import require_some_answer, run_as_a_solution, solve
from harness.model.case import Case, CaseSet
from harness.model.events import Event, Judged
from harness.model.results import SolutionResult
from harness.model.tools import Program
from harness.tools.runner import Runner
from harness.tools.toolset import Toolset
from harness.workflows.prepare import with_all_cases, with_time_limit
from harness.workflows.submit.judge import RemoteJudge, judge_all
from harness.workflows.submit.submission import Submission


async def judge_with_unanswered(
    toolset: Toolset,
    submissions: Sequence[Submission],
    run_all: bool,
    explain: bool,
    remote: RemoteJudge | None,
) -> list[SolutionResult]:
    """Judge on the cases, and then run on the other inputs. A failure there counts all the same."""
    found = toolset.problem.cases
    if not found.unanswered:
        return await judge_all(toolset, submissions, run_all, explain, remote)
    runner = toolset.runner
    toolset = toolset.with_cases(found._replace(error=None))
    toolset = await with_time_limit(await with_all_cases(toolset))

    def emit(event: Event) -> None:
        if not isinstance(event, Judged):
            runner.emit(event)

    def showing(verbose: bool) -> Toolset:
        options = runner.options._replace(verbose=verbose)
        return replace(toolset, runner=Runner(runner.executor, options, emit))

    judged = await judge_all(showing(runner.options.verbose), submissions, run_all, explain, remote)
    protocol = toolset.problem.protocol.without_a_jury
    inputs = tuple(replace(case, protocol=protocol) for case in found.unanswered)
    alone = showing(True).with_cases(CaseSet(found.folder, inputs, found.origin))
    others = await judge_all(alone, submissions, True, explain, announce=False)
    results = list(map(_joined, judged, others))
    for result in results:
        runner.emit(Judged(result))
    return results


def _joined(judged: SolutionResult, other: SolutionResult) -> SolutionResult:
    failures = [replace(failure, transcript=None) for failure in other.failures]
    # A spec may need no answer to know that an output is right.
    proved = [replace(one, transcript=None) for one in other.cases if one.is_proved]
    unchecked = tuple(one for one in other.cases if not (one.failure or one.is_proved))
    result = replace(judged, cases=(*judged.cases, *proved, *failures), unchecked=unchecked)
    if failures and result.grade:
        result = replace(result, grade=result.grade._replace(full=False))
    if result.cases or result.compile_error or result.error:
        return result
    return replace(result, error="no input has an answer")


async def write_answers(toolset: Toolset, reference: Program | None) -> list[Path]:
    """Write an answer beside each input that has none. No file is ever replaced."""
    problem = toolset.problem
    found = problem.cases
    solver = reference or (None if problem.provenance.output_folder else problem.solvers.reference)
    if solver is None:
        raise UsageError("--cases needs --reference, a right solution that writes the answers")
    if isinstance(solver, Program):
        toolset.isolation.allow([solver.path])
        solvers = problem.solvers._replace(reference=solver)
        toolset = replace(toolset, problem=replace(problem, solvers=solvers))
    answers = [case.answer for case in found.cases if isinstance(case.answer, File)]
    suffix = ".ans" if answers and all(one.path.endswith(".ans") for one in answers) else ".out"

    async def answer(case: Case) -> Blob:
        if isinstance(solver, Program):
            return await run_as_a_solution(toolset, solver, "reference", case)
        data = toolset.runner.store.tidied(case.input)
        return await solve(toolset, solver, "reference", case.name, data)

    def write(case: Case, output: Blob) -> Path:
        assert isinstance(case.input, File)
        path = Path(case.input.path).with_suffix(suffix)
        if os.path.lexists(path):
            raise UsageError(f"{path} is in the way of an answer: move it")
        if not output:
            toolset.runner.warn(f"the reference printed nothing on {case.name}")
        write_whole(path, output)
        return path

    lacking = [*found.unanswered, *(case for case in found.cases if case.answer is None)]
    protocol = problem.protocol.without_a_jury
    work = (answer(replace(case, protocol=protocol)) for case in lacking)
    outputs = await toolset.runner.executor.gather(work)
    require_some_answer(problem, outputs)
    return list(map(write, lacking, outputs))
