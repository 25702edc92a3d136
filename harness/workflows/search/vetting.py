"""Which validators speak for a new input of somebody's problem, and whether they can be trusted."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from harness.errors import HarnessError
from harness.model.case import Case, input_size
from harness.model.problem import ResolvedProblem
from harness.model.results import Finding, Severity
from harness.model.tools import Program, Tool, ValidatorOfGroups
from harness.tools.toolset import Toolset
from harness.tools.validation import validate
from harness.workflows.testset.validator_tests import random_bytes

# What a validator gets for a small case. On a new input it may take this part of the budget.
_QUICK_SECONDS, _SHARE, _LEAST_SECONDS = 3, 1 / 8, 1
_TRIED_BYTES = 1 << 17

Validators = tuple[Tool, ...]


class Vetted(NamedTuple):
    # Its validators are those that can be used, and its protocol is that of `model`.
    toolset: Toolset
    # A case of the group with the widest rules, in which a new input belongs.
    model: Case
    findings: list[Finding]
    # Whether an input that those validators accept is known to be valid.
    is_proof: bool


async def vetted(toolset: Toolset, budget_seconds: float) -> Vetted:
    seconds = max(_SHARE * budget_seconds, _LEAST_SECONDS)
    problem = toolset.problem
    groups = _groups_of(problem)
    widest, *others = await _widest(toolset, groups) if len(groups) > 1 else groups
    cases = groups[widest]
    findings = []
    usable = []
    for validator in widest:
        finding = await _fault_of(toolset, validator, cases)
        if finding:
            findings.append(finding)
        else:
            usable.append(_limited(toolset, _for_all(validator, others), seconds))
    model = max(cases, key=lambda case: (not case.is_sample, case.name))
    problem = replace(problem, validators=tuple(usable), protocol=problem.protocol_of(model))
    is_proof = bool(usable) and not findings
    return Vetted(replace(toolset, problem=problem), model, findings, is_proof)


def _groups_of(problem: ResolvedProblem) -> dict[Validators, list[Case]]:
    """Return the cases that have the same validators, from the smallest up."""
    groups: dict[Validators, list[Case]] = {}
    for case in sorted(problem.cases.cases, key=lambda case: (input_size(case), case.name)):
        of_the_spec = problem.validators[:1] if problem.spec and case.validators else ()
        own = (*of_the_spec, *case.validators) if case.validators else problem.validators
        groups.setdefault(own, []).append(case)
    return groups


async def _widest(toolset: Toolset, groups: dict[Validators, list[Case]]) -> list[Validators]:
    """Return the validators of the groups that lie in no other. Mostly that is one."""

    async def accepts(validators: Validators, case: Case) -> bool:
        quick = [_limited(toolset, tool, _QUICK_SECONDS) for tool in validators]
        try:
            return not await _complaint(toolset, quick, case)
        except HarnessError:
            return False

    async def holds(wide: Validators, narrow: Validators) -> bool:
        work = (accepts(wide, case) for case in _a_few(groups[narrow]))
        return all(await toolset.runner.executor.gather(work))

    def promise(validators: Validators) -> tuple[bool, int, str]:
        """The widest mostly comes last, and has inputs of the greatest size."""
        largest = groups[validators][-1]
        return not largest.is_sample, input_size(largest).bit_length() // 3, largest.name

    widest: list[Validators] = []
    for group in sorted(groups, key=promise, reverse=True):
        # The samples need not be in any group, and no case can be added to them.
        if widest and all(case.is_sample for case in groups[group]):
            continue
        if not any([await holds(wide, group) for wide in widest]):
            widest = [wide for wide in widest if not await holds(group, wide)] + [group]
    return widest


def _for_all(validator: Tool, other_groups: Sequence[Validators]) -> Tool:
    """Where each group has one program, with arguments of its own, let it speak for them all."""
    programs = [[tool for tool in group if isinstance(tool, Program)] for group in other_groups]
    if not isinstance(validator, Program) or {len(own) for own in programs} != {1}:
        return validator
    others = tuple(program.arguments for [program] in programs)
    return ValidatorOfGroups(validator.path, validator.style, None, validator.arguments, others)


def _a_few(by_size: Sequence[Case]) -> list[Case]:
    small = [case for case in by_size if len(case.input) <= _TRIED_BYTES] or by_size[:1]
    return [small[place] for place in sorted({0, len(small) // 2, len(small) - 1})]


def _limited(toolset: Toolset, validator: Tool, seconds: float) -> Tool:
    if not isinstance(validator, Program):
        return validator
    return replace(validator, limits=replace(toolset.problem.tool_limits, seconds=seconds))


async def _complaint(toolset: Toolset, validators: Sequence[Tool], case: Case) -> object:
    data = toolset.runner.store.tidied(case.input)
    return (await validate(toolset, case.name, data, validators, case.files)).complaint


async def _fault_of(toolset: Toolset, validator: Tool, cases: Sequence[Case]) -> Finding | None:
    """Say why a validator is of no use, if it is not."""
    name = Path(validator.path).name if isinstance(validator, Program) else validator.name

    def unused(fault: str, severity: Severity = Severity.WARNING) -> Finding:
        return Finding("validator", f"the validator {name} {fault}", severity)

    quick = [_limited(toolset, validator, _QUICK_SECONDS)]
    try:
        complaints = [await _complaint(toolset, quick, cases[0])]
        for case in _a_few(cases)[1:] if complaints[0] else ():
            complaints.append(await _complaint(toolset, quick, case))
        if all(complaints):
            return unused(f"is not used, since it refuses {cases[0].name}{complaints[0]}")
        is_alone = len(cases[0].validators or toolset.problem.validators) == 1
        if is_alone and not await _complaint(toolset, quick, Case("junk", random_bytes())):
            return unused("accepts anything, even random bytes", Severity.FAILED)
    except HarnessError as error:
        return unused(f"is not used: {error}")
    return None
