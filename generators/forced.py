"""Boards on which a jump cannot be refused, or the obvious move is wrong."""

from generators import mistakes, pinned
from generators.boards import exposing, scatter
from generators.measures import Jumps, rolls
from generators.mistakes import Mistake
from generators.search import board_of, find, move
from harness import Rng, family
from reference.board import Board

# How many starts stand in a row, and whether they are those of ladders.
WALLS = ((5, False), (6, False), (5, True), (6, True))


@family(count=2)
def forced_ladder(rng: Rng, index: int) -> Board:
    """A player would rather refuse one of the ladders, but has to climb it."""
    return board_of(exposing(rng, mistakes.optional_ladders, *((2, 1), (5, 4))[index % 2]))


@family(count=3)
def forced_snake(rng: Rng, index: int) -> Board:
    """A player would like to stop on a snake's head, but has to go down."""
    if index == 0:
        return pinned.FORCED_JUMP
    return board_of(exposing(rng, mistakes.optional_snakes, *((3, 8), (1, 1))[index % 2]))


def _walled(rng: Rng, width: int, of_ladders: bool, score: Mistake) -> Board:
    first = rng.between(10, 80)
    wall = range(first, first + width)
    ends = range(wall.stop, min(wall.stop + 24, 100)) if of_ladders else range(2, first)

    def start() -> Jumps:
        return scatter(rng, 2, 1, dict(zip(wall, rng.sample(ends, width), strict=True)))

    return board_of(find(rng, start, score, edit=lambda rng, jumps: move(rng, jumps, wall)))


@family(count=len(WALLS))
def wall(rng: Rng, index: int) -> Board:
    """Five or six jumps start in a row, so that one roll or none gets past them on foot."""
    width, of_ladders = WALLS[index % len(WALLS)]
    refusing = mistakes.optional_ladders if of_ladders else mistakes.optional_snakes
    return _walled(rng, width, of_ladders, lambda jumps: refusing(jumps) != rolls(jumps))


@family(count=1)
def unreachable_cells(rng: Rng, index: int) -> Board:
    """Some cells can never be reached, so they must not count as the start of a route."""

    def tempts(jumps: Jumps) -> bool:
        return mistakes.unreached_is_free(jumps) != rolls(jumps)

    return _walled(rng, 6, index % 2 == 0, tempts)


@family(count=2)
def greedy_trap(rng: Rng, index: int) -> Board:
    """The roll that gets furthest now is not the best one."""
    return board_of(exposing(rng, mistakes.greedy, *((2, 1), (6, 6))[index % 2]))


@family(count=1)
def depth_first_trap(rng: Rng, index: int) -> Board:
    """The first way that a depth-first search finds to a cell is not the shortest."""
    return board_of(exposing(rng, mistakes.depth_first, 2, 1 + index % 3))
