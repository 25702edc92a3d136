"""An input on which a program fails."""

from collections.abc import Sequence
from functools import partial

from harness.judging.reruns import Retiming
from harness.judging.trial import Trial, require_judged
from harness.model.results import CaseResult
from harness.model.verdict import Verdict
from harness.workflows.search.answers import RareAnswers
from harness.workflows.search.objective import Objective
from harness.workflows.search.source import Input

# A queue that explodes may get either.
_EXHAUSTED = {Verdict.TLE, Verdict.MLE}


class Disagreement(Objective[CaseResult]):
    """After the first failure, only one of the same kind counts. `failure` is the latest.

    A failure does not count if the `control`, a program that should be right, comes near it too.
    """

    def __init__(self, trial: Trial, control: Trial | None = None) -> None:
        self.verdicts = set(Verdict) - {Verdict.AC}
        self.failure: CaseResult | None = None
        self.input: Input | None = None
        # How many parts of the outputs that have passed only a jury could confirm.
        self.unconfirmed = 0
        self.trial = trial
        self._control = control
        self._retiming = Retiming(trial.limits, partial(trial.judge, alone=True))
        self._rare = RareAnswers()

    def best(self) -> Sequence[Input]:
        """A mistake is likeliest where the program does what it seldom does."""
        return self._rare.inputs()

    async def attempt(self, tried: Input) -> CaseResult:
        return await self.trial.judge(tried.case)

    def is_a_candidate(self, outcome: CaseResult) -> bool:
        return outcome.failure is not None

    async def is_met(self, tried: Input, outcome: CaseResult) -> bool:
        require_judged(outcome)
        self.unconfirmed += outcome.unconfirmed or 0
        if outcome.transcript and not outcome.failure:
            self._rare.add(tried, outcome.transcript.output)
        if outcome.verdict not in self.verdicts:
            return False
        result = await self._retiming.settle(outcome)
        if result.verdict not in self.verdicts or not await self._control_passes(tried, result):
            return False
        self.failure = result
        self.input = tried
        self.verdicts = _EXHAUSTED if result.verdict in _EXHAUSTED else {result.verdict}
        # A crash that needed no answer to be seen needs none to be shrunk.
        self.needs_answers = tried.case.answer is not None or result.verdict is Verdict.WA
        return True

    async def _control_passes(self, tried: Input, failure: CaseResult) -> bool:
        if self._control is None:
            return True
        result = await self._control.judge(tried.case)
        is_slow_too = result.cpu_seconds > self._control.limits.seconds / 2
        return not result.failure and not (failure.verdict is Verdict.TLE and is_slow_too)
