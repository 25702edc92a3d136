"""Twins differ, and have the same hash."""

import pytest

from harness import Rng
from harness.spec.traits import twins
from harness.spec.traits.twins import Hash
from harness.workflows.search.sources.hints import numbers_in

PRIME = 10**9 + 7


def hashed(digits, base, modulus):
    value = 0
    for digit in digits:
        value = (value * base + ord("a") + digit) % modulus
    return value


@pytest.mark.parametrize(
    ("hashes", "digits"),
    [
        ([Hash(31, PRIME)], 26),
        ([Hash(911382323, 972663749)], 2),
        ([Hash(10007, 2**61 - 1)], 26),
        ([Hash(256, 2**64)], 10),
        ([Hash(131, PRIME), Hash(137, PRIME + 2)], 26),
    ],
)
def test_twins_collide_in_both_directions(hashes, digits):
    one, other = twins.colliding(Rng(1), tuple(hashes), digits, room=100)
    assert one != other
    assert set(one + other) <= set(range(digits))
    for base, modulus in hashes:
        assert hashed(one, base, modulus) == hashed(other, base, modulus)
        assert hashed(one[::-1], base, modulus) == hashed(other[::-1], base, modulus)


def test_short_twins_take_each_direction_in_turn():
    directions = set()
    for seed in range(9):
        one, other = twins.colliding(Rng(seed), (Hash(31, PRIME),), 26, room=10)
        assert len(one) <= 10
        for step in (1, -1):
            if hashed(one[::step], 31, PRIME) == hashed(other[::step], 31, PRIME):
                directions.add(step)
    assert directions == {1, -1}
    assert twins.colliding(Rng(1), (Hash(31, PRIME),), 26, room=5) is None


@pytest.mark.parametrize(
    ("room", "base", "modulus"),
    [(1024, 3, 2**64), (1024, 131, 2**64), (1152, 26, 2**64), (256, 131, 2**32)],
)
def test_thue_morse_words_collide_on_overflow(room, base, modulus):
    one, other = twins.thue_morse(room)
    assert one != other
    assert len(one) <= room
    assert hashed(one, base, modulus) == hashed(other, base, modulus)


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ("const int N = 2e5 + 5, B = 131, M = (int)1e9 + 7;", Hash(131, PRIME)),
        ("const ull M = (1ULL << 61) - 1, B = 0x1F3;", Hash(0x1F3, 2**61 - 1)),
        ("h = h * 29 + c;", Hash(29, 2**64)),
    ],
)
def test_the_hash_of_a_source_is_among_the_guesses(source, wanted):
    guesses = [twins.suspected(Rng(seed), numbers_in(source)) for seed in range(60)]
    assert (wanted,) in guesses
