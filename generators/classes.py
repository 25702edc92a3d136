"""Rules that are broken only for some jumps, such as long ones, or those in one part.

Each wrong rule is modelled against each class of jump. Boards that decide many of these models at
once come from `python -m generators.hunt classes`.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from generators.measures import Jumps, rolls
from reference.board import FINISH, START

# Where a token that lands on the start of a jump may rest. A negative cell is reached a roll late.
RULES: dict[str, Callable[[int, int], tuple[int, ...]]] = {
    "overlooks": lambda start, end: (start,),
    "may refuse": lambda start, end: (start, end),
    "never lands on": lambda start, end: (),
    "pays a roll for": lambda start, end: (-end,),
    "overshoots": lambda start, end: (end + 1,),
    "falls short on": lambda start, end: (end - 1,),
}
_BOTH_WAYS, _BACKWARDS = "rides both ways on", "rides backwards on"
_BOARD = (2 << FINISH) - 1


@dataclass(frozen=True)
class Model:
    rule: str
    kind: str
    measure: str
    cells: frozenset[int]

    def affected(self, jumps: Jumps) -> tuple[int, ...]:
        measure = _MEASURES[self.measure]
        return tuple(
            start
            for start, end in jumps.items()
            if (start < end) == (self.kind == "ladders") and measure(start, end) in self.cells
        )

    def __call__(self, jumps: Jumps) -> int:
        return _rolls(jumps, self.rule, self.affected(jumps))


_MEASURES: dict[str, Callable[[int, int], int]] = {
    "start": lambda start, end: start,
    "end": lambda start, end: end,
    "length": lambda start, end: abs(end - start),
}


def _classes() -> Iterator[tuple[str, Iterable[int]]]:
    for measure in _MEASURES:
        yield from ((measure, range(first, 100, 2)) for first in (1, 2))
        yield from ((measure, range(first, 101, 10)) for first in (10, 11))
    for measure, width in product(("start", "end"), (5, 10, 20, 25, 50)):
        yield from ((measure, range(first, first + width)) for first in range(1, 100, width))
    yield from (("length", range(least, 99)) for least in (7, 10, 20, 30, 40, 50, 60, 70, 80))
    yield from (("length", range(first, first + 10)) for first in range(10, 90, 10))
    yield from (("length", range(1, most + 1)) for most in (2, 3, 6, 10, 20))


MODELS = [
    Model(rule, kind, measure, frozenset(cells))
    for rule, kind in product((*RULES, _BOTH_WAYS, _BACKWARDS), ("ladders", "snakes"))
    for measure, cells in _classes()
]


def _rolls(jumps: Jumps, rule: str, affected: tuple[int, ...]) -> int:
    """As `measures.rolls`, with the rule broken for the jumps that start on these cells."""
    if rule not in RULES:
        kept = {
            start: end
            for start, end in jumps.items()
            if rule == _BOTH_WAYS or start not in affected
        }
        return rolls(kept | {jumps[start]: start for start in affected})
    starts = sum([1 << cell for cell in jumps])
    unseen, resting, late, count = _BOARD, 1 << START, 0, 0
    while resting or late:
        count += 1
        pair = resting << 1 | resting << 2
        landings = (pair | pair << 2 | pair << 4) & unseen
        unseen ^= landings
        riding = landings & starts
        resting, late = landings ^ riding | late, 0
        while riding:
            riding ^= 1 << (cell := riding.bit_length() - 1)
            for end in RULES[rule](cell, jumps[cell]) if cell in affected else (jumps[cell],):
                if end < 0:
                    late |= 1 << -end
                else:
                    resting |= 1 << end
        if resting >> FINISH:
            return count
    return 0


def decided(jumps: Jumps, models: Iterable[Model]) -> list[Model]:
    """The models that give a wrong answer on this board."""
    answer = rolls(jumps)
    return [
        each
        for each in models
        if (cells := each.affected(jumps)) and _rolls(jumps, each.rule, cells) != answer
    ]
