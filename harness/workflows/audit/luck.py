"""Finding the undefined behaviour of a C or C++ solution that passes by luck."""

from collections.abc import Sequence
from itertools import chain

from harness.model.case import Case
from harness.model.results import Finding, Severity
from harness.model.verdict import Verdict
from harness.tools.toolset import Toolset
from harness.workflows.audit.contenders import Contender
from harness.workflows.audit.mixture import Mixture
from harness.workflows.search.budget import Budget
from harness.workflows.search.coverage import Coverage
from harness.workflows.search.engine import Engine
from harness.workflows.search.objectives.disagreement import Disagreement
from harness.workflows.search.source import Source
from harness.workflows.search.sources.spec import SpecFamilies
from harness.workflows.search.sources.stored import Stored, by_size

_SMALL_SHARE = 0.5


async def undefined_behaviour(
    toolset: Toolset,
    contender: Contender,
    cases: Sequence[Case],
    sources: Sequence[Source],
    budget: Budget,
) -> Finding | None:
    """No case could reject it for that, so it is no proof of a hole.

    No sanitizer stops a read of a variable that was never set, but its value differs by build.
    """
    assert contender.checked is not None
    failing = Disagreement(contender.checked, control=contender.trial)
    failing.verdicts = {Verdict.RTE, Verdict.WA}
    failing.needs_answers = False
    small, _ = by_size(cases)
    draws = chain(Stored(toolset, small, None).draw(), Mixture(sources).draw())
    engine = Engine(toolset, Coverage(), goes_on=True)
    spec = next((source for source in sources if isinstance(source, SpecFamilies)), None)
    at_first = budget.share(_SMALL_SHARE if spec else 1)
    # A build with checks can be so slow that one run would take the time of the rest.
    found = await engine.within(at_first, engine.search(draws, failing, at_first))
    if spec and not found:
        # An array that is too short only shows at the greatest size.
        await engine.search_large(spec.directed(), failing, budget)
    result = failing.failure
    if result is None or result.failure is None:
        return None
    fault = result.failure.hint or result.failure.reason
    ending = "stops" if result.verdict is Verdict.RTE else "is wrong"
    build = f"a build with checks {ending} on {result.name}"
    message = f"{contender.name} passes by luck: {build}. {fault}"
    return Finding("solution", message, Severity.WARNING, contender.name, result.case, result)
