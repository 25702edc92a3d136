"""Ways to list the edges of a graph that was built in order, and to give them weights."""

from collections.abc import Callable

from harness.authoring.rng import Rng
from harness.authoring.structures import Edges

# It gets the edges and the number of nodes.
Listing = Callable[[Rng, Edges, int], Edges]
# It gets how far apart the labels of an edge's ends are, and the limits on its weight.
Weights = Callable[[Rng, int, int, int], int]


def backwards(rng: Rng, edges: Edges, nodes: int) -> Edges:
    return edges[::-1]


def shuffled(rng: Rng, edges: Edges, nodes: int) -> Edges:
    return rng.shuffled(edges)


def flipped(rng: Rng, edges: Edges, nodes: int) -> Edges:
    return [(end, start) for start, end in edges]


def from_the_last(rng: Rng, edges: Edges, nodes: int) -> Edges:
    return [(nodes - 1 - start, nodes - 1 - end) for start, end in edges]


def to_the_last(rng: Rng, edges: Edges, nodes: int) -> Edges:
    return flipped(rng, from_the_last(rng, edges, nodes), nodes)


def detours(rng: Rng, span: int, low: int, high: int) -> int:
    """Make each edge a little longer than the way through the nodes between its ends.

    A search then finds every node early, and a slightly better way to it again and again.
    """
    return max(low, 1) * (2 * span - 1)


def squares(rng: Rng, span: int, low: int, high: int) -> int:
    return max(low, 1) * span * span


def cheap_steps(rng: Rng, span: int, low: int, high: int) -> int:
    return max(low, 1) if span == 1 else rng.between(low, high)
