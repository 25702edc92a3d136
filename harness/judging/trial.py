"""One program under one set of limits, tried on case after case."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from harness.core.case import Case
from harness.core.errors import HarnessError, UsageError
from harness.core.model import Limits, Verdict
from harness.core.results import CaseResult, SolutionResult
from harness.judging.case import judge_case
from harness.judging.engine import Engine
from harness.process.tasks import Work
from harness.programs.runnable import OVERRUN, Runnable

# A case that is only made when its turn comes, and may then turn out to be none.
Pending = Callable[[], Work[Case | None]]


class Trial(NamedTuple):
    engine: Engine
    runnable: Runnable
    limits: Limits

    async def each(
        self,
        cases: Iterable[Case | Pending],
        go_on: Callable[[CaseResult], object],
        *,
        recheck: bool = True,
    ) -> None:
        """Give each result to `go_on`, in order, for as long as it says to.

        With `recheck`, a borderline time is measured again alone. Once the program has been too
        slow alone, its verdict is settled, and only near misses are worth another run.
        """
        too_slow = False
        with self.engine.executor.in_order(map(self._judge, cases)) as results:
            async for result in results:
                if result is None:
                    continue
                far_over = result.cpu_seconds > self.limits.seconds * OVERRUN
                if recheck and result.borderline and not (too_slow and far_over):
                    result = await judge_case(
                        self.engine, self.runnable, self.limits, result.case, alone=True
                    )
                    too_slow |= result.verdict is Verdict.TLE
                if not go_on(result):
                    return

    async def _judge(self, item: Case | Pending) -> CaseResult | None:
        case = item if isinstance(item, Case) else await item()
        return await judge_case(self.engine, self.runnable, self.limits, case) if case else None

    async def solution(
        self,
        cases: Iterable[Case],
        go_on: Callable[[CaseResult], object] = lambda result: not result.failure,
    ) -> SolutionResult:
        name, row = self.runnable.name, self.runnable.language
        language = row.name if row else "executable"
        judged: list[CaseResult] = []

        def keep(result: CaseResult) -> object:
            judged.append(result)
            return go_on(result)

        try:
            await self.each(cases, keep)
        except UsageError as error:
            return SolutionResult(name, language, error=str(error))
        return SolutionResult(name, language, self.limits, tuple(judged))

    async def first(
        self,
        cases: Iterable[Case | Pending],
        wanted: Callable[[CaseResult], object] = lambda result: result.failure,
        *,
        recheck: bool = True,
    ) -> CaseResult | None:
        """The first result that is wanted. A judge error is the problem's fault, and ends all."""
        found: list[CaseResult] = []

        def go_on(result: CaseResult) -> bool:
            if result.failure and result.verdict is Verdict.JE:
                raise HarnessError(f"JE on {result.name}: {result.failure.reason}")
            if wanted(result):
                found.append(result)
            return not found

        await self.each(cases, go_on, recheck=recheck)
        return found[0] if found else None
