"""Making the inputs of a plan's families: all different, and the same on every run."""

import time
from dataclasses import replace
from typing import NamedTuple

from harness.data.blob import Blob, sha256
from harness.data.text import first_few
from harness.errors import UsageError
from harness.formats.cases.manifest import Selection
from harness.model.events import Steps
from harness.model.inputs import LoadedFamily, Seed
from harness.tools.generation import make_input
from harness.tools.toolset import Caching, Toolset
from harness.tools.validation import complaint_about

_ATTEMPTS, _OPTIONAL_ATTEMPTS = 50, 20
# The clock that time(0) reads lags a little.
_CLOCK_LAG_SECONDS = 0.02
# An input this long that comes out the same twice is no matter of chance.
_LONG_BYTES = 1000


class FamilyInput(NamedTuple):
    family: LoadedFamily
    place: int
    # How many earlier seeds for this place only repeated other inputs.
    attempt: int
    data: Blob
    digest: str
    stateful: bool
    # Why an optional family could not make it.
    obstacle: str | None = None


class InputMaker:
    def __init__(
        self, toolset: Toolset, families: list[LoadedFamily], selection: Selection
    ) -> None:
        self._toolset = toolset
        self._selection = selection
        self._wanted = [(family, place) for family in families for place in range(family.count)]
        # When a generator that is a program last ran.
        self._program_ran_at = 0.0
        # The names of the cases that could not be made, by the reason.
        self._left_out: dict[str, list[str]] = {}

    async def make_all(self) -> list[FamilyInput]:
        inputs = await self._repeatable_inputs()
        for obstacle, names in self._left_out.items():
            left_out = first_few(list(dict.fromkeys(names)))
            self._toolset.runner.warn(f"left out {left_out}: {obstacle}")
        return inputs

    async def _repeatable_inputs(self) -> list[FamilyInput]:
        """Make them side by side if they are independent, and otherwise in order."""
        inputs = await self._side_by_side()
        if inputs is not None and await self._are_repeatable(inputs):
            return inputs
        inputs = await self._in_order()
        self._wait_for_the_next_second()
        repeated = {(made.family.name, made.digest) for made in await self._in_order()}
        for made in inputs:
            if (made.family.name, made.digest) not in repeated:
                cure = "take its random numbers from its rng or its seed alone"
                self._toolset.runner.warn(
                    f"the family {made.family.name} is not repeatable: {cure}"
                )
        return inputs

    async def _side_by_side(self) -> list[FamilyInput] | None:
        """Returns None as soon as a family is seen to keep something from one case to the next."""
        runner = self._toolset.runner
        inputs: dict[str, FamilyInput] = {}
        work = (self._make(self._toolset, family, place) for family, place in self._wanted)
        with runner.executor.in_order(work) as results:
            async for made in results:
                if made.stateful:
                    return None
                await self._add(self._toolset, inputs, made)
                runner.emit(Steps())
        return list(inputs.values())

    async def _are_repeatable(self, inputs: list[FamilyInput]) -> bool:
        """Whether the smallest input of each family comes out the same a second time."""
        largest_first = sorted(inputs, key=lambda made: -len(made.data))
        # A spec's families draw from nothing but their seeds.
        own = (made for made in largest_first if not made.family.optional)
        smallest = {made.family.name: made for made in own}.values()
        self._wait_for_the_next_second()
        again = await self._toolset.runner.executor.gather(
            self._make(self._toolset, made.family, made.place, made.attempt, repeat=True)
            for made in smallest
        )
        return [made.digest for made in again] == [made.digest for made in smallest]

    async def _in_order(self) -> list[FamilyInput]:
        """Make them all anew, one after the other, in one new host."""
        toolset = replace(self._toolset, caching=Caching.OFF)
        if toolset.hosts:
            toolset = replace(
                toolset, hosts=toolset.hosts._replace(plan=replace(toolset.hosts.plan))
            )
        inputs: dict[str, FamilyInput] = {}
        for family, place in self._wanted:
            await self._add(toolset, inputs, await self._make(toolset, family, place, repeat=True))
        return list(inputs.values())

    def _wait_for_the_next_second(self) -> None:
        """Let the clock move on, or a program that is seeded from it would seem repeatable."""
        next_second = int(self._program_ran_at) + 1 + _CLOCK_LAG_SECONDS
        time.sleep(max(next_second - time.time(), 0))

    async def _add(
        self, toolset: Toolset, inputs: dict[str, FamilyInput], made: FamilyInput
    ) -> None:
        """Add an input. One that repeats an earlier one is made again, from another seed."""
        family = made.family
        if family.optional:
            await self._add_optional(toolset, inputs, made)
            return
        for attempt in range(1, _ATTEMPTS):
            if made.digest not in inputs:
                break
            if attempt == _ATTEMPTS - 1:
                self._wait_for_the_next_second()
            made = await self._make(toolset, family, made.place, attempt)
        if made.digest not in inputs:
            inputs[made.digest] = made
        elif self._selection.count:
            raise UsageError(f"{family.name} has only {made.place} different cases: lower --count")
        elif not isinstance(family.maker, tuple):
            raise family.maker.blame(f"{family.name}-{made.place + 1} only repeats other cases")

    async def _add_optional(
        self, toolset: Toolset, inputs: dict[str, FamilyInput], made: FamilyInput
    ) -> None:
        """Add a spec's input, unless it only repeats others or a rule stands in its way."""
        family = made.family
        name = f"{family.name}-{made.place + 1}"
        obstacle = None
        for attempt in range(1, _OPTIONAL_ATTEMPTS):
            if made.obstacle:
                break
            if made.digest not in inputs:
                has_more_rules = len(toolset.problem.validators) > 1
                complaint = has_more_rules and await complaint_about(toolset, name, made.data)
                if not complaint:
                    inputs[made.digest] = made
                    return
                obstacle = f"the validator refuses what the spec allows{complaint}"
            before = made
            made = await self._make(toolset, family, made.place, attempt)
            if made.digest == before.digest and len(made.data) > _LONG_BYTES:
                break
        obstacle = made.obstacle or obstacle
        if obstacle:
            self._left_out.setdefault(obstacle, []).append(name)

    async def _make(
        self,
        toolset: Toolset,
        family: LoadedFamily,
        place: int,
        attempt: int = 0,
        repeat: bool = False,
    ) -> FamilyInput:
        # Seeds come from names, so adding a case changes no other.
        seed = Seed((self._selection.seed, family.name, place, attempt), place)
        if family.sifted:
            # It has a ranking of inputs, in which those past its count are spares.
            seed = seed._replace(place=place + attempt * family.count)
        made = await make_input(toolset, family, seed, repeat=repeat)
        if made.ran_a_program:
            self._program_ran_at = time.time()
        return FamilyInput(
            family, place, attempt, made.data, sha256(made.data), made.stateful, made.obstacle
        )
