"""Telling primes."""

from __future__ import annotations


def is_prime(number: int) -> bool:
    """The Miller-Rabin test, which with these bases is exact up to 3 * 10^24."""
    bases = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)
    if number < 2 or any(number % base == 0 for base in bases):
        return number in bases
    odd, twos = number - 1, 0
    while odd % 2 == 0:
        odd //= 2
        twos += 1
    return all(
        pow(base, odd, number) == 1
        or any(pow(base, odd << shift, number) == number - 1 for shift in range(twos))
        for base in bases
    )
