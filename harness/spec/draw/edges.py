"""Drawing the two columns of a graph's edges together."""

from harness.authoring.rng import Rng
from harness.authoring.structures import Edges
from harness.spec.analysis.blueprint import Blueprint
from harness.spec.analysis.implications import range_of, relation, rule_against_repeats
from harness.spec.analysis.needs import Graph, Unmet
from harness.spec.check.table import Column, Table
from harness.spec.draw.recipe import Recipe
from harness.spec.draw.rewiring import rewire
from harness.spec.syntax.description import Variable
from harness.spec.traits import graphs, listings

_TREE_FORMS = (*graphs.TREES, "uniform", "uniform")
_GRAPH_FORMS = (*_TREE_FORMS, *graphs.GRAPHS, *["uniform"] * 6)
# By the sign that the rules put between the two ends.
_ALLOW_LOOPS = (None, "<=", ">=")
_ALLOW_BOTH_WAYS = (None, "!=")


def draw_edges(blueprint: Blueprint, table: Table, graph: Graph, recipe: Recipe, rng: Rng) -> None:
    """Add both ends of the edges to a table, unless the range of the nodes is not known yet.

    The trait of the first end gives the form, and that of the second how it is listed.
    """
    names = graph.start.name, graph.end.name
    level = graph.start.level
    span = range_of(blueprint.analysis, names, level.outer)
    if span is None or any(name in table.columns for name in names):
        return
    needed = blueprint.description.variables_in([*span[0].names, *span[1].names])
    if any(variable.name not in table.columns for variable in needed):
        return
    starts: list[int] = []
    ends: list[int] = []
    spans = []
    firsts, lasts = (table.evaluate(end, level.outer) for end in span)
    for first, last, count in zip(firsts, lasts, table.counts(level), strict=True):
        edges = _edges(blueprint, graph, recipe, rng, last - first + 1, count)
        starts += [first + start for start, _ in edges]
        ends += [first + end for _, end in edges]
        spans.append(range(first, last + 1))
    for variable, nodes in ((graph.start, starts), (graph.end, ends)):
        table.put(variable.name, _where_present(table, variable, nodes))
    if graph.rules:
        rewire(blueprint, table, graph, spans, rng)


def _where_present(table: Table, variable: Variable, nodes: list[int]) -> Column:
    present = table.presence(variable)
    if present is None:
        return nodes
    return [node if is_here else None for node, is_here in zip(nodes, present, strict=True)]


def _edges(
    blueprint: Blueprint, graph: Graph, recipe: Recipe, rng: Rng, nodes: int, count: int
) -> Edges:
    sign = relation(blueprint.analysis, graph.start.name, graph.end.name)
    no_repeats = rule_against_repeats(blueprint.analysis, graph)
    # Only a graph that is no more than connected may have loops, and edges both ways.
    is_loose = graph.rules.keys() == {"connected"}
    pairs = count
    if is_loose and no_repeats and count >= nodes and rng.fraction() < 0.3:
        pairs = rng.between(max(nodes - 1, count // 2), count)
    form = recipe.trait_of(graph.start.name).form
    if form is None:
        form = rng.choice(_TREE_FORMS if "tree" in graph.rules else _GRAPH_FORMS)
    edges = graphs.edges_of(rng, form, nodes, pairs, graph.is_connected, no_repeats is not None)
    if is_loose and sign in _ALLOW_LOOPS and len(edges) >= nodes and rng.fraction() < 0.2:
        edges = _with_loops(rng, edges, nodes, may_repeat=no_repeats is None)
    listing = recipe.trait_of(graph.end.name).listing
    if listing is None:
        listing = listings.as_built if rng.fraction() < 0.25 else listings.relabelled
    edges = listing(rng, listings.Built(edges, nodes, "acyclic" in graph.rules))
    if sign not in _ALLOW_BOTH_WAYS:
        edges = _oriented(edges, rises=sign in ("<", "<="))
    if is_loose and len(edges) < count:
        edges += rng.shuffled(_spare_edges(edges, nodes, sign))[: count - len(edges)]
        if listing is listings.relabelled:
            edges = rng.shuffled(edges)
    if no_repeats and len(edges) < count:
        raise Unmet(no_repeats)
    return edges


def _with_loops(rng: Rng, edges: Edges, nodes: int, may_repeat: bool) -> Edges:
    """Turn one or more of the edges after the spanning tree into loops."""
    count = rng.choice((1, rng.between(1, len(edges) - nodes + 1)))
    if may_repeat:
        looped = [rng.between(0, nodes - 1) for _ in range(count)]
    else:
        looped = rng.distinct(min(count, nodes), 0, nodes - 1)
    return edges[: -len(looped)] + [(node, node) for node in looped]


def _oriented(edges: Edges, rises: bool) -> Edges:
    return [(one, other) if (one < other) == rises else (other, one) for one, other in edges]


def _spare_edges(edges: Edges, nodes: int, sign: str | None) -> Edges:
    """Return the new edges that join no new pair of nodes: loops, and edges the other way."""
    spare: set[tuple[int, int]] = set()
    if sign in _ALLOW_LOOPS:
        spare.update((node, node) for node in range(nodes))
    if sign in _ALLOW_BOTH_WAYS:
        spare.update((end, start) for start, end in edges)
    return sorted(spare.difference(edges))
