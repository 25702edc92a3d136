"""Making the inputs of a shape, at any part of the greatest size, and saying what they are like."""

from __future__ import annotations

from functools import cache
from itertools import zip_longest

from harness.authoring.rng import Rng
from harness.model.shapes import UNIFORM, Outline, Shape, ShapeSpace, combined
from harness.spec.analysis.needs import Unmet
from harness.spec.check.table import Table
from harness.spec.draw.generator import Generator, RarelyMet
from harness.spec.traits import registry
from harness.spec.traits.combinations import KnownShapes
from harness.spec.traits.recipe import Recipe, Size, Split

# Few enough to make in a tenth of a second, and enough for a quadratic time to stand out.
_CHEAP_VALUES = 60_000
_SCALE_STEP, _LEAST_SCALE = 0.8, 0.001
# A size up to this, beside a greater one, is a parameter of the problem, and is not scaled.
_PARAMETER = 30


class Shapes:
    def __init__(self, generator: Generator) -> None:
        self._generator = generator
        self._blueprint = blueprint = generator.blueprint
        self._variables = blueprint.description.variables
        self._traits = {
            name: registry.traits_of(blueprint, variable)
            for name, variable in self._variables.items()
        }
        self.known = KnownShapes(blueprint, self._traits)
        self._greatest_sizes = cache(self._draw_greatest_sizes)

    def space(self) -> ShapeSpace:
        sorts = (*self.known.structures(), self.known.lists())
        telling = [known.shape for sort in sorts for known in sort]
        by_name = [
            [((name, words),) for words in list(own)[1:] if self._stands_alone(name, words)]
            for name, own in self._traits.items()
        ]
        singles = [shape for turn in zip_longest(*by_name) for shape in turn if shape]
        shapes = dict.fromkeys(filter(None, [*telling, *singles, *self.known.others()]))
        scale = 1.0
        while scale > _LEAST_SCALE and self._values_at(scale) > _CHEAP_VALUES:
            scale *= _SCALE_STEP
        return ShapeSpace(tuple(shapes), scale)

    def _stands_alone(self, name: str, words: str) -> bool:
        """Whether a trait does anything by itself. A listing needs a graph to list."""
        return self._traits[name][words].in_order is None or bool(self._blueprint.needs[name].graph)

    def _values_at(self, scale: float) -> int:
        try:
            drawing = self._generator.sizes_only(self.recipe(UNIFORM, scale))
        except Unmet:
            return 0
        return drawing.values + drawing.letters

    def recipe(self, shape: Shape, scale: float = 1) -> Recipe:
        chosen = dict(shape)
        by_name = {
            name: own[chosen.get(name, next(iter(own)))] for name, own in self._traits.items()
        }
        caps = {}
        if scale < 1:
            caps = self._scaled(self._greatest_sizes(self._about_sizes(shape)), scale)
            for name in caps.keys() & self._blueprint.sizes:
                by_name[name] = self._traits[name][registry.GREATEST]
        return Recipe(Size.MOST, split=Split.ONE, by_name=by_name, caps=caps)

    def make(self, shape: Shape, scale: float, rng: Rng) -> Table:
        """Where the rules do not let the other values be at their greatest, they are random."""
        try:
            return self._generator.make(self.recipe(shape, scale), rng)
        except RarelyMet:
            free = [name for name, own in self._traits.items() if registry.RANDOM in list(own)[1:]]
            looser = combined(tuple((name, registry.RANDOM) for name in free), shape)
            if looser == shape:
                raise
            return self._generator.make(self.recipe(looser, scale), rng)

    def outline(self, shape: Shape, table: Table) -> Outline:
        """Describe an input of a shape, as in "n = 200000, a descending"."""
        sizes = self._sizes_in(table)
        parts = []
        for name, size in sizes.items():
            if name in self._blueprint.sizes and len(self._traits[name]) > 1:
                sign = "=" if len(set(table.columns[name])) == 1 else "up to"
                parts.append(f"{self._variables[name].label} {sign} {size}")
        chosen = dict(shape)
        ends = {graph.end.name: graph for graph in self._blueprint.graphs.values()}
        for name, variable in self._variables.items():
            words = chosen.get(name)
            if words is None or name in self._blueprint.sizes:
                continue
            trait = self._traits[name][words]
            if trait.shape:
                end = self._blueprint.graphs[name].end
                parts.append(f"the graph {variable.label} {end.label} {words}")
            elif trait.in_order is None:
                is_overruled = name in ends and self._is_a_graph(ends[name].start.name, chosen)
                parts += [] if is_overruled else [f"{variable.label} {words}"]
            elif self._is_a_graph(ends[name].start.name, chosen):
                parts.append(f"edges {words}")
        if not chosen.keys() - self._blueprint.sizes:
            parts.append("random values" if self._blueprint.sizes else "large values")
        leading = max(sizes, key=sizes.__getitem__, default=None)
        if leading is None:
            return Outline(", ".join(parts))
        return Outline(", ".join(parts), self._variables[leading].label, sizes[leading])

    def _is_a_graph(self, start: str, chosen: dict[str, str]) -> bool:
        own = self._traits[start]
        return own[chosen.get(start, next(iter(own)))].shape is not None

    def _about_sizes(self, shape: Shape) -> Shape:
        return tuple((name, words) for name, words in shape if name in self._blueprint.sizes)

    def _draw_greatest_sizes(self, shape: Shape) -> dict[str, int]:
        try:
            return self._sizes_in(self._generator.sizes_only(self.recipe(shape)).table)
        except Unmet:
            return {}

    def _sizes_in(self, table: Table) -> dict[str, int]:
        """Return the greatest value of each size. Where there is none, the integers stand in."""
        names = self._blueprint.sizes or {
            name
            for name, variable in self._variables.items()
            if variable.is_integer and variable.level.parent is None
        }
        return {
            name: max(filter(None, column), default=0)
            for name, column in table.columns.items()
            if name in names
        }

    def _scaled(self, sizes: dict[str, int], scale: float) -> dict[str, int]:
        """Scale the greatest size and those beside it. Any others, such as of tests, stay."""
        leading = max(sizes, key=sizes.__getitem__, default=None)
        scaled = dict(sizes)
        for name, size in sizes.items():
            is_beside = leading and self._variables[name].level is self._variables[leading].level
            if name == leading or (is_beside and size > _PARAMETER):
                scaled[name] = max(round(size * scale), 1)
        return scaled
