"""Ways to take a value from the state of a spec's code."""

from collections.abc import Callable
from enum import Enum, auto

from harness.authoring.rng import Rng


class End(Enum):
    OLDEST = auto()
    NEWEST = auto()
    ANYWHERE = auto()


# These are looked up for each turn, which takes less time here than in the class.
OLDEST, NEWEST, ANYWHERE = End
Recall = Callable[[Rng], End]


def any_member(rng: Rng) -> End:
    return ANYWHERE


def newest_first(rng: Rng) -> End:
    return NEWEST


def oldest_first(rng: Rng) -> End:
    return OLDEST


def either_end(rng: Rng) -> End:
    return rng.choice((OLDEST, NEWEST, ANYWHERE))


# What chance picks from. One that stands several times is drawn more often.
RECALLS: tuple[Recall, ...] = (*[any_member] * 4, newest_first, oldest_first, either_end)
