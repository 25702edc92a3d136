"""Deciding which inputs to try, and when, until one of them fails."""

from dataclasses import dataclass, field
from itertools import islice

from harness.judging.trial import Trial
from harness.model.case import Case
from harness.model.events import Stage, Steps
from harness.model.results import CaseResult, SolutionResult
from harness.model.verdict import Verdict
from harness.workflows.search.budget import Budget
from harness.workflows.search.generated import GeneratorInputs
from harness.workflows.search.inputs import PlanInputs, by_size
from harness.workflows.search.shrink import Shrinker
from harness.workflows.search.spec_inputs import SpecInputs

_LAP_SECONDS, _HEAVY_AT_ONCE = 4, 2

FreshInputs = PlanInputs | GeneratorInputs | SpecInputs


@dataclass
class Search:
    """How far `stress` has come. It is filled in as it goes, so that an error loses nothing."""

    # Set if the solution does not compile.
    unbuilt: SolutionResult | None = None
    # How many inputs were tried, and how many of those were fresh.
    tried: int = 0
    fresh: int = 0
    # The names of the fresh inputs, which tell their kinds apart.
    kinds: set[str] = field(default_factory=set)
    # The sizes of the largest input, and of the largest whose output could be checked.
    most_bytes: int = 0
    most_checked_bytes: int = 0
    untried: list[Case] = field(default_factory=list)
    found: CaseResult | None = None
    shrinker: Shrinker | None = None
    # Whether it was shrunk for as long as that could help, and why it was not shrunk at all.
    minimal: bool = False
    unshrunk: str | None = None
    # Another run on the same input that ended differently.
    contradiction: CaseResult | None = None
    # Set if the fresh inputs come from a spec.
    spec_inputs: SpecInputs | None = None

    def caveats(self) -> list[str]:
        return self.spec_inputs.caveats() if self.spec_inputs else []

    @property
    def may_be_invalid(self) -> bool:
        """Whether the failing input is only known to meet rules that were guessed."""
        is_guessed = self.spec_inputs is not None and self.spec_inputs.is_guessed
        return (
            is_guessed and self.failure is not None and isinstance(self.failure.case.input, bytes)
        )

    @property
    def failure(self) -> CaseResult | None:
        return self.shrinker.failure if self.shrinker else self.found


class Finder:
    def __init__(self, trial: Trial, search: Search, fresh: FreshInputs, budget: Budget) -> None:
        self._trial = trial
        self._search = search
        self._fresh = fresh
        self._budget = budget

    async def find(self) -> CaseResult | None:
        self._trial.toolset.runner.emit(Stage("inputs"))
        small, large = by_size(self._trial.toolset.problem.cases.cases)
        self._search.untried = [*small, *large]
        found = await self._try_cases(small)
        if isinstance(self._fresh, SpecInputs):
            return found or await self._try_spec(self._fresh)
        if large:
            # A large case takes as long as hundreds of small inputs, and is harder to read.
            found = found or await self._try_fresh(self._budget.share(1 / 3))
            found = found or await self._try_cases(large)
            found = found or await self._try_fresh(self._budget.share(3 / 4))
            if isinstance(self._fresh, PlanInputs):
                self._fresh.small_only = False
        return found or await self._try_fresh(self._budget)

    async def _try_spec(self, inputs: SpecInputs) -> CaseResult | None:
        """Light and heavy inputs take turns, each for a while."""
        budget = self._budget
        lap = min(budget.seconds / 4, _LAP_SECONDS)
        found = None
        while budget.left and not (found or inputs.is_exhausted):
            inputs.small_only = True
            found = await self._try_fresh(budget.at_most(lap))
            found = found or await self._try_cases(list(self._search.untried))
            inputs.small_only = False
            heavy = budget.at_most(lap / 3)
            while inputs.has_heavy_inputs and heavy.left and not (found or inputs.is_exhausted):
                few = list(islice(inputs, _HEAVY_AT_ONCE))
                found = await self._trial.find(few, self._input_fails)
        if found is None or not _is_only_slow(found):
            return found
        # A wrong answer on a small input would say more, so that gets a little longer.
        inputs.small_only = True
        longer = budget.at_most(2 * lap).spend_on(inputs)
        return await self._trial.find(longer, self._is_wrong, retime=False) or found

    async def _try_cases(self, cases: list[Case]) -> CaseResult | None:
        return await self._trial.find(self._budget.spend_on(cases), self._case_fails)

    async def _try_fresh(self, budget: Budget) -> CaseResult | None:
        return await self._trial.find(budget.spend_on(self._fresh), self._input_fails)

    def _fails(self, result: CaseResult) -> bool:
        search, size = self._search, len(result.case.input)
        search.tried += 1
        search.most_bytes = max(search.most_bytes, size)
        if result.case.answer is not None or self._trial.toolset.problem.protocol.programs:
            search.most_checked_bytes = max(search.most_checked_bytes, size)
        self._trial.toolset.runner.emit(Steps())
        return result.failure is not None

    def _case_fails(self, result: CaseResult) -> bool:
        self._search.untried.pop(0)
        return self._fails(result)

    def _input_fails(self, result: CaseResult) -> bool:
        if not self._fresh.is_new(result.case):
            return False
        self._search.fresh += 1
        if not isinstance(self._fresh, GeneratorInputs):
            self._search.kinds.add(result.name)
        return self._fails(result)

    def _is_wrong(self, result: CaseResult) -> bool:
        return self._input_fails(result) and result.verdict is not Verdict.TLE


def _is_only_slow(failure: CaseResult) -> bool:
    """Whether it ran out of time on an input that the brute force has not answered either."""
    return failure.verdict is Verdict.TLE and failure.case.answer is None
