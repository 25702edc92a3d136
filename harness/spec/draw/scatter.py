"""Points of which no three lie on a line, in a box that has room for them."""

from harness.authoring.rng import Rng
from harness.spec.draw.convex import convex_polygon
from harness.spec.draw.points import Box, stretched
from harness.spec.syntax.geometry import Point, in_line_with
from harness.spec.syntax.lattice import has_room, prime_up_to, scattered

# Each point that is added is held against all the others.
_MAX_ADDED_SINGLY = 60
_TRIES_PER_POINT = 8
_MAX_PRIME = 10**18


def scattered_points(rng: Rng, count: int, box: Box) -> list[Point]:
    shapes = [_parabola, _parabola, _convex, _crowded]
    if count <= _MAX_ADDED_SINGLY:
        shapes += [_one_by_one] * 5
    # At least one of the last two has room.
    for shape in (rng.choice(shapes), _parabola, _crowded, _convex):
        points = shape(rng, count, box)
        if len(points) >= count:
            break
    return rng.sample(points, count)


def _one_by_one(rng: Rng, count: int, box: Box) -> list[Point]:
    """Add random points that fit. Some share a row or a column, or lie on a side of the box."""
    points: list[Point] = []
    for _ in range(_TRIES_PER_POINT * count):
        x = rng.between(0, box.width)
        y = rng.between(0, box.height)
        if rng.fraction() < 0.3:
            model = rng.choice([*points[-2:], (0, 0), (box.width, box.height)])
            x, y = rng.choice(((model[0], y), (x, model[1])))
        if (x, y) not in points and in_line_with((x, y), points) is None:
            points.append((x, y))
        if len(points) == count:
            break
    return points


def _parabola(rng: Rng, count: int, box: Box) -> list[Point]:
    """A line meets a parabola only twice, modulo a prime too, where it looks like random points."""
    prime = prime_up_to(min(min(box) + 1, _MAX_PRIME))
    if prime < count:
        return []
    a = rng.between(1, prime - 1)
    b = rng.between(0, prime - 1)
    c = rng.between(0, prime - 1)
    points = [(x, (a * x * x + b * x + c) % prime) for x in rng.distinct(count, 0, prime - 1)]
    return stretched(points, box)


def _crowded(rng: Rng, count: int, box: Box) -> list[Point]:
    return stretched(scattered(count, min(box) + 1), box)


def _convex(rng: Rng, count: int, box: Box) -> list[Point]:
    return convex_polygon(rng, count, box) if has_room("convex", count, *box) else []
