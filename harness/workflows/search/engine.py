"""The one loop of every search, and the one that shrinks what it finds.

It owns the budget, the workers, validity and the count of what was covered. It knows nothing of
where an input comes from, or of what makes one interesting.
"""

from collections import defaultdict
from collections.abc import Awaitable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from harness.data.blob import CHUNK, Blob, sha256, word_count
from harness.data.text import counted
from harness.errors import HarnessError, UsageError
from harness.model.comparison import Comparison
from harness.model.events import Progress, Stage, Steps
from harness.process.tasks import Work
from harness.tools.toolset import Toolset
from harness.tools.validation import validate
from harness.workflows.search.budget import Budget
from harness.workflows.search.coverage import Coverage
from harness.workflows.search.objective import Objective
from harness.workflows.search.oracle import Answer, GaveUp, Oracle, Reply
from harness.workflows.search.source import Draw, Input, Obstacle, Simplification, Source

T = TypeVar("T")

# A source has run dry after this many draws in a row that gave nothing new.
_BARREN = 2000
# So many draws come between two rounds of neighbours.
_ROUND = 80
# What is under way when the budget ends gets this much longer.
_GRACE_SECONDS, _PREPARING_SECONDS = 3, 10
_FIRST_NEWS_SECONDS, _NEWS_SECONDS = 1, 5


class _Attempt(NamedTuple):
    input: Input
    outcome: Any
    gave_up: GaveUp | None


class _Repeat:
    """An input that has been tried already, or that is no smaller than the one being shrunk."""


async def prepared(toolset: Toolset, budget: Budget, preparing: Awaitable[T]) -> T:
    """Wait for a source to get ready, which a slow rule of a spec could make take for ever."""

    async def wait() -> list[T]:
        return [await preparing]

    executor = toolset.runner.executor
    done = await executor.until(lambda: budget.overdue > _PREPARING_SECONDS, wait())
    if done is None:
        cure = "raise --budget, or look for a rule or a generator that is slow"
        raise UsageError(f"the budget ran out before a first input was made: {cure}")
    return done[0]


class Engine:
    """One that `goes_on` passes over an input on which a tool fails, and notes the error."""

    def __init__(self, toolset: Toolset, coverage: Coverage, goes_on: bool = False) -> None:
        self._goes_on = goes_on
        self._toolset = toolset
        self._runner = toolset.runner
        self._coverage = coverage
        self._oracle = Oracle(toolset)
        self._seen: defaultdict[Objective[Any], set[str]] = defaultdict(set)
        self._deciding: set[Objective[Any]] = set()
        self._until_news = Budget(_FIRST_NEWS_SECONDS)

    async def search(
        self, draws: Iterable[Draw], objective: Objective[Any], budget: Budget
    ) -> Input | None:
        """Return the first input that meets the objective.

        The very first attempt is never cut short. Nor is an objective that is making sure of one.
        """

        def is_over() -> bool:
            may_stop = self._coverage.tried > 0 and objective not in self._deciding
            return may_stop and budget.overdue > _GRACE_SECONDS

        searching = self._search(budget.spend_on(draws), objective)
        return await self._runner.executor.until(is_over, searching)

    async def search_large(
        self, draws: Iterable[Draw], objective: Objective[Any], budget: Budget
    ) -> Input | None:
        """Search among inputs that take long to make, with no more under way than there are jobs.

        Otherwise the run on one would wait in a queue behind the making of the next few.
        """
        pending = budget.spend_on(draws)
        while batch := list(islice(pending, self._runner.executor.size)):
            found = await self.search(batch, objective, budget)
            if found:
                return found
        return None

    async def climb(
        self, source: Source, objective: Objective[Any], budget: Budget
    ) -> Input | None:
        """Search among the neighbours of the best inputs so far."""

        def draws() -> Iterator[Draw]:
            while neighbours := list(source.neighbours(objective.best())):
                yield from neighbours

        return await self.search(draws(), objective, budget)

    async def explore(
        self, draws: Iterator[Draw], source: Source, objective: Objective[Any], budget: Budget
    ) -> Input | None:
        """Search among the draws, and between their rounds among the neighbours of the best.

        A round ends before the best are asked for, so that they do not depend on `-j`.
        """
        coverage = self._coverage
        last_new = coverage.drawn
        while budget.left and coverage.drawn - last_new < _BARREN:
            drawn, tried = coverage.drawn, coverage.tried
            found = await self.search(islice(draws, _ROUND), objective, budget)
            if found or coverage.drawn == drawn:
                return found
            drawn = coverage.drawn
            found = await self.search(source.neighbours(objective.best()), objective, budget)
            coverage.neighbours += coverage.drawn - drawn
            if found:
                return found
            if coverage.tried > tried:
                last_new = coverage.drawn
        return None

    async def shrink(self, failing: Input, objective: Objective[Any], budget: Budget) -> str | None:
        """Give the objective ever simpler inputs. Returns what hindered that, if anything did."""
        self._runner.emit(Stage("smaller inputs"))
        self._until_news = Budget(_FIRST_NEWS_SECONDS)
        shrinking = await self.within(budget, failing.source.simpler(failing))
        if shrinking is None:
            return None
        await self.within(budget, self._shrink(failing, shrinking.passes, objective))
        return shrinking.hindrance

    async def within(self, budget: Budget, work: Work[T]) -> T | None:
        return await budget.within(self._runner.executor, work)

    async def make(self, draw: Draw, objective: Objective[Any]) -> Input | None:
        """Return an input that is ready to be run, outside any search."""
        made = await draw()
        if isinstance(made, Input):
            made = await self._if_valid(made, is_shrunk=False)
        if isinstance(made, Obstacle):
            return None
        return (await self._answered(made, objective, insist=False))[0]

    async def _search(self, draws: Iterable[Draw], objective: Objective[Any]) -> Input | None:
        coverage = self._coverage
        barren = 0
        work = (self._attempt(draw, objective) for draw in draws)
        with self._runner.executor.in_order(work) as attempts:
            async for attempt in attempts:
                coverage.drawn += 1
                barren += 1
                if isinstance(attempt, Obstacle):
                    coverage.obstacles[attempt.reason] += 1
                elif isinstance(attempt, _Attempt) and self._is_new(attempt.input, objective):
                    barren = 0
                    self._count(attempt)
                    self._deciding.add(objective)
                    is_met = await self._is_met(objective, attempt)
                    self._deciding.remove(objective)
                    if is_met:
                        return attempt.input
                if barren >= _BARREN:
                    break
        return None

    async def _is_met(self, objective: Objective[Any], attempt: _Attempt) -> bool:
        try:
            return await objective.is_met(attempt.input, attempt.outcome)
        except HarnessError as error:
            self._pass_over(error)
            return False

    def _pass_over(self, error: HarnessError) -> None:
        if not self._goes_on:
            raise error
        self._coverage.errors.append(error)

    def _is_new(self, tried: Input, objective: Objective[Any]) -> bool:
        key = sha256(self._runner.store.tidied(tried.case.input))
        is_new = tried.is_stored or key not in self._seen[objective]
        self._seen[objective].add(key)
        return is_new

    def _count(self, attempt: _Attempt) -> None:
        case = attempt.input.case
        protocol = self._toolset.problem.protocol_of(case)
        has_a_checker = bool(protocol.programs) or protocol.comparison is None
        self._coverage.add(attempt.input, is_checked=has_a_checker or case.answer is not None)
        if attempt.gave_up:
            self._coverage.unanswered += 1
            self._coverage.first_defeat = attempt.gave_up.reason
        self._runner.emit(Steps())

    async def _shrink(
        self, smallest: Input, passes: Iterable[Simplification], objective: Objective[Any]
    ) -> None:
        before = None
        while smallest is not before:
            before = smallest
            for simplify in passes:
                smallest = await self._pass(smallest, simplify, objective)

    async def _pass(
        self, smallest: Input, simplify: Simplification, objective: Objective[Any]
    ) -> Input:
        start = 0
        while True:
            steps = await simplify(smallest, start)
            position, smaller = await self._first_smaller(steps, smallest, objective)
            if position is None:
                return smallest
            start = position if smaller else position + 1
            smallest = smaller or smallest

    async def _first_smaller(
        self, steps: Iterable[tuple[int, Draw]], smallest: Input, objective: Objective[Any]
    ) -> tuple[int | None, Input | None]:
        """Return the last position that was tried, and its input if that meets the objective."""
        size = self._size(smallest.case.input)

        async def step(position: int, draw: Draw) -> tuple[int, _Attempt | Obstacle | _Repeat]:
            return position, await self._attempt(draw, objective, smaller_than=size)

        position = None
        with self._runner.executor.in_order(step(*each) for each in steps) as attempts:
            async for position, attempt in attempts:
                self._show_shrinking(words=size[0])
                if not isinstance(attempt, _Attempt) or not self._is_new(attempt.input, objective):
                    continue
                if await self._is_met(objective, attempt):
                    return position, attempt.input
        return position, None

    def _size(self, data: Blob) -> tuple[int, int, bytes]:
        """Return a sort key. Words count first: a size of 2 with a long number beats one of 3."""
        data = self._runner.store.tidied(data)
        return word_count(data), len(data), data[:CHUNK]

    def _show_shrinking(self, words: int) -> None:
        self._runner.emit(Steps())
        if not self._until_news.left:
            self._until_news = Budget(_NEWS_SECONDS)
            size = counted(words, "word")
            self._runner.emit(
                Progress(f"  Shrinking: {size} so far. Ctrl-C stops, and shows that.")
            )

    async def _attempt(
        self,
        draw: Draw,
        objective: Objective[Any],
        smaller_than: tuple[int, int, bytes] | None = None,
    ) -> _Attempt | Obstacle | _Repeat:
        try:
            return await self._run(draw, objective, smaller_than)
        except HarnessError as error:
            self._pass_over(error)
            return Obstacle("one of the problem's tools failed")

    async def _run(
        self, draw: Draw, objective: Objective[Any], smaller_than: tuple[int, int, bytes] | None
    ) -> _Attempt | Obstacle | _Repeat:
        made = await draw()
        if isinstance(made, Obstacle):
            return made
        is_shrunk = smaller_than is not None
        if smaller_than and self._size(made.case.input) >= smaller_than:
            return _Repeat()
        if not made.is_stored and sha256(made.case.input) in self._seen[objective]:
            return _Repeat()
        valid = await self._if_valid(made, is_shrunk)
        if isinstance(valid, Obstacle):
            return valid
        answered, gave_up = await self._answered(valid, objective, insist=is_shrunk)
        attempt = _Attempt(answered, await objective.attempt(answered), gave_up)
        if self._oracle.may_have_scouted and objective.is_a_candidate(attempt.outcome):
            return await self._with_a_certain_answer(valid, attempt, objective)
        return attempt

    async def _with_a_certain_answer(
        self, made: Input, attempt: _Attempt, objective: Objective[Any]
    ) -> _Attempt:
        """The answer may be a scout's. If an ordinary run gives another, try again with that."""
        answer = attempt.input.case.answer
        if made.is_stored or answer is None:
            return attempt
        reply = await self._oracle.ask_for_certain(made)
        if isinstance(reply, Answer) and sha256(reply.data) == sha256(answer):
            return attempt
        answered, gave_up = self._with_reply(made, reply, objective)
        return _Attempt(answered, await objective.attempt(answered), gave_up)

    async def _if_valid(self, made: Input, is_shrunk: bool) -> Input | Obstacle:
        if made.is_stored:
            return made
        case = made.case
        validators = [each for each in self._toolset.problem.validators if each not in made.passed]
        complaint = (await validate(self._toolset, case.name, case.input, validators)).complaint
        if validators and not is_shrunk:
            self._coverage.asked[made.source] += 1
            self._coverage.refused[made.source] += complaint is not None
        if complaint:
            return Obstacle(str(complaint)) if is_shrunk else made.source.refused(made, complaint)
        # It is to be run as `judge` would read it back, once it has been saved.
        return made._replace(case=replace(case, input=self._runner.store.as_if_saved(case.input)))

    async def _answered(
        self, made: Input, objective: Objective[Any], insist: bool
    ) -> tuple[Input, GaveUp | None]:
        if made.is_stored:
            return made, None
        reply = await self._oracle.ask(made, insist) if objective.needs_answers else None
        return self._with_reply(made, reply, objective)

    def _with_reply(
        self, made: Input, reply: Reply | None, objective: Objective[Any]
    ) -> tuple[Input, GaveUp | None]:
        if isinstance(reply, Answer):
            return made._replace(case=replace(made.case, answer=reply.data)), None
        protocol = self._toolset.problem.protocol
        has_a_solver = self._toolset.problem.solvers.reference is not None
        if protocol.is_batch and not objective.needs_answers:
            protocol = protocol._replace(checker=Comparison())
            made = made._replace(case=replace(made.case, protocol=protocol))
        elif protocol.is_batch and has_a_solver:
            made = made._replace(case=replace(made.case, protocol=protocol.without_a_jury))
        return made, reply if isinstance(reply, GaveUp) else None
