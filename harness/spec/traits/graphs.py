"""Trees and graphs of a given form, with a given number of edges."""

from collections.abc import Iterator
from itertools import combinations, islice
from math import isqrt

from harness.authoring import structures
from harness.authoring.rng import Rng
from harness.authoring.structures import Edges

TREES = ("path", "star", "uniform", "binary", "caterpillar", "broom", "deep", "two-stars", "spider")
GRAPHS = ("cycle", "grid", "clique", "bipartite", "disconnected")
# With the right weights, these make a search for shortest paths visit each node many times.
ROUTES = ("strip", "fan", "hub", "fan-and-hub")
_STRIP_WIDTH = 10


def edges_of(rng: Rng, form: str, nodes: int, count: int, connected: bool, simple: bool) -> Edges:
    """Return edges between the nodes from 0, each from the lower to the higher.

    A form with too many edges is cut short, and one with too few is filled up at random. A simple
    graph gets fewer than `count` if it has no room for them.
    """
    if nodes < 2:
        return [(0, 0)] * count
    edges = _spine(rng, form, nodes) if connected else []
    if len(edges) < count:
        edges = list(dict.fromkeys([*edges, *islice(_formed(rng, form, nodes, count), count)]))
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


def _spine(rng: Rng, form: str, nodes: int) -> Edges:
    """Return a spanning tree that suits a form."""
    half = nodes // 2
    if form in ("broom", "hub", "fan-and-hub"):
        return [(min(node - 1, half), node) for node in range(1, nodes)]
    if form == "two-stars":
        return [(0 if node <= half else half, node) for node in range(1, nodes)]
    if form == "spider":
        legs = max(rng.choice((3, isqrt(nodes), half)), 1)
        return [(max(node - legs, 0), node) for node in range(1, nodes)]
    if form in ("grid", "strip"):
        width = _width(form, nodes)
        return [(node - (1 if node % width else width), node) for node in range(1, nodes)]
    if form == "bipartite":
        return [(0, node) if node >= half else (node, half) for node in range(1, nodes)]
    if form in ("cycle", "fan"):
        form = "path"
    edges = structures.tree(rng, nodes, form if form in TREES else "uniform")
    return [(one, other) if one < other else (other, one) for one, other in edges]


def _formed(rng: Rng, form: str, nodes: int, count: int) -> Iterator[tuple[int, int]]:
    half = nodes // 2
    if form == "clique":
        yield from ((low, high) for high in range(nodes) for low in range(high))
    elif form == "bipartite":
        for _ in range(count):
            yield rng.between(0, half - 1), rng.between(half, nodes - 1)
    elif form == "disconnected":
        parts = [part for part in ((0, half - 1), (half, nodes - 1)) if part[0] < part[1]]
        for _ in range(count if parts else 0):
            yield _random_edge(rng, *rng.choice(parts))
    elif form in ROUTES:
        # These have about two edges for each node.
        used = max(min(nodes, count // 2), 2)
        yield from _spine(rng, form, used)
        yield from _shortcuts(form, used)
    elif form != "uniform":
        used = max(min(nodes, count + (form != "cycle")), 2)
        yield from _spine(rng, form, used)
        if form == "cycle":
            yield 0, used - 1
        if form == "grid":
            yield from _shortcuts(form, used)


def _shortcuts(form: str, nodes: int) -> Edges:
    """Return the edges that a form has beside those of its spine."""
    if form == "fan":
        return [(0, node) for node in range(2, nodes)]
    if form == "hub":
        return [(node, nodes // 2) for node in range(nodes // 2 - 1)]
    if form == "fan-and-hub":
        # The hub is not among the nodes that the start finds at once.
        return _shortcuts("hub", nodes)[1:] + _shortcuts("fan", nodes // 2)
    width = _width(form, nodes)
    return [(node - width, node) for node in range(width, nodes)]


def _width(form: str, nodes: int) -> int:
    return _STRIP_WIDTH if form == "strip" else isqrt(nodes)
