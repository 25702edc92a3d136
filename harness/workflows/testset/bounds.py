"""The bounds of a spec that no case reaches, and valid inputs that do."""

from collections.abc import Sequence
from typing import NamedTuple

from harness.model.case import Case
from harness.model.spec import InputSpec
from harness.model.spec_questions import BoundsReached, InputsAtBound
from harness.tools.calls import ToolCall, ToolResult
from harness.tools.toolset import Toolset
from harness.workflows.testset.validator_tests import Validate

# How often the spec is asked for inputs at a bound, before that counts as out of reach.
_ROUNDS = 6


class Survey(NamedTuple):
    unreached: list[str]
    # The cases that the spec refuses. Nothing is known of what they reach.
    refused: list[Case]


async def survey(toolset: Toolset, spec: InputSpec, cases: Sequence[Case]) -> Survey:
    """Read the cases in their order, until every bound has been reached."""

    async def read(case: Case) -> tuple[Case, ToolResult]:
        data = toolset.runner.store.tidied(case.input)
        call = ToolCall(spec.tool(BoundsReached()), "bound", data, cached=True)
        return case, await toolset.call(call)

    reached: dict[str, bool] = {}
    refused = []
    with toolset.runner.executor.in_order(map(read, cases)) as results:
        async for case, result in results:
            if result.complaint:
                refused.append(case)
                continue
            for bound, is_reached in result.require_on(case.name).items():
                reached[bound] = reached.get(bound, False) or is_reached
            if all(reached.values()):
                break
    return Survey([bound for bound in reached if not reached[bound]], refused)


async def input_at(
    toolset: Toolset, spec: InputSpec, bound: str, cases: Sequence[Case], validate: Validate
) -> Case | None:
    """The spec offers inputs at a bound, and it takes one that every validator accepts."""
    tried: set[bytes] = set()
    for seed, case in enumerate(_some_of(cases)):
        data = toolset.runner.store.tidied(case.input)
        result = await toolset.call(ToolCall(spec.tool(InputsAtBound(bound, seed)), "bound", data))
        inputs = result.require(f"while it looked for an input with {bound}")
        if not inputs and not tried:
            # The spec's own rules are in the way, and each search among large inputs is slow.
            return None
        for data in inputs:
            if data not in tried:
                tried.add(data)
                found = Case(f"an input with {bound}", data)
                if (await validate(found)).complaint is None:
                    return found
    return None


def _some_of(cases: Sequence[Case]) -> list[Case]:
    """Return cases from all over a set. Those of a small set come several times."""
    return [cases[turn * (len(cases) - 1) // (_ROUNDS - 1)] for turn in range(_ROUNDS)]
