"""The engine, with a source and an objective that run no program. Nothing here goes by a clock."""

from itertools import count, islice

import pytest

from harness import Judge
from harness.model.case import Case
from harness.workflows.search.budget import Budget
from harness.workflows.search.coverage import Coverage
from harness.workflows.search.engine import Engine
from harness.workflows.search.objective import Objective
from harness.workflows.search.source import Input, Obstacle, Shrinking, Source, ready
from harness.workflows.search.sources.families import interleaved


class Numbers(Source):
    def __init__(self, numbers):
        self.numbers = numbers

    def input(self, number):
        return ready(Input(Case(str(number), b"%d\n" % number), self, origin=number))

    def draw(self):
        return map(self.input, self.numbers)

    def neighbours(self, best):
        return [self.input(best[0].origin * 2)]

    async def simpler(self, failing):
        async def halved_or_lowered(number, start):
            steps = [self.input(number.origin // 2), self.input(number.origin - 1)]
            return islice(enumerate(steps), start, None)

        return Shrinking([halved_or_lowered])


class Above(Objective):
    def __init__(self, limit):
        self.limit = limit
        self.tried = []
        self.found = None

    async def attempt(self, tried):
        return tried.origin > self.limit

    async def is_met(self, tried, outcome):
        self.tried.append(tried)
        if outcome:
            self.found = tried.origin
        return outcome

    def best(self):
        return self.tried[::-1]


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a search on a problem whose valid inputs are the numbers up to 999, but for 13."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "input.spec").write_text("n\nwhere\n0 <= n <= 999\nn != 13\n")
    with Judge(spec="input.spec", jobs=2) as judge:

        def perform(work):
            coverage = Coverage()
            judge.perform(lambda toolset: work(Engine(toolset, coverage)))
            return coverage

        yield perform


def test_an_invalid_input_or_a_repeat_is_never_run(run):
    above = Above(500)
    draws = Numbers([1, 13, 1, 1000, 600, 2]).draw()
    coverage = run(lambda engine: engine.search(draws, above, Budget(60)))
    assert [each.origin for each in above.tried] == [1, 600]
    assert coverage.tried == 2
    assert coverage.caveats() == [
        "2 inputs could not be made: the validator refuses what the spec allows"
    ]


def test_shrinking_goes_through_valid_inputs_to_one_that_cannot_be_simpler(run):
    above = Above(12)

    async def find_and_shrink(engine):
        found = await engine.search(Numbers([900]).draw(), above, Budget(60))
        await engine.shrink(found, above, Budget(60))

    run(find_and_shrink)
    assert above.found == 14


def test_a_climb_follows_the_best_input(run):
    above = Above(500)
    numbers = Numbers([3])

    async def climb(engine):
        await engine.search(numbers.draw(), above, Budget(60))
        await engine.climb(numbers, above, Budget(60))

    run(climb)
    assert above.found == 768


def test_a_source_that_gives_nothing_new_is_given_up(run):
    async def nothing():
        return Obstacle("no")

    coverage = run(lambda engine: engine.search((nothing for _ in count()), Above(0), Budget(60)))
    assert coverage.drawn == 2000


def test_the_budget_ends_a_search(run):
    above = Above(500)
    budget = Budget(5, clock=lambda: len(above.tried))
    coverage = run(lambda engine: engine.search(Numbers(count(20)).draw(), above, budget))
    assert 5 <= coverage.tried < 50


def test_a_find_that_is_being_confirmed_outlasts_the_budget(run):
    class Confirming(Above):
        async def is_met(self, tried, outcome):
            self.tried.append(tried)
            await self.engine.make(Numbers([]).input(7), self)
            return await super().is_met(tried, outcome)

    above = Confirming(500)
    budget = Budget(5, clock=lambda: 100 * len(above.tried))

    def search(engine):
        above.engine = engine
        return engine.search(Numbers([600]).draw(), above, budget)

    run(search)
    assert above.found == 600


def test_heavy_inputs_come_by_count():
    turns = islice(interleaved(iter(lambda: "light", None), iter(lambda: "heavy", None)), 1000)
    assert [place for place, turn in enumerate(turns) if turn == "heavy"] == [150, 211, 392, 693]
