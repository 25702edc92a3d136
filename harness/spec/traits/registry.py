"""Every trait, for `gen`, `stress` and `slowest` alike. A new trait is one entry here.

Within a table, the likeliest to expose a mistake come first.
"""

from itertools import permutations

from harness.spec.analysis.blueprint import Blueprint
from harness.spec.syntax.description import Variable
from harness.spec.traits import (
    collisions,
    costly,
    curves,
    graphs,
    listings,
    orders,
    recalls,
    values,
)
from harness.spec.traits.roles import roles_of
from harness.spec.traits.trait import Role, Showcase, Size, Trait

# The traits of one name, by their words. The first is the usual one.
Traits = dict[str, Trait]

# Those that other modules ask for.
LEAST = "least"
GREATEST = "greatest"
HALFWAY = "halfway"
RANDOM = "random"
ORGAN_PIPE = "rising and then falling"
SIDE_BY_SIDE = "least and greatest in turn"
ODD_LAST = "all equal but for the last"
PRIMES = "prime and large"
PERIODIC = "periodic"
PLATEAU = "greatest up to halfway"
PLATEAU_AT_RANDOM = "greatest up to halfway and then random"
SECOND_GREATEST = "one below the greatest"
QUARTER = "a quarter of its greatest"
PARABOLA = "on a parabola"
ARCH = "on an upturned parabola"
DIAGONAL = "on a straight line"
IN_ORDER = "in order"
BACKWARDS = "listed backwards"
FLIPPED = "in order with the ends swapped"
FROM_THE_LAST = "in order from the last node"
DETOURS = "a little more than the way round"
CHEAP_STEPS = "least between neighbours and else random"
FALSE_STARTS = "greatest from the first node and else a little more than the way round"
NEWEST_FIRST = "the newest first"
OLDEST_FIRST = "the oldest first"
COMING_BACK = "coming back"

# Of an alphabet or of choices, only so many are tried one by one.
_MAX_SINGLED_OUT = 8
_MAX_IN_PHASES = 4

_VALUE = Role.NUMBER | Role.NUMBERS | Role.TEXT | Role.CHOICE | Role.CHOICES
_RANGE = Role.SIZE | Role.NUMBER | Role.NUMBERS
_SORTABLE = Role.UNSORTED_NUMBERS | Role.TEXT | Role.CHOICES
_REPEATABLE = Role.REPEATING_NUMBERS | Role.TEXT


def _largest(name: str, needs: Role, purpose: str = "") -> Showcase:
    return Showcase(name, Size.MOST, needs, purpose)


def _middling(name: str, needs: Role) -> Showcase:
    return Showcase(name, Size.MIDDLING, needs)


def _medium(name: str, needs: Role) -> Showcase:
    return Showcase(name, Size.MEDIUM, needs)


ARRANGEMENTS = (
    Trait(RANDOM, _VALUE | Role.FIGURE | Role.PARENTS | Role.MADE, style=values.uniform),
    Trait("all equal", style=values.equal, showcase=_largest("equal", Role.REPEATING)),
    Trait("ascending", _SORTABLE, _largest("ascending", Role.UNSORTED), order=orders.ascending),
    Trait("descending", _SORTABLE, _largest("descending", Role.UNSORTED), order=orders.descending),
    Trait(ORGAN_PIPE, Role.UNSORTED_NUMBERS, order=orders.organ_pipe),
    Trait("falling and then rising", Role.UNSORTED_NUMBERS, order=orders.valley),
    Trait("of few values", style=values.few, showcase=_largest("values-few", Role.REPEATING)),
    Trait(
        SIDE_BY_SIDE,
        _REPEATABLE | Role.CHOICES,
        _middling("alternating", Role.REPEATING),
        order=orders.alternating,
    ),
    Trait(ODD_LAST, _REPEATABLE, order=orders.odd_last),
    Trait("all equal but for the first", _REPEATABLE, order=orders.odd_first),
    Trait("all equal but for the middle", _REPEATABLE, order=orders.odd_middle),
    Trait(PERIODIC, _REPEATABLE, _middling("periodic", Role.REPEATING), order=orders.periodic),
    Trait("a Fibonacci word", Role.TEXT, order=orders.fibonacci),
    Trait("in runs", Role.TEXT, _middling("runs", Role.REPEATING), order=orders.runs),
    Trait(
        "a palindrome", Role.TEXT, _middling("palindrome", Role.REPEATING), order=orders.palindrome
    ),
    Trait(
        "all equal but for one",
        order=orders.odd_one_out,
        showcase=_middling("odd-one-out", Role.REPEATING),
    ),
    Trait(
        "nearly sorted",
        order=orders.nearly_sorted,
        showcase=_middling("nearly-sorted", Role.UNSORTED),
    ),
    Trait("with one turn", order=orders.peak, showcase=_middling("peak", Role.UNSORTED)),
    Trait(
        "going up and down in turn",
        Role.UNSORTED_NUMBERS,
        _middling("zigzag", Role.UNSORTED),
        order=orders.zigzag,
    ),
)

COLLISIONS = (
    Trait(
        "colliding in C++'s unordered_map",
        Role.KEYS,
        _largest("against-unordered-map", Role.KEYS),
        attack=collisions.unordered_map,
    ),
    Trait(
        "colliding in Python's dict",
        Role.REPEATING_KEYS,
        _largest("against-python-dict", Role.REPEATING_KEYS),
        attack=collisions.python_dict,
    ),
    Trait(
        "colliding in Python's set",
        Role.REPEATING_KEYS,
        _largest("against-python-set", Role.REPEATING_KEYS),
        attack=collisions.python_set,
    ),
)

# A test set has no room for this one, so only the searches try it.
AGAINST_PYPY = Trait(
    "colliding in PyPy's dict",
    Role.REPEATING_KEYS,
    _largest("against-pypy-dict", Role.REPEATING_KEYS),
    attack=collisions.pypy_dict,
)

_LARGEST_LOW = "The sizes are the greatest, and the values the least."
STYLES = (
    Trait(GREATEST, _RANGE, style=values.greatest),
    Trait(HALFWAY, _RANGE, style=values.halfway),
    Trait(LEAST, _RANGE, _largest("largest-low", Role.LIST, _LARGEST_LOW), style=values.least),
    Trait("near the root of its greatest", Role.SIZE | Role.NUMBER, style=costly.square_root),
    Trait(QUARTER, Role.NODES, style=costly.quarter),
    Trait("at the bounds", style=values.extremes, showcase=_largest("extremes", Role.LIST)),
    Trait(PRIMES, Role.WIDE_INTEGER, style=costly.large_primes),
    Trait("with the most divisors", Role.WIDE_INTEGER, style=costly.most_divisors),
    Trait("made of two large primes", Role.WIDE_INTEGER, style=costly.semiprimes),
    Trait("ending in many zero bits", Role.WIDE_INTEGER, style=costly.round_in_binary),
    Trait(
        "near the greatest",
        Role.NUMBERS,
        _middling("near-greatest", Role.WIDE),
        style=values.near_greatest,
    ),
    Trait("near the least", Role.NUMBERS, style=values.near_least),
    Trait("counting up", Role.NUMBERS, style=costly.counting),
    Trait("counting down", Role.NUMBERS, style=costly.counting, order=orders.descending),
    Trait(PLATEAU, Role.NUMBERS, style=costly.plateau),
    Trait(PLATEAU_AT_RANDOM, Role.EARLIER, style=costly.plateau_at_random),
    Trait(SECOND_GREATEST, Role.EARLIER, style=costly.second_greatest),
    Trait("beside powers", style=values.powers, showcase=_middling("powers", Role.WIDE)),
    Trait(
        "of every magnitude",
        Role.NUMBERS,
        _middling("magnitudes", Role.WIDE),
        style=values.magnitudes,
    ),
    Trait("made of primes", style=values.primes, showcase=_middling("primes", Role.WIDE)),
    Trait("beside squares", style=values.squares, showcase=_medium("squares", Role.WIDE)),
    Trait(
        "with many divisors",
        style=values.many_divisors,
        showcase=_medium("many-divisors", Role.WIDE),
    ),
    Trait("like other values", style=values.echoes, showcase=_medium("echoes", Role.WIDE)),
)

WEIGHTS = (
    Trait(DETOURS, Role.WEIGHT, weights=listings.detours),
    Trait(CHEAP_STEPS, Role.WEIGHT, weights=listings.cheap_steps),
    Trait("the square of each edge's span", Role.WEIGHT, weights=listings.squares),
    Trait(FALSE_STARTS, Role.WEIGHT, weights=listings.false_starts),
)

CURVES = (
    Trait(PARABOLA, Role.ORDINATE, curve=curves.parabola),
    Trait(ARCH, Role.ORDINATE, curve=curves.arch),
    Trait(DIAGONAL, Role.ORDINATE, curve=curves.diagonal),
)


def _form(form: str, words: str, suits: Role) -> Trait:
    has_family = form in graphs.TREES + graphs.GRAPHS and form != "uniform"
    return Trait(f"is {words}", suits, _largest(form, suits) if has_family else None, form=form)


FORMS = (
    _form("uniform", "random", Role.START),
    _form("path", "a path", Role.START),
    _form("star", "a star", Role.START),
    _form("two-stars", "two stars whose centres are joined", Role.START),
    _form("binary", "a complete binary tree", Role.START),
    _form("caterpillar", "a path with leaves along it", Role.START),
    _form("broom", "a path that ends in a star", Role.START),
    _form("deep", "random and deep", Role.START),
    _form("spider", "paths of one length from a centre", Role.START),
    _form("cycle", "a cycle", Role.START_OF_NO_TREE),
    _form("grid", "a grid", Role.START_OF_NO_TREE),
    _form("clique", "dense in one part", Role.START_OF_NO_TREE),
    _form("bipartite", "bipartite", Role.START_OF_NO_TREE),
    _form("disconnected", "in several parts", Role.START_OF_PARTS),
    _form("strip", "a long and narrow grid", Role.START_OF_NO_TREE),
    _form("fan", "a path with an edge from its start to each node", Role.START_OF_NO_TREE),
    _form("hub", "a path whose nodes all lead to the centre of a star", Role.START_OF_NO_TREE),
    _form(
        "fan-and-hub", "a fan whose nodes all lead to the centre of a star", Role.START_OF_NO_TREE
    ),
)

LISTINGS = (
    Trait("with shuffled labels", Role.END, listing=listings.relabelled),
    Trait(IN_ORDER, Role.END, listing=listings.as_built),
    Trait(BACKWARDS, Role.END, listing=listings.backwards),
    Trait(FLIPPED, Role.END, listing=listings.flipped),
    Trait(FROM_THE_LAST, Role.END, listing=listings.from_the_last),
    Trait("in order toward the last node", Role.END, listing=listings.to_the_last),
    Trait("labelled in order and listed at random", Role.END, listing=listings.shuffled),
)


def _rooted(form: str, words: str) -> Trait:
    showcase = _largest(f"rooted-{form}", Role.PARENTS, f"The parents make {words}.")
    return Trait(f"making {words}", Role.PARENTS, showcase, tree=form)


_CROWDED = "The most points lie as close together as they can."
STRUCTURES = (
    _rooted("path", "a path"),
    _rooted("star", "a star"),
    _rooted("broom", "a path that ends in a star"),
    _rooted("binary", "a complete binary tree"),
    _rooted("caterpillar", "a path with leaves along it"),
    Trait("crowded", Role.FIGURE, _largest("crowded", Role.FIGURE, _CROWDED), style=values.least),
)

RECALLS = (
    Trait(NEWEST_FIRST, Role.MEMBER, recall=recalls.newest_first),
    Trait(OLDEST_FIRST, Role.MEMBER, recall=recalls.oldest_first),
    Trait(COMING_BACK, Role.MEMBER, recall=recalls.any_member, comeback=0.9),
)

TRAITS = (
    *(*ARRANGEMENTS, *COLLISIONS, AGAINST_PYPY, *STYLES),
    *(*WEIGHTS, *CURVES, *FORMS, *LISTINGS, *STRUCTURES, *RECALLS),
)


def forming(form: str) -> str:
    """Return the words for the trait of a graph's first end."""
    return next(trait.words for trait in FORMS if trait.form == form)


def only(choice: object) -> str:
    return f"always {choice}"


def in_phases(first: object, second: object) -> str:
    return f"first {first} and then {second}"


def in_halves(first: object, second: object) -> str:
    return f"only {first} and then only {second}"


def traits_of(blueprint: Blueprint, variable: Variable) -> Traits:
    """Return what a name can be like in a large input."""
    roles = roles_of(blueprint, variable)
    traits = {}
    for trait in TRAITS:
        if trait.suits & roles:
            traits[trait.words] = trait._replace(style=trait.style or values.uniform)
    needs = blueprint.needs[variable.name]
    if Role.MADE in roles:
        return traits
    if variable.name in blueprint.test_counts:
        return _usually(LEAST, traits)
    if Role.SIZE in roles and needs.is_fixed:
        return {GREATEST: traits[GREATEST]}
    if Role.NUMBER in roles:
        # A window of all of a list, or of none, is often the easiest.
        is_window = any(high.value.names for high in needs.highs)
        return _usually(HALFWAY if is_window else GREATEST, traits)
    if variable.pattern:
        return _with_letters(traits, blueprint.patterns[variable.name].letters())
    for unit, choice in enumerate(variable.choices[:_MAX_SINGLED_OUT]):
        traits[only(choice)] = Trait(only(choice), style=costly.only(unit))
    if Role.CHOICES in roles and blueprint.description.code:
        for first, second in permutations(range(len(variable.choices[:_MAX_IN_PHASES])), 2):
            words = in_phases(variable.choices[first], variable.choices[second])
            traits[words] = Trait(words, style=values.uniform, order=orders.phases(first, second))
    if Role.CHOICES in roles:
        for unit, choice in enumerate(variable.choices[1:_MAX_SINGLED_OUT], 1):
            words = in_halves(variable.choices[0], choice)
            traits[words] = Trait(words, style=values.uniform, order=orders.halves(0, unit))
    return traits


def _usually(words: str, traits: Traits) -> Traits:
    return {words: traits[words]} | traits


def _with_letters(traits: Traits, letters: str) -> Traits:
    """Give a text's traits its alphabet, and add those that use only a part of it."""
    lettered = {words: trait._replace(letters=letters) for words, trait in traits.items()}
    bags = {LEAST: letters[:1], GREATEST: letters[-1:], "of two letters": letters[:2]}
    if len(letters) <= _MAX_SINGLED_OUT:
        for letter in letters:
            bags[f"all {letter!r}"] = letter
            bags[f"mostly {letter!r}"] = letters + letter * 4 * len(letters)
    for words, bag in bags.items():
        lettered[words] = Trait(words, style=values.uniform, letters=bag)
    return lettered
