"""Making the inputs of a shape, at any part of the greatest size, and saying what they are like."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from harness.authoring.rng import Rng
from harness.data.orders import in_turns
from harness.model.shapes import UNIFORM, Outline, Shape, ShapeSpace, combined
from harness.model.spec import NO_HINTS, Hints
from harness.spec.analysis.needs import Unmet
from harness.spec.check.table import Table
from harness.spec.draw.generator import Drawn, Generator, RarelyMet
from harness.spec.draw.recipe import Recipe, Split
from harness.spec.traits import registry
from harness.spec.traits.combinations import Combinations
from harness.spec.traits.reserved import reserved_traits
from harness.spec.traits.roles import node_counts
from harness.spec.traits.trait import Size, Trait

# Few enough to make in a tenth of a second, and enough for a quadratic time to stand out.
_CHEAP_VALUES = 60_000
# Code runs turn by turn, which takes several times as long.
_CHEAP_VALUES_WITH_STATE = 30_000
_SLOW_TO_MAKE_SCALE = 0.2
_SCALE_STEP = 0.8
_LEAST_SCALE = 0.001
# A size up to this, beside a greater one, is a parameter of the problem, and is not scaled.
_PARAMETER = 30


class Shapes:
    def __init__(self, generator: Generator, hints: Hints = NO_HINTS) -> None:
        self._generator = generator
        self._blueprint = blueprint = generator.blueprint
        self._variables = blueprint.description.variables
        self._traits = {
            name: registry.traits_of(blueprint, variable)
            for name, variable in self._variables.items()
        }
        # The shapes that are aimed at the program's own hash tables.
        self._aimed: list[list[Shape]] = []
        for name, variable in self._variables.items():
            aimed = reserved_traits(blueprint, variable, hints)
            self._traits[name].update({trait.words: trait for trait in aimed})
            self._aimed.append([((name, trait.words),) for trait in aimed])
        self.combinations = Combinations(blueprint, self._traits)
        self._greatest_sizes = cache(self._draw_greatest_sizes)

    def space(self) -> ShapeSpace:
        combinations = self.combinations
        named = [combinations.of_state(), *combinations.of_structures(), combinations.of_lists()]
        sorts = [[combination.shape for combination in sort] for sort in named]
        sorts = [list(combinations.of_queries()), *sorts, list(combinations.of_points())]
        shapes = in_turns(self._aimed) + in_turns(sorts)
        shapes += in_turns(map(self._singles, self._traits))
        shapes += self.combinations.others()
        different = dict.fromkeys(shape for shape in shapes if shape != UNIFORM)
        has_state = any(code.level.parent for code in self._blueprint.description.code)
        cheap_values = _CHEAP_VALUES_WITH_STATE if has_state else _CHEAP_VALUES
        scale = 1.0
        while scale > _LEAST_SCALE and self._values_at(scale) > cheap_values:
            scale *= _SCALE_STEP
        is_slow_to_make = has_state and scale < _SLOW_TO_MAKE_SCALE
        return ShapeSpace(tuple(different), scale, is_slow_to_make)

    def _singles(self, name: str) -> list[Shape]:
        """Return the shapes in which only this name is unusual."""
        _, *unusual = self._traits[name].values()
        if not self._blueprint.needs[name].graph:
            # A listing does nothing without a graph to list.
            unusual = [trait for trait in unusual if not trait.listing]
        return [((name, trait.words),) for trait in unusual]

    def _trait(self, shape: Shape, name: str) -> Trait:
        traits = self._traits[name]
        usual = next(iter(traits))
        return traits[dict(shape).get(name, usual)]

    def _values_at(self, scale: float) -> int:
        try:
            attempt = self._generator.sizes_only(self.recipe(UNIFORM, scale))
        except Unmet:
            return 0
        return attempt.values + attempt.letters

    def recipe(self, shape: Shape, scale: float = 1) -> Recipe:
        by_name = {name: self._trait(shape, name) for name in self._traits}
        caps = {}
        if scale < 1:
            caps = self._scaled(self._greatest_sizes(self._about_sizes(shape)), scale)
            for name in caps.keys() & self._blueprint.sizes:
                by_name[name] = self._traits[name][registry.GREATEST]
            caps = self._scaled_node_counts(scale) | caps
        return Recipe(Size.MOST, split=Split.ONE, by_name=by_name, caps=caps)

    def make(self, shape: Shape, scale: float, rng: Rng) -> Drawn:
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
        parts = [*self._words_for_sizes(sizes, table), *self._words_for_values(shape)]
        leading = max(sizes, key=sizes.__getitem__, default=None)
        if leading is None:
            return Outline(", ".join(parts))
        return Outline(", ".join(parts), self._variables[leading].label, sizes[leading])

    def _words_for_sizes(self, sizes: dict[str, int], table: Table) -> Iterator[str]:
        for name, size in sizes.items():
            if name in self._blueprint.sizes and len(self._traits[name]) > 1:
                sign = "=" if len(set(table.columns[name])) == 1 else "up to"
                yield f"{self._variables[name].label} {sign} {size}"

    def _words_for_values(self, shape: Shape) -> Iterator[str]:
        chosen = dict(shape).keys() - self._blueprint.sizes
        if not chosen:
            yield "random values" if self._blueprint.sizes else "large values"
        graphs = self._blueprint.graphs
        # The second end of a graph that has a form is drawn with the first, and is only listed.
        formed = {graph.end for name, graph in graphs.items() if self._trait(shape, name).form}
        for name, variable in self._variables.items():
            if name not in chosen:
                continue
            trait = self._trait(shape, name)
            if trait.form:
                yield f"the graph {variable.label} {graphs[name].end.label} {trait.words}"
            elif trait.listing and variable in formed:
                yield f"edges {trait.words}"
            elif not trait.listing and variable not in formed:
                yield f"{variable.label} {trait.words}"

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

    def _scaled_node_counts(self, scale: float) -> dict[str, int]:
        """A number of nodes may count no list. It goes with the edges, to keep a graph as dense."""
        blueprint = self._blueprint
        scaled = {}
        for graph in blueprint.graphs.values():
            for variable in node_counts(blueprint, graph):
                highs = [high.value for high in blueprint.needs[variable.name].highs]
                most = min((high.function() for high in highs if not high.names), default=0)
                if most > _PARAMETER and variable.name not in blueprint.sizes:
                    scaled[variable.name] = max(round(most * scale), _PARAMETER)
        return scaled

    def _scaled(self, sizes: dict[str, int], scale: float) -> dict[str, int]:
        """Scale the greatest size and those beside it. Any others, such as of tests, stay."""
        leading = max(sizes, key=sizes.__getitem__, default=None)
        scaled = dict(sizes)
        for name, size in sizes.items():
            is_beside = leading and self._variables[name].level is self._variables[leading].level
            if name == leading or (is_beside and size > _PARAMETER):
                scaled[name] = max(round(size * scale), 1)
        return scaled
