"""Changing a drawn graph until each edge meets the rules on its own ends."""

from collections.abc import Iterator
from itertools import cycle, islice

from harness.authoring.rng import Rng
from harness.authoring.structures import Edges
from harness.spec.analysis.blueprint import Blueprint
from harness.spec.analysis.ends import Edge, EndRules
from harness.spec.analysis.implications import rule_against_repeats
from harness.spec.analysis.needs import Graph, Unmet
from harness.spec.check.table import Table
from harness.spec.draw.rooting import by_child, rooted
from harness.spec.syntax.functions import Components

_RANDOM_TRIES = 4
# Past these, a graph is given up. It takes about log(m) rounds to hit the last free pair.
_TURNS_PER_EDGE = 15
_SPARE_TURNS = 200
_EFFORT_OF_A_TURN = 10


def rewire(blueprint: Blueprint, table: Table, graph: Graph, spans: list[range], rng: Rng) -> None:
    """`spans` has the nodes of each graph in the table."""
    rules = EndRules(blueprint, table, graph)
    if rules.all_hold():
        return
    may_repeat = rule_against_repeats(blueprint.analysis, graph) is None
    rewiring = _Rewiring(rules, graph, may_repeat, rng)
    edges = list(zip(*(table.columns[name] for name in rules.names), strict=True))
    level = graph.start.level
    for rows, nodes in zip(table.groups(level, level.outer), spans, strict=True):
        own = slice(rows.start, rows.stop)
        if nodes:
            edges[own] = rewiring.fitted(edges[own], rows, nodes)
    for place, name in enumerate(rules.names):
        table.put(name, [edge[place] for edge in edges])


class _Growing:
    """A graph that takes an edge only if its rules can still be met with it."""

    def __init__(self, graph: Graph, may_repeat: bool, spare: int, rises: bool) -> None:
        self._rules = graph.rules
        self._is_connected = graph.is_connected
        self._may_repeat = may_repeat
        # How many more edges may join what is connected already.
        self._spare = spare
        # There is no cycle if all the edges go one way.
        self._rises = rises
        self._components = Components()
        self._taken: set[Edge] = set()

    def take(self, edge: Edge) -> bool:
        one, other = edge
        if one == other and "simple" in self._rules:
            return False
        is_one_way = "acyclic" in self._rules and "tree" not in self._rules
        if is_one_way and (one == other or (one < other) != self._rises):
            return False
        key = (other, one) if other < one and "simple" in self._rules else edge
        if key in self._taken and not self._may_repeat:
            return False
        if self._is_connected and not self._components.join(one, other):
            if self._spare <= 0:
                return False
            self._spare -= 1
        self._taken.add(key)
        return True


class _Rewiring:
    def __init__(self, rules: EndRules, graph: Graph, may_repeat: bool, rng: Rng) -> None:
        self._rules = rules
        self._graph = graph
        self._may_repeat = may_repeat
        self._rng = rng
        self._fits = rules.test()
        self._ranges = [rules.range_of(name) for name in rules.names]

    def fitted(self, edges: Edges, rows: range, nodes: range) -> Edges:
        for listing in self._listings(edges, nodes):
            if all(self._fits(row, *edge) for row, edge in zip(rows, listing, strict=True)):
                return listing
        return self._redrawn(edges, rows, nodes)

    def _listings(self, edges: Edges, nodes: range) -> Iterator[Edges]:
        """A tree keeps its form where the rules only ask for edge i to bring in the next node."""
        yield edges
        if not (self._graph.is_connected and len(edges) == len(nodes) - 1):
            return
        tree = [(one - nodes.start, other - nodes.start) for one, other in edges]
        for list_from_zero in self._rng.shuffled([rooted, by_child]):
            listed = list_from_zero(self._rng, tree)
            downward = [(nodes[parent], nodes[child]) for parent, child in listed]
            upward = [(nodes[-1 - child], nodes[-1 - parent]) for parent, child in listed[::-1]]
            for listing in self._rng.shuffled([downward, upward]):
                yield listing
                yield [(other, one) for one, other in listing]

    def _redrawn(self, edges: Edges, rows: range, nodes: range) -> Edges:
        """Keep the edges that fit, and draw the others again."""
        spare = len(edges) - (len(nodes) - 1)
        growing = _Growing(self._graph, self._may_repeat, spare, self._rises(rows, nodes))
        misfits = []
        for row, edge in zip(rows, edges, strict=True):
            if not (self._fits(row, *edge) and growing.take(edge)):
                misfits.append(row)
        # The last nodes to be joined are few, and going round them all finds those soonest.
        some = self._rng.distinct(min(len(nodes), 2 * len(edges)), nodes[0], nodes[-1])
        turns = _TURNS_PER_EDGE * len(edges) + _SPARE_TURNS
        in_turn = islice(cycle(some), turns)
        redrawn = list(edges)
        for row in misfits:
            for edge in self._candidates(row, nodes, in_turn):
                if self._fits(row, *edge) and growing.take(edge):
                    redrawn[row - rows.start] = edge
                    break
            else:
                rule = self._rules.broken_rule(row, edges[row - rows.start])
                of_the_graph = next(iter(self._graph.rules.values()))
                raise Unmet(rule or of_the_graph, _EFFORT_OF_A_TURN * turns)
        return redrawn

    def _rises(self, rows: range, nodes: range) -> bool:
        """Choose the way that the edges go, among those that the rules allow."""
        for _ in range(_RANDOM_TRIES):
            row = self._rng.choice(rows)
            one = self._rng.between(*self._range(0, row, nodes))
            other = self._rng.between(*self._range(1, row, nodes, one))
            if one != other and self._fits(row, one, other):
                return one < other
        return True

    def _candidates(self, row: int, nodes: range, in_turn: Iterator[int]) -> Iterator[Edge]:
        between = self._rng.between
        low, high = self._range(0, row, nodes)
        for _ in range(_RANDOM_TRIES):
            one = between(low, high)
            least, most = self._range(1, row, nodes, one)
            yield one, between(least, most)
            if low == high and least == most:
                return
        for node in in_turn:
            if low <= node <= high:
                least, most = self._range(1, row, nodes, node)
                for other in (between(least, most), least, most):
                    yield node, other
            one = between(low, high)
            least, most = self._range(1, row, nodes, one)
            yield one, node if least <= node <= most else between(least, most)
            yield low, node

    def _range(self, end: int, row: int, nodes: range, first_end: int = 0) -> tuple[int, int]:
        """Return the limits on one end. If they leave no node, they give one that does not fit."""
        limits = self._ranges[end](row, first_end)
        low, high = limits if isinstance(limits, tuple) else (nodes[0], nodes[-1])
        low = min(max(low, nodes[0]), nodes[-1])
        return low, max(min(high, nodes[-1]), low)
