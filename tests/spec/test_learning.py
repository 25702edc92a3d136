"""Learning a spec from a few valid inputs and a validator, which here is another spec."""

import asyncio
import re

import pytest

from harness import Rng
from harness.authoring.reader import InvalidInput
from harness.spec.check.validator import validate
from harness.spec.draft.draft import broken_habit, draft, learn
from harness.spec.draw.catalogue import MEDIUM, SMALL, SMALL_WIDE
from harness.spec.draw.generator import Generator
from harness.spec.syntax.parser import parse


def draws(text, count, *more_rules):
    generator = Generator(parse(text, "a spec", more_rules))
    kinds = [SMALL, MEDIUM, SMALL_WIDE]
    return [generator.make(kinds[n % 3].recipes[0], Rng(n)).data for n in range(count)]


def is_valid(text, data):
    try:
        validate(parse(text, "a spec"), data)
    except InvalidInput:
        return False
    return True


def learnt_of(truth, inputs, time_left=1):
    async def first_valid(probes):
        return next((data for data in probes if is_valid(truth, data)), None)

    return asyncio.run(learn(inputs, first_valid, lambda: time_left))


@pytest.mark.parametrize(
    ("truth", "weakness", "rules"),
    [
        (
            "n k\na[n]\nwhere\n1 <= k <= n <= 2000\n-10^9 <= a <= 10^9",
            ["3 <= n <= 9", "0 < a < 50", "nondecreasing(a)"],
            ["1 <= n <= 2000", "1 <= k <= n", "-10^9 <= a <= 10^9"],
        ),
        ("n\nwhere\n7 <= n <= 1234567", ["100 <= n <= 200"], ["7 <= n <= 1234567"]),
        (
            "n\np[n]\nwhere\n1 <= n <= 500\npermutation(p)",
            [],
            ["1 <= n <= 500", "1 <= a <= n", "permutation(a)"],
        ),
        (
            "h w\nh times: s\nwhere\n2 <= h, w <= 50\ns matches [.#S]{w}\nsum(s.count('S')) == 1",
            [],
            ["2 <= n <= 50", "2 <= k <= 50", "s matches [#.S]{k}", "sum(s.count('S')) == 1"],
        ),
    ],
    ids=["a list", "a bound that is not round", "a permutation", "a grid"],
)
def test_the_validator_corrects_what_weak_cases_suggest(truth, weakness, rules):
    text = learnt_of(truth, draws(truth, 12, *weakness)).text
    assert text.partition("where\n")[2].splitlines() == rules


@pytest.mark.parametrize(
    "truth",
    [
        "n\nn - 1 times: u v\nwhere\n2 <= n <= 300\n0 <= u, v < n\ntree(n, u, v)",
        "n m\nm times: u v w\nwhere\n2 <= n <= 99\n1 <= m <= 99\nconnected(n, u, v)\n"
        "simple(u, v)\n1 <= w <= 1000",
        "t\nt times:\n    n\n    a[n]\nwhere\n1 <= t <= 20\n1 <= n <= 50\n1 <= a <= 99\ndistinct(a)",
        "n q\nq times one of:\n    1 l r\n    2 x\nwhere\n1 <= n, q <= 99\n1 <= l <= r <= n\n1 <= x <= n",
        "n\ns[n]\nwhere\n1 <= n <= 40\ns matches [A-G]#?[1-9][0-9]{0,2}",
    ],
    ids=["a tree from 0", "a graph", "several tests", "queries", "notes"],
)
def test_a_learnt_spec_and_the_validator_accept_each_others_inputs(truth):
    text = learnt_of(truth, draws(truth, 24)).text
    assert all(is_valid(truth, data) for data in draws(text, 30)), text
    assert all(is_valid(text, data) for data in draws(truth, 60)), text


def test_where_the_validator_has_no_limit_the_cases_set_it():
    learnt = learnt_of("n\nwhere\n1 <= n", [b"3\n", b"40\n"])
    assert "1 <= n <= 40\n" in learnt.text
    assert list(learnt.unbounded.values()) == [b"%d\n" % (2**63 - 1)]


def test_with_no_time_the_spec_keeps_to_the_cases():
    assert "3 <= n <= 40\n" in learnt_of("n\nwhere\n1 <= n <= 99", [b"3\n", b"40\n"], 0).text


def test_a_structure_that_only_the_cases_have_is_remembered():
    truth = "n\na[n]\nwhere\n1 <= n <= 50\n1 <= a <= 10^6"
    learnt = learnt_of(truth, draws(truth, 12, "distinct(a)"))
    assert "distinct" not in learnt.text
    assert broken_habit(learnt, b"2\n5 5\n") == "distinct(a)"
    assert broken_habit(learnt, b"2\n5 6\n") is None


def test_only_a_limit_that_the_validator_keeps_is_a_bound():
    learnt = learnt_of("n k\nwhere\n1 <= n <= 100\nk <= n", [b"5 1\n", b"9 9\n", b"40 3\n"])
    assert learnt.bounds == {"n = 100", "k = n"}


def test_an_input_lacks_a_structure_whatever_its_letters_are():
    truth = "4 times: s x\nwhere\ns matches [A-Z]\n1 <= x <= 13"
    cases = [b"H %d\nK %d\nH 12\nK 13\n" % (value, value) for value in range(1, 12)]
    learnt = learnt_of(truth, cases)
    assert broken_habit(learnt, b"A 2\nA 2\nB 3\nC 4\n") is not None


@pytest.mark.parametrize(
    ("truth", "rule"),
    [
        (
            "n m\nn times: x y\nm times: z w\nwhere\n1 <= n, m <= 50\n0 <= x, y, z, w <= 999\n"
            "distinct((x, y), (z, w))",
            "distinct((x, y), (z, w))",
        ),
        (
            "n\nn times: m a[m]\nwhere\n2 <= n <= 30\n0 <= m <= 4\n1 <= a <= n\ni not in a",
            "i not in a",
        ),
        ("h w\nh times: s\nwhere\n2 <= h, w <= 30\ns matches [.#]{w}\ns_{1,1} = '.'", "s_{1,1}"),
        ("n\nn times: x y\nwhere\n1 <= n <= 30\n1 <= x, y <= 99\ngcd(x, y) == 1", "gcd(x, y) == 1"),
        (
            "n m\nn times: s\nm times: t\nwhere\n1 <= n, m <= 20\ns, t matches [a-z]{1,8}\n"
            "holds(lambda s, t: set(t) <= set(s), s, t)\nt from rng.choice(s)",
            "t from rng.choice(s)",
        ),
    ],
    ids=["two lists of points", "no loop", "a free corner", "coprime", "known names"],
)
def test_a_rare_rule_is_learnt_from_the_inputs_that_are_refused(truth, rule):
    text = learnt_of(truth, draws(truth, 24)).text
    assert rule in text
    assert all(is_valid(truth, data) for data in draws(text, 30)), text


def test_accidents_do_not_take_the_place_of_a_rule_that_cannot_be_said():
    truth = "n\na[n]\nwhere\n3 <= n <= 30\n1 <= a <= 999\nholds(lambda a: sum(a) % 11 == 7, a)"
    text = learnt_of(truth, draws(truth, 24)).text
    assert all(is_valid(text, data) for data in draws(truth, 90)), text


def test_the_cases_that_are_read_last_widen_the_spec():
    assert "3 <= n <= 77 " in draft([b"%d\n" % n for n in range(3, 20)], [b"5\n", b"77\n"])


@pytest.mark.parametrize(
    ("pattern", "stranger"),
    [
        ("[A-Z][a-z]{2,8}", "ABc"),
        ("([01][0-9]|2[0-3]):[0-5][0-9]", "29:00"),
        ("[a-z]{1,5}( [a-z]{1,5}){1,3}", "a  b"),
    ],
    ids=["names", "times", "words"],
)
def test_texts_keep_their_form(pattern, stranger):
    truth = f"n\nn times: s\nwhere\n1 <= n <= 30\ns matches {pattern}"
    assert not is_valid(learnt_of(truth, draws(truth, 24)).text, f"1\n{stranger}\n".encode())


@pytest.mark.parametrize(
    ("truth", "extremes"),
    [
        (
            "h w\nh times: s\nwhere\n1 <= h, w <= 10^4\nh*w <= 10^4\ns matches [.#]{w}",
            [b"1 10000\n" + b"." * 10**4 + b"\n", b"10000 1\n" + b"#\n" * 10**4],
        ),
        (
            "n m\nm times: k a[k]\nwhere\n1 <= k <= n <= 10^4\n1 <= m, a <= 10^4\nsum(k) <= 10^4",
            [b"10000 1\n10000" + b" 1" * 10**4 + b"\n", b"1 10000\n" + b"1 1\n" * 10**4],
        ),
    ],
    ids=["an area", "a sum"],
)
def test_sizes_that_multiply_get_a_limit_together(truth, extremes):
    assert re.search(r"(n\*k|sum\(k\)) <= 10\^4", draft([*draws(truth, 12), *extremes]))


def test_a_line_above_a_grid_is_no_part_of_it():
    truth = "h w\nt\nh times: s\nwhere\n3 <= h, w <= 9\ns matches [.#]{w}\nt matches [<>]{1,20}"
    assert "\nn k\ns\nn times: t\n" in draft(draws(truth, 12))
