"""An endless, repeatable stream of valid inputs, for finding what the test set does not."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count

from harness.data.blob import sha256
from harness.errors import UsageError
from harness.formats.cases.discover import discover
from harness.judging.answers import as_saved_case, belongs
from harness.judging.trial import Pending
from harness.model.case import Case, input_size
from harness.model.inputs import KEPT_FAMILY, SAMPLE_FAMILY, InputSource, Seed
from harness.model.problem import LoadedPlan
from harness.tools.generation import make_input, require_valid
from harness.tools.toolset import Toolset

# The stream ends after this many turns without a new input.
_BARREN_TURNS = 20
_SMALL_BYTES = 1 << 14


def by_size(cases: Sequence[Case]) -> tuple[list[Case], list[Case]]:
    """Split cases into the small ones, in their own order, and the others from the smallest up."""
    small = [case for case in cases if len(case.input) <= _SMALL_BYTES]
    large = [case for case in cases if len(case.input) > _SMALL_BYTES]
    return small, sorted(large, key=input_size)


class PlanInputs:
    """Fresh inputs from a plan. Its families and its strategy take turns."""

    def __init__(
        self, toolset: Toolset, plan: LoadedPlan, seed: int, known: Sequence[Case]
    ) -> None:
        self._toolset = toolset
        self._seed = seed
        self._strategy = plan.strategy
        self._families = [
            family for family in plan.families if family.name not in (SAMPLE_FAMILY, KEPT_FAMILY)
        ]
        self._seen = {sha256(toolset.runner.store.tidied(case.input)) for case in known}
        self._turns = count()
        self._turn = self._last_new_turn = 0
        # The families and numbers that have made a large case, and are left out while `small_only`.
        _, large = by_size(known)
        self._large = {(case.family, case.name.rpartition("-")[2]) for case in large}
        self.small_only = True

    def is_new(self, case: Case) -> bool:
        """Note an input. It is asked of each in order, so that counts do not depend on `-j`."""
        key = sha256(case.input)
        if key in self._seen:
            return False
        self._seen.add(key)
        self._last_new_turn = self._turn
        return True

    def __iter__(self) -> Iterator[Pending]:
        self._last_new_turn = self._turn
        for turn in self._turns:
            self._turn = turn
            if turn - self._last_new_turn > _BARREN_TURNS:
                return
            for family in self._families:
                place = turn % max(family.count, 1)
                if not (self.small_only and (family.name, str(place + 1)) in self._large):
                    seed = Seed(("fresh", self._seed, family.name, turn), place)
                    yield partial(self._make, family, seed)
            if self._strategy:
                for place in range(self._strategy.count):
                    seed = Seed(("strategy", self._seed, turn), place)
                    yield partial(self._make, self._strategy, seed)

    async def _make(self, source: InputSource, seed: Seed) -> Case | None:
        made = await make_input(self._toolset, source, seed)
        if sha256(made.data) in self._seen:
            return None
        await require_valid(self._toolset, source, source.name, made.data)
        return await as_saved_case(
            self._toolset, Case(f"a fresh input from {source.name}", made.data)
        )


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
