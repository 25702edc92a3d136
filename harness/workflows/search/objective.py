"""What the engine asks of the thing that a search looks for."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic, TypeVar

from harness.workflows.search.source import Input

Outcome = TypeVar("Outcome")


class Objective(ABC, Generic[Outcome]):
    """It keeps what it has found itself, so that an error or a Ctrl-C loses nothing."""

    needs_answers = True

    @abstractmethod
    async def attempt(self, tried: Input) -> Outcome:
        """Run something on an input. Several attempts go on side by side."""

    @abstractmethod
    async def is_met(self, tried: Input, outcome: Outcome) -> bool:
        """Take note of an attempt. They come in order, so that nothing depends on `-j`."""

    def is_a_candidate(self, outcome: Outcome) -> bool:
        """Whether anything might be concluded from it, so that its answer must be certain."""
        return True

    def best(self) -> Sequence[Input]:
        """Return the inputs that came nearest, for a source to make more like them."""
        return ()
