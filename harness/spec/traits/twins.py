"""Twins: two different sequences of one length, to which a polynomial hash gives one value.

They are made of digits from 0, which stand for consecutive letters or numbers. Where there is room
each is a palindrome. They then collide in both directions of the polynomial, and one after the
other they pass for a palindrome too.
"""

from collections.abc import Sequence
from functools import cache
from math import prod
from typing import NamedTuple

from harness.authoring.rng import Rng
from harness.spec.syntax.functions import is_prime
from harness.spec.traits import lattice

Digits = tuple[int, ...]
Twins = tuple[Digits, Digits]

# From these lengths on, a Thue-Morse word and its opposite are palindromes that collide for every
# odd base: modulo 2^64, and modulo 2^32.
THUE_MORSE_LENGTH, SHORT_THUE_MORSE_LENGTH = 1024, 256
# With an even base, only so many letters at one end count.
_WORD_BITS = 64
_LEAST_PRIME_MODULUS, _LEAST_MODULUS, _MAX_MODULUS = 10**4, 10**8, 2**64
# A lattice with more unknowns than this takes too long to reduce.
_MAX_UNKNOWNS = 40
# It makes a vector long if its hash is not zero.
_PENALTY = 1000


class Hash(NamedTuple):
    base: int
    modulus: int


def thue_morse(room: int) -> Twins | None:
    """Return twins for any base modulo a power of two, as long as they need and `room` allows."""
    length = THUE_MORSE_LENGTH if room >= THUE_MORSE_LENGTH else SHORT_THUE_MORSE_LENGTH
    if room < length:
        return None
    word = tuple(place.bit_count() % 2 for place in range(length))
    opposite = tuple(1 - digit for digit in word)
    margin = (0,) * _WORD_BITS if room >= length + 2 * _WORD_BITS else ()
    return margin + word + margin, margin + opposite + margin


def prime_moduli(numbers: Sequence[int]) -> list[int]:
    large = [number for number in numbers if _LEAST_PRIME_MODULUS <= number <= _MAX_MODULUS]
    return [number for number in large if is_prime(number)]


def suspected(rng: Rng, numbers: Sequence[int]) -> tuple[Hash, ...]:
    """Guess the hash of a source with these numbers, or the two of a double hash."""
    numbers = [number for number in numbers if number <= _MAX_MODULUS]
    primes = [number for number in numbers if is_prime(number)]
    likely = prime_moduli(numbers)
    large = [number for number in numbers if number >= _LEAST_MODULUS]
    # One that stands several times is drawn more often. Overflow needs no number in the source.
    moduli = [*likely * 5, *large, _MAX_MODULUS, _MAX_MODULUS]
    bases = [*primes * 3, *numbers, 2]

    def with_a_base(modulus: int) -> Hash:
        return Hash(rng.choice([base for base in bases if base != modulus]), modulus)

    first = with_a_base(rng.choice(moduli))
    others = [modulus for modulus in likely if modulus not in first]
    if not others or rng.fraction() < 0.5:
        return (first,)
    second = with_a_base(rng.choice(others))
    if rng.fraction() < 0.3:
        second = second._replace(base=first.base)
    return tuple(sorted((first, second)))


def colliding(rng: Rng, hashes: tuple[Hash, ...], digits: int, room: int) -> Twins | None:
    """Return twins for all these hashes at once, of so many digits, and at most so long."""
    difference = _difference(hashes, digits, room, is_mirrored=True)
    if difference is None:
        difference = _difference(hashes, digits, room, is_mirrored=False)
    if difference is None:
        return None
    if rng.fraction() < 0.5:
        difference = difference[::-1]
    return tuple(max(step, 0) for step in difference), tuple(max(-step, 0) for step in difference)


@cache
def _difference(
    hashes: tuple[Hash, ...], digits: int, room: int, is_mirrored: bool
) -> Digits | None:
    """Find small coefficients of a polynomial that is zero for each hash."""
    values = prod(each.modulus for each in hashes)
    least = 1
    while digits**least < values:
        least += 1
    most = min(room // 2 if is_mirrored else room, _MAX_UNKNOWNS)
    if least > most:
        return None
    for unknowns in sorted({min(least + more, most) for more in (1, 3, 6, 10)}):
        weights = [_weights(each, unknowns, is_mirrored) for each in hashes]
        for vector in lattice.reduced(_basis(hashes, weights)):
            steps, remainders = vector[:unknowns], vector[unknowns:]
            if not any(remainders) and max(map(abs, steps)) < digits:
                return tuple(steps + steps[::-1] if is_mirrored else steps)
    return None


def _weights(of: Hash, unknowns: int, is_mirrored: bool) -> list[int]:
    """Return what each unknown adds to a hash. A mirrored one stands in two places."""
    weights = []
    for place in range(unknowns):
        weight = pow(of.base, place, of.modulus)
        if is_mirrored:
            weight += pow(of.base, 2 * unknowns - 1 - place, of.modulus)
        weights.append(weight % of.modulus)
    return weights


def _basis(hashes: tuple[Hash, ...], weights: list[list[int]]) -> list[lattice.Vector]:
    """A vector holds a value for each unknown, and then what they leave of each hash."""
    unknowns = len(weights[0])
    basis = []
    for place, each in enumerate(hashes):
        vector = [0] * (unknowns + len(hashes))
        vector[unknowns + place] = _PENALTY * each.modulus
        basis.append(vector)
    for place in range(unknowns):
        vector = [0] * unknowns + [_PENALTY * own[place] for own in weights]
        vector[place] = 1
        basis.append(vector)
    return basis
