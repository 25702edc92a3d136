"""Fresh inputs from the families and the strategy of a problem's plan."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count, islice

from harness.model.case import Case
from harness.model.inputs import KEPT_FAMILY, SAMPLE_FAMILY, LoadedFamily, Seed
from harness.model.problem import LoadedPlan
from harness.tools.calls import Complaint
from harness.tools.generation import blame_for_invalid, make_input
from harness.tools.toolset import Toolset
from harness.workflows.search.source import Draw, Input, Obstacle, Shrinking, Source
from harness.workflows.search.sources.stored import by_size
from harness.workflows.search.sources.text import by_text

# So many light inputs come before the first heavy one, and each gap is longer than the last.
FIRST_LIGHT_INPUTS, _GAP = 150, 120


def own_families(plan: LoadedPlan) -> list[LoadedFamily]:
    """Return those that the setter wrote, and that give other inputs for other seeds."""
    families = [*plan.families, plan.strategy] if plan.strategy else plan.families
    fresh = [family for family in families if family.name not in (SAMPLE_FAMILY, KEPT_FAMILY)]
    return [family for family in fresh if not family.optional]


def interleaved(light: Iterator[Draw], heavy: Iterator[Draw], gap: int = _GAP) -> Iterator[Draw]:
    """A heavy input takes as long as hundreds of others, and is harder to read.

    They take turns by count and not by the clock, so that a seed gives the same on any machine.
    """
    yield from islice(light, FIRST_LIGHT_INPUTS)
    for turn, draw in enumerate(heavy):
        yield draw
        yield from islice(light, gap * turn + _GAP // 2)
    yield from light


class Families(Source):
    def __init__(self, toolset: Toolset, plan: LoadedPlan, seed: int) -> None:
        self._toolset = toolset
        self._plan = plan
        self._seed = seed

    def draw(self) -> Iterator[Draw]:
        _, large = by_size(self._toolset.problem.cases.cases)
        heavy = {(case.family, case.name.rpartition("-")[2]) for case in large}
        light_places: list[tuple[LoadedFamily, list[int]]] = []
        heavy_places: list[tuple[LoadedFamily, list[int]]] = []
        for family in own_families(self._plan):
            places = range(max(family.count, 1))
            its_heavy = [at for at in places if family.heavy or (family.name, str(at + 1)) in heavy]
            light_places.append((family, [place for place in places if place not in its_heavy]))
            heavy_places.append((family, its_heavy))
        return interleaved(self._rounds(light_places), self._rounds(heavy_places))

    def _rounds(self, families: Sequence[tuple[LoadedFamily, list[int]]]) -> Iterator[Draw]:
        """Each family makes one input in a round, and the strategy all of its own."""
        families = [(family, places) for family, places in families if places]
        for turn in count() if families else ():
            for family, places in families:
                is_the_strategy = family is self._plan.strategy
                for place in places if is_the_strategy else [places[turn % len(places)]]:
                    yield partial(self._make, family, turn, place)

    async def _make(self, family: LoadedFamily, turn: int, place: int) -> Input | Obstacle:
        seed = Seed(("fresh", self._seed, family.name, turn), place)
        made = await make_input(self._toolset, family, seed)
        if made.obstacle:
            return Obstacle(made.obstacle)
        name = f"a fresh input from {family.name}"
        case = Case(name, made.data, purpose=family.purpose, heavy=family.heavy)
        return Input(case, self, family.name, origin=family, seed=seed)

    def refused(self, invalid: Input, complaint: Complaint) -> Obstacle:
        family: LoadedFamily = invalid.origin
        if family.optional:
            return super().refused(invalid, complaint)
        raise blame_for_invalid(family, family.name, complaint)

    async def simpler(self, failing: Input) -> Shrinking:
        return Shrinking([by_text(self._toolset, self._plan.simplify)])
