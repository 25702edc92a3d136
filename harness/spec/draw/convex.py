"""Strictly convex polygons in a box that has room for them."""

from collections import Counter
from collections.abc import Sequence
from math import gcd

from harness.authoring.rng import Rng
from harness.spec.draw.points import Box, at_origin, box_of, by_angle, stretched
from harness.spec.syntax.geometry import Point
from harness.spec.syntax.lattice import convex_steps, has_room

# A random polygon in a tiny box often comes out with too few corners, and is cheap to draw again.
_FEW_CORNERS = 12
_TRIES_WITH_FEW = 6


def convex_polygon(rng: Rng, count: int, box: Box) -> list[Point]:
    shape = rng.choice((_random, _random, _random, _arc, _round))
    corners = shape(rng, count, box)
    if len(corners) < count:
        corners = _round(rng, count, box)
    return _thinned(rng, corners, count)


def _random(rng: Rng, count: int, box: Box) -> list[Point]:
    """Valtr's method: pair random steps across with random steps up. It touches every side."""
    is_few = count <= _FEW_CORNERS
    # Steps that have one direction make one edge, so some more are drawn than are needed.
    drawn = count if is_few else count + count // 8 + 2
    for _ in range(_TRIES_WITH_FEW if is_few else 1):
        across = _there_and_back(rng, drawn, box.width)
        up = rng.shuffled(_there_and_back(rng, drawn, box.height))
        steps = _merged(list(zip(across, up, strict=True)))
        if len(steps) >= count:
            return _corners(steps)
    return []


def _there_and_back(rng: Rng, count: int, length: int) -> list[int]:
    """Return so many steps that lead from 0 to `length` and back."""
    there = back = 0
    steps = []
    for stop in sorted(rng.between(0, length) for _ in range(count - 2)):
        if rng.fraction() < 0.5:
            steps.append(stop - there)
            there = stop
        else:
            steps.append(back - stop)
            back = stop
    return [*steps, length - there, back - length]


def _merged(steps: Sequence[Point]) -> list[Point]:
    lengths: Counter[Point] = Counter()
    for dx, dy in steps:
        length = gcd(dx, dy)
        if length:
            lengths[dx // length, dy // length] += length
    return [(dx * length, dy * length) for (dx, dy), length in lengths.items()]


def _round(rng: Rng, count: int, box: Box) -> list[Point]:
    """The shortest edges, made longer until they fill the box. No shape has more corners."""
    more = count + rng.between(0, count // 4 + 1)
    steps = convex_steps(more if has_room("convex", more, *box) else count, *box)
    own = box_of(_corners(steps))
    across, spare_width = divmod(box.width, own.width)
    up, spare_height = divmod(box.height, own.height)
    longer = []
    for dx, dy in steps:
        if dy == 0:
            longer.append((dx * (across + spare_width), 0))
        elif dx == 0:
            longer.append((0, dy * (up + spare_height)))
        else:
            longer.append((dx * across, dy * up))
    # The split that gives an odd corner may have taken one of a level or upright pair.
    is_closed = sum(dx for dx, _ in longer) == 0 and sum(dy for _, dy in longer) == 0
    return _corners(longer if is_closed else steps)


def _arc(rng: Rng, count: int, box: Box) -> list[Point]:
    """One long edge, and all the others in a quarter of the directions."""
    if not has_room("convex", 4 * count, *box):
        return []
    steps = [(dx, dy) for dx, dy in convex_steps(4 * count, *box) if dx >= 0 and dy >= 0]
    back = -sum(dx for dx, _ in steps), -sum(dy for _, dy in steps)
    return stretched(_corners([*steps, back]), box)


def _corners(steps: Sequence[Point]) -> list[Point]:
    x = y = 0
    corners = []
    for position in by_angle(steps):
        x += steps[position][0]
        y += steps[position][1]
        corners.append((x, y))
    return at_origin(corners)


def _thinned(rng: Rng, corners: list[Point], count: int) -> list[Point]:
    """Drop corners at random, and last of all those that touch a side of the box."""
    box = box_of(corners)
    inner: list[Point] = []
    outer: list[Point] = []
    for corner in corners:
        is_outer = corner[0] in (0, box.width) or corner[1] in (0, box.height)
        (outer if is_outer else inner).append(corner)
    excess = len(corners) - count
    dropped = set(rng.sample(inner, min(excess, len(inner))))
    dropped.update(rng.sample(outer, excess - len(dropped)))
    return [corner for corner in corners if corner not in dropped]
