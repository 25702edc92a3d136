"""The smaller boards that shrinking tries."""

from collections.abc import Iterator
from itertools import combinations

from reference.board import Board

_PAIRS_UP_TO = 10


def simplify(data: bytes) -> Iterator[Board]:
    """Drop runs of jumps, from long runs to single jumps, then any two that need each other."""
    jumps = Board.read(data).jumps
    length = len(jumps)
    while length := length // 2:
        for first in range(0, len(jumps), length):
            yield Board.of(jumps[:first] + jumps[first + length :])
    if len(jumps) <= _PAIRS_UP_TO:
        yield from map(Board.of, combinations(jumps, len(jumps) - 2))
