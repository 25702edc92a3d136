"""Fresh inputs from a spec: tiny ones first, and then of every size. And edits of earlier ones."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, count, cycle, islice

from harness.authoring.rng import Rng
from harness.data.blob import Blob
from harness.model.case import Case
from harness.model.inputs import LoadedFamily
from harness.model.limits import Limits
from harness.model.problem import LoadedPlan
from harness.model.spec import Hints, InputSpec, SpecSources
from harness.model.spec_questions import EditInput, FamiliesOfSearch
from harness.tools.toolset import Toolset
from harness.workflows.search.answers import MAX_EDITED_BYTES
from harness.workflows.search.oracle import LARGE, MIDDLING, load_by_size
from harness.workflows.search.source import Draw, Input, Load, Obstacle, Shrinking
from harness.workflows.search.sources.families import Families, interleaved, own_families
from harness.workflows.search.sources.hints import hints_in
from harness.workflows.search.sources.made import by_choices
from harness.workflows.spec_answers import ask_spec

_FIRST = ("tiny",) * 8 + ("small",) * 8
_ROUND = ("tiny", "small", "small-wide", "small", "medium", "small-wide", "medium-wide", "medium")
_CHEAP_ROUND = ("tiny", "small", "tiny", "small", "small-wide", "tiny", "small", "medium")
_TINY_ROUND = ("tiny", "small", "tiny", "small-wide", "small")
_ROUNDS_TO_GROW, _MAX_CHEAP_ROUNDS = 2, 4
# The gaps between heavy inputs grow by so many light ones.
_GAP = 300
# In so many rounds, every aimed family has had its turns.
_ROUNDS_FOR_THE_AIMED = 3
_CANDIDATES = (
    *("tiny", "small", "tied", "small-wide", "small", "medium", "constants", "packed"),
    *("tiny", "small", "tied", "small-wide", "medium", "medium-wide", "corners"),
)
_EDITS, _SAMPLES_SHARE = 40, 0.25
_EDITED = "edits"
_EDITED_PURPOSE = "A small edit of a sample, or of an input that has a rare answer."
# A rule that is slow to check must not take all of the budget on one input.
_DRAWING_SECONDS = 8


async def fresh_source(toolset: Toolset, plan: LoadedPlan, seed: int, code: str) -> Families:
    """Return the problem's spec, or else its families. `code` is that of the program under test."""
    spec = toolset.problem.spec
    if spec is None:
        return Families(toolset, plan, seed)
    hints = hints_in(code)
    known = await ask_spec(toolset, spec, FamiliesOfSearch(hints))
    return SpecFamilies(toolset, plan, seed, spec, known, hints)


class SpecFamilies(Families):
    """The problem's own families, if it has any, take their turns among the spec's."""

    def __init__(
        self,
        toolset: Toolset,
        plan: LoadedPlan,
        seed: int,
        spec: InputSpec,
        known: SpecSources,
        hints: Hints,
    ) -> None:
        super().__init__(toolset, plan, seed)
        self._spec = spec
        self._hints = hints
        self._random = known.random
        self._directed = [*known.directed, *([] if spec.narrowing else own_families(plan))]
        self._aimed = known.aimed
        self.is_guessed = known.is_guessed
        self._has_makers = known.has_makers
        self._edit_turns = count()

    def draw(self) -> Iterator[Draw]:
        return interleaved(self.small(), self._draws(self._heavy()), _GAP)

    def tiny(self) -> Iterator[Draw]:
        """Yield only the inputs that are cheapest to make and to run."""
        return self._draws(cycle(self._random[name] for name in _TINY_ROUND))

    def small(self) -> Iterator[Draw]:
        return self._draws(self._light())

    def directed(self) -> Iterator[Draw]:
        """Yield one input of each family that is not left to chance, the extremes first."""
        return self._draws(iter(self._directed))

    def large(self) -> Iterator[Draw]:
        """Yield one input of each shape that has the greatest size, and then ever more."""
        shapes = [family for family in (*self._directed, *self._aimed) if family.heavy]
        return self._draws(chain(shapes, self._heavy()))

    def neighbours(self, best: Sequence[Input]) -> Iterable[Draw]:
        if self._has_makers:
            return ()
        originals = [each.case for each in best]
        samples = self._samples()
        draws = []
        for _ in range(_EDITS if originals or samples else 0):
            turn = next(self._edit_turns)
            rng = Rng(self._seed, _EDITED, turn)
            if samples and (not originals or rng.fraction() < _SAMPLES_SHARE):
                original = rng.choice(samples)
            else:
                original = rng.choice(originals)
            draws.append(partial(self._edit, original, turn))
        return draws

    async def simpler(self, failing: Input) -> Shrinking:
        if self._has_makers and failing.origin.optional:
            return Shrinking([await by_choices(self._toolset, self._spec, self._hints, failing)])
        return await super().simpler(failing)

    def _samples(self) -> list[Case]:
        cases = self._toolset.problem.cases.cases
        given = [case for case in cases if not case.family or case.is_sample]
        return [case for case in given if len(case.input) <= MAX_EDITED_BYTES]

    @cached_property
    def _drawing_limits(self) -> Limits | None:
        return replace(self._toolset.problem.tool_limits, seconds=_DRAWING_SECONDS)

    def _light(self) -> Iterator[LoadedFamily]:
        random = self._random
        larger = [random[name] for name in ("packed", "middling", "large")]
        directed = cycle(family for family in self._directed if not family.heavy)
        aimed = cycle(family for family in self._aimed if not family.heavy)
        per_round = math.ceil(len(self._aimed) / _ROUNDS_FOR_THE_AIMED)
        yield from (random[name] for name in _FIRST)
        light_larger = cycle(each for each in larger if not each.heavy)
        for turn, (family, large) in enumerate(zip(directed, light_larger, strict=False)):
            yield from (random[name] for name in _ROUND)
            # What needs a larger input mostly shows on the first few. What is left needs a
            # coincidence, and that is likeliest and cheapest in a small one.
            for _ in range(min(turn // _ROUNDS_TO_GROW, _MAX_CHEAP_ROUNDS)):
                yield from (random[name] for name in _CHEAP_ROUND)
            yield family
            yield large
            yield from islice(aimed, per_round)

    def _heavy(self) -> Iterator[LoadedFamily]:
        for family in cycle(family for family in (*self._directed, *self._aimed) if family.heavy):
            yield family
            yield self._random["large"]

    def _draws(self, families: Iterator[LoadedFamily]) -> Iterator[Draw]:
        for turn, family in enumerate(families):
            place = Rng(self._seed, turn).between(0, max(family.count - 1, 0))
            yield partial(self._make, family, turn, place)

    async def _edit(self, original: Case, turn: int) -> Input | Obstacle:
        data = bytes(self._toolset.runner.store.tidied(original.input))
        maker = self._spec.tool(EditInput(data, self._hints))
        family = LoadedFamily(_EDITED, maker, purpose=_EDITED_PURPOSE, optional=True)
        made = await self._make(family, turn, 0)
        return made._replace(edited_from=original) if isinstance(made, Input) else made

    async def _make(self, family: LoadedFamily, turn: int, place: int) -> Input | Obstacle:
        if family.optional:
            family = replace(family, limits=self._drawing_limits)
        made = await super()._make(family, turn, place)
        if isinstance(made, Obstacle):
            return made
        # The spec is the first validator, and has checked what it drew.
        passed = self._toolset.problem.validators[:1] if family.optional else ()
        return made._replace(passed=passed, load=self._load(family, made.case.input))

    def _load(self, family: LoadedFamily, data: Blob) -> Load | None:
        if family.name in self._random:
            return Load(family.name, is_easy=family.name in _FIRST)
        if family.heavy:
            return LARGE
        if any(family.name == directed.name for directed in self._directed):
            return MIDDLING
        return load_by_size(data)


class Candidates(SpecFamilies):
    """Light inputs for a test set. They depend on no clock, and on no case that is on disk."""

    def draw(self) -> Iterator[Draw]:
        by_name = {family.name: family for family in (*self._random.values(), *self._aimed)}
        return self._draws(cycle(by_name[name] for name in _CANDIDATES if name in by_name))

    def _samples(self) -> list[Case]:
        return []

    @cached_property
    def _drawing_limits(self) -> Limits | None:
        return None

    def _load(self, family: LoadedFamily, data: Blob) -> Load | None:
        """Whatever solves them must answer them all."""
        return None
