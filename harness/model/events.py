"""What the engine tells whoever is watching, as it works. Every display reads this one stream."""

from collections.abc import Callable
from typing import NamedTuple

from harness.model.results import SolutionResult


class Stage(NamedTuple):
    """The steps that follow are these. `total` is None if their number is not known."""

    unit: str
    total: int | None = None


class Steps(NamedTuple):
    number: int = 1


class Note(NamedTuple):
    text: str


class Caution(NamedTuple):
    text: str


class Judged(NamedTuple):
    result: SolutionResult


class Reads(NamedTuple):
    """Files and folders that the outcome depends on."""

    paths: tuple[str, ...]


Event = Stage | Steps | Note | Caution | Judged | Reads
Listener = Callable[[Event], object]
