"""What one name of a spec can be like in a large input. Each trait goes by its words."""

from __future__ import annotations

from dataclasses import replace

from harness.spec.analysis.blueprint import Blueprint
from harness.spec.analysis.needs import Graph
from harness.spec.syntax.description import Variable
from harness.spec.traits import collisions, costly, graphs, listings, orders, values
from harness.spec.traits.recipe import Recipe, Size
from harness.spec.traits.values import Style

# The first is the usual one.
Traits = dict[str, Recipe]

LEAST, GREATEST, HALFWAY, ROOT = "least", "greatest", "halfway", "near the root of its greatest"
RANDOM, DESCENDING, ORGAN_PIPE = "random", "descending", "rising and then falling"
SIDE_BY_SIDE, ODD_LAST = "least and greatest in turn", "all equal but for the last"
PRIMES, PERIODIC, PLATEAU = "prime and large", "periodic", "greatest up to halfway"
SHUFFLED, IN_ORDER, BACKWARDS = "with shuffled labels", "in order", "listed backwards"
FLIPPED, FROM_THE_LAST, TO_THE_LAST = (
    "in order with the ends swapped",
    "in order from the last node",
    "in order toward the last node",
)
DETOURS, CHEAP_STEPS = (
    "a little more than the way round",
    "least between neighbours and else random",
)
# Of an alphabet or of choices, only so many are tried one by one.
_MAX_SINGLED_OUT = 8


def _styled(style: Style, order: orders.Order | None = None) -> Recipe:
    return Recipe(Size.MOST, style=style, order=order)


def _arranged(order: orders.Order) -> Recipe:
    return _styled(values.uniform, order)


_ENDS: Traits = {
    GREATEST: _styled(values.greatest),
    HALFWAY: _styled(values.halfway),
    LEAST: _styled(values.least),
}
_SIZES: Traits = _ENDS | {ROOT: _styled(costly.square_root)}
_SORTED: Traits = {
    RANDOM: _styled(values.uniform),
    "ascending": _arranged(orders.ascending),
    DESCENDING: _arranged(orders.descending),
}
_REARRANGED: Traits = _SORTED | {
    ORGAN_PIPE: _arranged(orders.organ_pipe),
    "falling and then rising": _arranged(orders.valley),
    "going up and down in turn": _arranged(orders.zigzag),
}
_REPEATING: Traits = {
    SIDE_BY_SIDE: _arranged(orders.alternating),
    ODD_LAST: _arranged(orders.odd_last),
    "all equal but for the first": _arranged(orders.odd_first),
    "all equal but for the middle": _arranged(orders.odd_middle),
    PERIODIC: _arranged(orders.periodic),
}
_LISTS: Traits = {
    "near the greatest": _styled(values.near_greatest),
    "near the least": _styled(values.near_least),
    "counting up": _styled(costly.counting),
    "counting down": _styled(costly.counting, orders.descending),
    PLATEAU: _styled(costly.plateau),
    "of every magnitude": _styled(values.magnitudes),
}
_NUMBERS: Traits = {
    PRIMES: _styled(costly.large_primes),
    "with the most divisors": _styled(costly.most_divisors),
    "made of two large primes": _styled(costly.semiprimes),
    "ending in many zero bits": _styled(costly.round_in_binary),
}
_ATTACKS: Traits = {
    f"colliding in {table}": Recipe(Size.MOST, style=values.uniform, attack=attack)
    for table, attack in (
        ("C++'s unordered_map", collisions.unordered_map),
        ("Python's dict", collisions.python_dict),
        ("Python's set", collisions.python_set),
    )
}
_TEXTS: Traits = {
    "a Fibonacci word": _arranged(orders.fibonacci),
    "a palindrome": _arranged(orders.palindrome),
    "in runs": _arranged(orders.runs),
}
_LISTINGS: Traits = {
    SHUFFLED: Recipe(Size.MOST, style=values.uniform, in_order=False),
    **{
        words: Recipe(Size.MOST, style=values.uniform, in_order=True, listing=listing)
        for words, listing in (
            (IN_ORDER, None),
            (BACKWARDS, listings.backwards),
            (FLIPPED, listings.flipped),
            (FROM_THE_LAST, listings.from_the_last),
            (TO_THE_LAST, listings.to_the_last),
            ("labelled in order and listed at random", listings.shuffled),
        )
    },
}
_WEIGHTS: Traits = {
    words: Recipe(Size.MOST, style=values.uniform, weights=weights)
    for words, weights in (
        (DETOURS, listings.detours),
        (CHEAP_STEPS, listings.cheap_steps),
        ("the square of each edge's span", listings.squares),
    )
}
_GRAPH_WORDS = graphs.TREES | graphs.GRAPHS | graphs.ROUTES


def forming(shape: str) -> str:
    """Return the words for the trait of a graph's first end."""
    return f"is {_GRAPH_WORDS[shape]}"


def only(choice: object) -> str:
    return f"always {choice}"


def traits_of(blueprint: Blueprint, variable: Variable) -> Traits:
    needs = blueprint.needs[variable.name]
    if variable.name in blueprint.test_counts:
        return _usually(LEAST, _SIZES)
    if variable.name in blueprint.sizes:
        is_implied = any(low.value == high.value for low in needs.lows for high in needs.highs)
        return {GREATEST: _SIZES[GREATEST]} if is_implied else _SIZES
    if variable.pattern:
        return _of_a_text(blueprint.patterns[variable.name].letters())
    if variable.choices:
        return _of_choices(variable)
    traits = {} if needs.graph else _of_a_number(blueprint, variable)
    for graph in blueprint.graphs.values():
        if variable is graph.start:
            traits = traits | _of_a_graph(graph)
        if variable is graph.end:
            traits = traits | _LISTINGS
    return traits


def _usually(words: str, traits: Traits) -> Traits:
    return {words: traits[words]} | traits


def _of_a_number(blueprint: Blueprint, variable: Variable) -> Traits:
    needs = blueprint.needs[variable.name]
    is_wide = blueprint.is_wide(variable) and variable.is_integer
    special = _NUMBERS if is_wide else {}
    if variable.level.parent is None:
        # A window of all of a list, or of none, is often the easiest.
        usual = HALFWAY if any(high.value.names for high in needs.highs) else GREATEST
        return _usually(usual, _SIZES | {RANDOM: _SORTED[RANDOM]} | special)
    traits = {RANDOM: _SORTED[RANDOM]} if needs.order else _REARRANGED
    attacks = {
        words: recipe
        for words, recipe in _ATTACKS.items()
        if is_wide and recipe.attack in collisions.attacks_on(needs)
    }
    traits = traits | _ENDS | attacks | special | _LISTS
    if not (needs.distinct or needs.order):
        traits |= _REPEATING
    if blueprint.graph_before(variable):
        traits |= _WEIGHTS
    return traits


def _of_a_text(letters: str) -> Traits:
    bags = {LEAST: letters[:1], GREATEST: letters[-1:], "of two letters": letters[:2]}
    for letter in letters if len(letters) <= _MAX_SINGLED_OUT else "":
        bags[f"all {letter!r}"] = letter
        bags[f"mostly {letter!r}"] = letters + letter * 4 * len(letters)
    arranged = _SORTED | _REPEATING | _TEXTS
    traits = {words: replace(recipe, letters=letters) for words, recipe in arranged.items()}
    return traits | {words: replace(traits[RANDOM], letters=bag) for words, bag in bags.items()}


def _of_choices(variable: Variable) -> Traits:
    choices = enumerate(variable.choices[:_MAX_SINGLED_OUT])
    singled_out = {only(choice): _styled(costly.only(unit)) for unit, choice in choices}
    if variable.level.parent is None:
        return {RANDOM: _SORTED[RANDOM]} | singled_out
    return _SORTED | singled_out | {SIDE_BY_SIDE: _REPEATING[SIDE_BY_SIDE]}


def _of_a_graph(graph: Graph) -> Traits:
    shapes = list(graphs.TREES if "tree" in graph.rules else _GRAPH_WORDS)
    if graph.is_connected and "disconnected" in shapes:
        shapes.remove("disconnected")
    traits = {
        forming(shape): Recipe(Size.MOST, style=values.uniform, shape=shape) for shape in shapes
    }
    return _usually(forming("uniform"), traits)
