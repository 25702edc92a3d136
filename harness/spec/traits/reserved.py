"""The traits that are aimed at an unordered_map which was given its size with `reserve`."""

from harness.model.spec import Hints
from harness.spec.analysis.blueprint import Blueprint
from harness.spec.syntax.description import Variable
from harness.spec.traits import buckets, values
from harness.spec.traits.roles import roles_of
from harness.spec.traits.trait import Reserved, Role, Trait

# The usual calls. Each has the factor of its first number of buckets, and the buckets for a key.
_CALLS = {
    "reserve({})": (1, 1),
    "reserve(2 * {})": (2, 1),
    "reserve({}) and max_load_factor(0.25)": (1, 4),
    "max_load_factor(0.25) and reserve({})": (4, 4),
}
_MAX_CONSTANTS = 8


def reserved_traits(blueprint: Blueprint, variable: Variable, hints: Hints) -> list[Trait]:
    """Return one for each size that the program may have reserved, the likeliest first."""
    if not hints.has_unordered_table or Role.KEYS not in roles_of(blueprint, variable):
        return []
    sizes: dict[str, str | int] = {}
    for earlier in blueprint.description.variables.values():
        if earlier is variable:
            break
        if earlier.name in blueprint.sizes and earlier.name not in blueprint.test_counts:
            sizes[earlier.label] = earlier.name
    for constant in _constants(hints):
        sizes[str(constant)] = constant
    traits = []
    for calls, (times, per_key) in _CALLS.items():
        for label, size in sizes.items():
            words = f"colliding in C++'s unordered_map after {calls.format(label)}"
            reserved = Reserved(size, times, per_key)
            traits.append(Trait(words, style=values.uniform, reserved=reserved))
    return traits


def _constants(hints: Hints) -> list[int]:
    """Of those that lead to the same table, such as 200000 and 200005, one is enough."""
    by_buckets: dict[int, int] = {}
    for number in hints.numbers:
        counts = buckets.after_reserving(number)
        if counts:
            by_buckets[counts[0]] = number
    return list(by_buckets.values())[-_MAX_CONSTANTS:]
