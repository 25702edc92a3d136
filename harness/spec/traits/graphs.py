"""Trees and graphs of a given shape, with a given number of edges."""

from collections.abc import Iterator
from itertools import combinations, islice
from math import isqrt

from harness.authoring import structures
from harness.authoring.rng import Rng
from harness.authoring.structures import Edges

# What a failing contestant reads about each shape.
TREES = {
    "path": "a path",
    "star": "a star",
    "uniform": "random",
    "binary": "a complete binary tree",
    "caterpillar": "a path with leaves along it",
    "broom": "a path that ends in a star",
    "deep": "random and deep",
}
GRAPHS = {
    "cycle": "a cycle",
    "grid": "a grid",
    "clique": "dense in one part",
    "bipartite": "bipartite",
    "disconnected": "in several parts",
}

# With the right weights, these make a search for shortest paths visit each node many times.
ROUTES = {
    "strip": "a long and narrow grid",
    "fan": "a path with an edge from its start to each node",
    "hub": "a path whose nodes all lead to the centre of a star",
}
_STRIP_WIDTH = 10


def edges_of(rng: Rng, shape: str, nodes: int, count: int, connected: bool, simple: bool) -> Edges:
    """Return edges between the nodes from 0, each from the lower to the higher.

    A shape with too many edges is cut short, and one with too few is filled up at random.
    """
    if nodes < 2:
        return [(0, 0)] * count
    edges = _spine(rng, shape, nodes) if connected else []
    if len(edges) < count:
        edges = list(dict.fromkeys([*edges, *islice(_shaped(rng, shape, nodes, count), count)]))
    missing = count - len(edges)
    if missing <= 0:
        return edges[:count]
    if not simple:
        return edges + [_random_edge(rng, 0, nodes - 1) for _ in range(missing)]
    pairs = nodes * (nodes - 1) // 2
    if pairs < 3 * count:
        more = rng.shuffled(combinations(range(nodes), 2))
        return list(dict.fromkeys([*edges, *more]))[:count]
    found = dict.fromkeys(edges)
    while len(found) < count:
        found[_random_edge(rng, 0, nodes - 1)] = None
    return list(found)


def _random_edge(rng: Rng, first: int, last: int) -> tuple[int, int]:
    one = rng.between(first, last)
    other = rng.between(first, last - 1)
    return (other, one) if other < one else (one, other + 1)


def _spine(rng: Rng, shape: str, nodes: int) -> Edges:
    """Return a spanning tree that suits a shape."""
    half = nodes // 2
    if shape in ("broom", "hub"):
        return [(min(node - 1, half), node) for node in range(1, nodes)]
    if shape in ("grid", "strip"):
        width = _width(shape, nodes)
        return [(node - (1 if node % width else width), node) for node in range(1, nodes)]
    if shape == "bipartite":
        return [(0, node) if node >= half else (node, half) for node in range(1, nodes)]
    tree_shape = shape if shape in TREES else "path" if shape in ("cycle", "fan") else "uniform"
    edges = structures.tree(rng, nodes, tree_shape)
    return [(one, other) if one < other else (other, one) for one, other in edges]


def _shaped(rng: Rng, shape: str, nodes: int, count: int) -> Iterator[tuple[int, int]]:
    half = nodes // 2
    if shape == "clique":
        yield from ((low, high) for high in range(nodes) for low in range(high))
    elif shape == "bipartite":
        for _ in range(count):
            yield rng.between(0, half - 1), rng.between(half, nodes - 1)
    elif shape == "disconnected":
        parts = [part for part in ((0, half - 1), (half, nodes - 1)) if part[0] < part[1]]
        for _ in range(count if parts else 0):
            yield _random_edge(rng, *rng.choice(parts))
    elif shape in ROUTES:
        # These have about two edges for each node.
        used = max(min(nodes, count // 2), 2)
        yield from _spine(rng, shape, used)
        yield from _shortcuts(shape, used)
    elif shape != "uniform":
        used = max(min(nodes, count + (shape != "cycle")), 2)
        yield from _spine(rng, shape, used)
        if shape == "cycle":
            yield 0, used - 1
        if shape == "grid":
            yield from _shortcuts(shape, used)


def _shortcuts(shape: str, nodes: int) -> Edges:
    """Return the edges that a shape has beside those of its spine."""
    if shape == "fan":
        return [(0, node) for node in range(2, nodes)]
    if shape == "hub":
        return [(node, nodes // 2) for node in range(nodes // 2 - 1)]
    width = _width(shape, nodes)
    return [(node - width, node) for node in range(width, nodes)]


def _width(shape: str, nodes: int) -> int:
    return _STRIP_WIDTH if shape == "strip" else isqrt(nodes)


def relabelled(rng: Rng, edges: Edges, nodes: int, directed: bool) -> Edges:
    """Shuffle the labels and the edges, and turn each edge either way unless it is `directed`."""
    if nodes > 4 * len(edges):
        used = sorted({node for edge in edges for node in edge})
        label = dict(zip(used, rng.distinct(len(used), 0, nodes - 1), strict=True))
    else:
        label = dict(enumerate(rng.permutation(nodes, 0)))
    fraction = rng.fraction
    return [
        (label[one], label[other]) if directed or fraction() < 0.5 else (label[other], label[one])
        for one, other in rng.shuffled(edges)
    ]
