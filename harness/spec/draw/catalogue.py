"""The kinds of input that suit a spec, each with a name and a sentence that says what it is."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, partial
from itertools import cycle, islice
from typing import NamedTuple

from harness.authoring.rng import Rng
from harness.data.orders import in_turns
from harness.model.spec import NO_HINTS, Hints
from harness.spec.analysis.bounds import label_of
from harness.spec.analysis.needs import Bound, Graph
from harness.spec.draw.aimed import Aimed
from harness.spec.draw.generator import Drawn, Generator
from harness.spec.draw.recipe import Recipe, Split
from harness.spec.draw.shapes import Shapes
from harness.spec.edit.ties import free_integers
from harness.spec.syntax.description import Code, Repeat
from harness.spec.traits import listings, registry, twins, values
from harness.spec.traits.combinations import Combination
from harness.spec.traits.roles import roles_of
from harness.spec.traits.trait import Role, Showcase, Size, Trait

# Up to this many values, a largest input is as cheap as any other.
CHEAP_VALUES = 3000
# At least this part of a test set is left to chance.
_RANDOM_SHARE = 0.5
# However many bounds there are, a set has a few cases with a shape, such as a path and a star.
_FEWEST_SHAPED, _CASES_FOR_A_SHAPE = 6, 5
# This part of those is chosen among many candidates.
_SIFTED_SHARE = 0.75
_SHOWCASES = {trait.showcase.name for trait in registry.TRAITS if trait.showcase}


class Kind(NamedTuple):
    name: str
    purpose: str
    # One for each of its cases.
    recipes: tuple[Recipe, ...]
    # What makes an input of a recipe, if it is not the generator alone.
    maker: Callable[[Recipe, Rng, Hints], Drawn] | None = None
    # Whether its cases are chosen by the reference's answers. The recipes serve if there are none.
    is_sifted: bool = False

    @property
    def is_attack(self) -> bool:
        return any(recipe.trait.attack for recipe in self.recipes)

    def with_count(self, count: int) -> "Kind":
        return self._replace(recipes=tuple(islice(cycle(self.recipes), count)))


def _kind(name: str, purpose: str, *recipes: Recipe) -> Kind:
    return Kind(name, purpose, recipes)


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
_RARE = Kind(
    "rare",
    "A small input with a rare kind of answer, or one edit away from it, or at a special value.",
    (*SMALL.recipes, *SMALL_WIDE.recipes, *MEDIUM.recipes, *TINY.recipes),
    is_sifted=True,
)

_LEAST = _kind(
    "least",
    "Every size and every value is about as small as it can be.",
    Recipe(Size.LEAST, Trait("least", style=values.least)),
)
_GREATEST = _kind(
    "greatest",
    "Every size and every value is about as large as it can be.",
    Recipe(Size.MOST, Trait("greatest", style=values.greatest), split=Split.ONE),
)
_SHUFFLED = Trait("shuffled", listing=listings.relabelled)
_LARGEST = _kind(
    "largest",
    "The sizes are the greatest, and the values are random.",
    Recipe(Size.MOST, _SHUFFLED._replace(style=values.uniform, form="uniform"), split=Split.ONE),
)
_MANY_TESTS = _kind(
    "many-tests",
    "There are as many tests as can be, all small.",
    Recipe(Size.MOST, split=Split.MANY),
)
_UNEVEN_TESTS = _kind(
    "uneven-tests",
    "One large test stands among small ones.",
    Recipe(Size.MOST, split=Split.UNEVEN),
)

# Those that are aimed at a program. Where the aim cannot be met, the recipe is drawn as it is.
_TIED = _kind(
    "tied",
    "Some values add or multiply up to zero, to another value, or to a constant of the source.",
    *(*SMALL.recipes, *SMALL_WIDE.recipes) * 3,
    *(*MEDIUM.recipes, *MEDIUM_WIDE.recipes, *MIDDLING.recipes),
)
_AT_EITHER_END = Trait("at either end", style=values.either_end)
_CORNERS = _kind(
    "corners",
    "The values of each name are all at or near one end of their range.",
    Recipe(Size.SMALL, _AT_EITHER_END),
    Recipe(Size.MEDIUM, _AT_EITHER_END),
    Recipe(Size.MIDDLING, _AT_EITHER_END),
)
_AMONG_CONSTANTS = Trait("among the constants", style=values.among_constants)
_CONSTANTS = _kind(
    "constants",
    "Many values are at or beside the numbers in the source.",
    Recipe(Size.TINY, _AMONG_CONSTANTS),
    Recipe(Size.SMALL, _AMONG_CONSTANTS),
)
_COLLIDING = _kind(
    "against-hash",
    "Different pieces have the same polynomial hash, for a base and a modulus in the source.",
    *MEDIUM.recipes,
)
_OVERFLOWING = _kind(
    "against-overflowing-hash",
    "Thue-Morse words differ, but have the same polynomial hash modulo 2^64 for every base.",
    *MEDIUM.recipes,
)
_RESERVED = _kind(
    "against-reserved-map",
    "The values fall into one bucket of an unordered_map that was given its size with reserve.",
    *_LARGEST.recipes,
)
_EVERY_HINT = Hints(numbers=(1,), has_unordered_table=True)
_SHORTEST_TWINS, _BLOCKS_TO_SEARCH = 7, 16


class Catalogue:
    def __init__(self, generator: Generator) -> None:
        self._generator = generator
        self._blueprint = generator.blueprint
        self._description = generator.blueprint.description
        self.is_cheap = generator.most_values <= CHEAP_VALUES
        # Every role that some name has.
        self._roles = Role.NONE
        for variable in self._description.variables.values():
            self._roles |= roles_of(self._blueprint, variable)
        self.shapes = cache(partial(Shapes, generator))
        self._aimed = Aimed(generator)

    @property
    def needed_cases(self) -> int:
        """How many cases it takes to reach every bound."""
        return sum(len(kind.recipes) for kind in (*self._extremes(), *self._bounds()))

    def test_set(self, count: int, sifts: bool = False) -> list[Kind]:
        """Share out so many cases. The extremes and the bounds come first, if there are few.

        `sifts` says whether some may be chosen by what the reference answers.
        """
        shaped = min(_FEWEST_SHAPED, count // _CASES_FOR_A_SHAPE)
        room = max(int(count * (1 - _RANDOM_SHARE)), self.needed_cases + shaped)
        room = min(room, count)
        chosen = []
        used = 0
        for kind in self.directed():
            share = min(len(kind.recipes), room - used)
            chosen.append(kind.with_count(share))
            used += share
        rare = int((count - used) * _SIFTED_SHARE) if sifts else 0
        chosen.append(_RARE.with_count(rare))
        turns = list(islice(cycle(self._random_turns(sifts)), count - used - rare))
        for kind in RANDOM:
            chosen.append(kind.with_count(turns.count(kind)))
        return [kind for kind in chosen if kind.recipes]

    def is_heavy(self, kind: Kind) -> bool:
        """Whether its inputs may be large enough to exhaust time or memory."""
        is_large = any(recipe.size in (Size.LARGE, Size.MOST) for recipe in kind.recipes)
        return is_large and not self.is_cheap

    def directed(self) -> list[Kind]:
        """Return every kind that is not left to chance."""
        return [*self._extremes(), *self._bounds(), *self._adversarial()]

    def aimed(self, hints: Hints) -> list[Kind]:
        """Return what a search tries on a program. One that stands several times is tried more."""
        integers = len(free_integers(self._blueprint))
        sorts = []
        if integers:
            sorts.append([_TIED._replace(maker=self._aimed.tied)] * 4)
        if integers and hints.numbers:
            sorts.append([_CONSTANTS] * 2)
        if integers > 1:
            sorts.append([_CORNERS] * 2)
        if self._aimed.has_room(_SHORTEST_TWINS):
            # There are many bases and moduli to guess at, but only texts are often hashed.
            is_likely = Role.TEXT in self._roles and twins.prime_moduli(hints.numbers)
            colliding = _COLLIDING._replace(maker=self._aimed.colliding)
            sorts.append([colliding] * (5 if is_likely else 1))
        if self._aimed.has_room(twins.SHORT_THUE_MORSE_LENGTH):
            sorts.append([_OVERFLOWING._replace(maker=self._aimed.thue_morse)])
        if not self.is_cheap:
            sorts.append(self._showcases([registry.AGAINST_PYPY]))
        if not self.is_cheap and hints.has_unordered_table and Role.KEYS in self._roles:
            sorts.append([_RESERVED._replace(maker=self._aimed.against_reserved)])
        return in_turns(sorts)

    def every_kind(self) -> list[Kind]:
        return [*self.directed(), *RANDOM, _RARE, *self.aimed(_EVERY_HINT)]

    def _random_turns(self, sifts: bool) -> tuple[Kind, ...]:
        if not self._blueprint.sizes:
            return SMALL_WIDE, SMALL, SMALL_WIDE, MEDIUM, SMALL_WIDE, TINY
        if self._has_tests_or_queries():
            return PACKED, MEDIUM, PACKED, LARGE, PACKED, SMALL, MIDDLING, MEDIUM_WIDE, PACKED, TINY
        if sifts:
            # The smallest inputs are among the candidates.
            return MEDIUM, PACKED, MEDIUM_WIDE, LARGE, MIDDLING, SMALL, MEDIUM, SMALL_WIDE
        return SMALL, MEDIUM, PACKED, SMALL_WIDE, LARGE, TINY, MIDDLING, SMALL, MEDIUM_WIDE, MEDIUM

    def _has_tests_or_queries(self) -> bool:
        """Whether the last turns have sizes or kinds of their own, or follow another list."""
        description = self._description
        *_, last = (node for node in description.layout if not isinstance(node, Code))
        if not isinstance(last, Repeat):
            return False
        own = [one for one in description.variables.values() if one.level is last.level]
        for variable in own:
            if self._blueprint.needs[variable.name].graph:
                return False
            is_a_count = variable.name in self._blueprint.sizes and not variable.is_implied
            if variable.is_kind or is_a_count:
                return True
        outermost = [
            level for level in description.levels.values() if level.parent is description.root
        ]
        return len(outermost) > 1

    def _extremes(self) -> list[Kind]:
        kinds = [_LEAST, _GREATEST]
        if self._blueprint.sizes:
            kinds.append(_LARGEST)
        if self._blueprint.test_counts:
            kinds += [_MANY_TESTS, _UNEVEN_TESTS]
        return kinds

    def _bounds(self) -> Iterator[Kind]:
        by_name: dict[str, list[Bound]] = {}
        for bound in self._blueprint.bounds:
            # Some file systems would take `n-low` and `N-low` for one name.
            by_name.setdefault(_name_of(bound).lower(), []).append(bound)
        for bounds in by_name.values():
            labels = " or ".join(label_of(self._description, bound) for bound in bounds)
            purpose = f"It goes as far as the rules allow toward {labels}."
            if bounds[0].variable in self._description.made:
                purpose = f"It has {labels}, if the spec's own function came upon that."
            yield _kind(_name_of(bounds[0]), purpose, *map(self._toward, bounds))

    def _toward(self, bound: Bound) -> Recipe:
        is_large = bound.upper and bound.variable.name in self._blueprint.sizes
        return Recipe(Size.LARGE if is_large else Size.SMALL, goal=bound)

    def _adversarial(self) -> list[Kind]:
        """The sorts take turns, so that a small set has some of each."""
        graphs = [needs.graph for needs in self._blueprint.needs.values() if needs.graph]
        sorts = [
            list(self._graphs(graphs[0])) if graphs else [],
            self._showcases(registry.STRUCTURES),
            self._combined(self.shapes(NO_HINTS).combinations.of_state()),
            self._thue_morse,
            self._opposites(),
            self._showcases(registry.ARRANGEMENTS),
            self._showcases(registry.STYLES),
        ]
        if not self.is_cheap:
            combinations = self.shapes(NO_HINTS).combinations
            lists = self._combined(combinations.of_lists())
            sorts.append(self._showcases(registry.COLLISIONS) + lists)
            sorts += map(self._combined, combinations.of_structures())
        return in_turns(sorts)

    def _opposites(self) -> list[Kind]:
        """Sums of differences are greatest where one name is low and the next is high."""
        names = []
        for variable in free_integers(self._blueprint):
            if not self._blueprint.is_index(variable):
                names.append(variable.name)
        if len(names) < 2:
            return []
        low = Trait("low", style=values.near_least)
        high = Trait("high", style=values.near_greatest)
        recipes = []
        for ends in ((low, high), (high, low)):
            by_name = dict(zip(names, cycle(ends), strict=False))
            recipes.append(Recipe(Size.MOST, split=Split.ONE, by_name=by_name))
        purpose = "The sizes are the greatest, and the names are low and high in turn."
        return [_kind("opposites", purpose, *recipes)]

    @cached_property
    def _thue_morse(self) -> list[Kind]:
        """One case has texts of one length, and a second a word to search in a longer text."""
        if Role.TEXT not in self._roles:
            return []
        count = len(self._aimed.twinned.sequences)
        layouts = {"thue-morse": [2] * count}
        if count > 1:
            layouts["thue-morse-word"] = [_BLOCKS_TO_SEARCH] + [1] * (count - 1)
        kinds = []
        for name, blocks in layouts.items():
            if self._aimed.allows_thue_morse(blocks):
                maker = partial(self._aimed.thue_morse_in, blocks)
                kinds.append(_OVERFLOWING._replace(name=name, maker=maker))
        return kinds

    def _showcases(self, traits: Iterable[Trait]) -> list[Kind]:
        kinds = []
        for trait in traits:
            if trait.showcase and trait.showcase.needs & self._roles:
                kinds.append(_showing(trait, trait.showcase))
        return kinds

    def _combined(self, combinations: list[Combination]) -> list[Kind]:
        recipe = self.shapes(NO_HINTS).recipe
        return [_kind(name, purpose, recipe(shape)) for name, purpose, shape in combinations]

    def _graphs(self, graph: Graph) -> Iterator[Kind]:
        is_tree = "tree" in graph.rules
        sentence = "The tree {}." if is_tree else "The graph {}, as far as its edges allow."
        roles = roles_of(self._blueprint, graph.start)
        for trait in registry.FORMS:
            if not (trait.showcase and trait.showcase.needs & roles):
                continue
            ways: list[listings.Listing] = [listings.relabelled]
            if trait.form in ("path", "star"):
                ways.append(listings.as_built)
            listed = [trait._replace(listing=way) for way in ways]
            recipes = [Recipe(trait.showcase.size, one, split=Split.ONE) for one in listed]
            yield _kind(trait.showcase.name, sentence.format(trait.words), *recipes)
        counts = [name for name in graph.start.level.count.names if name in self._blueprint.sizes]
        if counts and not is_tree:
            dense = Recipe(Size.MIDDLING, pins={counts[-1]: True})
            yield _kind("dense", "The graph has as many edges as it can.", dense)
            sparse = Recipe(Size.MOST, _SHUFFLED, split=Split.ONE, pins={counts[-1]: False})
            yield _kind("sparse", "The graph has as few edges as it can.", sparse)


def _showing(trait: Trait, showcase: Showcase) -> Kind:
    function = trait.attack or trait.order or trait.style
    purpose = showcase.purpose or function.__doc__ or ""
    is_largest = showcase.size is Size.MOST
    if is_largest and trait.style is None:
        # Values that are spread out leave an order or an attack the most to work with.
        trait = trait._replace(style=values.uniform)
    # An order shows best in one long list.
    split = Split.ONE if is_largest or trait.order else None
    return _kind(showcase.name, purpose, Recipe(showcase.size, trait, split=split))


def _name_of(bound: Bound) -> str:
    word = "-".join(re.findall(r"\w+", bound.variable.label, re.ASCII)) or "value"
    name = f"{word}-high" if bound.upper else f"{word}-low"
    # The user may call a value `largest`, and all families share one folder.
    return f"bound-{name}" if name.lower() in _SHOWCASES else name
