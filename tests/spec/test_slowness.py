"""Shapes, growth and the choice of a time limit."""

import math
from contextlib import suppress

import pytest

from harness import Rng
from harness.model.case import Case
from harness.model.results import CaseResult
from harness.model.timings import Duty, GroupTime, Timings
from harness.model.verdict import Verdict
from harness.spec.check.validator import validate
from harness.spec.draw.generator import Generator, RarelyMet
from harness.spec.draw.shapes import Shapes
from harness.spec.syntax.parser import parse
from harness.workflows.search.growth import Growth, Point
from tests.specs import SPECS


@pytest.mark.parametrize("name", SPECS)
def test_every_shape_is_valid_or_given_up(name):
    generator = Generator(parse(SPECS[name], "input.spec"))
    shapes = Shapes(generator)
    space = shapes.space()
    made = 0
    tried = [(), *space.shapes[::5]]
    for shape in tried:
        with suppress(RarelyMet):
            data, table = shapes.make(shape, space.cheap_scale / 50, Rng(1))
            validate(generator.blueprint.description, data)
            assert shapes.outline(shape, table).words
            made += 1
    # These two have a rule that is left to chance, or little room for different values.
    share = 0.6 if name in ("anything", "snakes") else 0.9
    assert made >= share * len(tried)


def test_a_shape_is_scaled_and_said():
    text = "n k\na[n]\nwhere\n1 <= k <= n <= 1000\n1 <= a <= 10^9"
    generator = Generator(parse(text, "input.spec"))
    shapes, shape = Shapes(generator), (("a", "descending"),)
    table = generator.make(shapes.recipe(shape, 0.1), Rng(1)).table
    assert table.columns["a"] == sorted(table.columns["a"], reverse=True)
    assert shapes.outline(shape, table) == ("n = 100, a descending", "n", 100)


@pytest.mark.parametrize(
    ("cost", "exponent"),
    [
        (lambda n: n * 1e-6, 1.0),
        (lambda n: n * math.log2(n) * 1e-7, 1.1),
        (lambda n: n * 1e-7 + n * n * 1e-10, 2.0),
        (lambda n: 0, None),
    ],
)
def test_growth_leaves_out_the_start_up(cost, exponent):
    points = tuple(
        Point(size, 0.03 + cost(size)) for size in (1, *(800 << step for step in range(9)))
    )
    assert Growth("n", points).exponent == exponent


def test_a_runtime_that_warms_up_is_not_faster_than_reading():
    times = {1: 0.07, 125_000: 0.115, 250_000: 0.14, 500_000: 0.16, 1_000_000: 0.195}
    of_a_list = tuple(Point(size, seconds, 10 * size) for size, seconds in times.items())
    of_one_number = tuple(Point(size, seconds, 8) for size, seconds in times.items())
    assert Growth("n", of_a_list).exponent == 1
    assert Growth("n", of_one_number).exponent == 0.4


def timed(duty, seconds, allowance=(1, 0)):
    result = CaseResult(Case("1", b""), Verdict.AC, seconds, seconds, 0)
    return GroupTime("a", "", duty, result, False, allowance)


@pytest.mark.parametrize(
    ("accepted", "too_slow", "allowance", "suggested"),
    [
        (0.1, 9, (1, 0), 1),
        (0.8, 9, (1, 0), 2),
        (0.1, 1.05, (1, 0), 0.5),
        (0.8, 2.5, (1, 0), 1.6),
        (0.8, 2.3, (1, 0), None),
        (2.4, 9, (3, 2), 1),
    ],
)
def test_the_suggested_limit(accepted, too_slow, allowance, suggested):
    times = [timed(Duty.PASS, accepted, allowance), timed(Duty.EXCEED, too_slow)]
    assert Timings("A", 1, times).suggested == suggested
