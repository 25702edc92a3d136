"""The shapes that are known to hurt, and need the traits of several names to go together."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import islice, permutations
from typing import NamedTuple

from harness.model.shapes import UNIFORM, Shape, combined
from harness.spec.analysis.blueprint import Blueprint
from harness.spec.analysis.needs import Graph
from harness.spec.traits import registry
from harness.spec.traits.registry import Traits


class Hurting(NamedTuple):
    name: str
    # What a contestant reads who fails on it.
    purpose: str
    shape: Shape


class KnownShapes:
    def __init__(self, blueprint: Blueprint, by_name: Mapping[str, Traits]) -> None:
        self._blueprint = blueprint
        self._traits = by_name
        variables = blueprint.description.variables.values()
        self._values = [one for one in variables if one.name not in blueprint.sizes]
        self._texts = [one for one in self._values if one.pattern]

    def structures(self) -> list[list[Hurting]]:
        """Return those that are worth a case in a test set, by sort, the best of each first."""
        graph = next(iter(self._blueprint.graphs.values()), None)
        of_graphs = [*self._routes(graph), *self._pairs(graph)] if graph else []
        sorts = (of_graphs, self._parents(), self._near_matches(), self._one_kind())
        return [[known for known in sort if known.shape] for sort in sorts]

    def lists(self) -> list[Hurting]:
        """Return the same for plain lists and texts."""
        return [known for known in self._lists() if known.shape]

    def others(self) -> Iterator[Shape]:
        """Yield more, for a search to try."""
        for graph in self._blueprint.graphs.values():
            for words in self._traits[graph.start.name]:
                if self._traits[graph.start.name][words].shape:
                    for listing in (registry.IN_ORDER, registry.BACKWARDS):
                        yield self._graph(graph, words, listing, registry.DETOURS)
        ends = registry.LEAST, registry.GREATEST, registry.ODD_LAST
        alike = [self.every(words) for words in ends]
        yield from alike
        for size in filter(self._blueprint.sizes.__contains__, self._traits):
            for words in list(self._traits[size])[1:]:
                yield from (combined(shape, ((size, words),)) for shape in alike)

    def every(self, words: str) -> Shape:
        """Return the shape in which every list and text that can have a trait has it."""
        lists = [one for one in self._values if one.pattern or one.level.parent]
        return self._shape({one.name: words for one in lists})

    def _shape(self, wanted: dict[str, str]) -> Shape:
        possible = ((name, words) for name, words in wanted.items() if words in self._traits[name])
        return combined(UNIFORM, tuple(possible))

    def _graph(self, graph: Graph, forming: str, listing: str, weights: str = "") -> Shape:
        wanted = {one.name: weights for one in self._values if one.level is graph.start.level}
        wanted |= {graph.start.name: forming, graph.end.name: listing}
        # Single nodes, such as a source and a target, go to opposite ends.
        nodes = [one for one in self._values if not one.level.parent]
        for place, node in enumerate(filter(self._blueprint.is_index, nodes)):
            wanted[node.name] = registry.GREATEST if place else registry.LEAST
        return self._shape(wanted)

    def _routes(self, graph: Graph) -> Iterator[Hurting]:
        has_weights = any(self._blueprint.graph_before(one) is graph for one in self._values)
        if not has_weights or "tree" in graph.rules or graph.start.when:
            return
        again = "A search for shortest paths finds a better way to each node again and again."
        for name, listing, weights in (
            ("fan", registry.BACKWARDS, registry.DETOURS),
            ("hub", registry.IN_ORDER, registry.DETOURS),
            ("strip", registry.BACKWARDS, registry.CHEAP_STEPS),
        ):
            shape = self._graph(graph, registry.forming(name), listing, weights)
            yield Hurting(f"detours-{name}", again, shape)

    def _pairs(self, graph: Graph) -> Iterator[Hurting]:
        start, end = graph.start.name, graph.end.name
        if not graph.rules:
            widest = self._shape({start: registry.LEAST, end: registry.GREATEST})
            yield Hurting("widest", f"Each {start} and {end} are as far apart as can be.", widest)
        for name, shape, listing in (
            ("star-from-last", "star", registry.FROM_THE_LAST),
            ("star-from-first", "star", registry.IN_ORDER),
            ("star-to-first", "star", registry.FLIPPED),
            ("path-backwards", "path", registry.BACKWARDS),
        ):
            purpose = f"The pairs {start} {end} make a {shape}, {listing}, which hurts union-find."
            yield Hurting(name, purpose, self._graph(graph, registry.forming(shape), listing))

    def _parents(self) -> Iterator[Hurting]:
        """A list whose values are at most their positions may be the parents in a tree."""
        needs = self._blueprint.needs
        is_by_position = (
            one
            for one in self._values
            if any(one.level.position in high.value.names for high in needs[one.name].highs)
        )
        for parent in islice(is_by_position, 1):
            for shape, words in (
                ("path", registry.GREATEST),
                ("star", registry.LEAST),
                ("broom", registry.PLATEAU),
            ):
                purpose = f"As the parents in a tree, {parent.label} makes a {shape}."
                yield Hurting(f"parents-{shape}", purpose, self._shape({parent.name: words}))

    def _near_matches(self) -> Iterator[Hurting]:
        for text, word in list(permutations(self._texts[:3], 2)):
            wanted = {text.name: registry.LEAST, word.name: registry.ODD_LAST}
            behind = self._blueprint.needs[word.length].highs
            sizes = [word.length, *(name for high in behind for name in high.value.names)]
            free = (size for size in sizes if registry.HALFWAY in self._traits.get(size, ()))
            length = next(free, None)
            if length:
                purpose = f"{word.label} all but matches at every place in {text.label}."
                shape = self._shape(wanted | {length: registry.HALFWAY})
                yield Hurting(f"near-match-{self._texts.index(word) + 1}", purpose, shape)

    def _one_kind(self) -> Iterator[Hurting]:
        kinds = (one for one in self._values if one.choices and one.level.parent)
        kind = next(kinds, None)
        if kind is None:
            return
        for place, choice in enumerate(kind.choices, 1):
            shape = self._shape({kind.name: registry.only(choice)})
            yield Hurting(f"only-kind-{place}", f"Every {kind.label} is {choice}.", shape)

    def _lists(self) -> Iterator[Hurting]:
        for name, words in (
            ("organ-pipe", registry.ORGAN_PIPE),
            ("large-primes", registry.PRIMES),
            ("side-by-side", registry.SIDE_BY_SIDE),
            ("long-periodic", registry.PERIODIC),
        ):
            purpose = f"The sizes are the greatest, and the values of each list are {words}."
            yield Hurting(name, purpose, self.every(words))
