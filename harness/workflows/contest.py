"""Doing one thing to every problem of a contest, side by side and on one pool of workers."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from harness.errors import HarnessError, UsageError
from harness.formats.contest import Contest, ContestEntry
from harness.model.events import Event, Note, Stage, Steps, Warned
from harness.process.tasks import Work
from harness.tools.runner import Runner
from harness.tools.toolset import Toolset
from harness.workflows.resolve import ProblemRequest, resolve

T = TypeVar("T")


@dataclass(frozen=True)
class ProblemOutcome(Generic[T]):
    """It has a `value`, or else the `error` that stopped this problem and no other."""

    entry: ContestEntry
    name: str
    value: T | None = None
    error: HarnessError | None = None


class ContestRun:
    def __init__(self, runner: Runner, contest: Contest, request: ProblemRequest) -> None:
        self.runner = runner
        self.contest = contest
        for warning in contest.warnings:
            runner.warn(warning)
        work = (self._load(entry, request) for entry in contest.entries)
        self.loaded = runner.finish(runner.executor.gather(work, nested=True))

    def each(
        self,
        workflow: Callable[[Toolset, ContestEntry], Work[T]],
        on_outcome: Callable[[ProblemOutcome[T]], object] = id,
        at_once: int | None = None,
    ) -> list[ProblemOutcome[T]]:
        """Carry out a workflow on each problem. The outcomes come in the contest's order."""

        async def attempt(loaded: ProblemOutcome[Toolset]) -> ProblemOutcome[T]:
            if loaded.value is None:
                return ProblemOutcome(loaded.entry, loaded.name, error=loaded.error)
            return await _attempt(loaded.entry, loaded.name, workflow(loaded.value, loaded.entry))

        async def gather() -> list[ProblemOutcome[T]]:
            outcomes = []
            self.runner.emit(Stage("problems", len(self.loaded)))
            with self.runner.executor.nested(map(attempt, self.loaded), at_once) as results:
                async for outcome in results:
                    self.runner.emit(Steps())
                    on_outcome(outcome)
                    outcomes.append(outcome)
            return outcomes

        return self.runner.finish(gather())

    async def _load(self, entry: ContestEntry, request: ProblemRequest) -> ProblemOutcome[Toolset]:
        def emit(event: Event) -> None:
            if isinstance(event, Note | Warned):
                self.runner.emit(event._replace(text=f"{entry.id}: {event.text}"))

        runner = Runner(self.runner.executor, self.runner.options, emit)
        loaded = await _attempt(entry, "", resolve(runner, request._replace(folder=entry.path)))
        return replace(loaded, name=loaded.value.problem.name) if loaded.value else loaded


async def _attempt(entry: ContestEntry, name: str, work: Work[T]) -> ProblemOutcome[T]:
    try:
        return ProblemOutcome(entry, name, await work)
    except HarnessError as error:
        return ProblemOutcome(entry, name, error=error)
    except OSError as error:
        return ProblemOutcome(entry, name, error=UsageError(str(error)))
