"""The shapes that are known to be slow, and need the traits of several names to go together."""

import ast
from collections.abc import Iterable, Iterator, Mapping
from itertools import permutations
from typing import NamedTuple

from harness.model.shapes import UNIFORM, Shape, combined
from harness.spec.analysis.blueprint import Blueprint
from harness.spec.analysis.needs import Graph
from harness.spec.syntax.description import Node, OneOf, Variable, code_in, nodes_in
from harness.spec.traits import registry
from harness.spec.traits.registry import Traits
from harness.spec.traits.roles import node_counts, roles_of
from harness.spec.traits.trait import Role


class Combination(NamedTuple):
    name: str
    # What a contestant reads who fails on it.
    purpose: str
    shape: Shape


class Combinations:
    def __init__(self, blueprint: Blueprint, traits: Mapping[str, Traits]) -> None:
        self._blueprint = blueprint
        self._traits = traits
        variables = blueprint.description.variables.values()
        self._values = [one for one in variables if one.name not in blueprint.sizes]

    def of_structures(self) -> list[list[Combination]]:
        """Return those that are worth a case in a test set, by sort, the best of each first."""
        graph = next(iter(self._blueprint.graphs.values()), None)
        of_graphs = []
        if graph:
            of_graphs = [*self._routes(graph), *self._pairs(graph), *self._careless_routes(graph)]
        sorts = (of_graphs, self._parents(), self._near_matches(), self._one_kind())
        return [_possible(sort) for sort in sorts]

    def of_state(self) -> list[Combination]:
        """Return those for a spec with code. They are worth a case at any size."""
        drained = self._shape(self._growing_and_draining())
        found = [Combination("grow-and-drain", "The state first grows, and then drains.", drained)]
        for name, words, purpose, base in (
            ("newest-first", registry.NEWEST_FIRST, "The newest member goes first.", drained),
            ("oldest-first", registry.OLDEST_FIRST, "The oldest member goes first.", drained),
            ("coming-back", registry.COMING_BACK, "Values leave, and then come back.", UNIFORM),
        ):
            if self._every(words):
                found.append(Combination(name, purpose, combined(base, self._every(words))))
        return _possible(found)

    def _growing_and_draining(self) -> dict[str, str]:
        """A statement mostly lists the query that adds before the one that takes away."""
        description = self._blueprint.description
        changing: dict[Variable, list[object]] = {}
        for node in nodes_in(description.layout):
            if isinstance(node, OneOf):
                blocks = node.alternatives.items()
                changing[node.kind] = [kind for kind, block in blocks if _changes_state(block)]
        for variable in self._values:
            kinds = changing.get(variable, variable.choices)
            if len(kinds) > 1 and any(code.level is variable.level for code in description.code):
                return {variable.name: registry.in_phases(kinds[0], kinds[1])}
        return {}

    def of_lists(self) -> list[Combination]:
        """Return the same for plain lists and texts."""
        return _possible(self._lists())

    def of_queries(self) -> Iterator[Shape]:
        """Yield those in which the first half of the queries builds what the second half uses.

        A statement mostly lists the query that builds first, and the one that asks last.
        """
        kind = next((one for one in self._values if one.choices and one.level.parent), None)
        if kind is None:
            return
        for choice in reversed(kind.choices[1:]):
            halves = self._shape({kind.name: registry.in_halves(kind.choices[0], choice)})
            for structure in self._structures_built_by(kind):
                yield combined(halves, structure)

    def _structures_built_by(self, kind: Variable) -> Iterator[Shape]:
        for version in self._earlier():
            if version.level is kind.level:
                # One long history. Then its end is used again and again, or any part of it.
                yield self._shape({version.name: registry.PLATEAU})
                yield self._shape({version.name: registry.PLATEAU_AT_RANDOM})
        yield UNIFORM
        for graph in self._blueprint.graphs.values():
            if graph.start.level is kind.level:
                yield self._shape(self._few_nodes(graph))

    def of_points(self) -> Iterator[Shape]:
        """Yield those in which all the points, or lines, are in one special position."""
        for words in (registry.PARABOLA, registry.ARCH, registry.DIAGONAL):
            yield self._every(words)

    def others(self) -> Iterator[Shape]:
        """Yield more, for a search to try."""
        for graph in self._blueprint.graphs.values():
            for trait in self._traits[graph.start.name].values():
                if trait.form:
                    yield self._graph(graph, trait.form, registry.IN_ORDER, registry.DETOURS)
                    yield self._graph(graph, trait.form, registry.BACKWARDS, registry.DETOURS)
        alike = [
            self._every(registry.LEAST),
            self._every(registry.GREATEST),
            self._every(registry.ODD_LAST),
        ]
        yield from alike
        for name, traits in self._traits.items():
            if name not in self._blueprint.sizes:
                continue
            for words in list(traits)[1:]:
                for shape in alike:
                    yield combined(shape, ((name, words),))

    def _every(self, words: str) -> Shape:
        """Return the shape in which every list and text that can have a trait has it."""
        lists = [one for one in self._values if one.pattern or one.level.parent]
        return self._shape({one.name: words for one in lists})

    def _shape(self, wanted: dict[str, str]) -> Shape:
        """Leave out the traits that do not suit their names."""
        suited = [(name, words) for name, words in wanted.items() if words in self._traits[name]]
        return combined(UNIFORM, tuple(suited))

    def _graph(self, graph: Graph, form: str, listing: str, weights: str = "") -> Shape:
        wanted = {one.name: weights for one in self._values if one.level is graph.start.level}
        wanted[graph.start.name] = registry.forming(form)
        wanted[graph.end.name] = listing
        # Single nodes, such as a source and a target, go to opposite ends.
        end = registry.LEAST
        for variable in self._values:
            if variable.level.parent is None and self._blueprint.is_index(variable):
                wanted[variable.name] = end
                end = registry.GREATEST
        return self._shape(wanted)

    def _weights_of(self, graph: Graph) -> list[Variable]:
        """Return the names that could be the lengths in a search for shortest paths."""
        if "tree" in graph.rules or graph.start.when:
            return []
        return [one for one in self._values if self._blueprint.graph_before(one) is graph]

    def _few_nodes(self, graph: Graph) -> dict[str, str]:
        """With several edges for each node, a random graph is all but connected."""
        return {one.name: registry.QUARTER for one in node_counts(self._blueprint, graph)}

    def _routes(self, graph: Graph) -> Iterator[Combination]:
        if not self._weights_of(graph):
            return
        purpose = "The graph is one long path, and every weight is the greatest."
        shape = self._graph(graph, "path", registry.IN_ORDER, registry.GREATEST)
        yield Combination("heavy-path", purpose, shape)
        purpose = "A search for shortest paths finds a better way to each node again and again."
        for form, listing, weights in (
            ("fan", registry.BACKWARDS, registry.DETOURS),
            ("hub", registry.IN_ORDER, registry.DETOURS),
            ("strip", registry.BACKWARDS, registry.CHEAP_STEPS),
        ):
            shape = self._graph(graph, form, listing, weights)
            yield Combination(f"detours-{form}", purpose, shape)

    def _careless_routes(self, graph: Graph) -> Iterator[Combination]:
        """These are for searches that take the nearest node first, or try to."""
        weights = self._weights_of(graph)
        if not weights:
            return
        purpose = "Each node is first found by a long edge, and then shortens the way to a hub."
        shape = self._graph(graph, "fan-and-hub", registry.BACKWARDS, registry.FALSE_STARTS)
        yield Combination("false-starts", purpose, shape)
        purpose = "Very many paths are equally short."
        shape = self._graph(graph, "strip", registry.IN_ORDER, registry.LEAST)
        yield Combination("tied-paths", purpose, shape)
        purpose = "The graph is full of cycles, and every weight is the least."
        wanted = {one.name: registry.LEAST for one in weights} | self._few_nodes(graph)
        yield Combination("cheap-cycles", purpose, self._shape(wanted))

    def _pairs(self, graph: Graph) -> Iterator[Combination]:
        start = graph.start.name
        end = graph.end.name
        if not graph.rules:
            purpose = f"Each {start} and {end} are as far apart as can be."
            shape = self._shape({start: registry.LEAST, end: registry.GREATEST})
            yield Combination("widest", purpose, shape)
        for name, form, listing in (
            ("star-from-last", "star", registry.FROM_THE_LAST),
            ("star-from-first", "star", registry.IN_ORDER),
            ("star-to-first", "star", registry.FLIPPED),
            ("path-backwards", "path", registry.BACKWARDS),
        ):
            purpose = f"The pairs {start} {end} make a {form}, {listing}, which hurts union-find."
            yield Combination(name, purpose, self._graph(graph, form, listing))

    def _parents(self) -> Iterator[Combination]:
        parent = next(iter(self._earlier()), None)
        if parent is None:
            return
        for form, words in (
            ("path", registry.GREATEST),
            ("star", registry.LEAST),
            ("broom", registry.PLATEAU),
            ("fork", registry.SECOND_GREATEST),
        ):
            purpose = f"As the parents in a tree, {parent.label} makes a {form}."
            yield Combination(f"parents-{form}", purpose, self._shape({parent.name: words}))

    def _earlier(self) -> list[Variable]:
        return [one for one in self._values if Role.EARLIER in roles_of(self._blueprint, one)]

    def _near_matches(self) -> Iterator[Combination]:
        texts = [one for one in self._values if one.pattern]
        for text, word in permutations(texts[:3], 2):
            length = self._free_length(word)
            if length is None:
                continue
            wanted = {
                text.name: registry.LEAST,
                word.name: registry.ODD_LAST,
                length: registry.HALFWAY,
            }
            purpose = f"{word.label} all but matches at every place in {text.label}."
            yield Combination(f"near-match-{texts.index(word) + 1}", purpose, self._shape(wanted))

    def _free_length(self, text: Variable) -> str | None:
        """Return the size by which a text can be made half as long."""
        sizes = [text.length]
        for high in self._blueprint.needs[text.length].highs:
            sizes += high.value.names
        for size in sizes:
            if registry.HALFWAY in self._traits.get(size, ()):
                return size
        return None

    def _one_kind(self) -> Iterator[Combination]:
        lists = [one for one in self._values if one.choices and one.level.parent]
        for kind in lists[:1]:
            for place, choice in enumerate(kind.choices, 1):
                shape = self._shape({kind.name: registry.only(choice)})
                yield Combination(f"only-kind-{place}", f"Every {kind.label} is {choice}.", shape)

    def _lists(self) -> Iterator[Combination]:
        for name, words in (
            ("organ-pipe", registry.ORGAN_PIPE),
            ("large-primes", registry.PRIMES),
            ("side-by-side", registry.SIDE_BY_SIDE),
            ("long-periodic", registry.PERIODIC),
        ):
            purpose = f"The sizes are the greatest, and the values of each list are {words}."
            yield Combination(name, purpose, self._every(words))


def _changes_state(block: Iterable[Node]) -> bool:
    statements = (statement for code in code_in(block) for statement in code.tree.body)
    return not all(isinstance(statement, ast.Assert) for statement in statements)


def _possible(combinations: Iterable[Combination]) -> list[Combination]:
    return [combination for combination in combinations if combination.shape]
