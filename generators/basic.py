"""The samples, and boards drawn at random."""

from generators import pinned
from generators.boards import random_board
from harness import Rng, family
from reference.board import MOST_OF_A_KIND, Board


@family(count=2)
def sample(rng: Rng, index: int) -> Board:
    """An example from the statement."""
    return (pinned.SAMPLE_1, pinned.SAMPLE_2)[index % 2]


@family(count=10)
def small(rng: Rng, index: int) -> Board:
    """A random board that is small enough to solve by hand."""
    return random_board(rng, rng.between(1, 2), rng.between(1, 2))


@family(count=30)
def uniform(rng: Rng, index: int) -> Board:
    """A random board, with any number of ladders and snakes."""
    return random_board(rng, rng.between(1, MOST_OF_A_KIND), rng.between(1, MOST_OF_A_KIND))


@family(count=len(pinned.HARD))
def hard(rng: Rng, index: int) -> Board:
    """A board on which many published solutions fail."""
    return pinned.HARD[index % len(pinned.HARD)]
