"""No rule narrows the texts that are drawn beyond what it says."""

from contextlib import suppress
from itertools import product

import pytest

from harness import Rng
from harness.authoring.reader import InvalidInput
from harness.spec.check.validator import validate
from harness.spec.draw.generator import Generator, RarelyMet
from harness.spec.draw.recipe import Recipe
from harness.spec.syntax.parser import parse
from harness.spec.syntax.source import SpecError
from harness.spec.traits.trait import Size

LONGEST = 4
MOST_DRAWS = 4000


def described(rules):
    return parse("s\nwhere\n" + rules.replace("; ", "\n"), "input.spec")


def valid_inputs(description, alphabet):
    valid = set()
    for length in range(1, LONGEST + 1):
        for letters in product(alphabet, repeat=length):
            data = "".join(letters).encode() + b"\n"
            with suppress(InvalidInput):
                validate(description, data)
                valid.add(data)
    return valid


def never_drawn(description, wanted, size):
    generator = Generator(description)
    missing = set(wanted)
    for seed in range(MOST_DRAWS):
        with suppress(RarelyMet):
            missing.discard(generator.make(Recipe(size), Rng(seed)).data)
        if not missing:
            break
    return missing


@pytest.mark.parametrize(
    ("alphabet", "rules"),
    [
        ("ab()", "s matches [ab()]{1,4}; balanced(s)"),
        ("()[]", r"s matches [()\[\]]{1,4}; balanced(s)"),
        ("ab(", "s matches [ab(]{1,3}; balanced(s)"),
        ("a()", "s matches [a()]{1,3}[a)]; balanced(s)"),
        ("a()", "s matches [a()]{1,3}; not balanced(s)"),
        ("ab", "s matches [ab]{1,4}"),
        ("abc", "s matches a*b*c*; 1 <= len(s) <= 4"),
        ("ab0", "s matches [ab]{1,3}0{1,3}; len(s) <= 4"),
        ("abc", "s matches (ab|c)+; len(s) <= 4"),
        ("ab", "s matches (a+b)+; len(s) <= 4"),
        ("abc", "s matches (ab)?c{1,2}"),
        ("abc", "s matches (ab){0,2}c{0,2}; 1 <= len(s) <= 4"),
        ("01-", "s matches 0|-?1[01]{0,2}"),
        ("abc", "s matches [abc]{1,3}; s.count('a') == 1"),
        ("abc", "s matches a(b|c{1,3})"),
        ("ab", "s matches [ab]{1,4}; 'ab' in s"),
        ("ab", "s matches [ab]{1,4}; s == s[::-1]"),
    ],
)
def test_every_valid_text_is_drawn(alphabet, rules):
    description = described(rules)
    valid = valid_inputs(description, alphabet)
    assert valid
    assert never_drawn(description, valid, Size.SMALL) == set()


def test_a_turn_of_a_group_may_be_long():
    description = described("s matches (a+b)+; len(s) <= 14")
    assert never_drawn(description, [b"a" * 13 + b"b\n"], Size.MEDIUM) == set()


def test_a_count_may_be_more_than_any_text_has():
    description = parse("n\ns\nwhere\n1 <= n <= 10^5\ns matches [ab]{1,n*n}", "input.spec")
    assert validate(description, b"100000\nab\n").columns["s"] == ["ab"]


def test_a_text_may_be_compared_after_a_method():
    generator = Generator(described("s matches [aA]{2}; s.lower() == 'aa'"))
    assert generator.example().columns["s"][0].lower() == "aa"


def test_a_rule_that_misuses_a_text_is_named():
    description = described("s matches [ab]{2}; set(s) <= 'a'")
    with pytest.raises(SpecError, match="cannot work this rule out"):
        Generator(description).example()
