"""Random boards: where most families begin."""

from generators.measures import Jumps, rolls
from generators.mistakes import EXPLODED, Mistake
from generators.search import draw
from harness import Rng
from reference.board import INNER_CELLS


def scatter(rng: Rng, ladders: int, snakes: int, given: Jumps | None = None) -> Jumps:
    """The `given` jumps and this many more, uniform over the boards that can be finished."""
    given = given or {}
    free = sorted(set(INNER_CELLS).difference(given, given.values()))
    while True:
        cells = rng.sample(free, 2 * (ladders + snakes))
        spans = [(min(pair), max(pair)) for pair in zip(cells[::2], cells[1::2], strict=True)]
        jumps = given | dict(spans[:ladders]) | {high: low for low, high in spans[ladders:]}
        if rolls(jumps):
            return jumps


def exposing(rng: Rng, mistake: Mistake, ladders: int, snakes: int) -> Jumps:
    """A board of this size on which the mistake changes the answer."""
    return draw(
        lambda: scatter(rng, ladders, snakes),
        lambda jumps: mistake(jumps) not in (rolls(jumps), EXPLODED),
    )
