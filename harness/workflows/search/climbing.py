"""Searching the shapes of a spec for the slowest: cheaply first, and then at the greatest size."""

from __future__ import annotations

import pickle
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from harness.authoring.rng import Rng
from harness.data.text import counted
from harness.model.case import Case
from harness.model.events import Stage
from harness.model.shapes import UNIFORM, Shape, ShapeSpace, combined
from harness.model.spec import InputSpec
from harness.model.verdict import Verdict
from harness.tools.calls import ToolCall
from harness.tools.validation import complaint_about
from harness.workflows.search.budget import Budget
from harness.workflows.search.growth import FITTED_POINTS, Growth, Point, is_warm
from harness.workflows.search.timer import Input, Timed, Timer
from harness.workflows.spec import ask_spec

# The part of the budget for cheap runs. The rest is for those at the greatest size.
_EXPLORING = 0.6
# A cheap run of a uniform input takes at most the first, and any other is stopped at the second.
_CHEAP_SECONDS, _PROBE_SECONDS = 0.15, 1
# A shape goes to the greatest size at once if it is this much slower than any that went before.
_PROMISING, _NOISE_SECONDS = 2.5, 0.01
_PARENTS, _BEST_CHANGES, _FINALISTS = 3, 12, 40
_SMALLEST = 1e-30
# Measuring the growth stops at a run of the first length, and repeats each for the second.
_GROWTH_SECONDS, _REPEATING_SECONDS = 0.4, 2
_GROWTH_STEPS, _GROWTH_HALVINGS, _GROWTH_ROUNDS = 8, 11, 7
_GROWTH_LIMIT, _MAKING_SECONDS = 5, 30


class Probe(NamedTuple):
    shape: Shape
    seed: int


class Cost(NamedTuple):
    seconds: float
    memory_kib: int


class ShapeSearch:
    def __init__(self, timer: Timer, spec: InputSpec, seed: int) -> None:
        self._timer = timer
        self._toolset = timer.trial.toolset
        self._spec = spec
        self._seed = seed
        self._rng = Rng("slowest", seed)
        self._scale = 1.0
        self._start_up = 0.0
        # What each probe took at the cheap size, beyond the start-up.
        self._costs: dict[Probe, Cost] = {}
        self._promoted_seconds = 0.0
        self._finished: set[Probe] = set()
        # How many probes the last exploration got through.
        self._explored = 0
        self._obstacles: Counter[str] = Counter()

    async def run(self, budget: Budget) -> None:
        uniform = Probe(UNIFORM, self._seed)
        if await self._finish([uniform]):
            return
        space: ShapeSpace = await ask_spec(self._toolset, self._spec.tool("shapes"))
        await self._calibrate(uniform, space.cheap_scale)
        self._toolset.runner.emit(Stage("shapes"))
        singles = (Probe(shape, self._seed) for shape in space.shapes)
        if await self._explore(budget.share(_EXPLORING).spend_on(singles), budget):
            return
        untried = len(space.shapes) - self._explored
        left = max(budget.left - (1 - _EXPLORING) * budget.seconds, 0)
        if await self._explore(budget.at_most(left).spend_on(self._combinations(space)), budget):
            return
        self._toolset.runner.emit(Stage("largest inputs"))
        if await self._finish(budget.spend_on(self._finalists(space))):
            return
        caveats = self._timer.search.caveats
        if untried > 0:
            caveats.append(f"{counted(untried, 'shape')} stayed untried: raise --budget")
        for obstacle, times in self._obstacles.most_common(3):
            caveats.append(f"{counted(times, 'input')} could not be made: {obstacle}")

    async def _make(self, probe: Probe, scale: float) -> Input | None:
        arguments = probe.shape, scale, probe.seed
        limits = replace(self._toolset.problem.tool_limits, seconds=_MAKING_SECONDS)
        call = ToolCall(self._spec.tool("shaped"), "spec", arguments=arguments, limits=limits)
        result = await self._toolset.call(call)
        if result.was_stopped:
            self._obstacles["that took too long, or too much memory"] += 1
            return None
        if result.complaint:
            self._obstacles[result.complaint.message] += 1
            return None
        data, outline = pickle.loads(bytes(result.require("as it made a large input")))
        data = self._toolset.runner.store.as_if_saved(data)
        has_other_validators = len(self._toolset.problem.validators) > 1
        if has_other_validators and await complaint_about(self._toolset, outline.words, data):
            self._obstacles["the validator refuses what the spec allows"] += 1
            return None
        return Input(Case(outline.words, data), outline, probe)

    async def _time(self, probe: Probe, scale: float, seconds: float | None = None) -> Timed | None:
        made = await self._make(probe, scale)
        return await self._timer.run(made, seconds) if made else None

    async def _calibrate(self, uniform: Probe, scale: float) -> None:
        """Find the start-up time, and a size at which a run is cheap."""
        least = [await self._time(uniform, _SMALLEST) for _ in range(2)]
        self._start_up = min((timed.result.cpu_seconds for timed in least if timed), default=0)
        self._scale = scale
        for _ in range(_GROWTH_STEPS):
            timed = await self._time(uniform, self._scale)
            if timed is None:
                return
            self._costs[uniform] = cost = self._cost(timed)
            self._promoted_seconds = cost.seconds
            if cost.seconds < _CHEAP_SECONDS or not timed.input.outline.size:
                return
            self._scale *= 0.6

    def _cost(self, timed: Timed) -> Cost:
        return Cost(max(timed.result.cpu_seconds - self._start_up, 0), timed.result.memory_kib)

    async def _explore(self, probes: Iterable[Probe], budget: Budget) -> bool:
        """Try probes at the cheap size. Returns whether the solution has failed."""
        self._explored = 0
        with self._toolset.runner.executor.in_order(map(self._probe, probes)) as results:
            async for probe, timed in results:
                self._explored += 1
                if timed is None:
                    continue
                self._timer.count()
                self._costs[probe] = self._cost(timed)
                if await self._promote(probe, timed):
                    return True
                if not budget.left:
                    break
        return False

    async def _probe(self, probe: Probe) -> tuple[Probe, Timed | None]:
        seconds = min(self._start_up + _PROBE_SECONDS, self._timer.trial.limits.seconds)
        timed = await self._time(probe, self._scale, seconds)
        best = max((cost.seconds for cost in self._costs.values()), default=0)
        if timed and not timed.result.failure and self._cost(timed).seconds > best:
            # A record may be noise, and would mislead all that follows.
            again = await self._timer.run(timed.input, seconds)
            if again.result.failure or again.result.cpu_seconds < timed.result.cpu_seconds:
                timed = again
        return probe, timed

    async def _promote(self, probe: Probe, timed: Timed) -> bool:
        """Go to the greatest size if a cheap run stands out. Returns whether the solution fails."""
        result = timed.result
        if result.failure and result.verdict is not Verdict.TLE:
            return await self._timer.fails(timed)
        seconds = self._costs[probe].seconds
        if seconds < _PROMISING * self._promoted_seconds + _NOISE_SECONDS and not result.failure:
            return False
        self._promoted_seconds = max(seconds / 2, self._promoted_seconds)
        if await self._finish([probe]):
            return True
        # An attack may work at one size, and not at a greater.
        return bool(result.failure) and await self._timer.fails(await self._timer.run(timed.input))

    async def _finish(self, probes: Iterable[Probe]) -> bool:
        """Try probes at the greatest size. Returns whether the solution has failed."""

        async def finish(probe: Probe) -> Timed | None:
            if probe in self._finished:
                return None
            self._finished.add(probe)
            return await self._time(probe, 1)

        with self._toolset.runner.executor.in_order(map(finish, probes)) as results:
            async for timed in results:
                if timed:
                    self._timer.count()
                    if await self._timer.fails(timed):
                        return True
        return False

    def _by_time(self) -> list[Probe]:
        return sorted(self._costs, key=lambda probe: -self._costs[probe].seconds)

    def _combinations(self, space: ShapeSpace) -> Iterator[Probe]:
        """Change one of the slowest shapes so far, often by another that was slow."""
        rng = self._rng
        best_changes = [probe.shape for probe in self._by_time()[:_BEST_CHANGES]]
        while space.shapes and self._costs:
            parent = rng.choice(self._by_time()[:_PARENTS])
            shape = parent.shape
            for _ in range(rng.choice((1, 1, 2))):
                shape = combined(shape, rng.choice(rng.choice((best_changes, space.shapes))))
            probe = Probe(shape, parent.seed)
            yield probe._replace(seed=rng.between(0, 10**9)) if probe in self._costs else probe

    def _finalists(self, space: ShapeSpace) -> list[Probe]:
        """The slowest take turns with the hungriest and the usual ones, which may crash it."""
        by_time = self._by_time()
        by_memory = sorted(self._costs, key=lambda probe: -self._costs[probe].memory_kib)
        usual = [Probe(shape, self._seed) for shape in space.shapes]
        turns = zip_longest(by_time[::2], by_memory, by_time[1::2], usual)
        by_shape: dict[Shape, Probe] = {}
        for probe in (probe for turn in turns for probe in turn if probe):
            by_shape.setdefault(probe.shape, probe)
        return list(by_shape.values())[:_FINALISTS]

    async def growth(self, worst: Input) -> Growth | None:
        """Time the shape of an input at sizes that double, each several times and alone."""
        probe, name = worst.origin, worst.outline.size_name
        if not isinstance(probe, Probe) or name is None:
            return None
        self._toolset.runner.emit(Stage("sizes"))
        runs: dict[int, list[Timed]] = {}
        for scale in self._ladder(worst.outline.size):
            made = await self._make(probe, scale)
            if made is None or made.outline.size in runs:
                continue
            timed = await self._timer.run(made, _GROWTH_LIMIT, alone=True)
            if timed.result.failure:
                break
            runs[made.outline.size] = [timed]
            if _is_enough([first.result.cpu_seconds for [first] in runs.values()]):
                break
        by_size = list(runs.values())
        await self._repeat([*by_size[:1], *by_size[1:][-FITTED_POINTS:]])
        points = []
        for size, timings in runs.items():
            seconds = min(timed.result.cpu_seconds for timed in timings)
            points.append(Point(size, seconds, len(timings[0].input.case.input)))
        return Growth(name, tuple(points)) if len(runs) > 2 else None

    async def _repeat(self, by_size: list[list[Timed]]) -> None:
        """Time each input some more. They take turns, so that a slow spell falls on all alike."""
        for _ in range(_GROWTH_ROUNDS):
            for earlier in by_size:
                spent = sum(timed.result.cpu_seconds for timed in earlier)
                if len(earlier) < 2 or spent < _REPEATING_SECONDS:
                    again = await self._timer.run(earlier[0].input, _GROWTH_LIMIT, alone=True)
                    earlier.append(again)

    def _ladder(self, size: int) -> list[float]:
        """Return scales from the least up. Few sizes get finer steps, as time may explode."""
        if size < 2**_GROWTH_STEPS:
            return [_SMALLEST, *(step / _GROWTH_STEPS for step in range(1, _GROWTH_STEPS + 1))]
        return [_SMALLEST, *(0.5**step for step in reversed(range(_GROWTH_HALVINGS + 1)))]


def _is_enough(times: list[float]) -> bool:
    """Whether these times, of sizes that double, will do for a fit."""
    if len(times) <= FITTED_POINTS or times[-1] < _GROWTH_SECONDS:
        return False
    is_next_too_long = 4 * times[-1] > _GROWTH_LIMIT
    return is_next_too_long or is_warm(times[-FITTED_POINTS], min(times))
