"""Fresh inputs from a spec: tiny ones first, and then of every size."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import cycle

from harness.authoring.rng import Rng
from harness.model.inputs import LoadedFamily
from harness.model.problem import LoadedPlan
from harness.model.spec import Hints, InputSpec, SpecSources
from harness.model.spec_questions import FamiliesOfSearch
from harness.tools.toolset import Toolset
from harness.workflows.search.oracle import LARGE, MIDDLING
from harness.workflows.search.source import Draw, Input, Load, Obstacle
from harness.workflows.search.sources import hints
from harness.workflows.search.sources.families import Families, interleaved, own_families
from harness.workflows.spec_answers import ask_spec

_FIRST = ("tiny",) * 8 + ("small",) * 8
_ROUND = ("tiny", "small", "small-wide", "small", "medium", "small-wide", "medium-wide", "medium")
# A rule that is slow to check must not take all of the budget on one input.
_DRAWING_SECONDS = 8


async def fresh_source(toolset: Toolset, plan: LoadedPlan, seed: int, code: str) -> Families:
    """Return the problem's spec, or else its families. `code` is that of the program under test."""
    spec = toolset.problem.spec
    if spec is None:
        return Families(toolset, plan, seed)
    question = FamiliesOfSearch(Hints(hints.numbers_in(code), hints.words_in(code)))
    return SpecFamilies(toolset, plan, seed, spec, await ask_spec(toolset, spec, question))


class SpecFamilies(Families):
    """The problem's own families, if it has any, take their turns among the spec's."""

    def __init__(
        self, toolset: Toolset, plan: LoadedPlan, seed: int, spec: InputSpec, known: SpecSources
    ) -> None:
        super().__init__(toolset, plan, seed)
        self._random = known.random
        self._directed = [*known.directed, *([] if spec.narrowing else own_families(plan))]
        self.is_guessed = known.is_guessed

    def draw(self) -> Iterator[Draw]:
        return interleaved(self._draws(self._light()), self._draws(self._heavy()))

    def _light(self) -> Iterator[LoadedFamily]:
        random = self._random
        larger = [random[name] for name in ("packed", "middling", "large")]
        directed = cycle(family for family in self._directed if not family.heavy)
        yield from (random[name] for name in _FIRST)
        for family, large in zip(directed, cycle(each for each in larger if not each.heavy)):
            yield from (random[name] for name in _ROUND)
            yield family
            yield large

    def _heavy(self) -> Iterator[LoadedFamily]:
        for family in cycle(family for family in self._directed if family.heavy):
            yield family
            yield self._random["large"]

    def _draws(self, families: Iterator[LoadedFamily]) -> Iterator[Draw]:
        for turn, family in enumerate(families):
            place = Rng(self._seed, turn).between(0, max(family.count - 1, 0))
            yield partial(self._make, family, turn, place)

    async def _make(self, family: LoadedFamily, turn: int, place: int) -> Input | Obstacle:
        if family.optional:
            limits = replace(self._toolset.problem.tool_limits, seconds=_DRAWING_SECONDS)
            family = replace(family, limits=limits)
        made = await super()._make(family, turn, place)
        if isinstance(made, Obstacle):
            return made
        # The spec is the first validator, and has checked what it drew.
        passed = self._toolset.problem.validators[:1] if family.optional else ()
        return made._replace(passed=passed, load=self._load(family))

    def _load(self, family: LoadedFamily) -> Load:
        if family.name in self._random:
            return Load(family.name, is_easy=family.name in _FIRST)
        return LARGE if family.heavy else MIDDLING
