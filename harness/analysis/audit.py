"""The half of `check` that is about the cases themselves."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness.casefiles.manifest import sha256
from harness.core.errors import Exit
from harness.core.model import Case, read
from harness.core.problem import Plan, Problem, fault_in, solve
from harness.core.results import Finding
from harness.judging.judge import Judge


def against_reference(
    judge: Judge, problem: Problem, plan: Plan, cases: Sequence[Case]
) -> Iterator[Finding]:
    valid = []
    for case in cases:
        data = read(case.input)
        if fault := fault_in(problem, data):
            yield Finding("inputs", f"{case.input!s}{fault}")
            continue
        valid.append(data)
        if rejection := judge.check(replace(case, answer=solve(problem, data)), read(case.answer)):
            yield Finding(
                "answers", f"{case.answer!s}: the reference disagrees: {rejection[1].reason}"
            )
    for bound, reaches in plan.bounds.items():
        if not any(map(reaches, valid)):
            yield Finding("bounds", f"no case reaches the bound '{bound}'")
    if not plan.bounds:
        yield Finding("bounds", "the plan states no bounds", Exit.PASSED)
    for rule, data in plan.malformed.items():
        if fault_in(problem, data) is None:
            yield Finding("validator", f"the validator accepts the malformed input '{rule}'")
    if not plan.malformed:
        yield Finding("validator", "the plan has no malformed inputs to try it on", Exit.PASSED)


def variety(cases: Sequence[Case], severity: Exit) -> Iterator[Finding]:
    first_with: dict[object, Case] = {}
    for case in cases:
        content = sha256(case.read_input()), case.arguments, tuple(case.files.values())
        if (earlier := first_with.setdefault(content, case)) is not case:
            yield Finding(
                "duplicates", f"{case.name} has the same input as {earlier.name}", severity
            )
    if len({sha256(case.read_answer()) for case in cases}) == 1:
        yield Finding("variety", "the answers are all the same, so a constant would pass", severity)
