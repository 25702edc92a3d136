"""Random numbers that are the same on every machine and Python version."""

import hashlib
import random
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TypeVar

from harness.authoring import structures
from harness.authoring.structures import Edges

T = TypeVar("T")
_BITS = 53
# Up to this, one fraction has twenty spare bits, which keep the bias below one in a million.
_SHORT_SPAN = 1 << _BITS - 20


class Rng:
    """A stream of random choices, fixed by the names that it is made from.

    Python promises a stable sequence for `Random.random` alone, not for `randint` or `shuffle`,
    so everything here is built on that one method.
    """

    def __init__(self, *names: object) -> None:
        digest = hashlib.sha256("/".join(map(str, names)).encode()).digest()
        self._fraction = random.Random(int.from_bytes(digest, "big")).random

    def fraction(self) -> float:
        """Draw a number from 0 up to, but not including, 1."""
        return self._fraction()

    def between(self, low: int, high: int) -> int:
        """Draw an integer from `low` to `high`, both included."""
        span = high - low + 1
        if 0 < span < _SHORT_SPAN:
            return low + int(self._fraction() * span)
        if low > high:
            raise ValueError(f"there is no integer from {low} to {high}")
        value = 0
        for _ in range((span.bit_length() + 20) // _BITS + 1):
            value = value << _BITS | int(self._fraction() * (1 << _BITS))
        return low + value % span

    def choice(self, items: Sequence[T]) -> T:
        count = len(items)
        if 0 < count < _SHORT_SPAN:
            return items[int(self._fraction() * count)]
        return items[self.between(0, count - 1)]

    def sample(self, items: Iterable[T], count: int) -> list[T]:
        """Draw `count` of the items, none twice, in random order."""
        pool = list(items)
        if count > len(pool):
            raise ValueError(f"cannot take {count} of {len(pool)} items")
        size, fraction = len(pool), self._fraction
        for index in range(count):
            other = index + int(fraction() * (size - index))
            pool[index], pool[other] = pool[other], pool[index]
        return pool[:count]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        pool = list(items)
        return self.sample(pool, len(pool))

    def permutation(self, size: int, first: int = 1) -> list[int]:
        return self.shuffled(range(first, first + size))

    def distinct(self, count: int, low: int, high: int) -> list[int]:
        """Draw different integers, in random order. The range may be huge."""
        if not 0 <= count <= max(high - low + 1, 0):
            raise ValueError(f"cannot take {count} different integers from {low} to {high}")
        # A shuffle of the whole range, which only notes the places that it has changed.
        moved: dict[int, int] = {}
        taken = []
        for place in range(low, low + count):
            other = self.between(place, high)
            taken.append(moved.get(other, other))
            moved[other] = moved.get(place, place)
        return taken

    def partition(self, total: int, parts: int, least: int = 1) -> list[int]:
        """Draw `parts` integers, none below `least`, that add up to `total`."""
        spare = total - parts * least
        if parts < 1 or spare < 0:
            raise ValueError(f"cannot split {total} into {parts} parts of at least {least}")
        cuts = [-1, *sorted(self.distinct(parts - 1, 0, spare + parts - 2)), spare + parts - 1]
        return [least + after - before - 1 for before, after in pairwise(cuts)]

    def string(self, length: int, alphabet: str = "abcdefghijklmnopqrstuvwxyz") -> str:
        return "".join([self.choice(alphabet) for _ in range(length)])

    def tree(self, nodes: int, shape: str = "uniform", first: int = 1) -> Edges:
        """Draw a tree's edges. The shape is uniform, path, star, caterpillar, binary or deep."""
        return self._relabelled(structures.tree(self, nodes, shape), nodes, first)

    def graph(self, nodes: int, edges: int, kind: str = "any", first: int = 1) -> Edges:
        """Draw a simple graph's edges. The kind is any, connected, bipartite or acyclic."""
        found = structures.graph(self, nodes, edges, kind)
        return self._relabelled(found, nodes, first, directed=kind == "acyclic")

    def grid(self, rows: int, columns: int, first: int = 1) -> Edges:
        return self._relabelled(structures.grid(rows, columns), rows * columns, first)

    def _relabelled(self, edges: Edges, nodes: int, first: int, directed: bool = False) -> Edges:
        """Shuffle labels and edges, so that no solution can lean on the order of building."""
        label = self.permutation(nodes, first)
        relabelled = []
        for one, other in self.shuffled(edges):
            if not directed and self._fraction() >= 0.5:
                one, other = other, one
            relabelled.append((label[one], label[other]))
        return relabelled
