"""The reference solution: breadth-first search over the cells on which a token can rest."""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

from reference.board import FACES, FINISH, START, Board


class Roll(NamedTuple):
    start: int
    landing: int
    end: int

    def __str__(self) -> str:
        kind = "ladder" if self.end > self.landing else "snake"
        ride = f", {kind} to {self.end}" if self.end != self.landing else ""
        return f"{self.start} → {self.landing}{ride}"


def shortest_route(board: Board) -> list[Roll] | None:
    """One route with the fewest rolls, or None if the finish cannot be reached."""
    jumps = dict(board.jumps)
    came_from = {START: (START, START)}
    queue = deque([START])
    while queue and FINISH not in came_from:
        cell = queue.popleft()
        for face in reversed(FACES):
            landing = cell + face
            end = jumps.get(landing, landing)
            if landing <= FINISH and end not in came_from:
                came_from[end] = cell, landing
                queue.append(end)
    if FINISH not in came_from:
        return None
    route: list[Roll] = []
    cell = FINISH
    while cell != START:
        route.append(Roll(*came_from[cell], cell))
        cell = route[-1].start
    return route[::-1]


def can_finish(board: Board) -> bool:
    """Only a wall of six starts can stop a player who avoids every jump."""
    starts = sorted(jump.start for jump in board.jumps)
    walled = any(starts[at + 5] - starts[at] == 5 for at in range(len(starts) - 5))
    return not walled or shortest_route(board) is not None
