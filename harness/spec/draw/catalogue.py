"""The kinds of input that suit a spec, each with a name and a sentence that says what it is."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import cycle, islice, zip_longest
from typing import NamedTuple

from harness.spec.analysis.bounds import label_of
from harness.spec.draw.generator import Generator
from harness.spec.draw.shapes import Shapes
from harness.spec.traits import collisions, graphs, orders, values
from harness.spec.traits.combinations import Hurting
from harness.spec.traits.recipe import Recipe, Size, Split

# Up to this many values, a largest input is as cheap as any other.
CHEAP_VALUES = 3000
# At least this part of a test set is left to chance.
_RANDOM_SHARE = 0.5


class Kind(NamedTuple):
    name: str
    purpose: str
    # One for each of its cases.
    recipes: tuple[Recipe, ...]

    @property
    def is_attack(self) -> bool:
        return any(recipe.attack for recipe in self.recipes)


def _kind(name: str, purpose: str, *recipes: Recipe) -> Kind:
    return Kind(name, purpose, recipes)


def _described(function: Callable[..., object], recipe: Recipe, prefix: str = "") -> Kind:
    name = function.__name__.replace("_", "-")
    return _kind(prefix + name, " ".join((function.__doc__ or "").split()), recipe)


# Random inputs, from the easiest for a brute force to the hardest.
TINY = _kind("tiny", "A tiny input, with values near zero.", Recipe(Size.TINY, reach=4))
SMALL = _kind("small", "A small input, with small values.", Recipe(Size.SMALL, reach=12))
MEDIUM = _kind("medium", "A few dozen values, none of them large.", Recipe(Size.MEDIUM, reach=150))
SMALL_WIDE = _kind("small-wide", "A small input, with values of any size.", Recipe(Size.SMALL))
MEDIUM_WIDE = _kind("medium-wide", "A few dozen values, of any size.", Recipe(Size.MEDIUM))
MIDDLING = _kind("middling", "Up to a few thousand values.", Recipe(Size.MIDDLING))
PACKED = _kind(
    "packed",
    "Hundreds of small tests, queries or values.",
    Recipe(Size.PACKED, reach=6),
    Recipe(Size.PACKED),
    Recipe(Size.PACKED, reach=40),
)
LARGE = _kind("large", "A large input, each part of it in a style of its own.", Recipe(Size.LARGE))
RANDOM = (TINY, SMALL, MEDIUM, SMALL_WIDE, MEDIUM_WIDE, MIDDLING, PACKED, LARGE)


class Catalogue:
    def __init__(self, generator: Generator) -> None:
        self._generator = generator
        self._blueprint = generator.blueprint
        self._description = generator.blueprint.description
        self.is_cheap = generator.most_values <= CHEAP_VALUES
        variables = self._description.variables.values()
        self._values = [one for one in variables if one.name not in self._blueprint.sizes]
        self._values = [one for one in self._values if not self._blueprint.needs[one.name].graph]
        self._lists = [one for one in self._values if one.pattern or one.level.parent]

    @cached_property
    def shapes(self) -> Shapes:
        return Shapes(self._generator)

    @property
    def needed_cases(self) -> int:
        """How many cases it takes to reach every bound."""
        return sum(len(kind.recipes) for kind in (*self._extremes(), *self._bounds()))

    def test_set(self, count: int) -> list[Kind]:
        """Share out so many cases. The extremes and the bounds come first, if there are few."""
        room = max(int(count * (1 - _RANDOM_SHARE)), self.needed_cases)
        chosen = []
        left = min(room, count)
        for kind in self.directed():
            if left:
                chosen.append(kind._replace(recipes=kind.recipes[:left]))
                left -= len(chosen[-1].recipes)
        left = count - sum(len(kind.recipes) for kind in chosen)
        turns = list(islice(cycle(self._random_turns()), left))
        random = [
            kind._replace(recipes=tuple(islice(cycle(kind.recipes), turns.count(kind))))
            for kind in RANDOM
        ]
        return [*chosen, *(kind for kind in random if kind.recipes)]

    def is_heavy(self, kind: Kind) -> bool:
        """Whether its inputs may be large enough to exhaust time or memory."""
        is_large = any(recipe.size in (Size.LARGE, Size.MOST) for recipe in kind.recipes)
        return is_large and not self.is_cheap

    def directed(self) -> list[Kind]:
        """Return every kind that is not left to chance."""
        return [*self._extremes(), *self._bounds(), *self._adversarial()]

    def _random_turns(self) -> tuple[Kind, ...]:
        if not self._blueprint.sizes:
            return SMALL_WIDE, SMALL, SMALL_WIDE, MEDIUM, SMALL_WIDE, TINY
        return SMALL, MEDIUM, PACKED, SMALL_WIDE, LARGE, TINY, MIDDLING, SMALL, MEDIUM_WIDE, MEDIUM

    def _extremes(self) -> Iterator[Kind]:
        least = Recipe(Size.LEAST, style=values.least)
        yield _kind("least", "Every size and every value is about as small as it can be.", least)
        most = Recipe(Size.MOST, style=values.greatest, split=Split.ONE)
        yield _kind("greatest", "Every size and every value is about as large as it can be.", most)
        if not self._blueprint.sizes:
            return
        uniform = replace(most, style=values.uniform, shape="uniform", in_order=False)
        yield _kind("largest", "The sizes are the greatest, and the values are random.", uniform)
        if self._blueprint.test_counts:
            many = Recipe(Size.MOST, split=Split.MANY)
            yield _kind("many-tests", "There are as many tests as can be, all small.", many)
            uneven = Recipe(Size.MOST, split=Split.UNEVEN)
            yield _kind("uneven-tests", "One large test stands among small ones.", uneven)

    def _bounds(self) -> Iterator[Kind]:
        by_name: dict[str, list[Recipe]] = {}
        labels: dict[str, list[str]] = {}
        for bound in self._blueprint.bounds:
            word = "-".join(re.findall(r"\w+", bound.variable.label, re.ASCII)) or "value"
            name = f"{word}-{'high' if bound.upper else 'low'}"
            # Some file systems would take `n-low` and `N-low` for one name.
            name = next((known for known in by_name if known.lower() == name.lower()), name)
            is_large = bound.upper and bound.variable.name in self._blueprint.sizes
            recipe = Recipe(Size.LARGE if is_large else Size.SMALL, goal=bound)
            by_name.setdefault(name, []).append(recipe)
            labels.setdefault(name, []).append(label_of(self._description, bound))
        for name, recipes in by_name.items():
            purpose = f"It goes as far as the rules allow toward {' or '.join(labels[name])}."
            yield _kind(name, purpose, *recipes)

    def _adversarial(self) -> list[Kind]:
        """The sorts take turns, so that a small set has some of each."""
        sorts = (self._graphs(), self._orders(), self._styles(), *self._slow_sorts())
        return [kind for turn in zip_longest(*sorts) for kind in turn if kind]

    def _slow_sorts(self) -> list[list[Kind]]:
        if self.is_cheap:
            return []
        known = self.shapes.known
        lists = [*self._attacks(), *self._hurting(known.lists())]
        return [lists, *map(self._hurting, known.structures())]

    def _hurting(self, sort: list[Hurting]) -> list[Kind]:
        return [_kind(name, purpose, self.shapes.recipe(shape)) for name, purpose, shape in sort]

    def _graphs(self) -> Iterator[Kind]:
        graph = next((needs.graph for needs in self._blueprint.needs.values() if needs.graph), None)
        if graph is None:
            return
        is_tree = "tree" in graph.rules
        edges = [name for name in graph.start.level.count.names if name in self._blueprint.sizes]
        base = Recipe(Size.MOST, split=Split.ONE, in_order=False)
        for shape, words in (graphs.TREES | ({} if is_tree else graphs.GRAPHS)).items():
            if shape == "uniform" or (shape == "disconnected" and graph.is_connected):
                continue
            recipes = [replace(base, shape=shape)]
            if shape in ("path", "star"):
                recipes.append(replace(base, shape=shape, in_order=True))
            purpose = f"The {'tree' if is_tree else 'graph'} is {words}"
            yield _kind(
                shape, f"{purpose}{'' if is_tree else ', as far as its edges allow'}.", *recipes
            )
        if not is_tree and edges:
            dense = Recipe(Size.MIDDLING, pins={edges[-1]: True})
            yield _kind("dense", "The graph has as many edges as it can.", dense)
            sparse = replace(base, pins={edges[-1]: False})
            yield _kind("sparse", "The graph has as few edges as it can.", sparse)

    def _orders(self) -> Iterator[Kind]:
        free = [one for one in self._lists if not self._blueprint.needs[one.name].order]
        may_repeat = any(not self._blueprint.needs[one.name].distinct for one in free)
        large = Recipe(Size.MOST, style=values.uniform, split=Split.ONE)
        if may_repeat:
            yield _described(values.equal, replace(large, style=values.equal))
        for order in orders.REARRANGING[:2] if free else ():
            yield _described(order, replace(large, order=order))
        if may_repeat:
            yield _described(values.few, replace(large, style=values.few), "values-")
        others = (*(orders.REPEATING if may_repeat else ()), *orders.REARRANGING[2:])
        for order in others if free else ():
            yield _described(order, Recipe(Size.MIDDLING, order=order, split=Split.ONE))

    def _styles(self) -> Iterator[Kind]:
        if self._lists:
            least = Recipe(Size.MOST, style=values.least, split=Split.ONE)
            yield _kind(
                "largest-low", "The sizes are the greatest, and the values the least.", least
            )
            yield _described(values.extremes, replace(least, style=values.extremes))
        if any(map(self._blueprint.is_wide, self._values)):
            for style in (values.near_greatest, values.powers, values.magnitudes, values.primes):
                yield _described(style, Recipe(Size.MIDDLING, style=style))
            for style in (values.squares, values.many_divisors, values.echoes):
                yield _described(style, Recipe(Size.MEDIUM, style=style))

    def _attacks(self) -> Iterator[Kind]:
        keys = [one for one in self._lists if self._blueprint.is_wide(one) and one.decimals is None]
        if keys:
            suited = [collisions.attacks_on(self._blueprint.needs[one.name]) for one in keys]
            for attack in max(suited, key=len):
                recipe = Recipe(Size.MOST, style=values.uniform, split=Split.ONE, attack=attack)
                yield _described(attack, recipe, "against-")
