"""Making a failing input as small as it can be while it stays valid and still fails."""

import time
from collections.abc import Callable, Iterator

from harness.analysis.inputs import until
from harness.analysis.simplify import simplify_text
from harness.analysis.trial import Trial
from harness.core.model import Case, Verdict
from harness.core.problem import Plan, Problem, as_bytes, fault_in, solve
from harness.core.results import CaseResult


def size(data: bytes) -> tuple[int, bytes]:
    return len(data), data


def fails_like(failure: CaseResult) -> Callable[[CaseResult], bool]:
    """A queue that explodes runs out of time on one input and of memory on the next."""
    exhausted = (Verdict.TLE, Verdict.MLE)
    verdicts = exhausted if failure.verdict in exhausted else (failure.verdict,)
    return lambda result: result.verdict in verdicts


def shrink(
    trial: Trial,
    problem: Problem,
    plan: Plan,
    failure: CaseResult,
    deadline: float,
    keep: Callable[[CaseResult], object],
) -> tuple[CaseResult, bool]:
    """The smallest failure found, and whether every simpler input was tried before the deadline.

    Each step goes to `keep`, so that an error in a later one loses nothing.
    """
    simplify = plan.simplify or simplify_text

    def candidates(data: bytes) -> Iterator[Case]:
        seen = set()
        for simpler in until(deadline, simplify(data)):
            smaller = as_bytes(simpler, simplify)
            if size(smaller) < size(data) and hash(smaller) not in seen:
                seen.add(hash(smaller))
                if not fault_in(problem, smaller):
                    yield Case("the shrunk input", smaller, solve(problem, smaller))

    alike = fails_like(failure)
    while smaller := trial.first(candidates(failure.case.read_input()), alike, recheck=False):
        keep(failure := smaller)
    return failure, time.monotonic() < deadline
