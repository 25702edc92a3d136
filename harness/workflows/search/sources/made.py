"""Shrinking an input whose values come from a spec's own function, through what that chose."""

from collections.abc import Iterable

from harness.model.spec import Choices, Hints, InputSpec
from harness.model.spec_questions import ChoicesOfInput, SimplifyChoices
from harness.tools.calls import ToolCall
from harness.tools.toolset import Toolset
from harness.workflows.search.source import Draw, Input, Simplification, ready
from harness.workflows.search.sources.text import SHRUNK


async def by_choices(
    toolset: Toolset, spec: InputSpec, hints: Hints, first: Input
) -> Simplification:
    assert first.seed is not None
    asking = ToolCall(spec.tool(ChoicesOfInput(first.family, hints)), "spec", b"", first.seed[:2])
    first_choices: Choices = (await toolset.call(asking)).require_on(first.case.name)

    async def simpler(failing: Input, start: int) -> Iterable[tuple[int, Draw]]:
        data = toolset.runner.store.tidied(failing.case.input)
        choices = first_choices if failing is first else failing.origin
        call = ToolCall(spec.tool(SimplifyChoices()), "spec", data, (start, choices))
        draws = []
        for position, text, its_choices in (await toolset.call(call)).require_on(SHRUNK):
            smaller = failing.changed(SHRUNK, text)._replace(origin=its_choices)
            draws.append((position, ready(smaller)))
        return draws

    return simpler
