"""Answers from the problem's solvers."""

from collections.abc import Sequence
from dataclasses import replace

from harness.data.blob import Blob, digest, sha256
from harness.errors import UsageError
from harness.judging.case import run_passes
from harness.judging.checkers import reject_output
from harness.judging.protocols import Pass
from harness.model.case import Case
from harness.model.comparison import Comparison
from harness.model.limits import Limits
from harness.model.problem import ResolvedProblem
from harness.model.tools import Function, Program, Tool
from harness.tools.calls import ToolCall, ToolResult, on_input
from harness.tools.toolset import Toolset
from harness.tools.validation import complaint_about

_ANSWERS_FOR_A_HABIT = 3


async def solve(toolset: Toolset, solver: Tool, role: str, name: str, data: Blob) -> Blob:
    """Return what a solver makes of an input, which is called `name` if it fails."""
    output: Blob = (await try_solving(toolset, solver, role, data)).require_on(name)
    return output


async def try_solving(
    toolset: Toolset, solver: Tool, role: str, data: Blob, limits: Limits | None = None
) -> ToolResult:
    """Where solutions use named files, a solver may use either those or the standard streams."""
    protocol = toolset.problem.protocol
    call = ToolCall(solver, role, data, limits=limits, may_scout=True)
    if isinstance(solver, Function) or not protocol.uses_files:
        return await toolset.call(call._replace(cached=True))
    files = {protocol.input_file: data} if protocol.input_file else {}
    collect = [protocol.output_file] if protocol.output_file else []
    result = await toolset.call(call._replace(files=files, collect=collect))
    written = result.run.files.get(protocol.output_file or "") if result.run else None
    if result.value is not None and written is not None:
        return result._replace(value=written)
    return result


async def with_answer(toolset: Toolset, case: Case) -> Case:
    """Add the reference's answer to a case, once the second solver has agreed with it."""
    problem = toolset.problem
    if problem.solvers.reference is None:
        if not problem.protocol.is_batch:
            return replace(case, answer=b"")
        raise UsageError(f"{problem.name} has no reference: set one in reference/problem.py")
    # Solvers get the bytes that a solution will get, once the case has been saved.
    store = toolset.runner.store
    given = replace(case, input=store.as_if_saved(store.tidied(case.input)), answer=None)
    answer = await answer_of(
        toolset, problem.solvers.reference, problem.solvers.reference_role, given
    )
    if problem.protocol.is_checked_by_spec:
        await _require_valid_answer(toolset, given, problem.solvers.reference, answer)
    if problem.solvers.second_opinion:
        output = await answer_of(toolset, problem.solvers.second_opinion, "second opinion", given)
        await require_agreement(
            toolset, replace(given, answer=answer), problem.solvers.second_opinion, output
        )
    return replace(case, answer=answer)


def require_some_answer(problem: ResolvedProblem, answers: Sequence[Blob | None]) -> None:
    """A reference that answers nothing is not being run as it was meant to be."""
    protocol = problem.protocol
    said = {(answer or b"")[:10].strip() for answer in answers}
    if len(answers) < _ANSWERS_FOR_A_HABIT or not (protocol.is_batch and protocol.comparison):
        return
    if said == {b"None"} and problem.code.call:
        raise UsageError("the reference returned None on every input: it must return its answer")
    if said == {b""} and all(len(answer or b"") < 10 for answer in answers):
        call = problem.code.call
        cure = f"it must define {call.function}" if call else "for a function, give --call"
        raise UsageError(f"the reference printed nothing on every input: {cure}")


async def _require_valid_answer(toolset: Toolset, case: Case, solver: Tool, answer: Blob) -> None:
    """A spec can check an answer that has no other to go by."""
    rejection = await reject_output(toolset, case, answer)
    if rejection:
        role = toolset.problem.solvers.reference_role
        where = on_input(case.name, case.input)
        raise solver.blame(f"the {role} gets {rejection.verdict} {where}: {rejection.reason}")


async def as_saved_case(toolset: Toolset, case: Case) -> Case:
    """Return a new input as `judge` would read it back, with its answer if there is a solver.

    Without one, a solution can still crash, pass a limit, or be rejected by the checker.
    """
    store = toolset.runner.store
    case = replace(case, input=store.as_if_saved(case.input))
    if toolset.problem.solvers.reference is None:
        return case
    case = await with_answer(toolset, case)
    return replace(case, answer=store.as_if_saved(case.answer or b""))


async def answer_of(toolset: Toolset, solver: Tool, role: str, case: Case) -> Blob:
    problem = toolset.problem
    protocol = problem.protocol_of(case)
    # A package's solvers are its solutions. Those of a setter keep to the standard streams.
    uses_files = protocol.uses_files and problem.solvers.main_solution is not None
    if isinstance(solver, Function) or (protocol.is_batch and not uses_files):
        return await solve(toolset, solver, role, case.name, case.input)
    # There is no answer yet for a checker of the output to go by.
    if protocol.interactor or protocol.passes == 1:
        protocol = protocol._replace(checker=Comparison())
    tools = [solver, *protocol.programs]
    keys = [await toolset.cache_key(ToolCall(tool, role, case.input)) for tool in tools]
    key = digest(keys, protocol) if all(keys) else None
    answer = toolset.recall(key) if key else None
    if answer is None:
        bare = replace(case, answer=None, protocol=protocol)
        answer = await run_as_a_solution(toolset, solver, role, bare)
        if key:
            toolset.keep(key, answer, [])
    return answer


async def run_as_a_solution(toolset: Toolset, solver: Program, role: str, case: Case) -> Blob:
    program = await toolset.build(solver, role)
    limits = solver.limits or toolset.problem.tool_limits
    passes = await run_passes(Pass(toolset, program, limits, case))
    run, ruling = passes.outcome
    if ruling.rejection:
        where = on_input(case.name, case.input)
        verdict = ruling.rejection.verdict
        raise solver.blame(f"the {role} gets {verdict} {where}: {ruling.rejection.reason}")
    return run.stdout


async def require_agreement(toolset: Toolset, case: Case, solver: Tool, output: Blob) -> None:
    """Blame a solver whose output the checker rejects. Two different answers may both be right."""
    if sha256(output) == sha256(case.answer or b""):
        return
    rejection = await reject_output(toolset, case, output)
    if rejection:
        where = on_input(case.name, toolset.runner.store.tidied(case.input))
        raise solver.blame(f"this solver and the reference disagree {where}: {rejection.reason}")


async def belongs(toolset: Toolset, case: Case) -> bool:
    """Whether a case is one of this problem, as `--cases` may hold those of any other."""
    problem = toolset.problem
    needs_a_jury = problem.protocol.is_batch and not problem.protocol.is_checked_by_spec
    if not problem.validators or (problem.solvers.reference is None and needs_a_jury):
        return False
    tidied = toolset.runner.store.tidied
    data = tidied(case.input)
    if await complaint_about(toolset, case.name, data):
        return False
    comparison = None if problem.protocol.interactor else problem.protocol.comparison
    if case.answer is None or problem.solvers.reference is None or comparison is None:
        return True
    answer = await solve(
        toolset, problem.solvers.reference, problem.solvers.reference_role, case.name, data
    )
    return comparison.mismatch(answer, tidied(case.answer)) is None
