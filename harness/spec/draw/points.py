"""Random points in a box, and the changes that keep a figure what it is."""

from collections.abc import Sequence
from typing import NamedTuple

from harness.authoring.rng import Rng
from harness.spec.syntax.geometry import Point


class Box(NamedTuple):
    """It has the points from (0, 0) to (width, height)."""

    width: int
    height: int


def box_of(points: Sequence[Point]) -> Box:
    """Return the box of a figure that lies at the origin."""
    return Box(max(x for x, _ in points), max(y for _, y in points))


def at_origin(points: Sequence[Point]) -> list[Point]:
    left = min(x for x, _ in points)
    bottom = min(y for _, y in points)
    return [(x - left, y - bottom) for x, y in points]


def stretched(points: Sequence[Point], box: Box) -> list[Point]:
    """Stretch a figure at the origin by as much as a box allows."""
    own = box_of(points)
    across = box.width // max(own.width, 1)
    up = box.height // max(own.height, 1)
    return [(x * across, y * up) for x, y in points]


def sheared(points: Sequence[Point], box: Box) -> list[Point]:
    """Draw a figure at the origin out along the diagonal, if a box has room for that.

    It keeps its area, so any three points all but lie on a line, where floats go wrong.
    """
    k = min(box) // max(sum(box_of(points)), 1) - 1
    if k < 1:
        return list(points)
    return at_origin([(k * x + (k - 1) * y, (k + 1) * x + k * y) for x, y in points])


def flipped(rng: Rng, points: Sequence[Point]) -> list[Point]:
    """Mirror a figure in neither axis, in one or in both."""
    across = rng.choice((1, -1))
    up = rng.choice((1, -1))
    return at_origin([(x * across, y * up) for x, y in points])


def different_points(rng: Rng, count: int, box: Box) -> list[Point]:
    columns = box.width + 1
    cells = rng.distinct(count, 0, columns * (box.height + 1) - 1)
    return [(cell % columns, cell // columns) for cell in cells]


def by_angle(steps: Sequence[Point]) -> list[int]:
    """Return the positions of some steps, counter-clockwise from the direction (1, 0)."""
    # Two different slopes are at least this far apart, so their multiples round differently.
    scale = max(abs(dy) for _, dy in steps) ** 2

    def angle(position: int) -> tuple[int, int]:
        dx, dy = steps[position]
        if dy == 0:
            return (0 if dx > 0 else 2), 0
        return (1 if dy > 0 else 3), -dx * scale // dy

    return sorted(range(len(steps)), key=angle)
