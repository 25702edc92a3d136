"""`convex`, `polygon`, `noncollinear` and `parents`: checked exactly, built, shrunk and worded."""

from itertools import combinations, product

import pytest

from harness import Rng
from harness.spec import wording
from harness.spec.analysis import bounds
from harness.spec.draw.recipe import Recipe
from harness.spec.extremes import constant_bounds
from harness.spec.syntax import geometry
from harness.spec.syntax.geometry import turn
from harness.spec.syntax.parser import parse
from harness.spec.syntax.source import SpecError
from harness.spec.traits.trait import Size
from tests.spec.drawing import LARGEST, built, complaint, generator_of, shrunk

FIGURES = ("convex", "polygon", "noncollinear")
PARENTS = "n\np[n]\nwhere\n1 <= n <= 200\nparents(p)\n"


def spec_of(figure, rules="1 <= n <= 40; |x|, |y| <= 10^18"):
    return f"n\nn times: x y\nwhere\n{figure}(x, y)\n{rules}"


def text_of(points):
    return f"{len(points)}\n" + "".join(f"{x} {y}\n" for x, y in points)


def edges_of(points):
    return list(zip(points, points[1:] + points[:1], strict=True))


def is_convex(points):
    return len(set(points)) == len(points) and all(
        turn(start, end, point) > 0
        for start, end in edges_of(points)
        for point in points
        if point not in (start, end)
    )


def is_polygon(points):
    edges = edges_of(points)
    for (start, end), point in product(edges, points):
        if turn(start, end, point) == 0 and min(start, end) < point < max(start, end):
            return False
    for (a, b), (c, d) in combinations(edges, 2):
        if turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0:
            return False
    return len(set(points)) == len(points) and sum(turn((0, 0), *edge) for edge in edges) > 0


def is_noncollinear(points):
    return all(turn(*three) for three in combinations(points, 3))


@pytest.mark.parametrize(
    ("check", "definition"),
    [
        (geometry.convex, is_convex),
        (geometry.polygon, is_polygon),
        (geometry.noncollinear, is_noncollinear),
    ],
)
def test_a_check_agrees_with_the_definition_on_crowded_points(check, definition):
    rng = Rng("crowded")
    generator = generator_of(spec_of("polygon", "3 <= n <= 12; 0 <= x, y <= 4"))
    answers = set()
    for seed in range(120):
        columns = built(generator, Recipe(Size.MEDIUM), seed)
        for _ in range(12):
            points = list(zip(columns["x"], columns["y"], strict=True))
            points[rng.between(0, len(points) - 1)] = rng.between(0, 4), rng.between(0, 4)
            answer = bool(check(*zip(*points, strict=True)))
            assert answer == definition(points), points
            answers.add(answer)
    assert answers == {False, True}


@pytest.mark.parametrize(
    ("figure", "points", "message"),
    [
        ("convex", [(0, 0), (4, 0), (1, 1), (0, 4)], "4: the polygon turns right at (1, 1)"),
        ("convex", [(0, 0), (2, 0), (4, 0), (0, 4)], "3: the polygon makes no corner at (2, 0)"),
        ("convex", [(0, 0), (5, 3), (-1, 3), (4, 0), (2, 5)], "4: the polygon goes round a second"),
        ("convex", [(0, 0), (1, 1)], "needs 3 vertices"),
        ("polygon", [(0, 0), (0, 1), (1, 0)], "runs clockwise"),
        ("polygon", [(0, 0), (1, 0), (1, 1), (1, 0)], "5: the vertex (1, 0) occurs twice"),
        (
            "polygon",
            [(0, 0), (2, 2), (2, 0), (0, 2)],
            "5: the edge from (2, 0) to (0, 2) meets the edge from (0, 0) to (2, 2)",
        ),
        ("noncollinear", [(0, 0), (5, 1), (2, 2), (1, 1)], "5: (0, 0), (2, 2) and (1, 1) lie on"),
    ],
)
def test_a_fault_is_located(figure, points, message):
    assert message in complaint(spec_of(figure), text_of(points))


@pytest.mark.parametrize("figure", FIGURES)
def test_a_triangle_too_thin_for_floats_is_valid(figure):
    far = 10**18
    assert (
        complaint(spec_of(figure), text_of([(0, 0), (far, far - 1), (far - 1, far - 2)][::-1]))
        is None
    )


def test_real_coordinates_are_exact():
    spec = spec_of("noncollinear", "n == 3; 0 <= x, y <= 1; decimals(x) <= 2; decimals(y) <= 1")
    assert "lie on a line" in complaint(spec, "3\n0.01 0.1\n0.02 0.2\n0.03 0.3\n")
    assert built(generator_of(spec), LARGEST, 1)["n"] == [3]


def test_too_many_points_to_check_are_refused():
    spec = spec_of("noncollinear", "n == 5001; 0 <= x, y <= 6000")
    with pytest.raises(SpecError, match=r"input\.spec:4: `noncollinear` can check 5,000 points"):
        generator_of(spec).sizes_only(LARGEST)
    with pytest.raises(SpecError, match="can check 5,000 points"):
        complaint(spec, text_of([(x, 0) for x in range(5001)]))


@pytest.mark.parametrize(
    ("figure", "width", "height", "most"),
    [
        ("convex", 1, 1, 4),
        ("convex", 4, 4, 9),
        ("convex", 9, 9, 16),
        ("convex", 10**9, 3, 8),
        ("convex", 1000, 1000, 352),
        ("polygon", 6, 4, 35),
        ("noncollinear", 10, 10, 22),
        ("noncollinear", 100, 100, 138),
    ],
)
def test_the_count_goes_as_far_as_the_range_allows(figure, width, height, most):
    rules = f"1 <= n <= 10^5; 0 <= x <= {width}; 0 <= y <= {height}"
    generator = generator_of(spec_of(figure, rules))
    assert constant_bounds(generator.blueprint)["n.high"] == str(most)
    for seed in range(4):
        assert built(generator, LARGEST, seed)["n"] == [most]
    for count in range(3, most, 1 + most // 30):
        assert built(generator, LARGEST._replace(caps={"n": count}), count)["n"] == [count]


@pytest.mark.parametrize("rules", [*FIGURES, "noncollinear(x, y); polygon"])
def test_each_test_gets_a_figure_within_its_own_range(rules):
    layout = "t\nt times:\n    n w\n    x[n]\n    y[n]\nwhere\n"
    limits = "1 <= t <= 9; 1 <= n; sum(n) <= 90; 1 <= w <= 10^6; 0 <= x <= w; |y| <= w"
    generator = generator_of(f"{layout}{limits}\n{rules}(x, y)")
    reached = set()
    for seed in range(40):
        columns = built(generator, Recipe(Size.MEDIUM), seed)
        first = columns["y"][: columns["n"][0]]
        reached.update(y // columns["w"][0] for y in first if abs(y) == columns["w"][0] > 99)
    assert reached == {-1, 1}


@pytest.mark.parametrize("figure", FIGURES)
def test_a_figure_shrinks_to_few_points_near_zero(figure):
    count, *coordinates = shrunk(spec_of(figure), lambda n, **_: n[0] >= 5).split()
    assert count == "5"
    assert set(coordinates) <= {"0", "1", "2", "3"}


@pytest.mark.parametrize(
    ("rules", "data", "message"),
    [
        ("", "3\n2 2 1\n", None),
        ("", "3\n1 2 2\n", "both 1 and 2 are their own parents"),
        ("0 <= p", "3\n1 2 2\n", None),
        ("", "3\n1 3 2\n", "node 3 with its parent 2 closes a cycle"),
        ("", "2\n1 3\n", "p is 3"),
    ],
)
def test_parents_are_one_tree(rules, data, message):
    found = complaint(PARENTS + rules, data)
    assert message in found if message else found is None


@pytest.mark.parametrize("rules", ["", "0 <= p", "p <= i", "p >= i", "p[2] == 2; n > 1"])
def test_parents_are_built_in_many_shapes(rules):
    generator = generator_of(PARENTS + rules)
    inner_nodes = {len(set(built(generator, LARGEST, seed)["p"])) for seed in range(30)}
    assert min(inner_nodes) <= 3
    assert max(inner_nodes) >= 198
    assert len(inner_nodes) > 6


def test_a_tree_keeps_its_depth_as_it_loses_nodes():
    def is_deep(p, **_):
        return any(p[p[parent - 1] - 1] != p[parent - 1] for parent in p)

    assert shrunk(PARENTS, is_deep).startswith("4\n")


@pytest.mark.parametrize(
    ("spec", "fault"),
    [
        (spec_of("convex", "5 <= n <= 9; 0 <= x, y <= 99"), "a polygon that goes round twice"),
        (spec_of("polygon"), "a polygon that runs clockwise"),
        (spec_of("noncollinear", "3 <= n <= 9; 0 <= x, y <= 99"), "all points on a line"),
        (PARENTS + "n >= 3", "a cycle beside the root in p"),
    ],
)
def test_malformed_inputs_break_the_structure(spec, fault):
    generator = generator_of(spec)
    malformed = dict(bounds.malformed(generator.blueprint, generator.example()))
    assert fault in malformed
    for data in malformed.values():
        assert complaint(spec, data.decode())


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        (spec_of("convex"), "form a strictly convex polygon"),
        (spec_of("polygon"), "form a simple polygon"),
        (spec_of("noncollinear"), "lie on a line"),
        (PARENTS, "are the parents in a tree"),
    ],
)
def test_a_statement_has_a_sentence_for_it(spec, words):
    description = parse(spec, "input.spec")
    assert words in str(wording.phrases(description, spec, wording.rules_of(description)))


@pytest.mark.parametrize("name", [*FIGURES, "parents"])
def test_a_value_may_have_the_name_of_a_structure(name):
    spec = f"n {name}\nwhere\n1 <= n, {name} <= 9\n{name}(n) <= 12"
    assert complaint(spec, "3 4\n") is None
    assert "breaks the rule" in complaint(spec, "3 5\n")


def test_a_list_named_parents_can_be_parents():
    spec = "n\nparents[n]\nwhere\n1 <= n <= 9; parents(parents)"
    assert complaint(spec, "2\n1 1\n") is None
    assert "closes a cycle" in complaint(spec, "2\n2 1\n")
