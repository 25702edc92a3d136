"""A board of Snakes and Ladders."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

START, FINISH = 1, 100
FACES = range(1, 7)
MOST_OF_A_KIND = 15
# The cells on which a ladder or a snake may start or end.
INNER_CELLS = range(START + 1, FINISH)


class Jump(NamedTuple):
    start: int
    end: int

    @property
    def kind(self) -> str:
        return "ladder" if self.start < self.end else "snake"


class Board(NamedTuple):
    ladders: tuple[Jump, ...]
    snakes: tuple[Jump, ...]

    @classmethod
    def of(cls, pairs: Iterable[tuple[int, int]]) -> Board:
        """Sort jumps into ladders and snakes, keeping their order."""
        jumps = [Jump(*pair) for pair in pairs]
        ladders = [jump for jump in jumps if jump.start < jump.end]
        return cls(tuple(ladders), tuple([jump for jump in jumps if jump.start >= jump.end]))

    @classmethod
    def read(cls, data: bytes) -> Board:
        """A board from an input that is known to be valid."""
        numbers = list(map(int, data.split()))
        return cls.of((numbers[at], numbers[at + 1]) for at in range(2, len(numbers), 2))

    @property
    def jumps(self) -> tuple[Jump, ...]:
        return self.ladders + self.snakes

    def __bytes__(self) -> bytes:
        lines = [(len(self.ladders), len(self.snakes)), *self.jumps]
        return "".join(f"{first} {second}\n" for first, second in lines).encode()
