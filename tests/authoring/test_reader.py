"""The reader for validators, and the structures of `Rng`."""

from collections import Counter
from graphlib import TopologicalSorter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness import Reader, Rng
from harness.authoring import reader

PARTS = [
    b"0",
    b"7",
    b"10",
    b"-3",
    b"-0",
    b"07",
    b"99",
    b"+1",
    b"1_0",
    b"-",
    b" ",
    b" ",
    b" ",
    b"\n",
    b"\n",
    b"\r",
]
texts = st.lists(st.sampled_from(PARTS), max_size=9).map(b"".join)
tables = st.lists(st.sampled_from(PARTS[:8]), min_size=4, max_size=4).map(
    lambda row: b"%b %b\n%b %b\n" % tuple(row)
)


def outcome(read, data):
    try:
        return read(Reader(data))
    except ValueError as error:
        return error.line, str(error)


@given(texts | tables)
def test_the_quick_ways_agree_with_reading_one_by_one(data):
    def pair(r):
        return r.integer(-5, 10, "a"), r.space() or r.integer(-5, 10, "a")

    assert outcome(lambda r: tuple(r.integers(2, -5, 10, "a")), data) == outcome(pair, data)
    slowly = outcome(lambda r: [(pair(r), r.newline())[0] for _ in range(2)], data)
    assert outcome(lambda r: r.rows(2, (-5, 10, "a"), (-5, 10, "a")), data) == slowly


def mixed(r):
    found = (
        r.integer(1, 9, "n"),
        r.space() or r.real(0, 1, "p", 2),
        r.newline() or r.word(1, 3, "s", "[ab]*"),
    )
    r.require(found[2] != "bb", "s is not bb")
    return *found, r.newline() or r.line(0, 5, "title"), r.end()


@pytest.mark.parametrize(
    ("data", "result"),
    [
        (b"3 0.25\nab\na b\n", (3, 0.25, "ab", "a b", None)),
        (b"10 0.25\n", (1, "n is 10, but must be from 1 to 9")),
        (b"3  0.25\n", (1, "expected the number p, but found a space")),
        (b"3 0.125\n", (1, "p has more than 2 digits after the point")),
        (b"3 1e-1\n", (1, "expected the number p, but found '1e-1'")),
        (b"3 1\r\n", (1, "expected the end of the line, but found a CR")),
        (b"3 1\nabc\n", (2, "s must match [ab]*, but is 'abc'")),
        (b"3 1\naaaa\n", (2, "the length of s is 4, but must be from 1 to 3")),
        (b"3 1\nbb\n", (2, "s is not bb")),
        (b"3 1\na\nx", (3, "expected the end of the line, but found the end of the file")),
        (b"3 1\na\n\n\n", (4, "expected the end of the file, but found the end of the line")),
    ],
)
def test_errors_give_the_line_and_the_name(data, result):
    assert outcome(mixed, data) == result


def test_the_bounds_that_were_reached_are_noted():
    reader.REACHED.clear()
    Reader(b"1 5\n2 9\n").rows(2, (1, 9, "a"), (1, 9, "b"))
    assert reader.REACHED == {"a": [True, False], "b": [False, True]}


def sides(nodes, edges):
    """The component of each node, and its parity there."""
    side = {node: (node, 0) for node in range(1, nodes + 1)}
    for one, other in edges:
        (kept, parity), (gone, theirs) = side[one], side[other]
        if kept != gone:
            side = {
                node: (kept, odd ^ parity ^ theirs ^ 1) if root == gone else (root, odd)
                for node, (root, odd) in side.items()
            }
    return side


@given(
    st.integers(1, 30),
    st.sampled_from(["uniform", "path", "star", "caterpillar", "binary", "deep"]),
    st.integers(),
)
def test_trees(nodes, shape, seed):
    edges = Rng(seed).tree(nodes, shape)
    assert len(edges) == nodes - 1
    assert len({root for root, _ in sides(nodes, edges).values()}) == 1
    widest = max(Counter(node for edge in edges for node in edge).values(), default=0)
    assert widest <= {"path": 2, "binary": 3, "deep": 6}.get(shape, nodes)
    assert shape != "star" or widest == nodes - 1


def test_every_tree_is_about_as_likely():
    rng = Rng("trees")
    counts = Counter(frozenset(map(frozenset, rng.tree(4))) for _ in range(3200))
    assert len(counts) == 16
    assert min(counts.values()) > 150


@given(st.integers(2, 12), st.sampled_from(["any", "connected", "acyclic", "bipartite"]), st.data())
def test_graphs(nodes, kind, data):
    most = nodes**2 // 4 if kind == "bipartite" else nodes * (nodes - 1) // 2
    count = data.draw(st.integers((nodes - 1) * (kind == "connected"), most))
    edges = Rng(count).graph(nodes, count, kind)
    side = sides(nodes, edges)
    assert len({frozenset(edge) for edge in edges if edge[0] != edge[1]}) == len(edges) == count
    assert kind != "connected" or len({root for root, _ in side.values()}) == 1
    assert kind != "bipartite" or all(side[one] != side[other] for one, other in edges)
    if kind == "acyclic":
        TopologicalSorter({node: [a for a, b in edges if b == node] for node in side}).prepare()
    with pytest.raises(ValueError, match="edges"):
        Rng().graph(nodes, most + 1, kind)


@given(st.integers(1, 20), st.integers(0, 40), st.integers(0, 2))
def test_partitions_and_distinct_integers(parts, spare, least):
    found = Rng(spare).partition(parts * least + spare, parts, least)
    assert len(found) == parts
    assert sum(found) == parts * least + spare
    assert min(found) >= least
    assert sorted(Rng(spare).distinct(parts, 5, 4 + parts)) == list(range(5, 5 + parts))
    assert len(set(Rng(spare).distinct(parts, 0, 10**30))) == parts


def test_structures_never_change():
    rng = Rng("fixed")
    found = (
        rng.permutation(4),
        rng.string(4),
        rng.tree(4),
        rng.graph(4, 4, "connected"),
        rng.grid(1, 3),
        rng.partition(9, 3),
    )
    assert (
        repr(found)
        == "([4, 3, 2, 1], 'byrm', [(1, 4), (3, 2), (4, 2)], [(1, 3), (4, 2), (1, 2), (3, 4)], [(2, 1), (3, 2)], [6, 1, 2])"
    )
