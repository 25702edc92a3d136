"""Making a failing input as small as it can be while it stays valid and still fails."""

from collections.abc import Callable, Iterable
from functools import partial

from harness.data.blob import CHUNK, Blob, chunks, sha256
from harness.judging import tools
from harness.judging.answers import answered_if_possible
from harness.judging.trial import Pending, Trial
from harness.model.case import Case
from harness.model.results import CaseResult
from harness.model.tools import Function
from harness.model.verdict import Verdict
from harness.workflows.search.budget import Budget
from harness.workflows.search.simplify import simplify_text

SHRUNK = "the shrunk input"


def size(data: Blob) -> tuple[int, int, bytes]:
    """Fewer words come first, since a size of 2 with a long number beats a size of 3."""
    return sum(len(chunk.split()) for chunk in chunks(data)), len(data), data[:CHUNK]


def fails_like(failure: CaseResult) -> Callable[[CaseResult], bool]:
    """A queue that explodes runs out of time on one input and of memory on the next."""
    exhausted = (Verdict.TLE, Verdict.MLE)
    verdicts = exhausted if failure.verdict in exhausted else (failure.verdict,)
    return lambda result: result.verdict in verdicts


class Shrinker:
    """`failure` is always the smallest so far, so that an error in a later step loses nothing."""

    def __init__(self, trial: Trial, simplify: Function | None, failure: CaseResult) -> None:
        self._trial, self._engine, self._simplify = trial, trial.engine, simplify
        self._alike = fails_like(failure)
        self._passed: set[str] = set()
        self.restart(failure)

    def restart(self, failure: CaseResult) -> None:
        self.failure, self._size = failure, size(self._engine.store.tidied(failure.case.input))

    async def try_each(self, candidates: Iterable[Pending]) -> bool:
        """Move on to the first that fails in the same way, if there is one."""

        def fails(result: CaseResult) -> bool:
            self._passed.add(sha256(result.case.input))
            return self._alike(result)

        if smaller := await self._trial.first(candidates, fails, recheck=False):
            self.restart(smaller)
        return smaller is not None

    async def if_smaller_and_valid(self, case: Case) -> Case | None:
        if size(case.input) >= self._size or sha256(case.input) in self._passed:
            return None
        if await tools.complaint(self._engine, SHRUNK, case.input):
            return None
        return await answered_if_possible(self._engine, case)

    async def shrink(self, budget: Budget) -> None:
        """By changing the text, which only a validator makes safe."""
        while await self._step(budget):
            pass

    async def _step(self, budget: Budget) -> bool:
        data = bytes(self._engine.store.tidied(self.failure.case.input))

        async def any_of(simpler: Iterable[bytes]) -> bool:
            cases = (Case(SHRUNK, each) for each in budget.spend_on(simpler))
            return await self.try_each(partial(self.if_smaller_and_valid, case) for case in cases)

        if self._simplify is None:
            return await any_of(simplify_text(data))
        start = 0
        while budget.left:
            reply = await self._engine.call(self._simplify, data, start)
            if not (page := reply.require(self._simplify, tools.on(SHRUNK, data))):
                break
            if await any_of(page):
                return True
            start += len(page)
        return False
