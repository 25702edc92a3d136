"""A rule must not narrow what is drawn beyond what it says: every tiny valid input is drawn."""

from contextlib import suppress
from itertools import product

import pytest

from harness import Rng
from harness.spec.check.table import Table
from harness.spec.check.validator import first_broken_row
from harness.spec.check.writer import write
from harness.spec.draw.catalogue import SMALL, SMALL_WIDE, TINY
from harness.spec.draw.generator import RarelyMet
from tests.spec.drawing import generator_of

LIST = "n\na[n]\nwhere\n"
PAIRS = "n\nn times: x y\nwhere\n"
GRID = "n\nn times: a[n]\nwhere\n"
TREE = "n\nn - 1 times: u v\nwhere\ntree(n, u, v); "
GRAPH = "n m\nm times: u v\nwhere\n1 <= u, v <= n; "
# No value of these specs lies outside this range.
VALUES = range(-1, 6)
MAX_DRAWS = 6000
SPECS = [
    "a b\nwhere\n1 <= a <= b <= 5; a + b != 6",
    "a b\nwhere\n1 <= a, b <= 5; a * b <= 6",
    "a b\nwhere\n0 <= a <= 1; 0 <= b <= 5; b <= 1 or 3 <= b <= 4",
    "a b\nwhere\n0 <= a <= 2; 0 <= b <= 5; a != 2 or 2 <= b <= 3",
    "a b\nwhere\n0 <= a <= 2; 0 <= b <= 4; min(b, 4 - b) >= a",
    "a b\nwhere\n0 <= a <= b <= 5; b - b // 2 * 2 <= 0",
    "a b\nwhere\n0 <= a <= 1; -1 <= b <= 5; b != 0; 4 // b >= 1 or a == 0",
    LIST + "0 <= n <= 3; -1 <= a <= 1",
    LIST + "1 <= n <= 3; 1 <= a <= 4; distinct(a)",
    LIST + "1 <= n <= 4; permutation(a)",
    LIST + "1 <= n <= 3; 1 <= a <= 5; increasing(a)",
    LIST + "1 <= n <= 3; 1 <= a <= 3; max(counts(a)) <= 2",
    LIST + "1 <= n <= 3; 0 <= a <= 4; sum(a) == 4",
    LIST + "1 <= n <= 3; 0 <= a <= 3; max(a) == 2",
    LIST + "1 <= n <= 4; 1 <= a <= i",
    LIST + "1 <= n <= 3; 1 <= a <= 4; sum(a) % 3 == 1",
    LIST + "1 <= n <= 3; -1 <= a <= 2; prod(a) <= 1",
    LIST + "1 <= n <= 3; 1 <= a; prod(a) <= 5",
    LIST + "0 <= n <= 2; 0 <= a <= 4; gcd(a) == 1",
    LIST + "1 <= n <= 3; 1 <= a <= 4; |a_i - a_{i+1}| <= 1",
    LIST + "1 <= n <= 3; 1 <= a <= 3; a_i != a_{i+1}",
    LIST + "0 <= n <= 4; 0 <= a <= 5; a_i + 2 <= a_{i+1}",
    LIST + "1 <= n <= 2; 1 <= a <= 4; a[i - 1] <= i",
    LIST + "1 <= n <= 3; parents(a)",
    LIST + "1 <= n <= 4; parents(a); a <= i",
    PAIRS + "1 <= n <= 3; 1 <= x, y <= 4; x_i <= y_i < x_{i+1}",
    PAIRS + "1 <= n <= 2; 1 <= x, y <= 2; distinct((x, y))",
    PAIRS + "1 <= n <= 4; 0 <= x <= 2; 0 <= y <= 1; convex(x, y)",
    PAIRS + "5 <= n <= 5; 0 <= x <= 2; 0 <= y <= 1; polygon(x, y)",
    PAIRS + "0 <= n <= 3; 0 <= x, y <= 1; noncollinear(x, y)",
    GRID + "1 <= n <= 2; 0 <= a <= 2; a_{i,j} = a_{j,i}",
    GRID + "1 <= n <= 2; -1 <= a <= 3; a_{i,j} = -a_{j,i}",
    GRID + "1 <= n <= 2; 0 <= a <= 2; 1 <= a_{i,j} (i != j)",
    TREE + "1 <= n <= 3",
    TREE + "1 <= n <= 4; v == i + 1",
    TREE + "1 <= n <= 4; u == 1",
    TREE + "1 <= n <= 3; u <= i",
    GRAPH + "n == 3; 0 <= m <= 2; simple(u, v)",
    GRAPH + "n == 2; m == 3; connected(n, u, v); u <= v",
    GRAPH + "n == 2; 1 <= m <= 2; connected(n, u, v); distinct((u, v))",
    GRAPH + "n == 3; 0 <= m <= 2; acyclic(u, v)",
    GRAPH + "n == 3; 0 <= m <= 2; acyclic(u, v); u != 2",
    GRAPH + "n == 3; 0 <= m <= 3; simple(u, v); u < v",
    GRAPH + "n == 3; m == 2; connected(n, u, v); u <= v",
    "t\nt times:\n    n\n    a[n]\nwhere\n1 <= t <= 3; 1 <= n <= 3; sum(n) <= 3; 0 <= a <= 1",
    "n m\nn times: a[m]\nwhere\n0 <= n <= 1; 0 <= m <= 3; i <= a <= 2",
    "q\nq times one of:\n    1 x\n    2 y z\nwhere\n1 <= q <= 2; 1 <= x <= 2; 1 <= y < z <= 3",
]


def every_input(description):
    """Try every value in every place, and keep what the rules accept. It knows no analysis."""
    tables = [Table(description)]
    for variable in description.variables.values():
        tables = [longer for table in tables for longer in with_each_column(table, variable)]
    return {write(table) for table in tables}


def with_each_column(table, variable):
    description = table.description
    known = {*table.columns, variable.name}
    conditions = [
        condition
        for condition in description.conditions
        if {one.name for one in description.variables_in(condition.test.names)} <= known
    ]
    rows = [variable.choices or in_range(description, variable)] * table.size(variable.level)
    if variable.when:
        present = table.evaluate(variable.when, variable.level)
        rows = [values if here else [None] for values, here in zip(rows, present, strict=True)]
    for column in product(*rows):
        longer = Table(description, {**table.columns, variable.name: list(column)})
        if all(first_broken_row(longer, condition) is None for condition in conditions):
            yield longer


def in_range(description, variable):
    tests = [test for test, _ in description.conditions if test.names == (variable.name,)]
    return [value for value in VALUES if all(test.function(value) for test in tests)]


@pytest.mark.parametrize("text", SPECS, ids=lambda text: text.rpartition("\n")[2])
def test_every_valid_input_is_drawn(text):
    generator = generator_of(text)
    valid = every_input(generator.blueprint.description)
    assert len(valid) > 3
    drawn = set()
    for seed in range(MAX_DRAWS):
        [recipe] = (TINY, SMALL, SMALL_WIDE)[seed % 3].recipes
        with suppress(RarelyMet):
            drawn.add(generator.make(recipe, Rng(seed)).data)
        if drawn == valid:
            break
    assert drawn == valid
