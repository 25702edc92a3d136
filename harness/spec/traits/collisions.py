"""Lists of integers that make a hash table slow. A docstring is what a contestant reads."""

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice, pairwise

from harness.spec.analysis.needs import Needs
from harness.spec.traits import buckets

# It gets a length and the limits, and returns nothing if they leave no room.
Attack = Callable[[int, int, int], list[int]]
# It gets a key and the size of a table, and yields the slots that are tried for the key, in order.
Probes = Callable[[int, int], Iterator[int]]

_SET_SLOTS = (128, 512, 2048, 8192, 32768, 131072)
_SET_RUN = 10
_PYPY_SLOTS = (256, 1024, 4096, 16384, 65536, 262144)


def unordered_map(length: int, low: int, high: int) -> list[int]:
    """The values fall into one bucket of C++'s unordered_map and unordered_set."""
    return in_one_bucket(buckets.USUAL, 1, length, low, high)


def in_one_bucket(
    counts: Sequence[int], per_key: int, length: int, low: int, high: int
) -> list[int]:
    """Attack a table that grows through these numbers of buckets, to keep so many for each key."""
    low = max(low, 0)

    def colliding(count: int) -> range:
        # As multiples, their sums and differences collide too.
        first = low + -low % count
        return range(first, high + 1, count)[: min(count // per_key, length) // 2]

    def cost(step: tuple[int, int]) -> int:
        before, count = step
        return len(colliding(count)) * (length - before)

    # Each step has a number of keys, and the number of buckets that the table has beyond them.
    steps = [(fewer // per_key, count) for fewer, count in pairwise([0, *counts])]
    if not steps:
        return []
    before, count = max(steps, key=cost)
    keys = colliding(count)
    if len(keys) < 2 or length <= before:
        return []
    if not before:
        # The table never grows, so the first key stays at the far end of its bucket.
        return [*keys, *[keys[0]] * (length - len(keys))]
    # Other values first make the table grow to that many buckets.
    others = (number for number in range(low, high + 1) if number % count)
    filling = list(islice(others, max(before + 1 - len(keys), 0)))
    return [*filling, *islice(cycle(keys), length - len(filling))]


def python_dict(length: int, low: int, high: int) -> list[int]:
    """The values fill the slots that Python's dict tries for one of them, which then repeats."""
    sizes = [1 << bits for bits in range(6, 20)]
    # A dict grows when two thirds of its slots are in use, to twice as many.
    return _blocked(length, low, high, {slots: slots // 3 + 2 for slots in sizes}, _dict_probes)


def python_set(length: int, low: int, high: int) -> list[int]:
    """The values fill the slots that Python's set tries for one of them, which then repeats."""
    # A set grows when three fifths of its slots are in use, to four times as many.
    return _blocked(length, low, high, {slots: slots // 2 for slots in _SET_SLOTS}, _set_probes)


def pypy_dict(length: int, low: int, high: int) -> list[int]:
    """The values fill the slots that PyPy's dict tries for one of them, which then repeats."""
    # It grows when two thirds of its slots are in use, to four times as many.
    return _blocked(length, low, high, {slots: slots // 3 for slots in _PYPY_SLOTS}, _pypy_probes)


def _blocked(
    length: int, low: int, high: int, keys_for: dict[int, int], probes: Probes
) -> list[int]:
    """`keys_for` has, for each size of table, a number of keys that leads to that size."""
    low = max(low, 0)
    fitting = [
        slots for slots, keys in keys_for.items() if keys < 0.7 * length and slots < high - low
    ]
    if not fitting:
        return []
    slots = max(fitting)
    victim = low + slots
    keys: dict[int, None] = {}
    for slot in probes(victim, slots):
        keys[low + (slot - low) % slots] = None
        if len(keys) == keys_for[slots]:
            break
    return [*keys, *[victim] * (length - len(keys))]


def _dict_probes(key: int, slots: int) -> Iterator[int]:
    return _perturbed(key, key >> 5, slots)


def _set_probes(key: int, slots: int) -> Iterator[int]:
    for slot in _dict_probes(key, slots):
        yield from range(slot, slot + (_SET_RUN if slot + _SET_RUN <= slots else 1))


def _pypy_probes(key: int, slots: int) -> Iterator[int]:
    """PyPy shifts the perturbation after it has used it, and CPython before."""
    return _perturbed(key, key, slots)


def _perturbed(key: int, perturbation: int, slots: int) -> Iterator[int]:
    slot = key % slots
    while True:
        yield slot
        slot = (5 * slot + perturbation + 1) % slots
        perturbation >>= 5


ATTACKS: tuple[Attack, ...] = (unordered_map, python_dict, python_set, pypy_dict)


def attacks_on(needs: Needs) -> tuple[Attack, ...]:
    """Those on Python's tables repeat a key, and would only slow the check that no key repeats."""
    return (unordered_map,) if needs.distinct else ATTACKS
