"""Listing a tree as the edges (parent, 1), (parent, 2) and so on, from the root 0."""

from collections import Counter

from harness.authoring.rng import Rng
from harness.authoring.structures import Edges


def rooted(rng: Rng, edges: Edges) -> Edges:
    """Number the nodes anew, so that each comes after its parent."""
    if all(start < end == place for place, (start, end) in enumerate(edges, 1)):
        return edges
    # Only from a leaf is a path as deep as it is long.
    degrees = Counter(node for edge in edges for node in edge)
    leaves = [node for node, degree in degrees.items() if degree == 1]
    root = rng.choice(leaves) if rng.fraction() < 0.7 else rng.between(0, len(edges))
    labels = {root: 0}
    renumbered = []
    for parent, child in _outward(rng, edges, root):
        labels[child] = len(labels)
        renumbered.append((labels[parent], labels[child]))
    return renumbered


def by_child(rng: Rng, edges: Edges) -> Edges:
    """Let the nodes keep their numbers."""
    return sorted(_outward(rng, edges, 0), key=lambda edge: edge[1])


def _outward(rng: Rng, edges: Edges, root: int) -> Edges:
    """Return the edges from parent to child, in a random order in which the tree can grow."""
    neighbours: list[list[int]] = [[] for _ in range(len(edges) + 1)]
    for one, other in edges:
        neighbours[one].append(other)
        neighbours[other].append(one)
    waiting = [(root, child) for child in neighbours[root]]
    grown = []
    while waiting:
        place = rng.between(0, len(waiting) - 1)
        waiting[place], waiting[-1] = waiting[-1], waiting[place]
        parent, node = waiting.pop()
        grown.append((parent, node))
        waiting += [(node, child) for child in neighbours[node] if child != parent]
    return grown
