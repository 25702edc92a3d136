"""Boards on which a jump in one particular place decides the answer."""

from collections.abc import Callable

from generators import pinned
from generators.boards import scatter
from generators.measures import Jumps, deciding, rolls, without
from generators.search import board_of, draw
from harness import Rng, family
from reference.board import Board

# One more than a roll, so that each ladder is out of reach without the one before it.
_STRIDE = 7


def _in_one_row(rng: Rng) -> tuple[int, int]:
    row = 10 * rng.between(1, 7)
    return row + 1, row + 10


def _neighbours(rng: Rng) -> tuple[int, int]:
    cell = rng.between(10, 90)
    return cell, cell + 1


EDGES: tuple[Callable[[Rng], tuple[int, int]], ...] = (
    lambda rng: (2, 99),
    lambda rng: (99, 2),
    lambda rng: (rng.between(20, 90), 2),
    lambda rng: (rng.between(20, 80), 99),
    _neighbours,
    lambda rng: _neighbours(rng)[::-1],
    _in_one_row,
    lambda rng: _in_one_row(rng)[::-1],
)


def matters(jumps: Jumps, start: int) -> bool:
    """Whether overlooking the jump changes the answer.

    A snake on 99 is never in the way, so it is enough that reading it backwards does.
    """
    if start == 99:
        return rolls(without(jumps, start) | {jumps[start]: start}) != rolls(jumps)
    return bool(deciding(jumps, [start]))


@family(count=len(EDGES))
def edge_jump(rng: Rng, index: int) -> Board:
    """A jump on cell 2 or 99, of length 1, or along one row, decides the answer."""
    edge = EDGES[index % len(EDGES)]
    jumps = draw(
        lambda: scatter(rng, 1, 1, dict([edge(rng)])),
        lambda jumps: matters(jumps, next(iter(jumps))),
    )
    return board_of(jumps)


@family(count=_STRIDE)
def every_cell(rng: Rng, index: int) -> Board:
    """A tiny ladder on every seventh cell, so that a missed jump costs a roll."""
    *feet, last = range(15 + index % _STRIDE, 94, _STRIDE)
    chain = {rng.between(2, 7): feet[0] - 6} | {foot: foot + 1 for foot in feet} | {last: 99}
    needed = deciding(chain)
    return board_of(
        draw(lambda: scatter(rng, 0, 1, chain), lambda jumps: deciding(jumps, needed) == needed)
    )


@family(count=2)
def guarded_finish(rng: Rng, index: int) -> Board:
    """Five long snakes guard the finish, and each of them is in the way."""
    heads = range(98, 93, -1)
    tails = rng.sample(range(2, 40), 5) if index % 2 else [2, *rng.shuffled(range(3, 7))]
    guard = dict(zip(heads, tails, strict=True))
    return board_of(
        draw(lambda: scatter(rng, 2, 0, guard), lambda jumps: len(deciding(jumps, heads)) == 5)
    )


@family(count=len(pinned.SOME_JUMPS))
def some_jumps(rng: Rng, index: int) -> Board:
    """The rules must hold for every jump, whatever its length and wherever it starts or ends."""
    return pinned.SOME_JUMPS[index % len(pinned.SOME_JUMPS)]
