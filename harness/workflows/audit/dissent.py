"""The objective of an attack: an input on which one of several solutions fails."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from harness.model.results import CaseResult
from harness.model.verdict import FAILURES, Verdict
from harness.tools.toolset import Toolset
from harness.tools.validation import complaint_about
from harness.workflows.audit.contenders import Contender
from harness.workflows.audit.jury import Jury, Results
from harness.workflows.audit.strain import Strain
from harness.workflows.search.answers import RareAnswers
from harness.workflows.search.budget import Budget
from harness.workflows.search.objective import Objective
from harness.workflows.search.source import Input

# Every solution gets so many inputs. Then each gets the same time, so a quick one sees more.
_FIRST_INPUTS = 30
# What a run costs beside its own time.
_OVERHEAD_SECONDS = 0.005
_PATIENCE_SECONDS = 0.3


class Dissent(Objective[Results]):
    """`failure` is the latest. Only the `verdicts` count.

    An input may have been taken on trust, so the validators see each before it is a failure.
    """

    needs_answers = False

    def __init__(
        self,
        toolset: Toolset,
        jury: Jury,
        targets: Sequence[Contender],
        verdicts: Collection[Verdict] = FAILURES | {Verdict.JE},
    ) -> None:
        self._toolset = toolset
        self._jury = jury
        self._targets = targets
        self._verdicts = set(verdicts)
        self._rare = RareAnswers()
        self._strain = Strain()
        self._attempts = 0
        self._seconds: defaultdict[Contender, float] = defaultdict(float)
        self.failure: tuple[Contender, CaseResult] | None = None

    @property
    def targets(self) -> list[Contender]:
        return [one for one in self._targets if one in self._jury.standing]

    def best(self) -> Sequence[Input]:
        return self._rare.inputs()

    def straining(self, *, large: bool) -> Sequence[Input]:
        return self._strain.inputs(self.targets, large=large)

    async def attempt(self, tried: Input) -> Results:
        """A solution may run for ever on an invalid input, so a long wait has that checked."""
        targets = self._whose_turn(tried)
        if tried.is_doubtful and not tried.case.heavy:
            executor = self._toolset.runner.executor
            results = await Budget(_PATIENCE_SECONDS).within(executor, self._run(tried, targets))
            if results is not None or not await self._is_valid(tried):
                return results or {}
        return await self._run(tried, targets)

    async def _run(self, tried: Input, targets: Sequence[Contender]) -> Results:
        case, results = await self._jury.answered(tried) if targets else (tried.case, {})
        if tried.is_doubtful and any(result.failure for result in results.values()):
            # The foreman has failed, most likely since the input is invalid.
            return results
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
            if not await self._is_valid(tried):
                return False
            if result.borderline:
                result = await contender.trial.judge(result.case, alone=True)
            if result.verdict in self._verdicts:
                self.failure = contender, result
                return True
        await self._note(tried, outcome)
        return False

    async def _note(self, tried: Input, outcome: Results) -> None:
        """Keep an input that is worth editing. The edits of an invalid one are mostly invalid."""
        if outcome and not tried.is_doubtful:
            first = next(iter(outcome.values()))
            self._rare.add(tried, first.transcript.output if first.transcript else b"")
        for contender, result in outcome.items():
            if result.failure or contender not in self._targets:
                continue
            is_news = self._strain.is_among_the_worst(contender, tried, result)
            if is_news and (not tried.is_doubtful or await self._is_valid(tried)):
                self._strain.add(contender, tried, result)

    async def _is_valid(self, tried: Input) -> bool:
        return await complaint_about(self._toolset, tried.case.name, tried.case.input) is None
