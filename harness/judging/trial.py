"""One program under one set of limits, tried on case after case."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from harness.errors import HarnessError, UsageError
from harness.judging.case import judge_case
from harness.judging.engine import Engine
from harness.judging.scoring import grade, still_needed
from harness.model.case import Case
from harness.model.groups import Subtask
from harness.model.limits import Limits
from harness.model.results import CaseResult, SolutionResult
from harness.model.verdict import Verdict
from harness.process.tasks import Work
from harness.programs.runnable import OVERRUN, Runnable

# A case that is only made when its turn comes, and may then turn out to be none.
Pending = Callable[[], Work[Case | None]]


class Trial(NamedTuple):
    engine: Engine
    runnable: Runnable
    limits: Limits
    scoring: Subtask | None = None

    async def each(
        self,
        cases: Iterable[Case | Pending],
        go_on: Callable[[CaseResult], object],
        *,
        recheck: bool = True,
        wanted: Callable[[Case], bool] | None = None,
    ) -> None:
        """Give each result to `go_on`, in order, for as long as it says to.

        With `recheck`, a borderline time is measured again alone. Once the program has been too
        slow alone, its verdict is settled, and only near misses are worth another run.

        A case that is no longer `wanted` is left out, even if it has been started.
        """
        too_slow, started = False, deque[Case | Pending]()

        def is_wanted(item: Case | Pending) -> bool:
            return not (wanted and isinstance(item, Case)) or wanted(item)

        def start(item: Case | Pending) -> Work[CaseResult | None]:
            started.append(item)
            return self._judge(item)

        with self.engine.executor.in_order(map(start, filter(is_wanted, cases))) as results:
            async for result in results:
                started.popleft()
                if result is None:
                    continue
                far_over = result.cpu_seconds > self.limits.seconds * OVERRUN
                if recheck and result.borderline and not (too_slow and far_over):
                    result = await self._case(result.case, alone=True)
                    too_slow |= result.verdict is Verdict.TLE
                if not go_on(result):
                    return
                while started and not is_wanted(started[0]):
                    started.popleft()
                    results.skip()

    async def _judge(self, item: Case | Pending) -> CaseResult | None:
        case = item if isinstance(item, Case) else await item()
        return await self._case(case) if case else None

    def _case(self, case: Case, alone: bool = False) -> Work[CaseResult]:
        return judge_case(*self[:3], case, alone=alone, scored=self.scoring is not None)

    async def solution(
        self,
        cases: Iterable[Case],
        go_on: Callable[[CaseResult], object] = lambda result: not result.failure,
        wanted: Callable[[Case], bool] | None = None,
    ) -> SolutionResult:
        name, row = self.runnable.name, self.runnable.language
        language = row.name if row else "executable"
        judged: list[CaseResult] = []

        def keep(result: CaseResult) -> object:
            judged.append(result)
            return go_on(result)

        try:
            await self.each(cases, keep, wanted=wanted)
        except UsageError as error:
            return SolutionResult(name, language, error=str(error))
        return SolutionResult(name, language, self.limits, tuple(judged))

    async def graded(
        self, cases: Sequence[Case], run_all: bool, advance: Callable[[], object] = lambda: None
    ) -> SolutionResult:
        """Every group, each as far as it takes to settle it. Twins share one run."""
        root, results = self.scoring, dict[str, CaseResult]()
        assert root is not None
        twins: dict[str, list[Case]] = {}
        for case in cases:
            twins.setdefault(case.twin_of or case.name, []).append(case)
        needed = {case.name for case in cases} if run_all else still_needed(root, results)

        def go_on(result: CaseResult) -> bool:
            for case in twins[result.name]:
                results[case.name] = replace(result, case=case)
                advance()
            if result.failure and not run_all:
                needed.intersection_update(still_needed(root, results))
            return result.verdict is not Verdict.JE

        solution = await self.solution(
            (each[0] for each in twins.values()),
            go_on,
            lambda first: any(case.name in needed for case in twins[first.name]),
        )
        if solution.error:
            return solution
        judged = tuple(results[case.name] for case in cases if case.name in results)
        return replace(solution, cases=judged, grade=grade(root, results))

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
