"""Simple polygons in a box that has room for them. They may run either way round."""

from collections.abc import Sequence

from harness.authoring.rng import Rng
from harness.spec.draw.convex import convex_polygon
from harness.spec.draw.points import Box, at_origin, box_of, by_angle, different_points, stretched
from harness.spec.syntax.geometry import Point, find_contact, turn
from harness.spec.syntax.lattice import has_room

# Untangling takes about cubic time.
_MAX_UNTANGLED = 24
_COMPASS = ((1, 0), (0, 1), (-1, 0), (0, -1))


def simple_polygon(rng: Rng, count: int, box: Box) -> list[Point]:
    shape = rng.choice((_random, _random, _random, _random, _comb, _spiral, _stairs, _convex))
    return shape(rng, count, box) or _random(rng, count, box)


def polygon_through(rng: Rng, points: Sequence[Point]) -> list[Point]:
    """Join different points, which do not all lie on a line."""
    if len(points) <= _MAX_UNTANGLED and rng.fraction() < 0.7:
        untangled = _untangled(rng.shuffled(points))
        if untangled:
            return untangled
    return rng.choice((_star, _two_chains))(points)


def _random(rng: Rng, count: int, box: Box) -> list[Point]:
    points = different_points(rng, count, box)
    while _off_the_line(points) is None:
        points = different_points(rng, count, box)
    return polygon_through(rng, points)


def _off_the_line(points: Sequence[Point]) -> Point | None:
    """Return a point that is not in line with the first two."""
    return next((point for point in points if turn(points[0], points[1], point)), None)


def _untangled(points: list[Point]) -> list[Point]:
    """Swap the ends of two edges that meet, until none do. That can give any polygon."""
    for _ in range(3 * len(points)):
        contact = find_contact(points)
        if contact is None:
            return points
        between = slice(contact.earlier + 1, contact.later + 1)
        if contact.later - contact.earlier < 2:
            return []
        points[between] = points[between][::-1]
    return []


def _star(points: Sequence[Point]) -> list[Point]:
    """Go round the centre of three of the points, nudged so that no two are on a ray from it."""
    third = _off_the_line(points)
    assert third is not None
    nudge = 4 * max(box_of(at_origin(points)))
    centre_x = (points[0][0] + points[1][0] + third[0]) * nudge**2 + nudge
    centre_y = (points[0][1] + points[1][1] + third[1]) * nudge**2 + 1
    scale = 3 * nudge**2
    rays = [(x * scale - centre_x, y * scale - centre_y) for x, y in points]
    return [points[position] for position in by_angle(rays)]


def _two_chains(points: Sequence[Point]) -> list[Point]:
    """Go from the leftmost point to the rightmost below the line between them, and back above."""
    first, *others, last = sorted(points)
    has_one_above = any(turn(first, last, point) > 0 for point in others)
    lower: list[Point] = []
    upper: list[Point] = []
    for point in others:
        side = turn(first, last, point)
        is_lower = side < 0 or (side == 0 and has_one_above)
        (lower if is_lower else upper).append(point)
    return [first, *lower, last, *reversed(upper)]


def _comb(rng: Rng, count: int, box: Box) -> list[Point]:
    """Long teeth side by side, so that one line crosses nearly every edge."""
    is_upright = rng.fraction() < 0.5
    length, depth = box if is_upright else box[::-1]
    if count < 5 or length < count - 3 or depth < 2:
        return []
    teeth = []
    for place in range(count - 2):
        teeth.append((place, 1 if place % 2 else depth))
    points = [*teeth, (count - 3, 0), (0, 0)]
    return stretched(points if is_upright else [(y, x) for x, y in points], box)


def _spiral(rng: Rng, count: int, box: Box) -> list[Point]:
    """A narrow band that winds round its own start, once for every eight vertices."""
    if count < 8 or min(box) < count + 3:
        return []
    outer = []
    inner = []
    for place in range((count + 1) // 2):
        dx, dy = _COMPASS[place % 4]
        outer.append((dx * (place + 2), dy * (place + 2)))
        inner.append((dx * (place + 1), dy * (place + 1)))
    return stretched(at_origin(outer + inner[: count // 2][::-1]), box)


def _stairs(rng: Rng, count: int, box: Box) -> list[Point]:
    """Columns of random heights on one base. With an even count, every edge is along an axis."""
    columns = (count - 1) // 2
    if count < 4 or box.width < columns or box.height < 2:
        return []
    borders = [0, *sorted(rng.distinct(columns - 1, 1, box.width - 1)), box.width]
    points = [(box.width, 0), (0, 0)]
    height = 0
    for column in range(columns):
        other = rng.between(1, box.height - 1)
        height = other + 1 if other >= height else other
        points += [(borders[column], height), (borders[column + 1], height)]
    return points[:count]


def _convex(rng: Rng, count: int, box: Box) -> list[Point]:
    return convex_polygon(rng, count, box) if has_room("convex", count, *box) else []
