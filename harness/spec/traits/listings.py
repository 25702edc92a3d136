"""Ways to list the edges of a graph that was built in order, and to give them weights."""

from collections.abc import Callable
from typing import NamedTuple

from harness.authoring.rng import Rng
from harness.authoring.structures import Edges


class Built(NamedTuple):
    """A graph whose edges go from the lower node to the higher."""

    edges: Edges
    nodes: int
    # Whether a rule would break if some edges were turned round.
    is_directed: bool


class Edge(NamedTuple):
    """What a weight goes by."""

    # How far apart the labels of its ends are.
    span: int
    is_at_first_node: bool


Listing = Callable[[Rng, Built], Edges]
# It gets an edge, and the limits on its weight.
Weights = Callable[[Rng, Edge, int, int], int]


def as_built(rng: Rng, graph: Built) -> Edges:
    return graph.edges


def relabelled(rng: Rng, graph: Built) -> Edges:
    """Shuffle the labels and the edges, and turn each edge either way if that is allowed."""
    if graph.nodes > 4 * len(graph.edges):
        used = sorted({node for edge in graph.edges for node in edge})
        label = dict(zip(used, rng.distinct(len(used), 0, graph.nodes - 1), strict=True))
    else:
        label = dict(enumerate(rng.permutation(graph.nodes, 0)))
    edges = []
    for start, end in rng.shuffled(graph.edges):
        if graph.is_directed or rng.fraction() < 0.5:
            edges.append((label[start], label[end]))
        else:
            edges.append((label[end], label[start]))
    return edges


def backwards(rng: Rng, graph: Built) -> Edges:
    return graph.edges[::-1]


def shuffled(rng: Rng, graph: Built) -> Edges:
    return rng.shuffled(graph.edges)


def flipped(rng: Rng, graph: Built) -> Edges:
    return [(end, start) for start, end in graph.edges]


def from_the_last(rng: Rng, graph: Built) -> Edges:
    last = graph.nodes - 1
    return [(last - start, last - end) for start, end in graph.edges]


def to_the_last(rng: Rng, graph: Built) -> Edges:
    return [(end, start) for start, end in from_the_last(rng, graph)]


def detours(rng: Rng, edge: Edge, low: int, high: int) -> int:
    """Make each edge a little longer than the way through the nodes between its ends.

    A search then finds every node early, and a slightly better way to it again and again.
    """
    return max(low, 1) * (2 * edge.span - 1)


def false_starts(rng: Rng, edge: Edge, low: int, high: int) -> int:
    """Make detours, but let the first node reach all others but the next only at great cost.

    A search that gives a node its turn when it first finds it then takes the nodes too late.
    """
    if edge.is_at_first_node and edge.span > 1:
        return high
    return detours(rng, edge, low, high)


def squares(rng: Rng, edge: Edge, low: int, high: int) -> int:
    return max(low, 1) * edge.span**2


def cheap_steps(rng: Rng, edge: Edge, low: int, high: int) -> int:
    return max(low, 1) if edge.span == 1 else rng.between(low, high)
