"""Drawing the two columns of a figure's points together: its shape, its extent and its place."""

import math
from decimal import Decimal
from typing import NamedTuple

from harness.authoring.rng import Rng
from harness.spec.analysis.blueprint import Blueprint
from harness.spec.analysis.implications import range_of
from harness.spec.analysis.needs import Figure, Unmet
from harness.spec.check.table import Column, Table
from harness.spec.draw.convex import convex_polygon
from harness.spec.draw.points import Box, box_of, flipped, sheared, stretched
from harness.spec.draw.polygons import polygon_through, simple_polygon
from harness.spec.draw.recipe import Recipe
from harness.spec.draw.scatter import scattered_points
from harness.spec.syntax.description import Variable
from harness.spec.syntax.geometry import MAX_SCATTERED, Point, is_clockwise, too_many_scattered
from harness.spec.syntax.lattice import has_room
from harness.spec.traits import values

# The styles that put a figure in a corner of its range: True for the upper one.
_CORNERS: dict[values.Style | None, bool] = {
    values.least: False,
    values.near_least: False,
    values.greatest: True,
    values.near_greatest: True,
}


class Span(NamedTuple):
    """The range of a coordinate, in units."""

    low: int
    high: int


def draw_figures(
    blueprint: Blueprint, table: Table, figure: Figure, recipe: Recipe, rng: Rng
) -> None:
    """Add both coordinates to a table, unless their ranges are not known yet."""
    if figure.x.name in table.columns or figure.y.name in table.columns:
        return
    x_spans = _spans(blueprint, table, figure.x)
    y_spans = _spans(blueprint, table, figure.y)
    if x_spans is None or y_spans is None:
        return
    drawer = _Drawer(figure, recipe, rng)
    points = []
    for count, x_span, y_span in zip(table.counts(figure.x.level), x_spans, y_spans, strict=True):
        points += drawer.points(count, x_span, y_span)
    table.put(figure.x.name, _column(figure.x, [x for x, _ in points]))
    table.put(figure.y.name, _column(figure.y, [y for _, y in points]))


def require_checkable(table: Table, figure: Figure | None) -> None:
    """Refuse a spec as soon as its sizes show more points than its rule can be checked for."""
    if figure and figure.strictest == "noncollinear":
        most = max(table.counts(figure.x.level), default=0)
        if most > MAX_SCATTERED:
            raise figure.rules["noncollinear"].error(too_many_scattered(most))


def _spans(blueprint: Blueprint, table: Table, axis: Variable) -> list[Span] | None:
    """Return the range of a coordinate in each figure."""
    outer = axis.level.outer
    ends = range_of(blueprint.analysis, [axis.name], outer)
    if ends is None:
        return None
    needed = blueprint.description.variables_in([*ends[0].names, *ends[1].names])
    if any(variable.name not in table.columns for variable in needed):
        return None
    scale = 10 ** (axis.decimals or 0)
    spans = []
    for low, high in zip(*(table.evaluate(end, outer) for end in ends), strict=True):
        spans.append(Span(math.ceil(low * scale), math.floor(high * scale)))
    return spans


def _column(axis: Variable, units: list[int]) -> Column:
    if axis.decimals is None:
        return units
    return [Decimal(f"{unit}e-{axis.decimals}") for unit in units]


class _Drawer:
    def __init__(self, figure: Figure, recipe: Recipe, rng: Rng) -> None:
        self._figure = figure
        self._recipe = recipe
        self._rng = rng
        self._style = recipe.trait_of(figure.x.name).style

    def points(self, count: int, x_span: Span, y_span: Span) -> list[Point]:
        rng = self._rng
        if count <= 0:
            return []
        box = _box(x_span, y_span)
        is_too_few = count < 3 and self._figure.is_polygon
        if is_too_few or min(box) < 0 or not self._has_room(count, box):
            raise Unmet(self._figure.rules[self._figure.strictest])
        x_span, y_span = self._within_reach(count, x_span, y_span)
        points = flipped(rng, self._sized(count, _box(x_span, y_span)))
        if self._figure.is_polygon:
            if is_clockwise(points):
                points.reverse()
            start = rng.between(0, count - 1)
            points = points[start:] + points[:start]
        own = box_of(points)
        left = self._place(self._figure.x, x_span, own.width)
        bottom = self._place(self._figure.y, y_span, own.height)
        return [(left + x, bottom + y) for x, y in points]

    def _has_room(self, count: int, box: Box) -> bool:
        return has_room(self._figure.strictest, count, *box)

    def _within_reach(self, count: int, x_span: Span, y_span: Span) -> tuple[Span, Span]:
        """Keep as near to zero as the recipe asks, and as the figure's count allows."""
        reach = self._recipe.reach
        while reach:
            near_x = Span(*values.window(*x_span, reach))
            near_y = Span(*values.window(*y_span, reach))
            if self._has_room(count, _box(near_x, near_y)):
                return near_x, near_y
            reach *= 2
        return x_span, y_span

    def _sized(self, count: int, box: Box) -> list[Point]:
        """Fill the box or a part of it, or else begin with a figure that is crowded."""
        rng = self._rng
        if self._style in _CORNERS:
            return self._shape(count, self._crowded(count, box))
        if self._style is values.uniform or min(box) == 0:
            return self._shape(count, box)
        extent = rng.choice(("all", "all", "all", "part", "part", "tight", "stretched", "sheared"))
        if extent == "all":
            return self._shape(count, box)
        if extent == "part":
            part = Box(rng.between(1, box.width), rng.between(1, box.height))
            return self._shape(count, part if self._has_room(count, part) else box)
        points = flipped(rng, self._shape(count, self._crowded(count, box)))
        if extent == "tight":
            return points
        return stretched(points, box) if extent == "stretched" else sheared(points, box)

    def _crowded(self, count: int, box: Box) -> Box:
        """Return a part of a box that has little more room than is needed."""
        side = 1
        while True:
            part = Box(min(side, box.width), min(side, box.height))
            if self._has_room(count, part):
                return part
            side *= 2

    def _shape(self, count: int, box: Box) -> list[Point]:
        rng = self._rng
        if count < 3:
            return [(rng.between(0, box.width), rng.between(0, box.height)) for _ in range(count)]
        if self._figure.strictest == "convex":
            return convex_polygon(rng, count, box)
        if self._figure.strictest == "polygon":
            return simple_polygon(rng, count, box)
        points = scattered_points(rng, count, box)
        return polygon_through(rng, points) if self._figure.is_polygon else points

    def _place(self, axis: Variable, span: Span, extent: int) -> int:
        """Choose the least coordinate of a figure."""
        last = span.high - extent
        is_upper = self._recipe.pins.get(axis.name, _CORNERS.get(self._style))
        if is_upper is not None:
            return last if is_upper else span.low
        anywhere = self._rng.between(span.low, last)
        about_zero = min(max(-extent // 2, span.low), last)
        return self._rng.choice((span.low, last, anywhere, anywhere, about_zero))


def _box(x_span: Span, y_span: Span) -> Box:
    return Box(x_span.high - x_span.low, y_span.high - y_span.low)
