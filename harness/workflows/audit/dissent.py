"""The objective of an attack: an input on which one of several solutions fails."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from harness.model.results import CaseResult
from harness.model.verdict import FAILURES, Verdict
from harness.workflows.audit.contenders import Contender
from harness.workflows.audit.jury import Jury, Results
from harness.workflows.search.answers import RareAnswers
from harness.workflows.search.objective import Objective
from harness.workflows.search.source import Input

# Every solution gets so many inputs. Then each gets the same time, so a quick one sees more.
_FIRST_INPUTS = 30
# What a run costs beside its own time.
_OVERHEAD_SECONDS = 0.005


class Dissent(Objective[Results]):
    """`failure` is the latest. Only the `verdicts` count."""

    needs_answers = False

    def __init__(
        self,
        jury: Jury,
        targets: Sequence[Contender],
        verdicts: Collection[Verdict] = FAILURES | {Verdict.JE},
    ) -> None:
        self._jury = jury
        self._targets = targets
        self._verdicts = set(verdicts)
        self._rare = RareAnswers()
        self._attempts = 0
        self._seconds: defaultdict[Contender, float] = defaultdict(float)
        self.failure: tuple[Contender, CaseResult] | None = None

    @property
    def targets(self) -> list[Contender]:
        return [one for one in self._targets if one in self._jury.standing]

    def best(self) -> Sequence[Input]:
        return self._rare.inputs()

    async def attempt(self, tried: Input) -> Results:
        targets = self._whose_turn(tried)
        case, results = await self._jury.answered(tried) if targets else (tried.case, {})
        for target in targets:
            if target not in results:
                results[target] = await target.trial.judge(case)
            self._seconds[target] += results[target].wall_seconds + _OVERHEAD_SECONDS
        return results

    def _whose_turn(self, tried: Input) -> list[Contender]:
        self._attempts += 1
        if tried.case.heavy:
            return [one for one in self.targets if not one.is_slow_here]
        targets = self.targets
        if self._attempts <= _FIRST_INPUTS:
            return targets
        others = [self._seconds[one] for one in targets if one is not self._jury.foreman]
        least = min(others, default=0)
        return [one for one in targets if self._seconds[one] <= 2 * least or not others]

    async def is_met(self, tried: Input, outcome: Results) -> bool:
        for contender, result in outcome.items():
            if contender not in self.targets or result.verdict not in self._verdicts:
                continue
            if result.verdict in contender.excused:
                continue
            if result.borderline:
                result = await contender.trial.judge(result.case, alone=True)
            if result.verdict in self._verdicts:
                self.failure = contender, result
                return True
        for result in list(outcome.values())[:1]:
            self._rare.add(tried, result.transcript.output if result.transcript else b"")
        return False
