"""What the engine tells whoever is watching, as it works. Every display reads this one stream."""

from collections.abc import Callable
from typing import NamedTuple

from harness.model.results import CaseResult, SolutionResult


class Stage(NamedTuple):
    """A new stage of work has begun. `total` is its number of steps, if that is known."""

    unit: str
    total: int | None = None


class Steps(NamedTuple):
    """Some steps of the current stage are done."""

    number: int = 1


class Progress(NamedTuple):
    """How far a search has come. It depends on the clock, so it is no part of the outcome."""

    text: str


class Note(NamedTuple):
    text: str


class Warned(NamedTuple):
    text: str


class Judged(NamedTuple):
    result: SolutionResult


class Found(NamedTuple):
    """A search has come upon a failure, after so many inputs. It goes on to shrink it."""

    result: CaseResult
    tried: int


class Reads(NamedTuple):
    """The outcome depends on these files and folders."""

    paths: tuple[str, ...]


Event = Stage | Steps | Progress | Note | Warned | Judged | Found | Reads
Listener = Callable[[Event], object]
