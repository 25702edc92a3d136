"""The samples, boards drawn at random, and the boards known to be hard."""

from generators import pinned
from generators.boards import scatter
from generators.search import board_of
from harness import Rng, family
from reference.board import MOST_OF_A_KIND, Board


@family(count=2)
def sample(rng: Rng, index: int) -> Board:
    """An example from the statement."""
    return (pinned.SAMPLE_1, pinned.SAMPLE_2)[index % 2]


@family(count=1)
def small(rng: Rng, index: int) -> Board:
    """A random board that is small enough to solve by hand."""
    return board_of(scatter(rng, rng.between(1, 2), rng.between(1, 2)))


@family(count=1)
def uniform(rng: Rng, index: int) -> Board:
    """A random board, with any number of ladders and snakes."""
    return board_of(scatter(rng, rng.between(1, MOST_OF_A_KIND), rng.between(1, MOST_OF_A_KIND)))


@family(count=len(pinned.RECORDS))
def record(rng: Rng, index: int) -> Board:
    """One of the hardest boards known: it takes 24 rolls, or 10 snakes, or 13 ladders."""
    return pinned.RECORDS[index % len(pinned.RECORDS)]
