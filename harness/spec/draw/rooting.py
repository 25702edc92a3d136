"""Numbering a tree so that each edge brings in the next node."""

from harness.authoring.rng import Rng
from harness.authoring.structures import Edges


def rooted(rng: Rng, edges: Edges) -> Edges:
    """Return the same tree as the edges (parent, 1), (parent, 2) and so on, from the root 0."""
    if all(start < end == place for place, (start, end) in enumerate(edges, 1)):
        return edges
    neighbours: list[list[int]] = [[] for _ in range(len(edges) + 1)]
    for one, other in edges:
        neighbours[one].append(other)
        neighbours[other].append(one)
    root = rng.between(0, len(edges))
    labels = {root: 0}
    waiting = [(root, child) for child in neighbours[root]]
    renumbered = []
    while waiting:
        place = rng.between(0, len(waiting) - 1)
        waiting[place], waiting[-1] = waiting[-1], waiting[place]
        parent, node = waiting.pop()
        labels[node] = len(labels)
        renumbered.append((labels[parent], labels[node]))
        waiting += [(node, child) for child in neighbours[node] if child != parent]
    return renumbered
