"""From a plan to validated, answered and named cases."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from harness.errors import HarnessError, UsageError
from harness.formats.cases.manifest import Manifest, Selection
from harness.judging.answers import with_answer
from harness.model.case import Case
from harness.model.events import Stage, Steps
from harness.model.inputs import KEPT_FAMILY, SAMPLE_FAMILY, InputSource
from harness.model.problem import LoadedPlan, ResolvedProblem
from harness.model.tools import Program
from harness.tools.generation import require_valid
from harness.tools.toolset import Toolset
from harness.workflows.testset.brute import compare_with_brute
from harness.workflows.testset.inputs import FamilyInput, InputMaker

_KEPT_BY_NUMBER = re.compile(r"(?:\d+-)?(kept-\d+)")


async def generate(toolset: Toolset, plan: LoadedPlan, selection: Selection) -> list[Case]:
    """Return the cases in judging order: samples, then the rest from the shortest up."""
    problem = toolset.problem
    runner = toolset.runner
    families = _chosen(plan, selection)
    if not problem.validators:
        raise UsageError(f"{problem.name} has no validator: set one in reference/problem.py")
    await runner.executor.gather(
        toolset.build(tool, "tool") for tool in _programs(problem, families)
    )
    runner.emit(Stage("inputs", sum(family.count for family in families)))
    inputs = await InputMaker(toolset, families, selection).make_all()
    if not inputs:
        raise UsageError("the plan has no cases: add a family to generators/plan.py")
    runner.emit(Stage("answers", len(inputs)))
    written = Manifest.read(problem.case_folder)
    names = _names(inputs, written)
    cases = await runner.executor.gather(map(partial(_case, toolset), inputs, names))
    if selection.family is None:
        cases.sort(key=lambda case: -1 if case.family == SAMPLE_FAMILY else len(case.input))
    is_numbered = _is_numbered(problem, plan, written)
    if len({case.name for case in cases}) < len(cases) and not is_numbered:
        raise UsageError("two families have the same name in ASCII: rename one")
    await compare_with_brute(toolset, cases)
    if not is_numbered:
        return cases
    # A kept case that goes by its own name comes last, and so changes no other's number.
    named = [case for case in cases if _goes_by_its_name(case, written)]
    return numbered([case for case in cases if not _goes_by_its_name(case, written)]) + named


def _names(inputs: list[FamilyInput], written: Manifest | None) -> list[str]:
    """A kept case goes by its file's name, unless it is there already under a number."""
    earlier = _kept_under_numbers(written)
    names = []
    for made in inputs:
        family = made.family
        name = f"{_file_name(family.name)}-{made.place + 1}"
        if family.names:
            stem = family.names[made.place % len(family.names)]
            name = f"{family.name}-{_file_name(stem)}"
            if name != f"{family.name}-{stem}" or name in earlier.values():
                name += f"-{made.digest[:6]}"
            name = earlier.get(made.digest, name)
        names.append(name)
    return names


def _kept_under_numbers(written: Manifest | None) -> dict[str, str]:
    """Return the names of such cases by their hashes, less any place in the set."""
    entries = (entry for entry in (written.cases if written else ()) if entry.family == KEPT_FAMILY)
    matches = ((entry, _KEPT_BY_NUMBER.fullmatch(entry.name)) for entry in entries)
    return {entry.input_sha256: match[1] for entry, match in matches if match}


def _goes_by_its_name(case: Case, written: Manifest | None) -> bool:
    if case.family != KEPT_FAMILY:
        return False
    entries = written.cases if written else ()
    return not any(
        entry.name.endswith(f"-{case.name}") and entry.name[0].isdigit() for entry in entries
    )


def numbered(cases: list[Case]) -> list[Case]:
    width = max(3, len(str(len(cases))))
    return [replace(case, name=f"{n:0{width}}-{case.name}") for n, case in enumerate(cases, 1)]


def _programs(problem: ResolvedProblem, families: Iterable[InputSource]) -> list[Program]:
    solvers = (problem.solvers.reference, problem.solvers.second_opinion, problem.solvers.brute)
    tools = (*problem.validators, *solvers, *(family.maker for family in families))
    return list({tool.path: tool for tool in tools if isinstance(tool, Program)}.values())


def _is_numbered(problem: ResolvedProblem, plan: LoadedPlan, written: Manifest | None) -> bool:
    """Whether names begin with a number. If the plan does not say, its cases keep their names."""
    if plan.numbered is not None:
        return plan.numbered
    if written and written.cases:
        first = written.cases[0]
        return not first.name.startswith(f"{_file_name(first.family)}-")
    # The first release had neither of these, and numbered every case.
    return not (problem.solvers.brute or _programs(problem, plan.families))


def _file_name(family: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", family)


def _chosen(plan: LoadedPlan, selection: Selection) -> list[InputSource]:
    if selection.family is None:
        left_out = selection.without or ()
        return [family for family in plan.families if family.name not in left_out]
    for family in plan.families:
        if family.name == selection.family.replace("_", "-"):
            return [replace(family, count=selection.count or family.count)]
    raise UsageError(f"unknown family {selection.family!r}: `harness gen --list` shows them")


async def _case(toolset: Toolset, made: FamilyInput, name: str) -> Case:
    family = made.family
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
