"""Kinds of mistake, as fast models that families search against.

Each takes a board's jumps and returns what a solution with that mistake would print.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from generators.measures import Jumps, landings, rolls, stranded
from reference.board import FACES, FINISH, START

Mistake = Callable[[Jumps], int]
# What a model gives when it finds no route, and when its queue outgrows any honest one.
LOST, EXPLODED = 0, -1
_MOST_QUEUED = 3000


def with_rule(outcomes: Callable[[int, int, int], Sequence[int]]) -> Mistake:
    """A sound search of the wrong game, in which `outcomes(cell, landing, end)` follow a roll."""

    def solve(jumps: Jumps) -> int:
        seen, level, count = {START}, {START}, 0
        while level and FINISH not in level:
            level = {
                outcome
                for cell in level
                for landing in landings(cell)
                for outcome in outcomes(cell, landing, jumps.get(landing, landing))
            } - seen
            seen |= level
            count += 1
        return count if level else LOST

    return solve


optional_ladders = with_rule(lambda _, landing, end: (end, min(landing, end)))
optional_snakes = with_rule(lambda _, landing, end: (end, max(landing, end)))
never_losing_ground = with_rule(lambda cell, _, end: (end,) if end > cell else ())


def lacking_face(face: int) -> Mistake:
    return with_rule(lambda cell, landing, end: (end,) if landing - cell != face else ())


def never_resting_on(cell: int) -> Mistake:
    return with_rule(lambda _, landing, end: (end,) if end != cell else ())


def greedy(jumps: Jumps) -> int:
    """Always takes the roll that ends furthest up."""
    cell = START
    for count in range(1, FINISH):
        cell = max(jumps.get(landing, landing) for landing in landings(cell))
        if cell == FINISH:
            return count
    return LOST


def depth_first(jumps: Jumps) -> int:
    """Tries high rolls first, and never returns to a cell."""
    count, stack = {START: 0}, [START]
    while stack:
        cell = stack.pop()
        for landing in landings(cell):
            if (end := jumps.get(landing, landing)) not in count:
                count[end] = count[cell] + 1
                stack.append(end)
    return count.get(FINISH, LOST)


def sweeps(passes: int) -> Mistake:
    """Fills a table from left to right a fixed number of times."""

    def solve(jumps: Jumps) -> int:
        count = [FINISH] * (FINISH + 1)
        count[START] = 0
        for cell in [*range(START, FINISH)] * passes:
            for landing in landings(cell):
                end = jumps.get(landing, landing)
                count[end] = min(count[end], count[cell] + 1)
        return count[FINISH] % FINISH

    return solve


@dataclass(frozen=True)
class Search:
    """A breadth-first search, with each choice that its author could get wrong.

    The defaults are right. `tests` and `marks` say which cells of a roll count as visited, and
    `table` keeps the counts in an array that a later visit overwrites.
    """

    rides: Literal["on push", "on pop", "as a free step"] = "on push"
    tests: Literal["end", "landing", "either", "both"] = "end"
    marks: Literal["end", "landing", "both"] = "end"
    table: bool = False
    stops: Literal["on push", "on pop", "never"] = "on pop"
    descending: bool = False
    # Gives up the remaining faces after one that meets this.
    breaks_at: Literal["", "ladder", "snake", "visited"] = ""

    def __call__(self, jumps: Jumps) -> int:
        seen, counts, queue = {START}, {START: 0}, deque([(START, 0)])
        for _ in range(_MOST_QUEUED):
            if not queue:
                return counts.get(FINISH, LOST)
            cell, count = queue.popleft()
            count = counts[cell] if self.table else count
            if cell == FINISH and self.stops != "never":
                return count
            for landing, end, cost in self._steps(jumps, cell, seen):
                if end == FINISH and self.stops == "on push":
                    return count + cost
                seen.update(
                    {"end": [end], "landing": [landing], "both": [landing, end]}[self.marks]
                )
                counts[end] = count + cost
                queue.append((end, count + cost))
        return EXPLODED

    def _steps(self, jumps: Jumps, cell: int, seen: set[int]) -> Iterator[tuple[int, int, int]]:
        if self.rides == "as a free step" and cell in jumps:
            if not self._visited(cell, jumps[cell], seen) or self.tests == "landing":
                yield cell, jumps[cell], 0
            return
        cell = jumps.get(cell, cell)
        for face in reversed(FACES) if self.descending else FACES:
            if (landing := cell + face) > FINISH:
                continue
            target = jumps.get(landing, landing)
            end = target if self.rides == "on push" else landing
            visited = self._visited(landing, end, seen)
            if not visited:
                yield landing, end, 1
            met = {"ladder": target > landing, "snake": target < landing, "visited": visited}
            if met.get(self.breaks_at):
                return

    def _visited(self, landing: int, end: int, seen: set[int]) -> bool:
        at_landing, at_end = landing in seen, end in seen
        return {
            "end": at_end,
            "landing": at_landing,
            "either": at_landing or at_end,
            "both": at_landing and at_end,
        }[self.tests]


def unreached_is_free(jumps: Jumps) -> int:
    """Leaves 0 in its table for a cell that it never reached, and then believes it."""
    return min(rolls(jumps, start=cell) or FINISH for cell in [START, *stranded(jumps)])
