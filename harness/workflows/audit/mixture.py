"""All the sources of new inputs that a problem has, taking turns by how well they do."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from harness.model.problem import LoadedPlan
from harness.tools.toolset import Toolset
from harness.workflows.search.coverage import Coverage
from harness.workflows.search.source import Draw, Input, Obstacle, Source
from harness.workflows.search.sources.edits import Edits
from harness.workflows.search.sources.families import Families
from harness.workflows.search.sources.spec import SpecFamilies, fresh_source
from harness.workflows.testset.plan import load_plan

# In each turn, a spec gives so many inputs for each one of another source.
_SPEC_DRAWS = 4
# A source is judged once the validators have seen so many of its inputs.
_TRIAL_INPUTS = 30


class Mixture(Source):
    """A slow validator takes most of the time, so a source that it never refuses is trusted.

    Whoever finds something on an input must therefore ask the validators about that one.
    Without a `coverage` to judge the sources by, none is trusted.
    """

    def __init__(
        self, toolset: Toolset, sources: Sequence[Source], coverage: Coverage | None
    ) -> None:
        self._validators = toolset.problem.validators
        self._sources = sources
        self._coverage = coverage or Coverage()
        self.spec = next((source for source in sources if isinstance(source, SpecFamilies)), None)

    def draw(self) -> Iterator[Draw]:
        streams = {source: source.draw() for source in self._sources}
        while True:
            turn: list[Draw] = []
            for source, stream in streams.items():
                turn += islice(stream, self._share(source))
            if not turn:
                return
            yield from (partial(self._made, draw) for draw in turn)

    def neighbours(self, best: Sequence[Input]) -> Iterable[Draw]:
        draws = [draw for source in self._sources for draw in source.neighbours(best)]
        return [partial(self._made, draw) for draw in draws]

    def _share(self, source: Source) -> int:
        """Where the spec is mostly refused, the others get its share."""
        is_spec_poor = self.spec is not None and self._refused_part(self.spec) > 0.5
        return _SPEC_DRAWS if (source is self.spec) != is_spec_poor else 1

    def _refused_part(self, source: Source) -> float:
        return self._coverage.refused[source] / max(self._coverage.asked[source], _TRIAL_INPUTS)

    async def _made(self, draw: Draw) -> Input | Obstacle:
        made = await draw()
        if isinstance(made, Obstacle) or self._coverage.asked[made.source] < _TRIAL_INPUTS:
            return made
        return (
            made if self._coverage.refused[made.source] else made._replace(passed=self._validators)
        )


async def sources_of(
    toolset: Toolset, with_spec: Toolset | None, seed: int, code: str
) -> list[Source]:
    """`with_spec` is the same problem with a spec, and `code` that of the programs under attack."""
    problem = toolset.problem
    sources: list[Source] = []
    if with_spec:
        sources.append(await fresh_source(with_spec, await load_plan(with_spec), seed, code))
    if problem.plan and not (problem.spec and problem.spec.is_own):
        own = replace(toolset, problem=replace(problem, spec=None))
        sources.append(Families(own, await load_plan(own), seed))
    if problem.validators:
        sources.append(Edits(toolset, seed))
    if problem.validators and problem.generators:
        sources.append(Families(toolset, LoadedPlan(problem.generators, {}), seed))
    return sources
