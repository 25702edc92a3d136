"""Ways to take a value from the state of a spec's code."""

from collections.abc import Callable
from enum import Enum, auto

from harness.authoring.rng import Rng


class End(Enum):
    OLDEST = auto()
    NEWEST = auto()
    ANYWHERE = auto()


Recall = Callable[[Rng], End]


def any_member(rng: Rng) -> End:
    return End.ANYWHERE


def newest_first(rng: Rng) -> End:
    return End.NEWEST


def oldest_first(rng: Rng) -> End:
    return End.OLDEST


def either_end(rng: Rng) -> End:
    return rng.choice((End.OLDEST, End.NEWEST, End.ANYWHERE))


# What chance picks from. One that stands several times is drawn more often.
RECALLS: tuple[Recall, ...] = (*[any_member] * 4, newest_first, oldest_first, either_end)
