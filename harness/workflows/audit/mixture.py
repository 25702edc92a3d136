"""All the sources of new inputs that a problem has."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from harness.model.case import Case
from harness.model.problem import LoadedPlan
from harness.tools.toolset import Toolset
from harness.workflows.search.source import Draw, Source
from harness.workflows.search.sources.edits import Edits
from harness.workflows.search.sources.families import Families
from harness.workflows.search.sources.spec import SpecFamilies, fresh_source
from harness.workflows.testset.plan import load_plan

# In each turn, a spec gives so many inputs for each one of another source.
_SPEC_DRAWS = 4


class Mixture(Source):
    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = sources

    def draw(self) -> Iterator[Draw]:
        streams = {source: source.draw() for source in self._sources}
        while True:
            turn: list[Draw] = []
            for source, stream in streams.items():
                turn += islice(stream, _SPEC_DRAWS if isinstance(source, SpecFamilies) else 1)
            if not turn:
                return
            yield from turn


async def sources_of(
    toolset: Toolset, with_spec: Toolset | None, cases: Sequence[Case], seed: int, code: str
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
        sources.append(Edits(toolset, cases, seed))
    if problem.validators and problem.generators:
        sources.append(Families(toolset, LoadedPlan(problem.generators, {}), seed))
    return sources
