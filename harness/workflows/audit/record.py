"""What a solution does on the stored cases."""

from collections.abc import Collection, Sequence

from harness.judging.trial import Trial
from harness.model.case import Case
from harness.model.results import CaseResult
from harness.model.verdict import Verdict


class Record:
    """It keeps each result as that comes, so judging may be cut short. A `pardoned` one passes."""

    def __init__(self, trial: Trial, pardoned: Collection[Verdict] = ()) -> None:
        self._trial = trial
        self._pardoned = pardoned
        self.results: list[CaseResult] = []
        self.failures: list[CaseResult] = []

    async def judge(self, cases: Sequence[Case], *, retime: bool, most_failures: int = 1) -> None:
        def go_on(result: CaseResult) -> bool:
            self.results.append(result)
            if result.failure and result.verdict not in self._pardoned:
                self.failures.append(result)
            return len(self.failures) < most_failures

        if len(self.failures) < most_failures:
            await self._trial.judge_in_order(cases, go_on, retime=retime)
