"""Families that take turns, in which those of the best inputs so far get more."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import count, cycle, islice

from harness.model.case import Case
from harness.model.inputs import LoadedFamily, Seed
from harness.tools.calls import Complaint
from harness.tools.generation import blame_for_invalid, make_input
from harness.tools.toolset import Toolset
from harness.workflows.search.source import Draw, Input, Obstacle, Source


class Rounds(Source):
    def __init__(self, toolset: Toolset, families: Sequence[LoadedFamily], seed: int) -> None:
        self._toolset = toolset
        self._families = families
        self._seeds = count(seed)
        self._uses: Counter[str] = Counter()

    def draw(self) -> Iterator[Draw]:
        return map(self._next_from, self._families)

    def neighbours(self, best: Sequence[Input]) -> Iterable[Draw]:
        favourites = islice(cycle(each.origin for each in best), len(self._families))
        return map(self._next_from, [*favourites, *self._families])

    def _next_from(self, family: LoadedFamily) -> Draw:
        place = self._uses[family.name] % max(family.count, 1)
        self._uses[family.name] += 1
        return partial(self._make, family, place, next(self._seeds))

    async def _make(self, family: LoadedFamily, place: int, number: int) -> Input:
        made = await make_input(self._toolset, family, Seed(("slowest", number), place, number))
        name = f"an input from {family.name}, with seed {number}"
        case = Case(name, made.data, purpose=family.purpose, heavy=True)
        return Input(case, self, family.name, origin=family)

    def refused(self, invalid: Input, complaint: Complaint) -> Obstacle:
        raise blame_for_invalid(invalid.origin, invalid.family, complaint)
