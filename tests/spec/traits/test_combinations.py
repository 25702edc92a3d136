"""Each shape is held to the steps that it costs a careless algorithm, and never to a time."""

import heapq
from collections import Counter, defaultdict, deque

import pytest

from harness import Rng
from harness.spec.draw.shapes import Shapes
from tests.spec.drawing import generator_of

ROADS = """n m s t
m times: u v w
where
2 <= n <= 800
1 <= m <= 800
1 <= s, t, u, v <= n
u != v
0 <= w <= 10^9"""
VERSIONS = """q
q times one of:
    'push' old x
    'pop' old
where
1 <= q <= 400
0 <= old < i
1 <= x <= 9"""
LINKS = """n q
q times one of:
    'link' u v
    'cut' u v
    'ask' x
where
1 <= n, q <= 400
1 <= u, v, x <= n"""
PARENTS = "n\np[n - 1]\nwhere\n2 <= n <= 401\n1 <= p <= i"
POINTS = "n\nn times: x y\nwhere\n1 <= n <= 60\n|x|, |y| <= 10^9"


def shapes_of(text):
    return Shapes(generator_of(text))


def drawn(shapes, shape):
    assert shape in shapes.space().shapes
    return shapes.make(shape, 1, Rng(1)).table.columns


def named(text, name):
    shapes = shapes_of(text)
    sorts = shapes.combinations.of_structures()
    [shape] = [one.shape for sort in sorts for one in sort if one.name == name]
    return drawn(shapes, shape)


def edges_from(columns):
    edges = defaultdict(list)
    for start, end, weight in zip(columns["u"], columns["v"], columns["w"], strict=True):
        edges[start].append((end, weight))
    return edges


class HeapThatKeepsOldKeys(list):
    def add(self, node, distances):
        heapq.heappush(self, (distances[node], node))

    def take(self):
        return heapq.heappop(self)[1]


class SmallLabelFirst(deque):
    def add(self, node, distances):
        if self and distances[node] <= distances[self[0]]:
            self.appendleft(node)
        else:
            self.append(node)

    def take(self):
        return self.popleft()


def search(columns, queue):
    """Return the distances, and how many edges were looked at. No node waits twice at once."""
    edges = edges_from(columns)
    [source] = columns["s"]
    distances = {source: 0}
    waiting = {source}
    queue.add(source, distances)
    steps = 0
    while queue:
        node = queue.take()
        waiting.remove(node)
        for other, weight in edges[node]:
            steps += 1
            if distances[node] + weight < distances.get(other, float("inf")):
                distances[other] = distances[node] + weight
                if other not in waiting:
                    waiting.add(other)
                    queue.add(other, distances)
    return distances, steps


@pytest.mark.parametrize("queue", [HeapThatKeepsOldKeys, SmallLabelFirst])
def test_false_starts_cost_a_careless_search_quadratic_time(queue):
    _, steps = search(named(ROADS, "false-starts"), queue())
    assert steps > 800**2 / 32


def test_very_many_paths_are_tied():
    columns = named(ROADS, "tied-paths")
    distances, _ = search(columns, SmallLabelFirst())
    ways = Counter(columns["s"])
    for node, edges in sorted(edges_from(columns).items()):
        for other, weight in edges:
            if node in distances and distances[node] + weight == distances[other]:
                ways[other] += ways[node]
    assert max(ways.values()) > 10**8


def test_cheap_cycles_reach_most_nodes_for_nothing():
    columns = named(ROADS, "cheap-cycles")
    distances, _ = search(columns, SmallLabelFirst())
    assert len(distances) > 0.9 * columns["n"][0]
    assert set(distances.values()) == {0}


def test_a_smaller_graph_is_as_dense():
    columns = shapes_of(ROADS).make((), 0.25, Rng(1)).table.columns
    assert columns["n"] == [200]
    assert columns["m"] == [200]


def test_a_fork_is_two_long_paths():
    children = Counter(named(PARENTS, "parents-fork")["p"])
    assert children.pop(1) == 2
    assert set(children.values()) == {1}


def test_a_long_history_is_built_and_then_used():
    shapes = shapes_of(VERSIONS)
    at_its_end, anywhere, *_ = (drawn(shapes, one) for one in shapes.combinations.of_queries())
    for columns in (at_its_end, anywhere):
        assert columns["kind"] == ["push"] * 200 + ["pop"] * 200
        assert columns["old"][:200] == list(range(200))
    assert set(at_its_end["old"][200:]) == {199}
    assert len(set(anywhere["old"][200:])) > 100
    assert max(anywhere["old"]) < 200


def test_a_graph_with_few_nodes_is_built_and_then_asked_about():
    shapes = shapes_of(LINKS)
    _, shape, *_ = shapes.combinations.of_queries()
    columns = drawn(shapes, shape)
    assert columns["kind"] == ["link"] * 200 + ["ask"] * 200
    assert columns["n"] == [100]


def test_points_turn_left_or_right_or_not_at_all():
    shapes = shapes_of(POINTS)
    turns = []
    for shape in shapes.combinations.of_points():
        columns = drawn(shapes, shape)
        points = sorted(zip(columns["x"], columns["y"], strict=True))
        signs = set()
        for (ax, ay), (bx, by), (cx, cy) in zip(points, points[1:], points[2:], strict=False):
            cross = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
            signs.add((cross > 0) - (cross < 0))
        turns.append(signs)
    assert turns == [{1}, {-1}, {0}]


@pytest.mark.parametrize(
    ("most", "code", "is_slow"),
    [(10**6, "> assert x", True), (10**6, "", False), (1000, "> assert x", False)],
)
def test_only_many_turns_with_code_are_slow_to_make(most, code, is_slow):
    text = f"q\nq times:\n    x\n    {code}\nwhere\n1 <= q <= {most}\n0 <= x <= 9"
    assert shapes_of(text).space().is_slow_to_make == is_slow
