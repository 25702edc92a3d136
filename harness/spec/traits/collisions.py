"""Lists of integers that make a hash table slow. A docstring is what a contestant reads."""

from collections.abc import Callable, Iterator
from itertools import cycle, islice, pairwise

from harness.spec.analysis.needs import Needs

# It gets a length and the limits, and returns nothing if they leave no room.
Attack = Callable[[int, int, int], list[int]]

# The numbers of buckets that a table of libstdc++ grows through, from GCC 7 on.
_BUCKETS = (13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933, 351061)
_SET_SLOTS = (128, 512, 2048, 8192, 32768, 131072)
_SET_RUN = 10


def unordered_map(length: int, low: int, high: int) -> list[int]:
    """The values fall into one bucket of C++'s unordered_map and unordered_set."""
    low = max(low, 0)

    def colliding(buckets: int) -> range:
        # As multiples, their sums and differences collide too.
        first = low + -low % buckets
        return range(first, high + 1, buckets)[: min(buckets, length) // 2]

    def cost(step: tuple[int, int]) -> int:
        before, buckets = step
        return len(colliding(buckets)) * (length - before)

    before, buckets = max(pairwise(_BUCKETS), key=cost)
    keys = colliding(buckets)
    if len(keys) < 2 or length <= before:
        return []
    # Other values first make the table grow to that many buckets.
    others = (number for number in range(low, high + 1) if number % buckets)
    filling = list(islice(others, max(before + 1 - len(keys), 0)))
    return [*filling, *islice(cycle(keys), length - len(filling))]


def python_dict(length: int, low: int, high: int) -> list[int]:
    """The values fill the slots that Python's dict tries for one of them, which then repeats."""
    sizes = [1 << bits for bits in range(6, 20)]
    # A dict grows when two thirds of its slots are in use, to twice as many.
    return _blocked(length, low, high, {slots: slots // 3 + 2 for slots in sizes}, run=1)


def python_set(length: int, low: int, high: int) -> list[int]:
    """The values fill the slots that Python's set tries for one of them, which then repeats."""
    # A set grows when three fifths of its slots are in use, to four times as many.
    return _blocked(length, low, high, {slots: slots // 2 for slots in _SET_SLOTS}, _SET_RUN)


def _blocked(length: int, low: int, high: int, keys_for: dict[int, int], run: int) -> list[int]:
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
    for slot in _probes(victim, slots, run):
        keys[low + (slot - low) % slots] = None
        if len(keys) == keys_for[slots]:
            break
    return [*keys, *[victim] * (length - len(keys))]


def _probes(key: int, slots: int, run: int) -> Iterator[int]:
    """Yield the slots that CPython tries for a key, in order."""
    slot = key % slots
    perturbation = key
    while True:
        yield from range(slot, slot + (run if slot + run <= slots else 1))
        perturbation >>= 5
        slot = (5 * slot + perturbation + 1) % slots


ATTACKS: tuple[Attack, ...] = (unordered_map, python_dict, python_set)


def attacks_on(needs: Needs) -> tuple[Attack, ...]:
    """Those on Python's tables repeat a key, and would only slow the check that no key repeats."""
    return (unordered_map,) if needs.distinct else ATTACKS
