"""What the engine asks of a source of inputs."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from harness.model.case import Case
from harness.model.inputs import Seed
from harness.model.tools import Tool
from harness.process.tasks import Work
from harness.tools.calls import Complaint


class Load(NamedTuple):
    """How hard an input is, where a brute force need not cope with all."""

    # Inputs of one level are expected to take about as long.
    level: str
    # Whether a brute force that crashes on it is at fault.
    is_easy: bool = False


class Input(NamedTuple):
    case: Case
    source: Source
    family: str = ""
    # What its source needs in order to make others like it.
    origin: Any = None
    seed: Seed | None = None
    # A stored case is run as it is, with the answer that it has.
    is_stored: bool = False
    # The validators that it is known to pass.
    passed: tuple[Tool, ...] = ()
    load: Load | None = None
    # The name that says most about its size, and that name's value.
    size: tuple[str, int] | None = None
    # The case that it is an edit of.
    edited_from: Case | None = None
    # Whether it is only taken to pass the validators, though they have refused others like it.
    is_doubtful: bool = False

    def changed(self, name: str, data: bytes) -> Input:
        """Return another text from the same source, of which nothing more is known."""
        return Input(Case(name, data), self.source, load=self.load)


class Obstacle(NamedTuple):
    """Why an input could not be made."""

    reason: str


# An input is only made when its turn comes.
Draw = Callable[[], Work[Input | Obstacle]]
# One way to make an input simpler. It gives the draws from a position on, each with its position.
# After one that still fails, it is asked again from there, and not from the start.
Simplification = Callable[[Input, int], Work[Iterable[tuple[int, Draw]]]]


class Shrinking(NamedTuple):
    passes: Sequence[Simplification] = ()
    # Why it cannot be shrunk, or not far.
    hindrance: str | None = None


class Source(ABC):
    # Whether the rules that its inputs meet are only a guess. None if it has no rules.
    is_guessed: bool | None = None

    @abstractmethod
    def draw(self) -> Iterator[Draw]:
        """Yield its inputs from the first. Their order depends on nothing but the seed."""

    def neighbours(self, best: Sequence[Input]) -> Iterable[Draw]:
        """Yield a few inputs that are like these, of which the first is the best so far."""
        return ()

    async def simpler(self, failing: Input) -> Shrinking:
        return Shrinking()

    def resized(self, original: Input, scale: float) -> Draw | None:
        """Return an input like this one, at a part of the greatest size."""
        return None

    def refused(self, invalid: Input, complaint: Complaint) -> Obstacle:
        """Explain an input that a validator refuses, or raise an error that blames its maker."""
        return Obstacle("the validator refuses what the spec allows")


def ready(made: Input) -> Draw:
    async def draw() -> Input:
        return made

    return draw
