"""Styles of numbers. Each is given the range of a list, and returns a way to pick within it.

A style's docstring is what a failing contestant reads.
"""

from collections.abc import Callable, Sequence
from math import isqrt
from typing import NamedTuple

from harness.authoring.rng import Rng
from harness.spec.syntax.functions import is_prime

# It gets the limits of one row. What it returns is moved inside them if it is not.
Picker = Callable[[int, int], int]

_POOL = 12
_WORD_SIZES = (7, 8, 15, 16, 30, 31, 32, 53, 60, 62, 63, 64)
_SMALL_PRIMES = (2, 2, 3, 2, 5, 3, 7, 2, 11, 13, 3, 17, 5, 19, 2, 23, 29, 31, 37, 41, 43)
# Primes are only looked for up to this, since a test takes too long beyond it.
_MAX_PRIME = 10**24


class Context(NamedTuple):
    rng: Rng
    low: int
    high: int
    # Values that the input has already, and numbers in the source of the solution under test.
    others: Sequence[int] = ()
    constants: Sequence[int] = ()

    def magnitude(self) -> int:
        """Draw a positive number in which every length is as likely. Half are of the longest."""
        most = max(abs(self.low), abs(self.high), 1)
        longest = most.bit_length()
        bits = longest if self.rng.fraction() < 0.25 else self.rng.between(1, longest)
        return self.rng.between(1 << bits - 1, min((1 << bits) - 1, most))

    def pool(self, draw: Callable[[], int]) -> Picker:
        """Pick among a few numbers that are drawn now, of either sign if both are in range."""
        numbers = [draw() for _ in range(_POOL)]
        signed = [sign * number for number in numbers for sign in (1, -1)]
        inside = [number for number in signed if self.low <= number <= self.high]
        if not inside:
            return self.rng.between
        return lambda low, high: self.rng.choice(inside)

    def beside(self, number: int) -> int:
        return number + self.rng.choice((-1, 0, 0, 1))


Style = Callable[[Context], Picker]


def uniform(context: Context) -> Picker:
    """The values are spread over their whole range."""
    return context.rng.between


def least(context: Context) -> Picker:
    """Every value is the least that it can be."""
    return lambda low, high: low


def greatest(context: Context) -> Picker:
    """Every value is the greatest that it can be."""
    return lambda low, high: high


def extremes(context: Context) -> Picker:
    """Every value is at one of its bounds, or beside it."""
    choice = context.rng.choice
    return lambda low, high: choice((low, low, low + 1, high - 1, high, high))


def near_zero(context: Context) -> Picker:
    """The values are as near to zero as they can be."""
    reach = context.rng.choice((1, 2, 3, 9, 30))

    def pick(low: int, high: int) -> int:
        return context.rng.between(*window(low, high, reach))

    return pick


def near_least(context: Context) -> Picker:
    """The values are just above their lower bounds."""
    reach = context.rng.choice((1, 3, 9, 100))
    return lambda low, high: context.rng.between(low, min(low + reach, high))


def near_greatest(context: Context) -> Picker:
    """The values are just below their upper bounds."""
    reach = context.rng.choice((1, 3, 9, 100))
    return lambda low, high: context.rng.between(max(high - reach, low), high)


def either_end(context: Context) -> Picker:
    """The values of each name are all at or near one end of their range."""
    return context.rng.choice((least, near_least, greatest, near_greatest))(context)


def halfway(context: Context) -> Picker:
    """Each value is in the middle of its range."""
    return lambda low, high: (low + high + context.rng.between(0, 1)) // 2


def magnitudes(context: Context) -> Picker:
    """The values are of every order of magnitude."""

    def pick(low: int, high: int) -> int:
        start = min(max(0, low), high)
        end = context.rng.choice([end for end in (low, high) if end != start] or [start])
        bits = context.rng.between(0, abs(end - start).bit_length())
        distance = context.rng.between((1 << bits) // 2, (1 << bits) - 1)
        return start + distance if end > start else start - distance

    return pick


def powers(context: Context) -> Picker:
    """The values are at or beside powers of two and of ten, where integers overflow."""
    rng = context.rng
    most = max(abs(context.low), abs(context.high))
    words = [1 << bits for bits in _WORD_SIZES if 1 << bits <= most + 1] or [1]

    def draw() -> int:
        number = context.magnitude()
        kinds = (1 << number.bit_length() - 1, 10 ** (len(str(number)) - 1), rng.choice(words))
        return context.beside(rng.choice(kinds))

    return context.pool(draw)


def squares(context: Context) -> Picker:
    """The values are at or beside squares, cubes and triangular numbers."""

    def draw() -> int:
        number = context.magnitude()
        root = isqrt(number)
        third = context.rng.between(1, 1 << number.bit_length() // 3)
        kinds = (root * root, root * root, third**3, root * (root + 1) // 2)
        return context.beside(context.rng.choice(kinds))

    return context.pool(draw)


def primes(context: Context) -> Picker:
    """The values are primes, their squares, and products of two."""

    def prime_below(number: int) -> int:
        return next(filter(is_prime, range(min(number, _MAX_PRIME), 1, -1)), 2)

    def draw() -> int:
        number = context.magnitude()
        if context.rng.fraction() < 0.6:
            return prime_below(number)
        factor = prime_below(isqrt(number))
        return factor * context.rng.choice((factor, prime_below(factor - 1)))

    return context.pool(draw)


def many_divisors(context: Context) -> Picker:
    """The values have many divisors."""

    def draw() -> int:
        most = context.magnitude()
        factors = _SMALL_PRIMES[: context.rng.choice((1, 3, 6, len(_SMALL_PRIMES)))]
        number = 1
        for factor in factors * most.bit_length():
            if number * factor <= most and context.rng.fraction() < 0.9:
                number *= factor
        return number

    return context.pool(draw)


def digits(context: Context) -> Picker:
    """The values have few different digits, or read the same from both ends."""
    rng = context.rng

    def draw() -> int:
        length = len(str(context.magnitude()))
        text = rng.string(
            length, rng.choice(("9", "01", "09", "0001", rng.string(2, "0123456789")))
        )
        if rng.fraction() < 0.3:
            half = rng.string((length + 1) // 2, "0123456789")
            text = half + half[: length // 2][::-1]
        return int(text)

    return context.pool(draw)


def close_together(context: Context) -> Picker:
    """The values are large, but differ little."""
    centre = context.rng.between(context.low, context.high)
    reach = context.rng.choice((1, 2, 5, 50))
    return lambda low, high: centre + context.rng.between(-reach, reach)


def multiples(context: Context) -> Picker:
    """The values are multiples of one number."""
    rng = context.rng
    base = abs(rng.choice([*context.others[-3:], rng.between(2, 10), context.magnitude()])) or 2
    reach = rng.choice((4, 12, abs(context.high) + abs(context.low)))
    return lambda low, high: base * rng.between(*window(low // base, high // base, reach))


def echoes(context: Context) -> Picker:
    """The values are equal to others in the input, or one off, or made from two of them."""
    rng = context.rng

    def draw() -> int:
        one, other = rng.choice(context.others), rng.choice(context.others)
        kinds = (one, one, one, one, one + other, one - other, one * other, one // 2, one * 2)
        return context.beside(rng.choice(kinds))

    return context.pool(draw) if context.others else near_zero(context)


def constants(context: Context) -> Picker:
    """The values are at or beside the numbers in the source of the solution."""
    most = max(abs(context.low), abs(context.high)) + 1
    known = [number for number in context.constants if abs(number) <= most]
    if not known:
        return extremes(context)
    return context.pool(lambda: context.beside(context.rng.choice(known)))


def among_constants(context: Context) -> Picker:
    """The values are mostly at or beside the numbers in the source, and else of any kind."""
    pickers = [constants(context), constants(context), mixed(context)]
    return lambda low, high: context.rng.choice(pickers)(low, high)


def few(context: Context) -> Picker:
    """There are only two or three different values."""
    pick = mixed(context)
    chosen = [pick(context.low, context.high) for _ in range(context.rng.between(2, 3))]
    return lambda low, high: context.rng.choice(chosen)


def lopsided(context: Context) -> Picker:
    """Nearly all the values are at one of their bounds."""
    rng = context.rng
    usual = rng.choice((context.low, context.low, context.high))
    rest = rng.choice((0.2, 0.05, 0.01))
    return lambda low, high: rng.between(low, high) if rng.fraction() < rest else usual


def equal(context: Context) -> Picker:
    """The values of a list are all equal."""
    chosen = context.rng.choice(_PLAIN)(context)(context.low, context.high)
    return lambda low, high: chosen


def mixed(context: Context) -> Picker:
    """The values are of several kinds."""
    pickers = [context.rng.choice(_PLAIN)(context) for _ in range(3)]
    return lambda low, high: context.rng.choice(pickers)(low, high)


def varied(context: Context) -> Picker:
    """The values are of every kind."""
    pickers = [style(context) for style in _PLAIN]
    return lambda low, high: context.rng.choice(pickers)(low, high)


def window(low: int, high: int, reach: int) -> tuple[int, int]:
    """Return the part of a range that is within reach of its point nearest to zero."""
    start = min(max(0, low), high)
    return max(low, start - reach), min(high, start + reach)


# A style that stands several times is drawn more often.
_PLAIN: tuple[Style, ...] = (
    *(uniform, uniform, uniform, uniform, near_zero, near_zero, magnitudes, magnitudes),
    *(least, greatest, extremes, extremes, near_greatest, halfway, echoes, echoes),
    *(powers, squares, primes, many_divisors, digits, close_together, multiples, constants),
)
STYLES: tuple[Style, ...] = (*_PLAIN, few, few, equal, mixed, mixed, mixed)
# In a short range most styles come to the same, and chance does best.
STYLES_FOR_SHORT_RANGES: tuple[Style, ...] = (
    *(uniform,) * 14,
    *(lopsided,) * 3,
    least,
    greatest,
    few,
    extremes,
    echoes,
    near_zero,
)
