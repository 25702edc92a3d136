"""Making a failing input as small as it can be while it stays valid and still fails."""

from collections.abc import Callable, Iterable
from functools import partial

from harness.data.blob import CHUNK, Blob, sha256, word_count
from harness.data.text import counted
from harness.judging.answers import as_saved_case
from harness.judging.trial import Pending, ResultTest, Trial
from harness.model.case import Case
from harness.model.events import Progress, Steps
from harness.model.results import CaseResult
from harness.model.tools import Function
from harness.model.verdict import Verdict
from harness.process.tasks import Work
from harness.tools.calls import ToolCall
from harness.tools.validation import complaint_about
from harness.workflows.search.budget import Budget
from harness.workflows.search.simplify import simplify_text

SHRUNK = "the shrunk input"


_FIRST_NEWS_SECONDS, _NEWS_SECONDS = 1, 5


def size_of(data: Blob) -> tuple[int, int, bytes]:
    """Return a sort key. Words count first: a size of 2 with a long number beats one of 3."""
    return word_count(data), len(data), data[:CHUNK]


def fails_like(failure: CaseResult) -> ResultTest:
    """Return a test for the same verdict. A queue that explodes may get either TLE or MLE."""
    exhausted = (Verdict.TLE, Verdict.MLE)
    verdicts = exhausted if failure.verdict in exhausted else (failure.verdict,)
    return lambda result: result.verdict in verdicts


class Shrinker:
    """`failure` is always the smallest so far, so that an error in a later step loses nothing."""

    def __init__(self, trial: Trial, simplify: Function | None, failure: CaseResult) -> None:
        self._trial = trial
        self._toolset = trial.toolset
        self._simplify = simplify
        self._fails_alike = fails_like(failure)
        self._tried: set[str] = set()
        # It adds the answer to a candidate, or gives None if that is to be passed over.
        self.answer: Callable[[Case], Work[Case | None]] = partial(as_saved_case, self._toolset)
        self._until_news = Budget(_FIRST_NEWS_SECONDS)
        self.restart(failure)

    def restart(self, failure: CaseResult) -> None:
        self.failure = failure
        self._size = size_of(self._toolset.runner.store.tidied(failure.case.input))

    async def try_each(self, candidates: Iterable[Pending]) -> bool:
        """Move on to the first that fails in the same way. Returns whether there was one."""

        def fails(result: CaseResult) -> object:
            self._tried.add(sha256(result.case.input))
            self._show_progress()
            return self._fails_alike(result)

        smaller = await self._trial.find(candidates, fails, retime=False)
        if smaller:
            self.restart(smaller)
        return smaller is not None

    def _show_progress(self) -> None:
        emit = self._toolset.runner.emit
        emit(Steps())
        if not self._until_news.left:
            self._until_news = Budget(_NEWS_SECONDS)
            words, _, _ = self._size
            size = counted(words, "word")
            emit(Progress(f"  Shrinking: {size} so far. Ctrl-C stops, and shows that."))

    async def if_smaller_and_valid(self, case: Case) -> Case | None:
        data = self._toolset.runner.store.as_if_saved(case.input)
        if size_of(data) >= self._size or sha256(data) in self._tried:
            return None
        if await complaint_about(self._toolset, SHRUNK, case.input):
            return None
        return await self.answer(case)

    async def shrink(self, budget: Budget) -> None:
        """Shrink by changing the text, which only a validator makes safe."""
        if self._simplify:
            while await self._pass(self._simplify, budget):
                pass
        else:
            while await self._try_texts(simplify_text(self._data()), budget):
                pass

    def _data(self) -> bytes:
        return bytes(self._toolset.runner.store.tidied(self.failure.case.input))

    async def _pass(self, simplify: Function, budget: Budget) -> bool:
        """Go once through the simpler inputs. Returns whether any of them still failed.

        After one that does, the next page begins at the same position, and not from the start.
        """
        start = 0
        has_shrunk = False
        while budget.left:
            result = await self._toolset.call(
                ToolCall(simplify, "simplify", self._data(), (start,))
            )
            page = result.require_on(SHRUNK)
            if not page:
                break
            positions = {text: position for position, text in page}
            if await self._try_texts(positions, budget):
                has_shrunk = True
                start = positions.get(self._data(), 0)
            else:
                start = page[-1][0] + 1
        return has_shrunk

    async def _try_texts(self, texts: Iterable[bytes], budget: Budget) -> bool:
        cases = (Case(SHRUNK, text) for text in budget.spend_on(texts))
        return await self.try_each(partial(self.if_smaller_and_valid, case) for case in cases)
