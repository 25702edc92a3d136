"""Boards that test how the input is read: its sizes, its order and its every line."""

from collections.abc import Callable, Sequence

from generators import pinned
from generators.boards import scatter
from generators.measures import Jumps, deciding
from generators.search import board_of, climb, draw, reshape
from harness import Rng, family
from reference.board import MOST_OF_A_KIND, Board, Jump

SIZES = ((1, 1), (1, MOST_OF_A_KIND), (MOST_OF_A_KIND, 1), (MOST_OF_A_KIND, MOST_OF_A_KIND))
ORDERS: tuple[Callable[[Rng, Sequence[Jump]], list[Jump]], ...] = (
    lambda rng, jumps: sorted(jumps),
    lambda rng, jumps: sorted(jumps, reverse=True),
    lambda rng, jumps: rng.shuffled(jumps),
)


def _deciding_count(jumps: Jumps) -> int:
    return len(deciding(jumps))


@family(count=len(SIZES))
def extreme_size(rng: Rng, index: int) -> Board:
    """N and M are as small or as large as they can be, and the last line of each kind matters."""
    ladders, snakes = SIZES[index % len(SIZES)]

    def both_kinds_decide(jumps: Jumps) -> bool:
        starts = list(jumps)
        return bool(deciding(jumps, starts[ladders:]) and deciding(jumps, starts[:ladders]))

    jumps = draw(lambda: scatter(rng, ladders, snakes), both_kinds_decide)
    last = deciding(jumps)
    return Board.of(sorted(jumps.items(), key=lambda jump: jump[0] in last))


@family(count=len(ORDERS))
def every_line(rng: Rng, index: int) -> Board:
    """A full board, sorted, reversed or shuffled, on which every line decides the answer."""
    jumps = climb(rng, dict(pinned.ALL_DECIDING.jumps), _deciding_count, 200, reshape)
    return Board.of(ORDERS[index % len(ORDERS)](rng, board_of(jumps).jumps))
