"""The cases that are on disk already."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

from harness.data.blob import line_count, sha256
from harness.errors import UsageError
from harness.formats.cases.discover import discover
from harness.judging.answers import belongs
from harness.model.case import Case, input_size
from harness.model.tools import Function
from harness.tools.toolset import Toolset
from harness.workflows.search.source import (
    Draw,
    Input,
    Obstacle,
    Shrinking,
    Source,
    ready,
)
from harness.workflows.search.sources.text import by_text

_SMALL_BYTES = 1 << 14


class Stored(Source):
    def __init__(self, toolset: Toolset, cases: Sequence[Case], simplify: Function | None) -> None:
        self._toolset = toolset
        self._cases = cases
        self._simplify = simplify

    def draw(self) -> Iterator[Draw]:
        return (ready(Input(case, self, is_stored=True)) for case in self._cases)

    async def simpler(self, failing: Input) -> Shrinking:
        problem = self._toolset.problem
        if await belongs(self._toolset, failing.case):
            return Shrinking([by_text(self._toolset, self._simplify), self._shorter_cases])
        if problem.validators and problem.solvers.reference:
            return Shrinking(hindrance="the validator or the reference disagrees with this case")
        if problem.spec:
            return Shrinking(hindrance="a sample can only be shrunk with --brute")
        needs = "--spec or --validator" + ("" if problem.solvers.reference else ", and --brute")
        return Shrinking(hindrance=f"a case that the generator did not write needs {needs}")

    async def _shorter_cases(self, failing: Input, start: int) -> Iterable[tuple[int, Draw]]:
        """Shrinking can stall, so the cases that are shorter still get their turn."""
        others = [*await unused_own_cases(self._toolset), *self._toolset.problem.cases.cases]
        lines = line_count(failing.case.input)
        return (
            (position, partial(self._if_it_belongs, case))
            for position, case in islice(enumerate(others), start, None)
            if line_count(case.input) < lines
        )

    async def _if_it_belongs(self, case: Case) -> Input | Obstacle:
        if await belongs(self._toolset, case):
            return Input(case, self, is_stored=True)
        return Obstacle("it is a case of another problem")


def by_size(cases: Sequence[Case]) -> tuple[list[Case], list[Case]]:
    """Split cases into the small ones, in their own order, and the others from the smallest up."""
    small = [case for case in cases if len(case.input) <= _SMALL_BYTES]
    large = [case for case in cases if len(case.input) > _SMALL_BYTES]
    return small, sorted(large, key=input_size)


async def require_cases_of_the_problem(toolset: Toolset) -> None:
    """Refuse the cases of another problem, on which this one's tools would make no sense."""
    problem = toolset.problem
    for case in sorted(problem.cases.required(), key=input_size):
        if await belongs(toolset, case):
            return
    raise UsageError(f"{problem.cases.origin} holds no case of {problem.name}: give --problem")


async def unused_own_cases(toolset: Toolset) -> list[Case]:
    """Return the problem's own cases that are not among those chosen with `--cases`."""
    problem = toolset.problem
    are_in_use = problem.cases.folder.resolve() == problem.case_folder
    if are_in_use or problem.plan is None or not problem.case_folder.is_dir():
        return []
    tidied = toolset.runner.store.tidied
    in_use = {sha256(tidied(case.input)) for case in problem.cases.cases}
    own = discover(problem.case_folder, generated=True).cases
    others = [case for case in own if sha256(tidied(case.input)) not in in_use]
    verdicts = await toolset.runner.executor.gather(belongs(toolset, case) for case in others)
    return [case for case, is_own in zip(others, verdicts, strict=True) if is_own]
