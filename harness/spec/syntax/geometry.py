"""The rules about points in the plane. All of them are decided exactly, in integers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from harness.spec.syntax.breach import Breach
from harness.spec.syntax.source import SpecError

Point = tuple[int, int]

# No way is known to check `noncollinear` in much less than quadratic time.
MAX_SCATTERED = 5000
# Past this, the quotient of two differences could overflow a float.
_MAX_FOR_FLOATS = 10**150


class Contact(NamedTuple):
    """Two edges that meet where they must not. Each is named by the vertex that it starts at."""

    earlier: int
    later: int


def turn(start: Point, end: Point, point: Point) -> int:
    """Positive if a point is to the left of the line from `start` to `end`, and 0 if on it."""
    return (end[0] - start[0]) * (point[1] - start[1]) - (end[1] - start[1]) * (point[0] - start[0])


def is_clockwise(points: Sequence[Point]) -> bool:
    """Whether a simple polygon is. It turns its own way at its least vertex."""
    least = points.index(min(points))
    return turn(points[least - 1], points[least], points[(least + 1) % len(points)]) < 0


def convex(xs: Sequence[Any], ys: Sequence[Any]) -> bool | Breach:
    points = _points(xs, ys)
    if len(points) < 3:
        return _too_few(points)
    rounds = 0
    for position, point in enumerate(points):
        before = points[position - 1]
        after = points[(position + 1) % len(points)]
        direction = turn(before, point, after)
        if direction <= 0:
            fault = "turns right" if direction < 0 else "makes no corner"
            return Breach(f"the polygon {fault} at {_shown(xs, ys, position)}", position)
        # A star turns left all the way too, but it has more than one leftmost corner.
        if point < before and point < after:
            rounds += 1
            if rounds > 1:
                place = _shown(xs, ys, position)
                return Breach(f"the polygon goes round a second time at {place}", position)
    return True


def polygon(xs: Sequence[Any], ys: Sequence[Any]) -> bool | Breach:
    points = _points(xs, ys)
    if len(points) < 3:
        return _too_few(points)
    repeat = _first_repeat(points)
    if repeat is not None:
        return Breach(f"the vertex {_shown(xs, ys, repeat)} occurs twice", repeat)
    contact = find_contact(points)
    if contact:
        edges = []
        for start in contact:
            end = (start + 1) % len(points)
            edges.append(f"the edge from {_shown(xs, ys, start)} to {_shown(xs, ys, end)}")
        return Breach(f"{edges[1]} meets {edges[0]}", min(contact.later + 1, len(points) - 1))
    return not is_clockwise(points) or Breach("the polygon runs clockwise")


def noncollinear(xs: Sequence[Any], ys: Sequence[Any]) -> bool | Breach:
    points = _points(xs, ys)
    if len(points) < 3:
        return True
    if len(points) > MAX_SCATTERED and convex(xs, ys):
        return True
    if len(points) > MAX_SCATTERED:
        raise SpecError(too_many_scattered(len(points)))
    repeat = _first_repeat(points)
    if repeat is not None:
        return Breach(f"the point {_shown(xs, ys, repeat)} occurs twice", repeat)
    suits_floats = max(abs(value) for point in points for value in point) < _MAX_FOR_FLOATS
    for position, point in enumerate(points):
        earlier = points[:position]
        if suits_floats and _slopes_differ(point, earlier):
            continue
        pair = in_line_with(point, earlier)
        if pair:
            first, second, third = (_shown(xs, ys, at) for at in (*pair, position))
            return Breach(f"{first}, {second} and {third} lie on a line", position)
    return True


def too_many_scattered(count: int) -> str:
    fault = f"`noncollinear` can check {MAX_SCATTERED:,} points, and not {count:,}"
    return f"{fault}: lower their number, or write `distinct((x, y))`"


def _slopes_differ(point: Point, others: Sequence[Point]) -> bool:
    """A quick look. Equal slopes round to equal floats, so only a False needs an exact one."""
    x, y = point
    slopes = {(oy - y) / (ox - x) if ox != x else math.inf for ox, oy in others}
    return len(slopes) == len(others)


def in_line_with(point: Point, others: Sequence[Point]) -> tuple[int, int] | None:
    """Return the positions of two other points that are on one line with this one."""
    seen: dict[Point, int] = {}
    for position, other in enumerate(others):
        dx = other[0] - point[0]
        dy = other[1] - point[1]
        divisor = math.gcd(dx, dy) if other > point else -math.gcd(dx, dy)
        direction = dx // divisor, dy // divisor
        if direction in seen:
            return seen[direction], position
        seen[direction] = position
    return None


class _Edge(NamedTuple):
    left: Point
    right: Point
    start: int


def find_contact(points: Sequence[Point]) -> Contact | None:
    """Look for edges that cross or touch, in a polygon whose vertices all differ.

    This is the sweep of Shamos and Hoey. It visits the vertices by x and then by y, so that an
    upright edge is no special case.
    """
    # The edges that the sweep is on, from the lowest up.
    active: list[_Edge] = []
    for vertex in sorted(range(len(points)), key=points.__getitem__):
        point = points[vertex]
        first = last = _count_below(active, point)
        while last < len(active) and turn(active[last].left, active[last].right, point) == 0:
            if active[last].right != point:
                return _contact(active[last].start, vertex)
            last += 1
        starting = _edges_from(points, vertex)
        if len(starting) == 2:
            direction = turn(point, starting[0].right, starting[1].right)
            if direction == 0:
                return _contact(starting[0].start, starting[1].start)
            if direction < 0:
                starting.reverse()
        active[first:last] = starting
        for upper in (first, first + len(starting)):
            if 0 < upper < len(active) and _cross(active[upper - 1], active[upper]):
                return _contact(active[upper - 1].start, active[upper].start)
    return None


def _contact(one: int, other: int) -> Contact:
    return Contact(min(one, other), max(one, other))


def _count_below(active: Sequence[_Edge], point: Point) -> int:
    x, y = point
    low, high = 0, len(active)
    while low < high:
        middle = (low + high) // 2
        # This is `turn`, written out, since the sweep spends most of its time here.
        (left_x, left_y), (right_x, right_y), _ = active[middle]
        if (right_x - left_x) * (y - left_y) > (right_y - left_y) * (x - left_x):
            low = middle + 1
        else:
            high = middle
    return low


def _edges_from(points: Sequence[Point], vertex: int) -> list[_Edge]:
    """Return the edges whose left end is this vertex."""
    before = (vertex - 1) % len(points)
    after = (vertex + 1) % len(points)
    edges = []
    for other, start in ((before, before), (after, vertex)):
        if points[vertex] < points[other]:
            edges.append(_Edge(points[vertex], points[other], start))
    return edges


def _cross(one: _Edge, other: _Edge) -> bool:
    """Whether they cross inside both. A touch is at a vertex, and the sweep finds it there."""
    return _parts(one, other) and _parts(other, one)


def _parts(line: _Edge, edge: _Edge) -> bool:
    return turn(line.left, line.right, edge.left) * turn(line.left, line.right, edge.right) < 0


def _points(xs: Sequence[Any], ys: Sequence[Any]) -> list[Point]:
    return list(zip(_whole(xs), _whole(ys)))


def _whole(values: Sequence[Any]) -> Sequence[int]:
    """Stretch an axis until its real numbers are integers. That changes no turn."""
    if set(map(type, values)) <= {int}:
        return values
    if any(isinstance(value, str) for value in values):
        raise TypeError("a coordinate is a number, and not text")
    exact = list(map(Fraction, values))
    scale = math.lcm(*{value.denominator for value in exact})
    return [int(value * scale) for value in exact]


def _first_repeat(points: Sequence[Point]) -> int | None:
    seen = set()
    for position, point in enumerate(points):
        if point in seen:
            return position
        seen.add(point)
    return None


def _too_few(points: Sequence[Point]) -> Breach:
    return Breach(f"a polygon needs 3 vertices and this has {len(points)}")


def _shown(xs: Sequence[Any], ys: Sequence[Any], position: int) -> str:
    return f"({xs[position]}, {ys[position]})"
