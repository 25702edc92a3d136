"""The lines of a spec that begin with `>`: reading by them, drawing for them, and shrinking."""

import itertools

import pytest

from harness import Rng
from harness.authoring.reader import InvalidInput
from harness.spec.check.validator import validate
from harness.spec.draw.catalogue import Catalogue
from harness.spec.draw.generator import Generator, RarelyMet
from harness.spec.draw.recipe import Recipe, Split
from harness.spec.edit.simpler import simpler_inputs
from harness.spec.guarantees import guarantees
from harness.spec.nested import by_name
from harness.spec.syntax.parser import parse
from harness.spec.syntax.source import SpecError
from harness.spec.traits import values
from harness.spec.traits.trait import Size, Trait

SET = """\
q
> present = set()
q times one of:
    1 x
        > assert x not in present
        > present.add(x)
    2 y
        > assert y in present
        > present.remove(y)
    3
        > assert present  # The set is not empty then.
where
1 <= q <= {q}
1 <= x, y <= {x}
"""
RANGES = """\
q
> size = 0
q times one of:
    0 p
        > assert p <= size
        > size += 1
    1 l r
        > assert r <= size
where
1 <= q <= {q}
0 <= p <= 10^9
0 <= l < r <= 10^9
"""
EDGES = """\
n q
> edges = set()
q times: kind u v
    > edge = min(u, v), max(u, v)
    > if kind == 1:
    >     assert edge not in edges
    >     edges.add(edge)
    > else:
    >     assert edge in edges
    >     edges.remove(edge)
where
2 <= n <= 10^5
1 <= q <= {q}
kind in (1, 2)
1 <= u, v <= n
u != v
"""
COUNTS = """\
q
> from collections import Counter
> count = Counter()
q times one of:
    '+' x
        > count[x] += 1
    '-' x c
        > assert count[x] >= c
        > count[x] -= c
where
1 <= q <= {q}
1 <= x <= 10^9
1 <= c <= 10^9
"""
NAMES = """\
q
> users = {{}}
q times one of:
    'join' name
        > assert name not in users
        > users[name] = i
    'leave' name
        > assert name in users
        > del users[name]
where
1 <= q <= {q}
name matches [a-z]{{1,10}}
"""
FOREST = """\
n
> top = list(range(n + 1))
> def find(v):
>     while top[v] != v:
>         top[v] = v = top[top[v]]
>     return v
n - 1 times: u v
    > assert find(u) != find(v)
    > top[find(u)] = find(v)
where
2 <= n <= {q}
1 <= u, v <= n
"""
EVEN_SUMS = """\
t
t times:
    n
    a[n]
    > assert sum(a) % 2 == 0
where
1 <= t <= {q}
1 <= n <= 10
1 <= a <= 10^9
"""
CHANGES_FIRST = """\
q
> seen = []
q times: x
    > seen.append(x)
    > assert seen.count(x) == 1
where
1 <= q <= 6
1 <= x <= 8
"""
RANDOM = Trait("random", style=values.uniform)
LARGEST = Recipe(Size.MOST, RANDOM, {"kind": RANDOM}, Split.ONE)


def described(text):
    return parse(text, "input.spec")


def complaint(text, data):
    with pytest.raises(InvalidInput) as caught:
        validate(described(text), data.encode())
    return f"{caught.value.line}: {caught.value}"


def test_a_failed_assert_names_its_line_and_its_values():
    said = complaint(SET.format(q=9, x=9), "3\n1 5\n2 5\n2 5\n")
    assert (
        said == "4: y is 5 and present is set(), which breaks `assert y in present` (input.spec:8)"
    )


def test_the_code_sees_a_turn_and_then_lists():
    text = """\
n
> seen = []
n times:
    k a[k]
    > seen.append((i, k, a, 6 ^ 3))
p
> assert seen == [(1, 1, [7], 5), (2, 2, [8, 9], 5)]
> assert k == [1, 2] and a == [[7], [8, 9]]
> assert p == 0.5 and type(p) is float
where
1 <= n, k, a <= 9
0 <= p <= 1
decimals(p) <= 2
"""
    assert by_name(validate(described(text), b"2\n1 7\n2 8 9\n0.50\n"))["n"] == 2
    assert complaint(text, "2\n1 7\n2 8 8\n0.50\n").startswith("4: seen is ")


def test_code_may_be_pasted_from_a_page_or_saved_on_windows():
    text = SET.format(q=9, x=9).replace("> ", ">\xa0").replace("\n", "\r\n")
    assert complaint(text, "1\n2 5\n").startswith("2: y is 5")


def test_the_rules_are_checked_before_the_code_runs():
    text = "n\n> assert 10 // n\nwhere\n1 <= n <= 9"
    assert "breaks the rule `1 <= n <= 9`" in complaint(text, "0\n")


def test_a_count_may_be_the_sum_or_the_product_of_a_list():
    text = "t\nt times:\n  k\n  n[k]\n  f[prod(n)]\n  sum(n) times: g\nwhere\n1 <= t, k <= 3\n1 <= n <= 4\n0 <= f, g <= 9"
    description = described(text)
    values = by_name(validate(description, b"2\n1\n1\n5\n6\n2\n1 2\n7 8\n1\n2\n3\n"))
    assert values["f"] == [[5], [7, 8]]
    assert values["g"] == [[6], [1, 2, 3]]
    generator = Generator(description)
    for kind in Catalogue(generator).test_set(40):
        drawn = generator.make(kind.recipes[0], Rng(1))
        assert validate(description, drawn.data).columns == drawn.table.columns


def test_a_kind_of_turn_may_have_several_lines():
    text = "q\nq times one of:\n    1 k\n        a[k]\n        k times: b\n    2\nwhere\n1 <= q, k, a, b <= 3"
    values = by_name(validate(described(text), b"3\n2\n1 2\n3 1\n1\n2\n2\n"))
    assert values["a"] == [[], [3, 1], []]
    assert values["b"] == [[], [1, 2], []]
    for seed in range(20):
        drawn = Generator(described(text)).make(Recipe(Size.SMALL), Rng(seed))
        assert validate(described(text), drawn.data).columns == drawn.table.columns


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("> x = (", "input.spec:2: this is no Python"),
        ("> pass\n> assert m > 0", "input.spec:3: m is unknown"),
        ("> import numpy", "input.spec:2: a spec may import the standard library, and not numpy"),
        ("> assert (n > 5, 'small')", "input.spec:2: this is no Python: assertion is always true"),
        ("> n > 5", "input.spec:2: this checks nothing"),
        ("> assert (k < n for k in range(9))", "input.spec:2: this is always true"),
        ("> if n:\n    > pass", "input.spec:3: keep each `>` under the last"),
        ("> def f():\n>     return 1 // 0\n> f()", "input.spec:3: `return 1 // 0` raises ZeroDiv"),
        ("> import sys\n> sys.exit(0)", "input.spec:3: `sys.exit(0)` raises SystemExit"),
    ],
)
def test_a_mistake_in_the_code_names_its_line(code, words):
    text = f"n\n{code}\nwhere\n1 <= n <= 9"
    with pytest.raises(SpecError) as reading:
        validate(described(text), b"1\n")
    with pytest.raises(SpecError) as drawing:
        Generator(described(text)).example()
    assert words in str(reading.value)
    assert words in str(drawing.value)


@pytest.mark.parametrize("text", [SET, RANGES, EDGES, COUNTS, NAMES, FOREST, EVEN_SUMS])
def test_the_greatest_size_is_reached(text):
    description = described(text.format(q=3000, x=10**9))
    data = Generator(description).make(LARGEST, Rng(1)).data
    assert b"3000" in data.split()[:2]
    assert validate(description, data)


@pytest.mark.parametrize(
    ("text", "start"),
    [(SET, b"2 "), (RANGES, b"1 "), (EDGES, b"2 "), (COUNTS, b"- "), (NAMES, b"l")],
)
def test_the_queries_that_need_the_state_get_their_share(text, start):
    generator = Generator(described(text.format(q=3000, x=10**9)))
    lines = generator.make(LARGEST, Rng(1)).data.splitlines()
    assert sum(line.startswith(start) for line in lines) > 800


def shaped(name):
    generator = Generator(described(SET.format(q=2000, x=10**9)))
    [kind] = [each for each in Catalogue(generator).test_set(80) if each.name == name]
    values = by_name(generator.make(kind.recipes[0], Rng(1)).table)
    added = [x for x in values["x"] if x]
    return values["kind"], added, [y for y in values["y"] if y]


def test_the_state_grows_and_then_drains():
    kinds, _, _ = shaped("grow-and-drain")
    assert kinds[:1000].count(2) == 0
    assert kinds[1000:].count(2) > 600


def test_the_newest_or_the_oldest_goes_first():
    _, added, taken = shaped("oldest-first")
    assert taken[:500] == added[:500]
    kinds, added, taken = shaped("newest-first")
    assert taken[:500] == added[: kinds[:1000].count(1)][::-1][:500]


def test_a_name_keeps_the_style_of_a_shape_where_the_asserts_allow():
    text = "q\n> made = {0}\nq times: k\n  > assert k in made\n  > made.add(i)\nwhere\n1 <= q <= 50\n0 <= k < i"
    recipe = Recipe(Size.MOST, by_name={"k": Trait("greatest", style=values.greatest)})
    assert Generator(described(text)).make(recipe, Rng(0)).table.columns["k"] == list(range(50))


def test_values_come_back():
    _, added, _ = shaped("coming-back")
    assert len(set(added)) < len(added) / 2


def test_a_kind_that_can_never_be_drawn_is_named():
    generator = Generator(described(SET.format(q=4, x=9).replace("present.add(x)", "pass")))
    [kind] = [each for each in Catalogue(generator).test_set(80) if each.name == "y-high"]
    with pytest.raises(RarelyMet, match="`2 y`"):
        generator.make(kind.recipes[0], Rng(1))


def test_a_kind_that_a_subtask_rules_out_is_not_missed():
    generator = Generator(described(SET.format(q=4, x=9) + "kind != 2"))
    [kind] = [each for each in Catalogue(generator).test_set(80) if each.name == "y-high"]
    assert 2 not in generator.make(kind.recipes[0], Rng(1)).table.columns["kind"]


def test_an_assert_that_is_never_met_is_named():
    text = "n\ns\n> pass\n> assert s == 'x'\nwhere\n2 <= n <= 9\ns matches [01]{n}"
    with pytest.raises(RarelyMet, match=r"`assert s == 'x'` \(input.spec:4\)"):
        Generator(described(text)).make(Recipe(Size.SMALL), Rng(0))


def test_every_valid_input_is_drawn():
    description = described(SET.format(q=3, x=2))
    valid = set()
    for count in (1, 2, 3):
        for lines in itertools.product(["1 1", "1 2", "2 1", "2 2", "3"], repeat=count):
            data = "\n".join([str(count), *lines, ""]).encode()
            try:
                validate(description, data)
            except InvalidInput:
                continue
            valid.add(data)
    generator = Generator(description)
    assert {generator.make(Recipe(Size.TINY), Rng(seed)).data for seed in range(900)} == valid


def test_code_that_changes_its_state_first_never_gives_an_invalid_input():
    generator = Generator(described(CHANGES_FIRST))
    for seed in range(60):
        _, *drawn = generator.make(Recipe(Size.SMALL), Rng(seed)).data.split()
        assert len(set(drawn)) == len(drawn)


def test_a_turn_goes_with_those_that_depend_on_it():
    description = described(SET.format(q=9, x=9))
    table = validate(description, b"5\n1 4\n1 7\n2 4\n2 7\n1 9\n")
    simpler = {data for _, data in simpler_inputs(Generator(description).blueprint, table)}
    assert b"3\n1 7\n2 7\n1 9\n" in simpler


def test_a_statement_gets_each_assert():
    text = SET.format(q=9, x=9)
    said = ["".join(span.text for span in each) for each in guarantees(described(text), text)]
    assert said == [
        "In a query 1 x, x is not in present at that moment",
        "In a query 2 y, y is in present at that moment",
        "The set is not empty then.",
    ]
