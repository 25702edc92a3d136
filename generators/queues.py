"""Boards that punish a careless breadth-first search."""

from collections.abc import Callable

from generators import pinned
from generators.boards import exposing
from generators.measures import Jumps, requeued, tied_routes
from generators.mistakes import Search
from generators.search import board_of, climb
from harness import Rng, family
from reference.board import Board

# Tens of times what C++ can queue in a second.
OVERWHELMING = 2 * 10**10
FREE_STEPS = (
    Search(rides="as a free step"),
    Search(rides="as a free step", descending=True),
)
MISMARKINGS = (Search(tests="landing", marks="landing", table=True),)


def _varied(rng: Rng, board: Board, work: Callable[[Jumps], int]) -> Board:
    return board_of(climb(rng, dict(board.jumps), lambda jumps: work(jumps) >= OVERWHELMING, 40))


@family(count=1 + len(FREE_STEPS))
def free_jump_order(rng: Rng, index: int) -> Board:
    """A jump costs no roll, so its end must not wait at the back of the queue."""
    if index == 0:
        return pinned.FREE_JUMP_ORDER
    return board_of(exposing(rng, FREE_STEPS[index % len(FREE_STEPS)], 3, 1))


@family(count=len(MISMARKINGS))
def second_visit(rng: Rng, index: int) -> Board:
    """A cell is reached both on foot and by a jump, and only the earlier visit may count."""
    return board_of(exposing(rng, MISMARKINGS[index % len(MISMARKINGS)], 2, 2))


@family(count=3, heavy=True)
def queue_blow_up(rng: Rng, index: int) -> Board:
    """Short snakes lead back to the same cells, which flood the queue unless marked as visited."""
    return _varied(rng, pinned.MOST_REQUEUED, requeued) if index else pinned.QUEUE_BLOW_UP


@family(count=3, heavy=True)
def many_ties(rng: Rng, index: int) -> Board:
    """Countless routes tie, so a cell must be marked as it joins the queue, and join it once."""
    return _varied(rng, pinned.MOST_TIES, tied_routes) if index else pinned.MANY_TIES
