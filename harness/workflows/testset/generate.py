"""From a plan to validated, answered and named cases."""

import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness.data.blob import write_whole
from harness.errors import HarnessError, UsageError
from harness.formats.cases.manifest import Manifest, Selection
from harness.judging.answers import require_some_answer, with_answer
from harness.model.case import Case
from harness.model.events import Stage, Steps
from harness.model.inputs import KEPT_FAMILY, SAMPLE_FAMILY, LoadedFamily
from harness.model.problem import LoadedPlan, ResolvedProblem
from harness.model.tools import Program
from harness.tools.calls import FailedOnInput
from harness.tools.generation import require_valid
from harness.tools.toolset import Toolset
from harness.workflows.testset.brute import compare_with_brute
from harness.workflows.testset.inputs import FamilyInput, InputMaker
from harness.workflows.testset.naming import file_name, stems_of
from harness.workflows.testset.sifting import sifted


async def generate(toolset: Toolset, plan: LoadedPlan, selection: Selection) -> list[Case]:
    """Return the cases in judging order: samples, then the rest from the shortest up."""
    try:
        return await _generate(toolset, plan, selection)
    except FailedOnInput as error:
        if error.is_quoted_whole:
            raise
        path = Path(tempfile.mkdtemp(prefix="harness-input-")) / "failed.in"
        write_whole(path, toolset.runner.store.tidied(error.input))
        raise HarnessError(f"{error}\nThe whole input is in {path}") from None


async def _generate(toolset: Toolset, plan: LoadedPlan, selection: Selection) -> list[Case]:
    problem = toolset.problem
    runner = toolset.runner
    families = _chosen(plan, selection)
    if not problem.validators:
        raise UsageError(f"{problem.name} has no validator: set one in reference/problem.py")
    await runner.executor.gather(
        toolset.build(tool, "tool") for tool in _programs(problem, families)
    )
    for place, family in enumerate(families):
        if family.sifted:
            families[place] = await sifted(toolset, family, selection.seed)
    runner.emit(Stage("inputs", sum(family.count for family in families)))
    inputs = await InputMaker(toolset, families, selection).make_all()
    if not inputs and selection.family:
        raise UsageError(f"no case of {selection.family} can be made: choose another family")
    if not inputs:
        raise UsageError("the plan has no cases: add a family to generators/plan.py")
    runner.emit(Stage("answers", len(inputs)))
    stems = stems_of(plan)
    names = [_name_of(made, stems) for made in inputs]
    cases = await runner.executor.gather(map(partial(_case, toolset), inputs, names))
    require_some_answer(problem, [case.answer for case in cases])
    if selection.family is None:
        cases.sort(key=lambda case: -1 if case.family == SAMPLE_FAMILY else len(case.input))
    is_numbered = _is_numbered(problem, plan)
    if len({case.name for case in cases}) < len(cases) and not is_numbered:
        raise UsageError("two families have the same name in ASCII: rename one")
    await compare_with_brute(toolset, cases)
    if not is_numbered:
        return cases
    # A kept case goes by its own name and comes last, and so changes no other's number.
    kept = [case for case in cases if case.family == KEPT_FAMILY]
    return numbered([case for case in cases if case.family != KEPT_FAMILY]) + kept


def _name_of(made: FamilyInput, stems: Mapping[str, str]) -> str:
    """A kept case goes by its file's name, and any other by its place in its family."""
    family = made.family
    if not family.names:
        return f"{stems[family.name]}-{made.place + 1}"
    stem = family.names[made.place % len(family.names)]
    if file_name(stem) == stem:
        return f"{family.name}-{stem}"
    # Two names may differ only in what a file name leaves out.
    return f"{family.name}-{file_name(stem)}-{made.digest[:6]}"


def numbered(cases: list[Case]) -> list[Case]:
    width = max(3, len(str(len(cases))))
    return [replace(case, name=f"{n:0{width}}-{case.name}") for n, case in enumerate(cases, 1)]


def _programs(problem: ResolvedProblem, families: Iterable[LoadedFamily]) -> list[Program]:
    solvers = (problem.solvers.reference, problem.solvers.second_opinion, problem.solvers.brute)
    tools = (*problem.validators, *solvers, *(family.maker for family in families))
    return list({tool.path: tool for tool in tools if isinstance(tool, Program)}.values())


def _is_numbered(problem: ResolvedProblem, plan: LoadedPlan) -> bool:
    """Whether names begin with a number. If the plan does not say, its cases keep their names."""
    if plan.numbered is not None:
        return plan.numbered
    written = Manifest.read(problem.case_folder)
    if written and written.cases:
        first = written.cases[0]
        return first.name[0].isdigit() and not first.name.startswith(f"{file_name(first.family)}-")
    return not (problem.solvers.brute or _programs(problem, plan.families))


def _chosen(plan: LoadedPlan, selection: Selection) -> list[LoadedFamily]:
    if selection.family is None:
        left_out = selection.without or ()
        return [family for family in plan.families if family.name not in left_out]
    for family in plan.families:
        if family.name == selection.family.replace("_", "-"):
            return [replace(family, count=selection.count or family.count)]
    raise UsageError(f"unknown family {selection.family!r}: `harness gen --list` shows them")


async def _case(toolset: Toolset, made: FamilyInput, name: str) -> Case:
    family = made.family
    # With no plan, the validator is the very spec that has drawn the input and checked it.
    if toolset.problem.plan or not family.optional:
        await require_valid(toolset, family, name, made.data)
    case = Case(name, made.data, None, family.name, family.purpose, family.heavy)
    try:
        case = await with_answer(toolset, case)
    except HarnessError as error:
        if not family.attack:
            raise
        cure = (
            "This input makes a hash table slow. If the reference uses one, let it sort or salt "
            f"its keys. To let such solutions pass, run `gen` with --without {family.name}"
        )
        raise type(error)(f"{error}\n{cure}") from None
    toolset.runner.emit(Steps())
    return case
