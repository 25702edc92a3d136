"""Each family gets its own random numbers and the index of the case, and returns an input."""

from harness import Rng, family
from reference.validator import MOST_DAYS, MOST_PROFIT

SIZES = (1, 2, 5, 30, MOST_DAYS)


def as_input(profits: list[int]) -> str:
    return f"{len(profits)}\n{' '.join(map(str, profits))}\n"


@family(count=1)
def sample(rng: Rng, index: int) -> str:
    """The example in the statement."""
    return as_input([3, -5, 4, -1, 2, -6])


@family(count=2 * len(SIZES))
def mixed(rng: Rng, index: int) -> str:
    """Profits and losses at random, small or as large as they can be."""
    most = 9 if index // len(SIZES) % 2 else MOST_PROFIT
    days = SIZES[index % len(SIZES)]
    return as_input([rng.choice([most, -most, rng.between(-most, most)]) for _ in range(days)])


@family(count=len(SIZES))
def only_losses(rng: Rng, index: int) -> str:
    """Every day is a loss, and a streak must still hold at least one day."""
    return as_input([rng.between(-MOST_PROFIT, -1) for _ in range(SIZES[index % len(SIZES)])])
