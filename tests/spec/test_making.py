"""Values that come `from` a function of the spec."""

import pytest

from harness import Rng
from harness.spec.check.validator import validate
from harness.spec.draw.catalogue import Catalogue
from harness.spec.draw.generator import Generator, RarelyMet
from harness.spec.draw.recipe import Recipe
from harness.spec.edit.simpler import simpler_inputs
from harness.spec.nested import by_name
from harness.spec.syntax.parser import parse
from harness.spec.syntax.source import SpecError
from harness.spec.traits.trait import Size

CHAIN = """\
t
t times:
    n
    a[n]
> STEP = 3
> def chain(rng, n):
>     first = rng.between(1, 1000)
>     return [first + STEP * k for k in range(n)]
where
1 <= t <= 5
2 <= n <= 50
1 <= a <= 2000
a from chain(rng, n)
"""


def drawn(text, seed=0):
    description = parse(text, "input.spec")
    made = Generator(description).make(Recipe(Size.SMALL), Rng(seed))
    return by_name(validate(description, made.data))


def is_a_chain(values):
    return all(a == list(range(a[0], a[-1] + 1, 3)) for a in values["a"])


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        (CHAIN, is_a_chain),
        (
            "n k\na[n]\nwhere\n1 <= n, a <= 9\n1 <= k <= 81\nk from sum(a)",
            lambda values: values["k"] == sum(values["a"]),
        ),
        (
            "n\nn times: a b\nwhere\n1 <= n, a <= 9\n1 <= b <= 99\nb from a * i",
            lambda values: values["b"] == [a * i for i, a in enumerate(values["a"], 1)],
        ),
        (
            "t\nt times: x\nwhere\n5 <= t <= 9\n1 <= x <= 10^6\nx from 7 * rng.between(1, 10**5)",
            lambda values: len(set(values["x"])) > 4 and not any(x % 7 for x in values["x"]),
        ),
        (
            "n m\nm times: u v\n> def path(n):\n>     return n - 1, range(1, n), range(2, n + 1)\n"
            "where\n1 <= n <= 9\n0 <= m <= 50\n1 <= u, v <= n\nm, u, v from path(n)",
            lambda values: values["u"] == list(range(1, values["n"])),
        ),
        (
            "n\nn - 1 times: u v\nwhere\n1 <= n <= 9\ntree(n, u, v)\nu, v from zip(*rng.tree(n))",
            lambda values: len(values["u"]) == values["n"] - 1,
        ),
        (
            "h\nh times: row\n> def rows():\n>     return ['#' * k + '.' for k in range(h)]\n"
            "where\n1 <= h <= 9\nrow matches [#.]{1,20}\nrow from rows()",
            lambda values: values["row"][-1] == "#" * (values["h"] - 1) + ".",
        ),
    ],
)
def test_the_values_are_the_functions(text, holds):
    for seed in range(8):
        assert holds(drawn(text, seed))


def test_the_other_rules_still_check_them():
    with pytest.raises(RarelyMet, match="1 <= a <= 9"):
        drawn("n\na[n]\nwhere\n1 <= n <= 3\n1 <= a <= 9\na from [10] * n")


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("a from chain(rng, n)", "input.spec:9: chain is unknown"),
        ("b from list(n)", "input.spec:9: b is no name of the input"),
        ("a from sorted(a)", "a cannot be made from itself"),
        ("a from list(range(n + 1))", "input.spec:9: what this gives does not fit: a has"),
        ("a from list('1' * n)", "a value of a must be int, not str"),
        ("a from list(seen)", "seen depends on the input that is being made"),
        ("a from broken(n)", "input.spec:5: `return 1 // 0` raises ZeroDivisionError"),
        ("n from len(a)", "n is needed before a is read"),
    ],
)
def test_a_mistake_names_its_line(rule, words):
    layout = "n\na[n]\n> seen = set(a)\n> def broken(n):\n>     return 1 // 0\n"
    with pytest.raises(SpecError) as caught:
        drawn(f"{layout}where\n1 <= n <= 3\n0 <= a <= 9\n{rule}")
    assert words in str(caught.value)


def test_every_simpler_input_is_one_that_the_function_gives():
    description = parse(CHAIN, "input.spec")
    generator = Generator(description)
    made = generator.make(Recipe(Size.MEDIUM), Rng(3))
    with_choices = list(simpler_inputs(generator.blueprint, made.table))
    without = list(simpler_inputs(generator.blueprint, validate(description, made.data)))
    assert len(with_choices) > len(without) > 0
    for _, data in (*with_choices, *without):
        assert is_a_chain(by_name(validate(description, data)))


@pytest.mark.parametrize("rule", ["1 <= a <= n", "1 <= a <= 9\nk, a from [1] * n, [[1]] * n"])
def test_lists_of_neighbours_are_not_taken_for_tests(rule):
    text = f"n\nn times: k a[k]\nwhere\n2 <= n <= 300\n0 <= k <= 9\nsum(k) <= 300\n{rule}"
    generator = Generator(parse(text, "input.spec"))
    [kind] = [each for each in Catalogue(generator).test_set(80) if each.name == "largest"]
    assert generator.make(kind.recipes[0], Rng(0)).data.startswith(b"300\n")


def test_pythons_own_random_follows_the_seed():
    text = "n\n> import random\nwhere\n1 <= n <= 10^9\nn from random.randint(1, 10**9)"
    assert drawn(text, 1) == drawn(text, 1)
    assert drawn(text, 1) != drawn(text, 2)


def test_the_function_only_gets_valid_arguments():
    text = "n\na[n]\nwhere\n1 <= n <= 40\nholds(lambda n: n[0] % 2 == 0, n)\n1 <= a <= 9\na from [1, 2] * (n // 2)"
    generator = Generator(parse(text, "input.spec"))
    for seed in range(10):
        table = generator.make(Recipe(Size.MEDIUM), Rng(seed)).table
        for _, data in simpler_inputs(generator.blueprint, table):
            assert data.endswith(b"1 2\n")
