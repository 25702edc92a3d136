"""One program under one set of limits, tried on case after case."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from harness.errors import HarnessError, UsageError
from harness.judging.case import judge_case
from harness.judging.protocols import Pass
from harness.judging.reruns import Retiming
from harness.judging.scoring import grade, still_needed
from harness.model.case import Case
from harness.model.groups import Subtask
from harness.model.limits import Limits
from harness.model.results import CaseResult, SolutionResult
from harness.model.verdict import Verdict
from harness.process.tasks import Work
from harness.programs.runnable import Runnable
from harness.tools.toolset import Toolset

ResultTest = Callable[[CaseResult], object]


class JudgeError(HarnessError):
    """The checker or the interactor has failed on a case, which may be the only one to show it."""

    def __init__(self, result: CaseResult) -> None:
        assert result.failure is not None
        super().__init__(
            f"JE on {result.name}: {result.failure.reason} {result.failure.hint}".strip()
        )
        self.result = result


def require_judged(result: CaseResult) -> CaseResult:
    """A judge error is the problem's, and no finding about the program."""
    if result.failure and result.verdict is Verdict.JE:
        raise JudgeError(result)
    return result


def _passes(result: CaseResult) -> bool:
    return result.failure is None


def _fails(result: CaseResult) -> bool:
    return result.failure is not None


class Trial(NamedTuple):
    toolset: Toolset
    program: Runnable
    limits: Limits
    scoring: Subtask | None = None
    # Whether every run is to have a new interpreter.
    fresh: bool = False
    # A run may go on for so many times the limit, though it is too slow all the same.
    leeway: float = 1
    # Whether each result is to keep its whole input and output.
    transcribed: bool = False

    async def judge(self, case: Case, *, alone: bool = False) -> CaseResult:
        limits = self.limits.for_answer(len(case.answer or b""))
        first = Pass(
            self.toolset, self.program, limits, case, alone, self.fresh, leeway=self.leeway
        )
        return await judge_case(
            first, scored=self.scoring is not None, transcribed=self.transcribed
        )

    async def judge_in_order(
        self,
        cases: Iterable[Case],
        go_on: ResultTest,
        *,
        retime: bool = True,
        is_needed: Callable[[Case], bool] | None = None,
    ) -> None:
        """Give each result to `go_on`, in order, for as long as it says to.

        With `retime`, a borderline time is measured again alone. A case that is no longer needed
        is left out, even if it has been started.
        """
        retiming = Retiming(self.limits, lambda case: self.judge(case, alone=True))
        started: deque[Case] = deque()

        def is_wanted(case: Case) -> bool:
            return is_needed is None or is_needed(case)

        def start(case: Case) -> Work[CaseResult]:
            started.append(case)
            return self.judge(case)

        work = map(start, filter(is_wanted, cases))
        with self.toolset.runner.executor.in_order(work) as results:
            async for result in results:
                started.popleft()
                if retime and result.borderline:
                    result = await retiming.settle(result)
                if not go_on(result):
                    return
                while started and not is_wanted(started[0]):
                    started.popleft()
                    results.skip()

    async def judge_solution(
        self,
        cases: Iterable[Case],
        go_on: ResultTest = _passes,
        is_needed: Callable[[Case], bool] | None = None,
    ) -> SolutionResult:
        name = self.program.name
        language = self.program.language.name if self.program.language else "executable"
        results: list[CaseResult] = []

        def keep(result: CaseResult) -> object:
            results.append(result)
            return go_on(result)

        try:
            await self.judge_in_order(cases, keep, is_needed=is_needed)
        except UsageError as error:
            return SolutionResult(name, language, error=str(error))
        return SolutionResult(name, language, self.limits, tuple(results))

    async def judge_groups(
        self, cases: Sequence[Case], run_all: bool, advance: Callable[[], object] = lambda: None
    ) -> SolutionResult:
        """Judge each group as far as it takes to settle its score. Twins share one run."""
        root = self.scoring
        assert root is not None
        results: dict[str, CaseResult] = {}
        twins: dict[str, list[Case]] = {}
        for case in cases:
            twins.setdefault(case.twin_of or case.name, []).append(case)
        needed = {case.name for case in cases} if run_all else still_needed(root, results)

        def go_on(result: CaseResult) -> bool:
            for twin in twins[result.name]:
                results[twin.name] = replace(result, case=twin)
                advance()
            if result.failure and not run_all:
                needed.intersection_update(still_needed(root, results))
            return result.verdict is not Verdict.JE

        def is_needed(case: Case) -> bool:
            return any(twin.name in needed for twin in twins[case.name])

        firsts = (equal_cases[0] for equal_cases in twins.values())
        solution = await self.judge_solution(firsts, go_on, is_needed)
        if solution.error:
            return solution
        judged = tuple(results[case.name] for case in cases if case.name in results)
        return replace(solution, cases=judged, grade=grade(root, results))

    async def find(
        self, cases: Iterable[Case], wanted: ResultTest = _fails, *, retime: bool = True
    ) -> CaseResult | None:
        """Return the first result that is wanted. A judge error is the problem's, and is raised."""
        found: list[CaseResult] = []

        def go_on(result: CaseResult) -> bool:
            if wanted(require_judged(result)):
                found.append(result)
            return not found

        await self.judge_in_order(cases, go_on, retime=retime)
        return found[0] if found else None
