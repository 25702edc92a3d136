"""Searching for an input on which a solution fails, and reducing it to its essence."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from harness.analysis.inputs import until
from harness.analysis.shrink import fails_like, shrink
from harness.analysis.trial import Trial
from harness.core.model import Case, Verdict
from harness.core.problem import Plan
from harness.core.project import Project
from harness.core.results import CaseResult

_REPEATS = 10


@dataclass(frozen=True)
class Reduced:
    failure: CaseResult
    minimal: bool = False
    # Another run on the same input that ended differently.
    contradiction: CaseResult | None = None


def search(
    trial: Trial,
    cases: Iterable[Case],
    deadline: float,
    advance: Callable[[], object] = lambda: None,
    *,
    recheck: bool = True,
) -> tuple[CaseResult | None, int]:
    """The first failure, if any, and how many inputs were tried."""
    tried = 0

    def failed(result: CaseResult) -> bool:
        nonlocal tried
        tried += 1
        advance()
        return result.failure is not None

    return trial.first(until(deadline, cases), failed, recheck=recheck), tried


def reduce(
    trial: Trial,
    project: Project,
    plan: Plan,
    found: CaseResult,
    untried: Sequence[Case],
    seconds: float,
    keep: Callable[[CaseResult], object],
) -> Reduced:
    """Shrinking can stall, so the `untried` cases that are smaller still get their turn."""
    deadline = time.monotonic() + seconds
    if other := _contradiction(trial, found):
        return Reduced(found, contradiction=other)
    failure, minimal = shrink(trial, project.problem, plan, found, deadline, keep)
    lines = failure.case.read_input().count(b"\n")
    shorter = (
        case for case in untried if case.read_input().count(b"\n") < lines and project.owns(case)
    )
    if restart := trial.first(until(deadline, shorter), fails_like(found)):
        failure, minimal = shrink(trial, project.problem, plan, restart, deadline, keep)
    # Shrinking does not measure times again, so its last word may have been a fluke.
    if failure is not found and failure.verdict is Verdict.TLE and not trial.first([failure.case]):
        return Reduced(found)
    return Reduced(failure, minimal, _contradiction(trial, failure))


def _contradiction(trial: Trial, failure: CaseResult) -> CaseResult | None:
    if failure.verdict not in (Verdict.WA, Verdict.RTE):
        return None

    def differs(result: CaseResult) -> bool:
        if result.failure is None or failure.failure is None or result.verdict != failure.verdict:
            return True
        return result.failure.output != failure.failure.output

    return trial.first([failure.case] * _REPEATS, differs)
