"""Whatever is generated or shrunk is valid, and with one rule broken it is not."""

import hashlib
from contextlib import suppress
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness import Rng
from harness.authoring.reader import InvalidInput
from harness.model.spec import DRAWING, Hints
from harness.spec.analysis import bounds
from harness.spec.analysis.space import Space
from harness.spec.check.validator import validate
from harness.spec.check.writer import write
from harness.spec.draw.catalogue import MEDIUM, RANDOM, Catalogue
from harness.spec.draw.generator import Generator, RarelyMet
from harness.spec.draw.recipe import Recipe
from harness.spec.edit.simpler import simpler_inputs
from harness.spec.syntax.parser import parse
from harness.spec.traits import collisions, values
from harness.spec.traits.trait import Size, Trait
from harness.workflows.search.sources import hints
from tests.specs import SPECS

# The bounds that the other rules keep every input from, or that only chance would reach.
OUT_OF_REACH = {
    "numbers": {"b = 1000000000000000000"},
    "graph": {"u = n", "v = 1"},
    "directed": {"m = 400"},
    "sentence": {"len(s) = 69"},
}
# A layout and its rules. Each name ends in `#`, which is numbered, and L and H are limits.
PARTS = [
    ("n#; a#[n#]", "0 <= n# <= 20; L <= a# <= H"),
    ("n#; a#[n#]", "1 <= n# <= 20; L <= a# <= H; distinct(a#)"),
    ("n#; a#[n#]", "1 <= n# <= 20; L <= a# <= H; increasing(a#)"),
    ("n#; a#[n#]", "1 <= n# <= 20; 0 <= a# <= 50; sum(a#) <= 60"),
    ("n#; p#[n#]", "1 <= n# <= 20; permutation(p#)"),
    ("n#; n# times: l# r#", "1 <= n# <= 9; L <= l# <= r# <= H"),
    ("n#; n# - 1 times: u# v#", "1 <= n# <= 20; tree(n#, u#, v#)"),
    (
        "n# m#; m# times: u# v#",
        "1 <= n# <= 9; 0 <= m# <= 30; connected(n#, u#, v#); simple(u#, v#)",
    ),
    ("n#; s#", "1 <= n# <= 20; s# matches [a-c]{n#}"),
    ("q#; q# times one of:;  1 x# y#;  2 x#", "1 <= q# <= 9; L <= x# < y# <= H; x# <= H"),
]


@st.composite
def specs(draw):
    layout, rules = [], []
    for number, (lines, its_rules) in enumerate(
        draw(st.lists(st.sampled_from(PARTS), min_size=1, max_size=3))
    ):
        low = draw(st.integers(-(10**18), 10**18) | st.integers(-3, 3))
        high = low + draw(st.integers(1, 10**18) | st.integers(1, 5))
        layout += lines.replace("#", str(number)).split("; ")
        rules += (
            its_rules.replace("#", str(number))
            .replace("L", str(low))
            .replace("H", str(high))
            .split("; ")
        )
    if draw(st.booleans()):
        layout = ["t", "t times:", *(f"    {line}" for line in layout)]
        rules.append("1 <= t <= 4")
    return "\n".join([*layout, "where", *rules])


def generator_of(text):
    return Generator(parse(text, "input.spec"))


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(specs(), st.sampled_from(RANDOM), st.integers(0, 999))
def test_on_random_specs(text, kind, seed):
    generator = generator_of(text)
    blueprint, description = generator.blueprint, generator.blueprint.description
    data, table = generator.make(kind.recipes[0], Rng(seed))
    assert validate(description, data).columns == table.columns
    for _, simpler in islice(simpler_inputs(blueprint, table), 10):
        assert write(validate(description, simpler)) == simpler
    for _, broken in bounds.malformed(blueprint, table):
        with pytest.raises(InvalidInput):
            validate(description, broken)


@pytest.mark.parametrize("name", SPECS)
def test_a_test_set_is_valid_and_reaches_every_bound(name):
    generator = generator_of(SPECS[name])
    description = generator.blueprint.description
    tables = []
    for kind in Catalogue(generator).test_set(36):
        for place, recipe in enumerate(kind.recipes):
            with suppress(RarelyMet):
                tables.append(
                    validate(description, generator.make(recipe, Rng(kind.name, place)).data)
                )
    missed = {
        bounds.label_of(description, bound)
        for bound in generator.blueprint.bounds
        if not any(bounds.is_reached(table, bound) for table in tables)
    }
    assert 33 <= len(tables) <= 36
    assert missed <= OUT_OF_REACH.get(name, set())


@pytest.mark.parametrize(
    ("name", "still_fails", "simplest"),
    [
        ("list", lambda a, **_: sum(value != 0 for value in a) >= 2, "2 1\n1 1\n"),
        ("permutation", lambda p, **_: p != sorted(p), "2\n2 1\n"),
        ("queries", lambda n, **_: max(n) >= 3, "1\n3 1\naaa\n0 0 0\n"),
        ("graph", lambda n, m, **_: m >= n, "3 3\n"),
        ("ranges", lambda l, r, **_: l != r, "2 1\n1 1\n1 2\n"),  # noqa: E741
        ("words", lambda s, **_: len(s) > 1, "2\n"),
    ],
)
def test_shrinking_ends_at_the_simplest(name, still_fails, simplest):
    generator = generator_of(SPECS[name])
    description = generator.blueprint.description

    def size(data):
        return len(data.split()), len(data), data

    drawn = (generator.make(MEDIUM.recipes[0], Rng(seed)).table for seed in range(99))
    table = next(table for table in drawn if still_fails(**table.columns))
    while True:
        smaller = (
            data
            for _, data in simpler_inputs(generator.blueprint, table)
            if size(data) < size(write(table))
        )
        tables = (validate(description, data) for data in smaller)
        found = next((table for table in tables if still_fails(**table.columns)), None)
        if found is None:
            break
        table = found
    assert write(table).decode().startswith(simplest)


def test_the_inputs_are_the_same_on_every_machine():
    digest = hashlib.sha256()
    for generator in map(generator_of, SPECS.values()):
        for kind in RANDOM:
            digest.update(generator.make(kind.recipes[0], Rng(3)).data)
    # Sets that users have stored go by the edition, so a new digest needs a new one.
    assert {DRAWING: digest.hexdigest()[:16]} == {4: "92204d10c9320675"}


def test_a_light_input_stays_light_where_a_count_is_a_power():
    generator = generator_of("n\na[2^n]\nwhere\n1 <= n <= 20\n0 <= a <= 9")
    drawn = [
        generator.make(MEDIUM.recipes[0], Rng(seed)).table.columns["n"][0] for seed in range(9)
    ]
    assert max(drawn) <= 11


def test_constants_in_the_source_are_tried():
    source = "MOD = 10**9 + 7\nif n == 731_904 or s == 'cab': x1 = 1 << 20"
    assert hints.numbers_in(source) == (10**9, 10**9 + 7, 731904, 1 << 20)
    generator = generator_of("n\nwhere\n1 <= n <= 10^6")
    found = Hints(hints.numbers_in(source), hints.words_in(source))
    drawn = [
        generator.make(RANDOM[3].recipes[0], Rng(seed), found).table.columns["n"]
        for seed in range(400)
    ]
    assert [731904] in drawn


@pytest.mark.parametrize("attack", collisions.ATTACKS)
def test_an_attack_keeps_within_its_bounds(attack):
    keys = attack(50_000, 7, 10**9)
    assert len(keys) == 50_000
    assert min(keys) >= 7
    assert max(keys) <= 10**9
    assert attack(50_000, 1, 10) == []


@pytest.mark.parametrize(
    "rules",
    [
        "-20 <= a <= 20; sum(a^2) <= 50",
        "1 <= a <= 20; sum((a - 10) * (a - 10)) <= 50",
        "-9 <= a <= 9; a^2 + n^2 <= 10^4",
    ],
)
def test_a_square_is_least_in_the_middle_of_its_range(rules):
    generator = Generator(parse(f"n\na[n]\nwhere\n1 <= n <= 99; {rules}", "input.spec"))
    assert generator.make(Recipe(Size.MOST), Rng(1)).table.columns["n"] == [99]


def edges_drawn(rules):
    generator = generator_of(f"n m\nm times: u v\nwhere\n1 <= u, v <= n; 1 <= m <= 30; {rules}")
    found = set()
    for seed in range(400):
        data, _ = generator.make(Recipe(Size.SMALL), Rng(seed))
        columns = validate(generator.blueprint.description, data).columns
        found.add(frozenset(zip(columns["u"], columns["v"], strict=True)))
    return found


@pytest.mark.parametrize(
    ("rules", "graphs"),
    [
        ("3 <= n <= 3; distinct((u, v)); acyclic(u, v)", 24),
        ("2 <= n <= 2; distinct((u, v)); connected(n, u, v)", 12),
    ],
)
def test_every_tiny_graph_without_repeats_is_drawn(rules, graphs):
    assert len(edges_drawn(rules)) == graphs


def test_the_largest_graph_without_a_cycle_has_every_edge():
    rules = "2 <= n <= 40; 1 <= m <= n*(n-1); 1 <= u, v <= n; distinct((u, v)); acyclic(u, v)"
    generator = generator_of(f"n m\nm times: u v\nwhere\n{rules}")
    [greatest] = [kind for kind in Catalogue(generator).directed() if kind.name == "greatest"]
    assert generator.make(greatest.recipes[0], Rng(1)).data.startswith(b"40 780\n")


def test_weighted_edges_may_have_to_differ():
    rules = "2 <= n <= 5; 1 <= m <= 9; 1 <= w <= 9; connected(n, u, v); distinct((u, v, w))"
    generator = generator_of(f"n m\nm times: u v w\nwhere\n{rules}")
    data, table = generator.make(Recipe(Size.MOST), Rng(1))
    assert validate(generator.blueprint.description, data).columns == table.columns


def test_a_column_that_comes_out_short_is_never_written(monkeypatch):
    generator = generator_of("n\na[n]\nwhere\n2 <= n <= 5; 1 <= a <= 9")
    monkeypatch.setattr(Space, "column", lambda space, units: units[:1])
    with pytest.raises(RarelyMet):
        generator.make(Recipe(Size.SMALL), Rng(1))


@pytest.mark.parametrize("name", ["kind", "kinds"])
def test_a_value_is_shrunk_whatever_its_name(name):
    generator = generator_of(f"{name}\nwhere\n1 <= {name} <= 99")
    table = validate(generator.blueprint.description, b"50\n")
    assert next(simpler_inputs(generator.blueprint, table)).data == b"1\n"


def test_a_users_name_takes_no_family_away():
    generator = generator_of("n\nlargest[n]\nwhere\n1 <= n, largest <= 99")
    names = [kind.name for kind in Catalogue(generator).directed()]
    assert len(set(names)) == len(names)
    assert {"largest-low", "bound-largest-low"} <= set(names)


def test_a_sum_over_the_tests_marks_a_size_that_counts_no_list():
    text = "t\nt times:\n  n m\n  a[m]\nwhere\n1 <= t <= 99\n1 <= m, a <= n <= 500\nsum(n) <= 500"
    generator = generator_of(text)
    [kind] = [each for each in Catalogue(generator).test_set(80) if each.name == "largest"]
    assert generator.make(kind.recipes[0], Rng(0)).data.startswith(b"1\n500 500\n")


def test_a_small_set_has_a_shape_however_many_bounds_there_are():
    names = {kind.name for kind in Catalogue(generator_of(SPECS["graph"])).test_set(30, sifts=True)}
    assert "path" in names


def test_numbers_that_are_choices_follow_the_style_of_a_case():
    generator = generator_of("a[200]\nwhere\na in (0, 1)")
    [kind] = [each for each in Catalogue(generator).test_set(80) if each.name == "greatest"]
    assert generator.make(kind.recipes[0], Rng(0)).table.columns["a"] == [1] * 200
    ones = [sum(generator.make(MEDIUM.recipes[0], Rng(n)).table.columns["a"]) for n in range(60)]
    assert any(1 < count < 25 for count in ones)


def test_a_weighted_graph_with_no_rule_gets_a_long_and_heavy_path():
    text = (
        "n m\nm times: a b w\nwhere\n2 <= n <= 2000\n0 <= m <= 2000\n1 <= a, b <= n\n1 <= w <= 99"
    )
    generator = generator_of(text)
    [kind] = [each for each in Catalogue(generator).test_set(80) if each.name == "heavy-path"]
    columns = generator.make(kind.recipes[0], Rng(0)).table.columns
    assert set(columns["w"]) == {99}
    assert {(node, node + 1) for node in range(1, 2000)} <= set(
        zip(columns["a"], columns["b"], strict=True)
    )


def test_a_number_that_no_row_allows_is_only_tried_once(monkeypatch):
    tries = []
    allows = Space.allows
    monkeypatch.setattr(Space, "allows", lambda *given: tries.append(given) or allows(*given))
    generator = generator_of("p[1000]\nwhere\n2 <= p <= 10^9\nprime(p)\nincreasing(p)")
    least = Recipe(Size.MOST, Trait("least", style=values.least))
    assert generator.make(least, Rng(1)).data.endswith(b" 7919\n")
    assert len(tries) < 20_000


@pytest.mark.parametrize("rule", ["s[0] == 'b'", "s[-1] >= 'b'", "s[:2] == 'ba'", "s > 'b'"])
def test_a_rule_may_compare_letters(rule):
    text = generator_of(f"s\nwhere\ns matches [ab]{{2,9}}\n{rule}").example().columns["s"][0]
    assert eval(rule, {"s": text})
