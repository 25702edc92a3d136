"""Random numbers that are the same on every machine and Python version."""

import hashlib
import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")
_BITS = 53


class Rng:
    """A stream of random choices, fixed by the names that it is made from.

    Python promises a stable sequence for `Random.random` alone, not for `randint` or `shuffle`,
    so everything here is built on that one method.
    """

    def __init__(self, *names: object) -> None:
        digest = hashlib.sha256("/".join(map(str, names)).encode()).digest()
        self._fraction = random.Random(int.from_bytes(digest, "big")).random

    def fraction(self) -> float:
        """A number from 0 up to, but not including, 1."""
        return self._fraction()

    def between(self, low: int, high: int) -> int:
        """An integer from `low` to `high`, both included."""
        if low > high:
            raise ValueError(f"there is no integer from {low} to {high}")
        span = high - low + 1
        # Twenty spare bits keep the bias below one in a million.
        if span < 1 << _BITS - 20:
            return low + int(self._fraction() * span)
        value = 0
        for _ in range((span.bit_length() + 20) // _BITS + 1):
            value = value << _BITS | int(self._fraction() * (1 << _BITS))
        return low + value % span

    def choice(self, items: Sequence[T]) -> T:
        return items[self.between(0, len(items) - 1)]

    def sample(self, items: Iterable[T], count: int) -> list[T]:
        """`count` of the items, none taken twice, in random order."""
        pool = list(items)
        if count > len(pool):
            raise ValueError(f"cannot take {count} of {len(pool)} items")
        for index in range(count):
            other = self.between(index, len(pool) - 1)
            pool[index], pool[other] = pool[other], pool[index]
        return pool[:count]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        pool = list(items)
        return self.sample(pool, len(pool))
