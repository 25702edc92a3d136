"""Making a failing input as small as it can be while it stays valid and still fails."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from harness.analysis.simplify import simplify_text
from harness.core.budget import Budget
from harness.core.case import Case
from harness.core.model import Verdict
from harness.core.project import Generators
from harness.core.results import CaseResult
from harness.judging import tools
from harness.judging.answers import answered
from harness.judging.trial import Trial

SHRUNK = "the shrunk input"


def size(data: bytes) -> tuple[int, bytes]:
    return len(data), data


def fails_like(failure: CaseResult) -> Callable[[CaseResult], bool]:
    """A queue that explodes runs out of time on one input and of memory on the next."""
    exhausted = (Verdict.TLE, Verdict.MLE)
    verdicts = exhausted if failure.verdict in exhausted else (failure.verdict,)
    return lambda result: result.verdict in verdicts


class Shrinker:
    """`failure` is always the smallest so far, so that an error in a later step loses nothing."""

    def __init__(self, trial: Trial, plan: Generators, failure: CaseResult) -> None:
        self._trial, self._engine, self._plan = trial, trial.engine, plan
        self.failure = failure
        self._alike = fails_like(failure)

    async def shrink(self, budget: Budget) -> bool:
        """True if every simpler input was tried in time."""
        while smaller := await self._step(budget):
            self.failure = smaller
        return bool(budget.left)

    async def _step(self, budget: Budget) -> CaseResult | None:
        data = bytes(self._engine.store.tidied(self.failure.case.input))
        seen: set[int] = set()

        def new(simpler: Iterable[bytes]) -> Iterator[bytes]:
            for each in budget.spend_on(simpler):
                if size(each) < size(data) and hash(each) not in seen:
                    seen.add(hash(each))
                    yield each

        async def first_of(simpler: Iterable[bytes]) -> CaseResult | None:
            candidates = (partial(self._valid, each) for each in new(simpler))
            return await self._trial.first(candidates, self._alike, recheck=False)

        if (simplify := self._plan.simplify) is None:
            return await first_of(simplify_text(data))
        start = 0
        while budget.left:
            reply = await self._engine.call(simplify, data, start)
            if not (page := reply.require(simplify, tools.on(SHRUNK, data))):
                break
            if smaller := await first_of(page):
                return smaller
            start += len(page)
        return None

    async def _valid(self, data: bytes) -> Case | None:
        if await tools.complaint(self._engine, SHRUNK, data):
            return None
        return await answered(self._engine, Case(SHRUNK, data))
