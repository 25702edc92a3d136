"""An endless, repeatable stream of inputs from a spec: tiny ones first, and then of every size."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle

from harness.authoring.rng import Rng
from harness.data.blob import sha256
from harness.data.text import counted
from harness.judging.answers import as_saved_case
from harness.judging.trial import Pending
from harness.model.case import Case
from harness.model.inputs import KEPT_FAMILY, SAMPLE_FAMILY, InputSource, Seed
from harness.model.problem import LoadedPlan
from harness.model.spec import InputSpec, SpecSources
from harness.tools.calls import ToolCall, ToolResult, on_input
from harness.tools.generation import make_input, require_valid
from harness.tools.toolset import Toolset
from harness.tools.validation import complaint_about
from harness.workflows.search import hints
from harness.workflows.search.own_tools import BRUTE_FORCE
from harness.workflows.spec import ask_spec

_FIRST = ("tiny",) * 8 + ("small",) * 8
_ROUND = ("tiny", "small", "small-wide", "small", "medium", "small-wide", "medium-wide", "medium")
# The light inputs end after this many inputs in a row that are not new.
_BARREN = 2000
# What a brute force gets on an input, and on a heavy one, for each second of the time limit.
# On top of that it gets so many times what it needs even for the easiest input.
_SECONDS, _HEAVY_SECONDS, _ALLOWANCE = 1, 3, 3
# After each time that it has given up on a kind of input, it is spared this many times more.
_BACKING_OFF = 4
# One that gives up this often before its first answer leaves nothing to compare with.
_MAX_DEFEATS_AT_FIRST = 3


class SpecInputs:
    """The problem's own families, if it has any, take their turns among the spec's."""

    def __init__(
        self, toolset: Toolset, sources: SpecSources, own: Sequence[InputSource], seed: int
    ) -> None:
        self._toolset = toolset
        self._sources = sources
        self._own = own
        self._seed = seed
        self._light = enumerate(self._light_sources())
        self._heavy = enumerate(self._heavy_sources())
        tidied = toolset.runner.store.tidied
        self._seen = {sha256(tidied(case.input)) for case in toolset.problem.cases.cases}
        self._since_a_new_one = 0
        # For each kind of input: how often the brute force gave up, and how many it is to miss.
        self._defeats: Counter[str] = Counter()
        self._spared: Counter[str] = Counter()
        self._first_defeat: str | None = None
        self._quickest: float | None = None
        self._obstacles: Counter[str] = Counter()
        self.unanswered = 0
        self.is_guessed = sources.is_guessed
        # Whether the light inputs come next, or the heavy ones.
        self.small_only = True

    @classmethod
    async def prepare(
        cls, toolset: Toolset, spec: InputSpec, plan: LoadedPlan, seed: int, source: str = ""
    ) -> SpecInputs:
        """`source` is that of the solution under test."""
        tool = spec.tool("sources", hints.numbers_in(source), hints.words_in(source))
        sources = await ask_spec(toolset, tool)
        own = [
            family
            for family in (*plan.families, *filter(None, [plan.strategy]))
            if not family.optional and family.name not in (SAMPLE_FAMILY, KEPT_FAMILY)
        ]
        return cls(toolset, sources, [] if spec.narrowing else own, seed)

    def is_new(self, case: Case) -> bool:
        key = sha256(case.input)
        if key in self._seen:
            return False
        self._seen.add(key)
        self._since_a_new_one = 0
        return True

    def caveats(self) -> list[str]:
        """Say what was left untried."""
        notes = [
            f"{counted(times, 'input')} could not be made: {obstacle}"
            for obstacle, times in self._obstacles.most_common(3)
        ]
        if self._first_defeat:
            skipped = "inputs of that kind were left out, or only run for crashes and limits"
            notes.append(f"{self._first_defeat}. So {self.unanswered} {skipped}")
        return notes

    def __iter__(self) -> Iterator[Pending]:
        for turn, source in self._light if self.small_only else self._heavy:
            self._since_a_new_one += 1
            if self.small_only and self._since_a_new_one > _BARREN:
                return
            yield partial(self._make, source, turn)

    @property
    def is_exhausted(self) -> bool:
        return self._since_a_new_one > _BARREN and not self.has_heavy_inputs

    @property
    def has_heavy_inputs(self) -> bool:
        return any(source.heavy for source in (*self._sources.directed, *self._own))

    def _light_sources(self) -> Iterator[InputSource]:
        random = self._sources.random
        directed = [source for source in (*self._sources.directed, *self._own) if not source.heavy]
        larger = [
            random[name] for name in ("packed", "middling", "large") if not random[name].heavy
        ]
        yield from (random[name] for name in _FIRST)
        for turn, source in enumerate(cycle(directed)):
            yield from (random[name] for name in _ROUND)
            yield source
            yield larger[turn % len(larger)]

    def _heavy_sources(self) -> Iterator[InputSource]:
        directed = [source for source in (*self._sources.directed, *self._own) if source.heavy]
        for source in cycle(directed):
            yield from (source, self._sources.random["large"])

    async def _make(self, source: InputSource, turn: int) -> Case | None:
        toolset = self._toolset
        kind = self._kind_of(source)
        is_spared = self._spared[kind] > 0
        if is_spared:
            self._spared[kind] -= 1
            self.unanswered += 1
            if not source.heavy:
                return None
        place = Rng(self._seed, turn).between(0, max(source.count - 1, 0))
        made = await make_input(
            toolset, source, Seed(("fresh", self._seed, source.name, turn), place)
        )
        if made.obstacle:
            self._obstacles[made.obstacle] += 1
            return None
        if sha256(made.data) in self._seen:
            return None
        if not source.optional:
            await require_valid(toolset, source, source.name, made.data)
        elif len(toolset.problem.validators) > 1 and await complaint_about(
            toolset, source.name, made.data
        ):
            self._obstacles["the validator refuses what the spec allows"] += 1
            return None
        case = Case(
            f"a fresh input from {source.name}",
            made.data,
            purpose=source.purpose,
            heavy=source.heavy,
        )
        return case if is_spared else await self._answered(case, kind)

    def _kind_of(self, source: InputSource) -> str:
        if source.name in self._sources.random:
            return source.name
        return "large" if source.heavy else "middling"

    async def _answered(self, case: Case, kind: str) -> Case | None:
        """A brute force that cannot cope with a larger input is not at fault."""
        result = await self._brute_force(case)
        if result is None:
            return await as_saved_case(self._toolset, case)
        if result.value is not None:
            return replace(case, answer=self._toolset.runner.store.as_if_saved(result.value))
        is_hopeless = self._quickest is None and self._defeats["large"] >= _MAX_DEFEATS_AT_FIRST
        if (kind in _FIRST and not result.was_stopped) or is_hopeless:
            error = result.error(on_input(case.name, case.input))
            if self.is_guessed:
                error.args = (f"{error}. The spec has guessed rules, so the input may be invalid",)
            raise error
        self._first_defeat = self._first_defeat or str(result.error(f"on {case.name}"))
        self.unanswered += 1
        for harder in {kind, "middling", "large"} - ({"middling"} if kind == "large" else set()):
            self._defeats[harder] += 1
            self._spared[harder] = _BACKING_OFF ** self._defeats[harder]
        return case

    async def answer_for_shrinking(self, case: Case) -> Case | None:
        result = await self._brute_force(replace(case, heavy=True))
        if result is None:
            return await as_saved_case(self._toolset, case)
        if result.value is None:
            return None
        return replace(case, answer=self._toolset.runner.store.as_if_saved(result.value))

    async def _brute_force(self, case: Case) -> ToolResult | None:
        """Give the user's brute force a short time on an input. Returns None if there is none."""
        problem = self._toolset.problem
        brute = problem.solvers.reference
        if (
            brute is None
            or problem.solvers.reference_role != BRUTE_FORCE
            or not problem.protocol.is_batch
        ):
            return None
        seconds = (_HEAVY_SECONDS if case.heavy else _SECONDS) * max(problem.exact.seconds or 1, 1)
        seconds += _ALLOWANCE * (1 if self._quickest is None else self._quickest)
        limits = replace(problem.tool_limits, seconds=round(seconds, 1))
        result = await self._toolset.call(ToolCall(brute, BRUTE_FORCE, case.input, limits=limits))
        if result.run and result.value is not None:
            self._quickest = min(result.run.cpu_seconds, self._quickest or math.inf)
        return result
