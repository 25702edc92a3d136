"""The inputs of a spec in which each name has a trait, at any part of the greatest size."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from harness.authoring.rng import Rng
from harness.data.orders import in_turns
from harness.model.case import Case
from harness.model.shapes import UNIFORM, Shape, ShapeSpace, combined
from harness.model.spec import Hints, InputSpec
from harness.model.spec_questions import DrawShape
from harness.tools.calls import ToolCall
from harness.tools.generation import TOO_COSTLY
from harness.tools.toolset import Toolset
from harness.workflows.search.source import Draw, Input, Obstacle, Source

_PARENTS, _BEST_CHANGES, _FINALISTS = 3, 12, 40
_MAKING_SECONDS = 30
# How many times the limit a step aims at, and the greatest scale that is worth a step of its own.
_OVERSHOOT, _WORTH_A_STEP = 3, 0.6


class Probe(NamedTuple):
    shape: Shape
    seed: int


class Shapes(Source):
    def __init__(
        self, toolset: Toolset, spec: InputSpec, space: ShapeSpace, seed: int, hints: Hints
    ) -> None:
        # The part of the greatest size at which `draw` and `neighbours` make their inputs.
        self.scale = space.cheap_scale
        self.shapes = space.shapes
        self.is_slow_to_make = space.is_slow_to_make
        self._toolset = toolset
        self._spec = spec
        self._seed = seed
        self._hints = hints
        self._rng = Rng("slowest", seed)
        self._best_changes: list[Shape] = []
        self._made: set[tuple[Probe, float]] = set()
        # The names of the inputs of the greatest size, which say their sizes.
        self._greatest: set[str] = set()

    def uniform(self, scale: float) -> Draw:
        return partial(self._make, Probe(UNIFORM, self._seed), scale)

    def draw(self) -> Iterator[Draw]:
        for shape in self.shapes:
            yield partial(self._make, Probe(shape, self._seed), self.scale)

    def neighbours(self, best: Sequence[Input]) -> Iterable[Draw]:
        """Change one of the slowest shapes so far, often by another that was slow."""
        if not (best and self.shapes):
            return ()
        rng = self._rng
        self._best_changes = self._best_changes or [
            one.origin.shape for one in best[:_BEST_CHANGES]
        ]
        shape, seed = rng.choice(best[:_PARENTS]).origin
        for _ in range(rng.choice((1, 1, 2))):
            shape = combined(shape, rng.choice(rng.choice((self._best_changes, self.shapes))))
        if (Probe(shape, seed), self.scale) in self._made:
            seed = rng.between(0, 10**9)
        return [partial(self._make, Probe(shape, seed), self.scale)]

    def resized(self, original: Input, scale: float) -> Draw:
        return partial(self._make, original.origin, scale)

    def steps_up(self, scale: float, share_of_limit: float) -> list[float]:
        """Return the scales to try after a run at this one took this part of its time limit.

        Where the greatest size is slow to make, a quadratic time may pass the limit well before.
        """
        if not self.is_slow_to_make or share_of_limit <= 0:
            return [1]
        enough = scale * math.sqrt(_OVERSHOOT / share_of_limit)
        return [enough, 1] if enough <= _WORTH_A_STEP else [1]

    def has_greatest(self, inputs: Iterable[Input]) -> bool:
        return any(one.case.name in self._greatest for one in inputs)

    def finalists(self, by_time: Sequence[Input], by_memory: Sequence[Input]) -> Iterator[Draw]:
        """At the greatest size, the slowest take turns with the hungriest and the usual ones."""
        slowest = [each.origin for each in by_time]
        hungriest = [each.origin for each in by_memory]
        usual = [Probe(shape, self._seed) for shape in self.shapes]
        by_shape = {UNIFORM: Probe(UNIFORM, self._seed)} if self.is_slow_to_make else {}
        for probe in in_turns([slowest[::2], hungriest, slowest[1::2], usual]):
            by_shape.setdefault(probe.shape, probe)
        for probe in list(by_shape.values())[:_FINALISTS]:
            if self.scale == 1 or (probe, 1) not in self._made:
                yield partial(self._make, probe, 1)

    async def _make(self, probe: Probe, scale: float) -> Input | Obstacle:
        self._made.add((probe, scale))
        problem = self._toolset.problem
        question = DrawShape(probe.shape, scale, probe.seed, self._hints)
        limits = replace(problem.tool_limits, seconds=_MAKING_SECONDS)
        call = ToolCall(self._spec.tool(question), "spec", limits=limits)
        result = await self._toolset.call(call)
        if result.was_stopped:
            return Obstacle(TOO_COSTLY)
        if result.complaint:
            return Obstacle(result.complaint.message)
        data, outline = result.require("as it made a large input")
        size = (outline.size_name, outline.size) if outline.size_name else None
        case = Case(outline.words, data)
        if scale == 1:
            self._greatest.add(case.name)
        return Input(case, self, origin=probe, passed=problem.validators[:1], size=size)
