"""An endless, repeatable stream of valid inputs, for finding what the test set does not."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import count

from harness.authoring.problem import KEPT_FAMILY
from harness.authoring.rng import Rng
from harness.data.blob import Blob, sha256
from harness.errors import UsageError
from harness.formats.cases.discover import discover
from harness.judging.answers import answered_if_possible, belongs
from harness.judging.engine import Engine
from harness.judging.trial import Pending
from harness.model.case import SAMPLE_FAMILY, Case
from harness.model.problem import Generator, Generators
from harness.model.tools import Function
from harness.process.tasks import Task
from harness.workflows.testset.plan import make, require_valid

_DRAWS_A_ROUND = 30
_BARREN_ROUNDS = 20
_SMALL_BYTES = 1 << 14


def by_size(cases: Sequence[Case]) -> tuple[list[Case], list[Case]]:
    """The small cases in their own order, and the others from the smallest up."""
    large = sorted(
        (case for case in cases if len(case.input) > _SMALL_BYTES), key=lambda case: len(case.input)
    )
    return [case for case in cases if len(case.input) <= _SMALL_BYTES], large


class FreshInputs:
    """The families and the strategy take turns. It ends only if they run out of new inputs."""

    def __init__(self, engine: Engine, plan: Generators, seed: int, known: Sequence[Case]) -> None:
        self._engine, self._plan, self._seed = engine, plan, seed
        self._seen = {sha256(engine.store.tidied(case.input)) for case in known}
        self._turn = self._last_news = 0
        self._turns = count()
        # The families and indexes that have made a large case, and are left out while `frugal`.
        self._large = {(case.family, case.name.rpartition("-")[2]) for case in by_size(known)[1]}
        self.frugal = True

    def is_news(self, case: Case) -> bool:
        """To be asked of each case in order, so that the count does not depend on `-j`."""
        if (digest := sha256(case.input)) in self._seen:
            return False
        self._seen.add(digest)
        self._last_news = self._turn
        return True

    def __iter__(self) -> Iterator[Pending]:
        families = [
            each for each in self._plan.families if each.name not in (SAMPLE_FAMILY, KEPT_FAMILY)
        ]
        self._last_news = self._turn
        for turn in self._turns:
            self._turn = turn
            if self._turn - self._last_news > _BARREN_ROUNDS:
                return
            for family in families:
                index = self._turn % max(family.count, 1)
                if not (self.frugal and (family.name, str(index + 1)) in self._large):
                    yield partial(self._from_family, family, self._turn)
            if strategy := self._plan.strategy:
                draws = cache(partial(self._draw, strategy, self._turn))
                yield from (partial(self._drawn, strategy, draws, n) for n in range(_DRAWS_A_ROUND))

    async def _from_family(self, family: Generator, turn: int) -> Case | None:
        names = ("fresh", self._seed, family.name, turn)
        data, _ = await make(self._engine, family, turn % max(family.count, 1), names)
        return await self._case(family, data)

    def _draw(self, strategy: Function, turn: int) -> Task[list[bytes]]:
        async def draw() -> list[bytes]:
            seed, scratch = (
                Rng("strategy", self._seed, turn).between(0, 1 << 32),
                self._engine.store.folder,
            )
            reply = await self._engine.call(strategy, None, seed, _DRAWS_A_ROUND, str(scratch))
            return list(reply.require(strategy, "while drawing inputs"))

        return self._engine.executor.loop.start(draw())

    async def _drawn(
        self, strategy: Function, draws: Callable[[], Task[list[bytes]]], index: int
    ) -> Case | None:
        drawn = await draws()
        source = Generator("the strategy", "", 0, strategy)
        return await self._case(source, drawn[index]) if index < len(drawn) else None

    async def _case(self, source: Generator, data: Blob) -> Case | None:
        if sha256(data) in self._seen:
            return None
        await require_valid(self._engine, source, source.name, data)
        return await answered_if_possible(
            self._engine, Case(f"a fresh input from {source.name}", data)
        )


async def cases_of_the_problem(engine: Engine) -> tuple[Case, ...]:
    """For the commands that go on to use the problem's generators and reference."""
    project = engine.project
    cases = project.cases.required()
    for case in sorted(cases, key=lambda case: len(case.input)):
        if await belongs(engine, case):
            return cases
    raise UsageError(f"{project.cases.origin} holds no case of {project.name}: give --problem")


async def own_cases(engine: Engine) -> list[Case]:
    """The problem's own cases that are not among those chosen with `--cases`."""
    project, tidied = engine.project, engine.store.tidied
    if not project.case_folder.is_dir() or project.cases.folder.resolve() == project.case_folder:
        return []
    seen = {sha256(tidied(case.input)) for case in project.cases.cases}
    own = discover(project.case_folder, generated=True).cases
    others = [case for case in own if sha256(tidied(case.input)) not in seen]
    verdicts = await engine.executor.gather(belongs(engine, case) for case in others)
    return [case for case, is_own in zip(others, verdicts, strict=True) if is_own]
