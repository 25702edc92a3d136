"""Orders in which to try things."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import TypeVar

T = TypeVar("T")


def halvings(number: int) -> Iterator[int]:
    while number > 0:
        yield number
        number //= 2


def in_turns(sorts: Iterable[Iterable[T]]) -> list[T]:
    """Return the first of each sort, then the second of each, and so on."""
    return [item for turn in zip_longest(*sorts) for item in turn if item is not None]
