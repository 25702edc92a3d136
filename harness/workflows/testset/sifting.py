"""Choosing the cases of a family among many candidates, by what the reference answers.

Candidates are counted and never timed, so that every machine chooses the same.
"""

import math
from dataclasses import replace
from itertools import islice

from harness.model.events import Stage
from harness.model.inputs import LoadedFamily
from harness.model.problem import LoadedPlan
from harness.model.spec import NO_HINTS, Hints
from harness.model.spec_questions import FamiliesOfSearch
from harness.model.tools import Program
from harness.programs.source import read_source
from harness.tools.toolset import Toolset
from harness.workflows.search.budget import Budget
from harness.workflows.search.coverage import Coverage
from harness.workflows.search.engine import Engine
from harness.workflows.search.objectives.variety import Variety
from harness.workflows.search.sources.hints import hints_in
from harness.workflows.search.sources.spec import Candidates
from harness.workflows.spec_answers import ask_spec

# So many are drawn for each case. Half as many again are edits of those.
_DRAWS_FOR_A_CASE = 6


async def sifted(toolset: Toolset, family: LoadedFamily, seed: int) -> LoadedFamily:
    """Return the family with its inputs in place of its maker, the most telling first."""
    spec, reference = toolset.problem.spec, toolset.problem.solvers.reference
    if spec is None or reference is None or not toolset.problem.protocol.is_batch:
        return family
    hints = _hints_of(reference) if isinstance(reference, Program) else NO_HINTS
    known = await ask_spec(toolset, spec, FamiliesOfSearch(hints))
    candidates = Candidates(toolset, LoadedPlan((), {}), seed, spec, known, hints)
    draws = islice(candidates.draw(), _DRAWS_FOR_A_CASE * family.count)
    variety = Variety(hints.numbers)
    toolset.runner.emit(Stage("candidates"))
    # Where many answers are right, a scout might give another, and so change the choice.
    searching = toolset.with_scouts() if toolset.problem.protocol.comparison else toolset
    await Engine(searching, Coverage()).explore(draws, candidates, variety, Budget(math.inf))
    # The second half are spares, for those that repeat a case of another family.
    inputs = variety.chosen(2 * family.count)
    return replace(family, maker=tuple(inputs)) if inputs else family


def _hints_of(reference: Program) -> Hints:
    source = read_source(str(reference.path))
    return hints_in(source.files[0].text) if source else NO_HINTS
