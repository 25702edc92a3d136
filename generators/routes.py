"""Boards whose shortest routes have a given length, or must ride many jumps."""

from collections.abc import Callable

from generators import pinned
from generators.boards import scatter
from generators.measures import Jumps, ladders_ridden, rolls, snakes_ridden
from generators.search import board_of, climb, draw, find, reshape
from harness import Rng, family
from reference.board import Board

ANSWERS = range(2, rolls(dict(pinned.LONGEST.jumps)) + 1)
SNAKE_RIDES = range(1, snakes_ridden(dict(pinned.TEN_SNAKES.jumps)) + 1)
# Other families ride fewer ladders than this as a matter of course.
LADDER_RIDES = range(4, ladders_ridden(dict(pinned.THIRTEEN_LADDERS.jumps)) + 1)
_EMPTY_BOARD_ROLLS = 17


def _with_exactly(
    rng: Rng, measure: Callable[[Jumps], int], wanted: int, start: Callable[[], Jumps]
) -> Board:
    """Edit a board until it has the measure, and then further, so that seeds differ."""

    def closeness(jumps: Jumps) -> int:
        return -abs(measure(jumps) - wanted)

    return board_of(climb(rng, find(rng, start, closeness, 0, reshape), closeness, 30))


@family(count=len(ANSWERS))
def every_answer(rng: Rng, index: int) -> Board:
    """One board for each possible answer, which can be more than an empty board's 17 rolls."""
    wanted = ANSWERS[index % len(ANSWERS)]

    def start() -> Jumps:
        if wanted > _EMPTY_BOARD_ROLLS:
            return dict(pinned.LONGEST.jumps)
        return scatter(rng, rng.between(1, max(1, _EMPTY_BOARD_ROLLS - wanted)), rng.between(1, 15))

    return _with_exactly(rng, rolls, wanted, start)


def _staircase(snakes: int) -> Jumps:
    """Ladders throw the token against a wall of snakes, and the one way past it lies far below."""
    walls = {2 + n: 87 + n for n in range(6)} | {93: 80} | {94 + n: 82 + n for n in range(5)}
    *heads, foot = range(81, 81 - 8 * snakes, -8)
    return walls | {head: head - 9 for head in heads} | {foot: 99}


@family(count=len(SNAKE_RIDES))
def snake_shortcut(rng: Rng, index: int) -> Board:
    """Every shortest route goes down a snake, or several: going back can be the quickest way."""
    if index == 0:
        return pinned.SNAKE_SHORTCUT
    wanted = SNAKE_RIDES[index % len(SNAKE_RIDES)]

    def start() -> Jumps:
        if wanted == 1:
            return draw(lambda: scatter(rng, 2, 1), snakes_ridden)
        return _staircase(wanted)

    return _with_exactly(rng, snakes_ridden, wanted, start)


@family(count=len(LADDER_RIDES))
def ladder_chain(rng: Rng, index: int) -> Board:
    """Every shortest route climbs many short ladders, one after another."""
    wanted = LADDER_RIDES[index % len(LADDER_RIDES)]
    return _with_exactly(rng, ladders_ridden, wanted, lambda: dict(pinned.THIRTEEN_LADDERS.jumps))
