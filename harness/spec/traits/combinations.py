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
        of_graphs = [*self._routes(graph), *self._pairs(graph)] if graph else []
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

    def _routes(self, graph: Graph) -> Iterator[Combination]:
        has_weights = any(self._blueprint.graph_before(one) is graph for one in self._values)
        if not has_weights or "tree" in graph.rules or graph.start.when:
            return
        purpose = "A search for shortest paths finds a better way to each node again and again."
        for form, listing, weights in (
            ("fan", registry.BACKWARDS, registry.DETOURS),
            ("hub", registry.IN_ORDER, registry.DETOURS),
            ("strip", registry.BACKWARDS, registry.CHEAP_STEPS),
        ):
            shape = self._graph(graph, form, listing, weights)
            yield Combination(f"detours-{form}", purpose, shape)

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
        parent = next(filter(self._may_be_parents, self._values), None)
        if parent is None:
            return
        for form, words in (
            ("path", registry.GREATEST),
            ("star", registry.LEAST),
            ("broom", registry.PLATEAU),
        ):
            purpose = f"As the parents in a tree, {parent.label} makes a {form}."
            yield Combination(f"parents-{form}", purpose, self._shape({parent.name: words}))

    def _may_be_parents(self, variable: Variable) -> bool:
        """A list whose values are at most their positions may be the parents in a tree."""
        highs = self._blueprint.needs[variable.name].highs
        return any(variable.level.position in high.value.names for high in highs)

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
