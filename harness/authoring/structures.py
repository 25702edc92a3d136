"""Random trees and graphs, on the nodes 0 to n - 1. `Rng` relabels and shuffles them."""

from collections.abc import Callable
from math import isqrt
from typing import Protocol

Edges = list[tuple[int, int]]


class Chance(Protocol):
    """What these need of an `Rng`."""

    def between(self, low: int, high: int) -> int: ...

    def distinct(self, count: int, low: int, high: int) -> list[int]: ...


# The parent of a node, among those before it, in a tree of a given size.
_PARENTS: dict[str, Callable[[Chance, int, int], int]] = {
    "path": lambda rng, node, size: node - 1,
    "star": lambda rng, node, size: 0,
    "binary": lambda rng, node, size: (node - 1) // 2,
    "deep": lambda rng, node, size: rng.between(max(node - 5, 0), node - 1),
    "caterpillar": lambda rng, node, size: (
        node - 1 if node <= size // 2 else rng.between(0, size // 2)
    ),
}


def tree(rng: Chance, size: int, shape: str) -> Edges:
    if size < 1:
        raise ValueError(f"a tree needs a node, and cannot have {size}")
    if shape == "uniform":
        code = [rng.between(0, size - 1) for _ in range(size - 2)]
        return _from_pruefer(code) if size > 1 else []
    if shape not in _PARENTS:
        raise ValueError(f"a tree is uniform or one of {', '.join(_PARENTS)}, not {shape!r}")
    return [(_PARENTS[shape](rng, node, size), node) for node in range(1, size)]


def _from_pruefer(code: list[int]) -> Edges:
    """Decode a Prüfer code. Every labelled tree has one, so all get the same chance."""
    degrees = [1] * (len(code) + 2)
    for node in code:
        degrees[node] += 1
    edges = []
    leaf = scanned = degrees.index(1)
    for node in code:
        edges.append((leaf, node))
        degrees[node] -= 1
        if degrees[node] == 1 and node < scanned:
            leaf = node
        else:
            leaf = scanned = degrees.index(1, scanned + 1)
    return [*edges, (leaf, len(code) + 1)]


def graph(rng: Chance, size: int, count: int, kind: str) -> Edges:
    """Draw a simple graph, in which every edge goes from a lower node to a higher."""
    if kind not in ("any", "connected", "acyclic", "bipartite"):
        raise ValueError(f"a graph is any, connected, acyclic or bipartite, not {kind!r}")
    left = size // 2
    most = left * (size - left) if kind == "bipartite" else size * (size - 1) // 2
    least = size - 1 if kind == "connected" else 0
    if not least <= count <= most:
        raise ValueError(f"such a graph of {size} nodes has {least} to {most} edges, not {count}")
    numbers = rng.distinct(count, 0, most - 1)
    if kind == "bipartite":
        return [(number % left, left + number // left) for number in numbers]
    spine = [(min(edge), max(edge)) for edge in tree(rng, size, "uniform")] if least else []
    return list(dict.fromkeys([*spine, *map(_pair, numbers)]))[:count]


def _pair(number: int) -> tuple[int, int]:
    """Return the pair with this number, in the order (0, 1), (0, 2), (1, 2), (0, 3) and so on."""
    high = (1 + isqrt(1 + 8 * number)) // 2
    return number - high * (high - 1) // 2, high


def grid(rows: int, columns: int) -> Edges:
    across = [(node, node + 1) for node in range(rows * columns) if (node + 1) % columns]
    return across + [(node, node + columns) for node in range((rows - 1) * columns)]
