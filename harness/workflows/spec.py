"""Taking an input spec into use: on its own, or as part of a problem."""

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, cast

from harness.data.blob import MIB, File
from harness.data.files import shown, visible
from harness.data.text import tidy
from harness.errors import UsageError
from harness.model.case import Case, input_size
from harness.model.problem import LoadedPlan, ResolvedProblem
from harness.model.questions import Answer, Question, Simplify, Validate
from harness.model.spec import SPEC_NAME, USUAL_CASES, InputSpec, RuleAsRead
from harness.model.spec_questions import (
    AcceptSample,
    FamiliesOfSet,
    MalformedInputs,
    Mistake,
    RulesAsRead,
)
from harness.model.tools import Program
from harness.tools.calls import ToolCall
from harness.tools.toolset import Toolset

_SAMPLES_FOR_THE_LAYOUT = 5
_EMPTY_LINE = re.compile(rb"\n[ \t]*\n")


class SpecRequest(NamedTuple):
    """What the user has said about a spec."""

    path: Path | None = None
    # More rules for the inputs that are made, and more for those that are valid.
    where: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    # With no path: whether to look for one beside the solution, and in the current folder.
    may_search: bool = False
    # Whether it is all that there is to the problem, wherever the command is run.
    alone: bool = False
    reference: Program | None = None
    most_cases: int = USUAL_CASES
    # Inputs that the user has named, which show the layout as samples do.
    inputs: tuple[bytes, ...] = ()


def find_spec(request: SpecRequest, solution: Path | None) -> Path | None:
    if request.path:
        if not request.path.is_file():
            cure = "write it, or run `harness draft`"
            raise UsageError(f"the spec {request.path} is no file: {cure}")
        return request.path
    folders = [solution.parent, Path()] if solution else [Path()]
    for folder in folders if request.may_search else ():
        # The one in a problem's `reference` is found with its problem.
        if (folder / "problem.py").is_file() and folder.resolve().name == "reference":
            continue
        for path in visible(folder):
            if path.name.lower() == SPEC_NAME and path.is_file():
                return path
    return None


def with_spec(problem: ResolvedProblem, request: SpecRequest, path: Path | None) -> ResolvedProblem:
    """Add the spec at `path` to a problem, in place of its own, or else only narrow that one."""
    spec = InputSpec(path.absolute()) if path else problem.spec
    if spec is None:
        if request.where or request.rules:
            raise UsageError(f"--where needs a spec: write {SPEC_NAME}, or give --spec")
        return problem
    if path and _shows_empty_lines(path, [*request.inputs, *_small_inputs(problem)]):
        spec = spec._replace(has_empty_lines=True)
    spec = spec._replace(
        rules=(*spec.rules, *request.rules), narrowing=request.where, most_cases=request.most_cases
    )
    others = problem.validators[1:] if problem.spec else problem.validators
    return replace(
        problem,
        spec=spec,
        validators=(spec.tool(Validate()), *others),
        solvers=problem.solvers._replace(reference=problem.solvers.reference or request.reference),
    )


def _small_inputs(problem: ResolvedProblem) -> list[bytes]:
    smallest = sorted(problem.cases.cases, key=input_size)[:_SAMPLES_FOR_THE_LAYOUT]
    return [bytes(case.input) for case in smallest if input_size(case) <= MIB]


def _shows_empty_lines(spec: Path, inputs: list[bytes]) -> bool:
    samples = [sample for sample in map(tidy, inputs) if _EMPTY_LINE.search(sample.strip())]
    if not samples:
        return False
    # The parser is slow to import, and few samples have an empty line.
    from harness.spec.samples import show_empty_lines
    from harness.spec.spec import text_of

    return show_empty_lines(text_of(spec), samples)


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
    samples = [case for case in problem.cases.cases if not case.family]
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
