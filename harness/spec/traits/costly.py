"""Styles of numbers that are costly to work with. Only a shape asks for them."""

from functools import cache
from itertools import count, islice
from math import isqrt

from harness.spec.syntax.functions import is_prime
from harness.spec.traits.values import Context, Picker, Style

# Enough that remembering the answer for each is no cure.
_DIFFERENT_PRIMES = 1000
# Beyond this, primes and divisors take too long to find.
_MAX_NUMBER = 2**64
_FIRST_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53)


def counting(context: Context) -> Picker:
    numbers = count(context.low)
    return lambda low, high: next(numbers)


def plateau(context: Context) -> Picker:
    """Be the greatest, up to half of the range. As the parents of a tree, that is a broom."""
    return lambda low, high: (context.low + context.high) // 2


def plateau_at_random(context: Context) -> Picker:
    """Be the greatest, up to half of the range, and then any value of that half.

    As the parents of a tree, that is a path with leaves all over it.
    """
    half = (context.low + context.high) // 2
    return lambda low, high: high if high <= half else context.rng.between(context.low, half)


def second_greatest(context: Context) -> Picker:
    """As the parents of a tree, that is two paths from the root."""
    return lambda low, high: high - 1


def quarter(context: Context) -> Picker:
    return lambda low, high: high // 4


def square_root(context: Context) -> Picker:
    return lambda low, high: isqrt(max(high, 0))


def only(unit: int) -> Style:
    return lambda context: lambda low, high: unit


def large_primes(context: Context) -> Picker:
    primes = _primes_below(context.high)
    return lambda low, high: context.rng.choice(primes)


def semiprimes(context: Context) -> Picker:
    primes = _primes_below(isqrt(max(context.high, 0)))
    # In a short range, the thousand greatest primes would be all of them.
    factors = primes[: max(len(primes) // 10, 1)]
    return lambda low, high: context.rng.choice(factors) * context.rng.choice(factors)


@cache
def _primes_below(most: int) -> list[int]:
    most = min(most, _MAX_NUMBER)
    primes = filter(is_prime, range(most, most // 2, -1))
    return list(islice(primes, _DIFFERENT_PRIMES)) or [most]


def most_divisors(context: Context) -> Picker:
    _, number = _most_divisors(min(context.high, _MAX_NUMBER), 0, _MAX_NUMBER.bit_length())
    return lambda low, high: number


@cache
def _most_divisors(most: int, place: int, most_times: int) -> tuple[int, int]:
    """Return the greatest count of divisors, and its number, from the primes at `place` and on."""
    best = 1, 1
    for times in range(1, most_times + 1 if place < len(_FIRST_PRIMES) else 0):
        power = _FIRST_PRIMES[place] ** times
        if power > most:
            break
        divisors, number = _most_divisors(most // power, place + 1, times)
        best = max(best, (divisors * (times + 1), number * power))
    return best


def round_in_binary(context: Context) -> Picker:
    """End in many zero bits, and so collide in a table that takes the low bits for a hash."""
    step = 1 << max(context.high, 1).bit_length() // 2
    return lambda low, high: step * context.rng.between(low // step, high // step)
