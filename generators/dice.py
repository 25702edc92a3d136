"""Boards on which the exact rolls matter."""

from collections.abc import Callable

from generators import mistakes
from generators.boards import scatter
from generators.measures import Jumps, rolls
from generators.search import board_of, draw
from harness import Rng, family
from reference.board import FACES, FINISH, START, Board

# Off by one at either end of the board, in each direction.
SLIPS: tuple[Callable[[Jumps], int], ...] = (
    lambda jumps: rolls(jumps, start=START - 1),
    lambda jumps: rolls(jumps, start=START + 1),
    lambda jumps: rolls(jumps, finish=FINISH - 1),
    lambda jumps: rolls(jumps, finish=FINISH + 1),
)


@family(count=len(FACES))
def each_face(rng: Rng, index: int) -> Board:
    """One face of the die is needed on the first roll, on a later one, and on the last."""
    face = FACES[index % len(FACES)]
    middle = rng.between(20, 70)
    given = {START + face: middle, middle + face: FINISH - face}
    lacking = mistakes.lacking_face(face)
    return board_of(
        draw(lambda: scatter(rng, 0, 1, given), lambda jumps: lacking(jumps) > rolls(jumps))
    )


@family(count=len(SLIPS))
def tight_ends(rng: Rng, index: int) -> Board:
    """The route has no cell to spare: it starts exactly on 1 and ends exactly on 100."""
    slip = SLIPS[index % len(SLIPS)]
    return board_of(draw(lambda: scatter(rng, 1, 1), lambda jumps: 0 < slip(jumps) != rolls(jumps)))


@family(count=2)
def narrow_start(rng: Rng, index: int) -> Board:
    """The highest first rolls meet snakes, so the route must rest on the last cell before them."""
    rest = 6 - index % 2
    heads = range(rest + 1, 8)
    given = dict(zip(heads, range(2, rest), strict=False)) | {rest + 6: rng.between(20, 90)}
    return board_of(draw(lambda: scatter(rng, 1, 0, given), _needs_to_rest_on(rest)))


@family(count=2)
def last_stretch(rng: Rng, index: int) -> Board:
    """A ladder ends a little too far from the finish for one roll."""
    top = 89 + index % 5
    return board_of(
        draw(lambda: scatter(rng, 0, 1, {rng.between(2, 70): top}), _needs_to_rest_on(top))
    )


def _needs_to_rest_on(cell: int) -> Callable[[Jumps], bool]:
    avoiding = mistakes.never_resting_on(cell)
    return lambda jumps: avoiding(jumps) != rolls(jumps)
