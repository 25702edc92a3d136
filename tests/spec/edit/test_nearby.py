"""An edit is another valid input, and a tie hits what chance never would."""

from math import prod

import pytest

from harness import Rng
from harness.model.spec import Hints
from harness.spec.check.validator import validate
from harness.spec.draw.aimed import edited_input
from harness.spec.draw.generator import Generator
from harness.spec.draw.recipe import Recipe
from harness.spec.edit.nearby import Editor
from harness.spec.syntax.parser import parse
from harness.spec.traits.trait import Size
from tests.specs import SPECS

HINTS = Hints((731904123, 5))


def generator_of(text):
    return Generator(parse(text.replace("; ", "\n"), "input.spec"))


@pytest.mark.parametrize("name", SPECS)
def test_a_chain_of_edits_stays_valid_and_moves_on(name):
    generator = generator_of(SPECS[name])
    drawn = generator.make(Recipe(Size.SMALL), Rng(1))
    seen = set()
    for seed in range(25):
        drawn = Editor(generator.blueprint, Rng(seed), HINTS).edited(drawn.table) or drawn
        validate(generator.blueprint.description, drawn.data)
        seen.add(drawn.data)
    assert len(seen) >= 8


def edits_of(text, original, count=200):
    generator = generator_of(text)
    return {edited_input(generator, original, Rng(seed), HINTS) for seed in range(count)}


def test_a_list_and_a_text_grow_and_shrink_with_their_size():
    edits = edits_of(
        "n; s; a[n]; where; 1 <= n <= 9; s matches [a-z]{n}; 1 <= a <= 9", b"2\nxy\n4 7\n"
    )
    assert b"3\nxxy\n4 4 7\n" in edits
    assert b"1\ny\n7\n" in edits


def test_a_sample_may_have_stray_spaces_or_lie_outside_the_rules():
    text = "a b; where; 1 <= a, b <= 10^9"
    assert b"500001 7654321\n" in edits_of(text, b"500000  7654321 \n")
    assert b"0 0\n" not in edits_of(text, b"0 0\n", count=5)


@pytest.mark.parametrize(
    "is_tied",
    [
        lambda k, a: sum(a) == 0,
        lambda k, a: sum(a) == 731904123,
        lambda k, a: sum(a) == k,
        lambda k, a: any(x * y == 731904123 and abs(x) > 1 < abs(y) for x in a for y in a),
        lambda k, a: prod(a) == k,
    ],
)
def test_values_are_tied(is_tied):
    generator = generator_of("n k; a[n]; where; 1 <= n <= 9; |k| <= 10^18; |a| <= 10^9")
    table = validate(generator.blueprint.description, b"3 81726354\n91827 -3645 55443\n")
    editors = (Editor(generator.blueprint, Rng(seed), HINTS) for seed in range(600))
    tied = (drawn.table.columns for drawn in filter(None, (one.tied(table) for one in editors)))
    assert any(is_tied(columns["k"][0], columns["a"]) for columns in tied)


def test_a_real_number_may_limit_an_integer():
    text = "x n; a[n]; where; 2 <= x <= 3; decimals(x) <= 3; 1 <= n <= 9; n > x; x - 1 <= a <= x + 1; a < n"
    assert len(edits_of(text, b"2.1 4\n2 2 3 2\n", 1000)) > 10
