"""An endless, repeatable stream of valid inputs, for finding what the test set does not."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import count, takewhile
from typing import TYPE_CHECKING, TypeVar

from harness.core.errors import blame
from harness.core.model import Case
from harness.core.problem import (
    KEPT_FAMILY,
    SAMPLE_FAMILY,
    Data,
    Plan,
    Problem,
    as_bytes,
    fault_in,
    solve,
)
from harness.core.project import Project
from harness.core.rng import Rng
from harness.generating.generate import build_input

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

T = TypeVar("T")

_DRAWS_A_ROUND = 30
_BARREN_ROUNDS = 20


def fresh_cases(problem: Problem, plan: Plan, seed: int, known: Iterable[Case]) -> Iterator[Case]:
    """The families and the strategy take turns. It ends only if they run out of new inputs."""
    seen = {hash(case.read_input()) for case in known}
    barren = 0
    for turn in count():
        barren += 1
        for source, data in _round(problem, plan, seed, turn):
            if hash(data) not in seen:
                seen.add(hash(data))
                barren = 0
                yield Case(f"a fresh input from {source}", data, solve(problem, data))
        if barren == _BARREN_ROUNDS:
            return


def own_cases(project: Project, known: Iterable[Case]) -> list[Case]:
    """The problem's own cases that are not among those chosen with `--cases`."""
    seen = {hash(case.read_input()) for case in known}
    cases = project.cases().cases if project.case_folder.is_dir() else ()
    return [case for case in cases if hash(case.read_input()) not in seen and project.owns(case)]


def _round(problem: Problem, plan: Plan, seed: int, turn: int) -> Iterator[tuple[str, bytes]]:
    for family in plan.families:
        if family.name not in (SAMPLE_FAMILY, KEPT_FAMILY):
            rng = Rng("fresh", seed, family.name, turn)
            yield family.name, build_input(problem, family, turn % max(family.count, 1), rng)
    if plan.strategy:
        for drawn in _draw(plan.strategy, Rng("strategy", seed, turn).between(0, 1 << 32)):
            data = as_bytes(drawn, plan.strategy)
            if fault := fault_in(problem, data):
                raise blame(plan.strategy, f"an invalid input came from the strategy{fault}")
            yield "the strategy", data


def _draw(strategy: Callable[[], SearchStrategy[Data]], seed: int) -> list[Data]:
    from hypothesis import HealthCheck, Phase, configuration, given, settings
    from hypothesis import seed as seeded

    drawn: list[Data] = []
    # Hypothesis keeps caches, which must not appear in the user's folder.
    with tempfile.TemporaryDirectory() as home:
        configuration.set_hypothesis_home_dir(home)

        @seeded(seed)
        @settings(
            max_examples=_DRAWS_A_ROUND,
            phases=[Phase.generate],
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        )
        @given(strategy())
        def collect(data: Data) -> None:
            drawn.append(data)

        collect()
    return drawn


def until(deadline: float, items: Iterable[T]) -> Iterator[T]:
    return takewhile(lambda _: time.monotonic() < deadline, items)
