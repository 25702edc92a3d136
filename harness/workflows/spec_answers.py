"""What the workflows ask of a spec's host."""

from dataclasses import replace
from pathlib import Path
from typing import cast

from harness.data.blob import File, write_whole
from harness.data.files import shown
from harness.errors import UsageError
from harness.model.case import Case
from harness.model.problem import LoadedPlan
from harness.model.protocol import Protocol
from harness.model.questions import Answer, Question, Simplify
from harness.model.spec import SPEC_NAME, InputSpec, RuleAsRead, SpecChecker
from harness.model.spec_questions import (
    AcceptSample,
    FamiliesOfSet,
    MalformedInputs,
    Mistake,
    RulesAsRead,
    StandaloneChecker,
)
from harness.model.tools import Program
from harness.tools.calls import ToolCall
from harness.tools.toolset import Toolset


async def require_sound(toolset: Toolset, will_generate: bool = True) -> None:
    """Refuse a spec that has a mistake or, if it is to generate, that refuses a sample."""
    problem = toolset.problem
    spec = problem.spec
    if spec is None:
        return
    await _require_no_mistake(toolset, spec, will_generate=False)
    if not will_generate:
        return
    # A rule that refuses a sample is quick to find, and may be why no input can be made.
    # The cases that `gen` wrote may be from an earlier spec.
    samples = [case for case in problem.cases.cases if not (case.family or spec.is_learnt)]
    await toolset.runner.executor.gather(_require_accepted(toolset, spec, case) for case in samples)
    await _require_no_mistake(toolset, spec, will_generate=True)


async def _require_no_mistake(toolset: Toolset, spec: InputSpec, will_generate: bool) -> None:
    mistake = await ask_spec(toolset, spec, Mistake(will_generate))
    if mistake:
        raise UsageError(mistake)


async def _require_accepted(toolset: Toolset, spec: InputSpec, sample: Case) -> None:
    data = toolset.runner.store.tidied(sample.input)
    result = await toolset.call(ToolCall(spec.tool(AcceptSample()), "validator", data))
    if result.complaint:
        name = shown(Path(sample.input.path)) if isinstance(sample.input, File) else sample.name
        raise UsageError(f"the spec refuses a sample: {name}{result.complaint}")
    result.require_on(sample.name)


async def ask_spec(
    toolset: Toolset, spec: InputSpec, question: Question[Answer], cached: bool = False
) -> Answer:
    """Ask a spec a question that needs no input."""
    result = await toolset.call(ToolCall(spec.tool(question), "spec", cached=cached))
    return cast(Answer, result.require("as it was read"))


async def with_standalone_checker(toolset: Toolset) -> Toolset:
    """Turn a spec that checks outputs into a program, for where harness has no hosts."""
    problem = toolset.problem
    programs: dict[SpecChecker, Program] = {}

    async def standalone(protocol: Protocol) -> Protocol:
        checker = protocol.checker
        if not isinstance(checker, SpecChecker):
            return protocol
        if checker not in programs:
            path = toolset.runner.workspace.readable_folder() / "spec_checker.py"
            source = await ask_spec(toolset, checker.spec, StandaloneChecker(checker.comparison))
            write_whole(path, source)
            programs[checker] = Program(path, limits=problem.tool_limits)
        return protocol._replace(checker=programs[checker])

    cases = [
        replace(case, protocol=await standalone(case.protocol)) if case.protocol else case
        for case in problem.cases.cases
    ]
    found = problem.cases._replace(cases=tuple(cases))
    problem = replace(problem, protocol=await standalone(problem.protocol), cases=found)
    return replace(toolset, problem=problem)


async def rules_as_read(toolset: Toolset) -> list[RuleAsRead]:
    spec = toolset.problem.spec
    if spec is None:
        raise UsageError(f"give the inputs to check, or write {SPEC_NAME} to see how it is read")
    return await ask_spec(toolset, spec, RulesAsRead())


async def plan_of_spec(toolset: Toolset, spec: InputSpec) -> LoadedPlan:
    """Return the plan of a problem that has nothing but a spec."""
    await require_sound(toolset)
    families = await ask_spec(toolset, spec, FamiliesOfSet(spec.most_cases))
    return LoadedPlan(families, {}, simplify=spec.tool(Simplify()), numbered=False)


async def completed_by_spec(toolset: Toolset, plan: LoadedPlan, spec: InputSpec) -> LoadedPlan:
    """Let a problem's spec stand in for what its plan leaves out."""
    malformed = await ask_spec(toolset, spec, MalformedInputs(), cached=True)
    return plan._replace(
        malformed=(*plan.malformed, *malformed),
        simplify=plan.simplify or spec.tool(Simplify()),
        numbered=bool(plan.numbered),
    )
