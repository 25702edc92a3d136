"""The objective of an attack: an input on which one of several solutions fails."""

from collections.abc import Collection, Sequence

from harness.model.results import CaseResult
from harness.model.verdict import EXHAUSTED, FAILURES, Verdict
from harness.workflows.audit.contenders import Contender
from harness.workflows.audit.jury import Jury, Results
from harness.workflows.search.answers import RareAnswers
from harness.workflows.search.objective import Objective
from harness.workflows.search.source import Input

# A solution that takes this long to start is only given every so many inputs, after the first.
_SLOW_START_SECONDS, _FIRST_INPUTS, _EVERY = 0.03, 60, 6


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
        self.verdicts = set(verdicts)
        self._rare = RareAnswers()
        self._attempts = 0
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
        return results

    def _whose_turn(self, tried: Input) -> list[Contender]:
        self._attempts += 1
        if tried.case.heavy:
            return [one for one in self.targets if not one.is_slow_here]
        quick = [one for one in self.targets if one.start_up < _SLOW_START_SECONDS]
        is_for_all = self._attempts <= _FIRST_INPUTS or self._attempts % _EVERY == 0
        return self.targets if is_for_all or len(quick) < 2 else quick

    async def is_met(self, tried: Input, outcome: Results) -> bool:
        for contender, result in outcome.items():
            if contender not in self.targets or result.verdict not in self.verdicts:
                continue
            if result.verdict in EXHAUSTED and contender.is_slow_here:
                continue
            if result.borderline:
                result = await contender.trial.judge(result.case, alone=True)
            if result.verdict in self.verdicts:
                self.failure = contender, result
                return True
        for result in list(outcome.values())[:1]:
            self._rare.add(tried, result.transcript.output if result.transcript else b"")
        return False
