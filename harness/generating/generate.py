"""From a plan to validated, answered and named cases."""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from harness.casefiles.manifest import Selection
from harness.core.errors import UsageError, blame
from harness.core.model import Case
from harness.core.problem import (
    KEPT_FAMILY,
    SAMPLE_FAMILY,
    Family,
    Plan,
    Problem,
    as_bytes,
    fault_in,
    solve,
)
from harness.core.rng import Rng

_ATTEMPTS = 50


def chosen_families(plan: Plan, selection: Selection) -> list[Family]:
    if selection.family is None:
        return list(plan.families)
    for family in plan.families:
        if family.name == selection.family.replace("_", "-"):
            return [replace(family, count=selection.count or family.count)]
    raise UsageError(f"unknown family {selection.family!r}: `harness gen --list` shows them")


def build_input(problem: Problem, family: Family, index: int, rng: Rng) -> bytes:
    data = as_bytes(family.build(rng, index), family.build)
    if fault := fault_in(problem, data):
        raise blame(family.build, f"an invalid input came from {family.name}-{index + 1}{fault}")
    return data


def generate(
    problem: Problem,
    plan: Plan,
    selection: Selection,
    advance: Callable[[], object] = lambda: None,
) -> list[Case]:
    """The cases in judging order: samples, then the rest from the shortest up."""
    cases = []
    seen: set[bytes] = set()
    for family in chosen_families(plan, selection):
        for index, data in _distinct_inputs(problem, family, selection, seen):
            name = f"{re.sub(r'[^A-Za-z0-9_-]', '_', family.name)}-{index + 1}"
            cases.append(
                Case(name, data, solve(problem, data), family.name, family.purpose, family.heavy)
            )
            advance()
    if not cases:
        raise UsageError("the plan has no cases: add a family to generators/plan.py")
    if selection.family is None:
        cases.sort(key=lambda case: 0 if case.family == SAMPLE_FAMILY else len(case.input) + 1)
    width = max(3, len(str(len(cases))))
    return [replace(case, name=f"{n:0{width}}-{case.name}") for n, case in enumerate(cases, 1)]


def _distinct_inputs(
    problem: Problem, family: Family, selection: Selection, seen: set[bytes]
) -> Iterator[tuple[int, bytes]]:
    for index in range(family.count):
        for attempt in range(_ATTEMPTS):
            # Seeds come from names, so adding a case changes no other.
            rng = Rng(selection.seed, family.name, index, attempt)
            if (data := build_input(problem, family, index, rng)) not in seen:
                seen.add(data)
                yield index, data
                break
        else:
            if selection.count:
                raise UsageError(f"{family.name} has only {index} different cases: lower --count")
            if family.name != KEPT_FAMILY:
                raise blame(family.build, f"{family.name}-{index + 1} only repeats other cases")


def unrepeatable(
    load: Callable[[], tuple[Problem, Plan]], selection: Selection, cases: list[Case], sure: bool
) -> list[str]:
    """The families that make other cases when the problem is loaded again.

    Unless `sure`, the set is made again only if a family's first case differs between two calls.
    """

    def wavers(family: Family) -> bool:
        state = random.getstate()
        first, second = (family.build(Rng(selection.seed, family.name, 0, 0), 0) for _ in "12")
        differs = as_bytes(first, family.build) != as_bytes(second, family.build)
        return differs or state != random.getstate()

    families = [each for each in chosen_families(load()[1], selection) if each.count]
    if not (sure or any(map(wavers, families))):
        return []
    again = {(case.family, case.input) for case in generate(*load(), selection)}
    return sorted({case.family for case in cases if (case.family, case.input) not in again})
