"""Rules about grids, edges, neighbours and whole lists are built, and not drawn until met."""

import pytest

from harness import Rng
from harness.spec.analysis import bounds
from harness.spec.check.validator import validate
from harness.spec.draw.recipe import Recipe
from harness.spec.edit.reaching import inputs_at
from harness.spec.syntax.source import SpecError
from harness.spec.traits.trait import Size
from tests.spec.drawing import LARGEST, built, complaint, generator_of, shrunk

GRID = "n\nn times: a[n]\nwhere\n1 <= n <= 25\n"
LETTERS = "n\nn times: s\nwhere\n1 <= n <= 25\ns matches [WL-]{n}\n"
TREE = "n\nn - 1 times: u v w\nwhere\n2 <= n <= 150; 1 <= w <= 9; tree(n, u, v)\n"
GRAPH = "n m\nm times: u v\nwhere\n2 <= n <= 20; 1 <= m <= 999; connected(n, u, v); simple(u, v)\n"
LIST = "n\na[n]\nwhere\n1 <= n <= 200\n"
RANGES = "n\nn times: l r\nwhere\n1 <= n <= 200; 1 <= l, r <= 300\n"
DISTANCES = "1 <= a_{i,j} <= 10^9 (i != j); a_{i,i} = 0; a_{i,j} = a_{j,i}"


@pytest.mark.parametrize(
    ("layout", "rules", "name", "most"),
    [
        (GRID, DISTANCES, "n", 25),
        (GRID, "|a| <= 10^9; a_{i,j} = -a_{j,i}", "n", 25),
        (GRID, "-3 <= a <= 10^9; a[i][j] + a[j][i] == 0", "n", 25),
        (GRID, "a in (0, 1); a_{i,i} = 0; a_{i,j} + a_{j,i} = 1 (i != j)", "n", 25),
        (GRID, "0 <= a <= 1; decimals(a) <= 2; a_{i,j} + a_{j,i} = 1", "n", 25),
        (GRID, "0 <= a <= 99; a_{i,j} < a_{j,i} (1 <= i < j <= n)", "n", 25),
        (GRID, "0 <= a <= 9; a_{i,j} = a_{j,i} (0 <= i, j < n); a_{i,i} = 0 (0 <= i < n)", "n", 25),
        (LETTERS, "s_{i,j} = s_{j,i}; s_{i,i} = '-'", "n", 25),
        (LETTERS, "s_{i,i} = '-'; s_{i,j} != '-' (i != j); s_{i,j} != s_{j,i} (i != j)", "n", 25),
        (TREE, "u == i, v == i + 1", "n", 150),
        (TREE, "u == 1", "n", 150),
        (TREE, "v == i + 1", "n", 150),
        (TREE, "u <= i, u < v", "n", 150),
        (TREE, "u == (i + 1) // 2, v == i + 1", "n", 150),
        (TREE, "|u - v| <= 2", "n", 150),
        (GRAPH, "u == i, v == i + 1", "m", 19),
        (GRAPH, "u == 1", "m", 19),
        (GRAPH, "u <= n // 2 < v", "m", 100),
        (LIST, "1 <= a <= 10^9; |a_i - a_{i+1}| <= 3", "n", 200),
        (LIST, "0 <= a <= 999; a_1 = 0; |a_i - a_{i+1}| = 1", "n", 200),
        (LIST, "a in (1, 5); a_i != a_{i-1}", "n", 200),
        (LIST, "1 <= a <= 300; a_i + 2 <= a_{i+1}", "n", 150),
        (LIST, "1 <= a <= 10^9; sum(a) % (10^9 + 7) == 5", "n", 200),
        (LIST, "2 <= a; prod(a) <= 10^18", "n", 59),
        (LIST, "1 <= a <= 10^9; gcd(a) == 6", "n", 200),
        (RANGES, "l_i <= r_i < l_{i+1}", "n", 200),
        (RANGES, "l < r; r_{i-1} < l_i", "n", 150),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_the_largest_input_takes_one_attempt(layout, rules, name, most):
    generator = generator_of(layout + rules)
    for seed in range(8):
        assert built(generator, LARGEST, seed)[name] == [most]


def test_each_test_has_a_grid_within_its_own_bounds():
    layout = "t\nt times:\n    n k\n    n times: a[n]\nwhere\n2 <= t <= 9; 1 <= n, k <= 9\n"
    generator = generator_of(layout + DISTANCES.replace("10^9", "k"))
    for seed in range(10):
        assert 0 in built(generator, Recipe(Size.MEDIUM), seed)["a"]


def test_a_tree_keeps_its_shapes_under_a_rule_on_its_order():
    generator = generator_of(TREE + "u <= i, v == i + 1")

    def inner_nodes(form):
        recipe = LARGEST._replace(trait=LARGEST.trait._replace(form=form))
        return {len(set(built(generator, recipe, seed)["u"])) for seed in range(15)}

    assert min(inner_nodes("star")) == 1
    assert max(inner_nodes("path")) == 149


@pytest.mark.parametrize(
    ("spec", "still_fails", "simplest"),
    [
        (GRID + DISTANCES, lambda a, **_: max(a) > 1, "2\n0 2\n2 0\n"),
        (GRID + "|a| <= 99; a_{i,j} = -a_{j,i}", lambda a, **_: sum(a[1:2]) > 1, "2\n0 2\n-2 0\n"),
        (LETTERS + "s_{i,j} = s_{j,i}", lambda s, **_: "W" in s[0][1:], "2\n-W\nW-\n"),
        (TREE + "u == i, v == i + 1", lambda n, **_: n[0] > 2, "3\n1 2 1\n2 3 1\n"),
    ],
    ids=["distances", "antisymmetric", "letters", "path"],
)
def test_it_shrinks_within_its_rules(spec, still_fails, simplest):
    assert shrunk(spec, still_fails) == simplest


def test_a_bound_off_the_diagonal_is_reached_and_broken_off_it():
    spec = GRID + DISTANCES + "; n >= 2"
    generator = generator_of(spec)
    description = generator.blueprint.description
    by_label = {bounds.label_of(description, bound): bound for bound in generator.blueprint.bounds}
    assert generator.reach(by_label["a = 1000000000 where i != j"], Rng(1))
    malformed = dict(bounds.malformed(generator.blueprint, generator.example()))
    assert "a below 1" in malformed
    assert "a cell of a at odds with the one across the diagonal" in malformed
    for data in malformed.values():
        assert complaint(spec, data.decode())


def test_a_diagonal_without_bounds_is_refused():
    generator = generator_of(GRID + "1 <= a_{i,j} <= 9 (i != j)")
    with pytest.raises(SpecError, match="some cells of a have no bounds"):
        generator.example()


def test_an_input_at_a_bound_is_also_made_from_a_given_one():
    generator = generator_of("a b\nwhere\n1 <= a, b <= 10^9")
    given = validate(generator.blueprint.description, b"5 123456789\n")
    [bound] = [one for one in generator.blueprint.bounds if one.upper and one.subject.name == "a"]
    inputs = inputs_at(generator, bound, given, Rng(1))
    assert b"1000000000 123456789\n" in inputs
    assert all(data.startswith(b"1000000000 ") for data in inputs)


PROBLEM = """
from harness import Problem, Spec

def validate(data):
    n, k = map(int, data.split())
    if k >= n:
        raise ValueError("k must be below n")

SPEC = Spec("reference/input.spec")
PROBLEM = Problem(name="T", spec=SPEC, validator=validate, reference=lambda data: data)
"""
PLAN = """
from harness import Family, Plan

PLAN = Plan(families=[Family("few", "A few.", lambda rng, i: ["2 1\\n", "5 3\\n"][i], 2)])
"""


def test_check_asks_for_a_bound_only_if_all_the_validators_let_an_input_reach_it(harness):
    harness.write("reference/input.spec", "n k\nwhere\n1 <= n <= 9\n1 <= k <= 9\n")
    harness.write("reference/problem.py", PROBLEM)
    harness.write("generators/plan.py", PLAN)
    assert harness("gen").code == 0
    done = harness("check")
    assert "no case reaches the bound 'n = 9'" in done.out
    assert "the bound 'n = 1'" not in done.out
    assert "the bound 'k = 9'" not in done.out
