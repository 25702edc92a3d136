"""One program under one set of limits, tried on input after input."""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass

from harness.core.errors import HarnessError
from harness.core.model import Case, Limits, Verdict
from harness.core.results import CaseResult
from harness.judging.judge import Judge
from harness.programs.program import Program


@dataclass(frozen=True)
class Trial:
    judge: Judge
    program: Program
    limits: Limits

    def first(
        self,
        cases: Iterable[Case],
        wanted: Callable[[CaseResult], object] = lambda result: result.failure,
        *,
        recheck: bool = True,
    ) -> CaseResult | None:
        """The first result that is wanted. A judge error is the problem's fault, and ends all."""
        with closing(
            self.judge.results(self.program, cases, self.limits, recheck=recheck)
        ) as results:
            for result in results:
                if result.failure and result.verdict is Verdict.JE:
                    raise HarnessError(f"JE on {result.case.name}: {result.failure.reason}")
                if wanted(result):
                    return result
        return None
