"""Drawing the two columns of a graph's edges together."""

from harness.authoring.rng import Rng
from harness.authoring.structures import Edges
from harness.spec.analysis.blueprint import Blueprint
from harness.spec.analysis.implications import range_of, relation
from harness.spec.analysis.needs import Graph
from harness.spec.check.table import Column, Table
from harness.spec.syntax.description import Variable
from harness.spec.traits import graphs
from harness.spec.traits.recipe import Recipe

_TREE_SHAPES = (*graphs.TREES, "uniform", "uniform")
_GRAPH_SHAPES = (*_TREE_SHAPES, *graphs.GRAPHS, *["uniform"] * 6)


def draw_edges(blueprint: Blueprint, table: Table, graph: Graph, recipe: Recipe, rng: Rng) -> None:
    """Add both ends of the edges to a table, unless the range of the nodes is not known yet.

    The recipe of the first end gives the shape, and that of the second how it is listed.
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
    firsts, lasts = (table.evaluate(end, level.outer) for end in span)
    for first, last, count in zip(firsts, lasts, table.counts(level), strict=True):
        edges = _edges(blueprint, graph, recipe, rng, last - first + 1, count)
        starts += [first + start for start, _ in edges]
        ends += [first + end for _, end in edges]
    for variable, nodes in ((graph.start, starts), (graph.end, ends)):
        table.put(variable.name, _where_present(table, variable, nodes))


def _where_present(table: Table, variable: Variable, nodes: list[int]) -> Column:
    if variable.when is None:
        return nodes
    present = table.evaluate(variable.when, variable.level)
    return [node if is_here else None for node, is_here in zip(nodes, present, strict=True)]


def _edges(
    blueprint: Blueprint, graph: Graph, recipe: Recipe, rng: Rng, nodes: int, count: int
) -> Edges:
    names = graph.start.name, graph.end.name
    is_simple = "simple" in graph.rules or any(blueprint.needs[name].tuples for name in names)
    shape = recipe.of(graph.start.name).shape
    shape = shape or rng.choice(_TREE_SHAPES if "tree" in graph.rules else _GRAPH_SHAPES)
    edges = graphs.edges_of(rng, shape, nodes, count, graph.is_connected, is_simple)
    sign = relation(blueprint.analysis, *names)
    may_loop = graph.rules.keys() == {"connected"} and sign in (None, "<=", ">=")
    if may_loop and count >= nodes and rng.fraction() < 0.2:
        start, _ = edges[-1]
        edges[-1] = start, start
    recipe = recipe.of(graph.end.name)
    in_order = rng.fraction() < 0.25 if recipe.in_order is None else recipe.in_order
    if not in_order:
        edges = graphs.relabelled(rng, edges, nodes, directed="acyclic" in graph.rules)
    elif recipe.listing:
        edges = recipe.listing(rng, edges, nodes)
    if sign in (None, "!="):
        return edges
    rises = sign in ("<", "<=")
    return [(one, other) if (one < other) == rises else (other, one) for one, other in edges]
