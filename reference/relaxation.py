"""A second solver, which checks the first. It works back from the finish and has no queue."""

from __future__ import annotations

from reference.board import Board

_UNKNOWN = 1000


def fewest_rolls(board: Board) -> int | None:
    """Lower the cost of landing on each cell until no cost changes."""
    leads_to = dict(board.jumps)
    cost = [_UNKNOWN] * 100 + [0]
    while True:
        for cell in range(99, 0, -1):
            if cell in leads_to:
                cost[cell] = cost[leads_to[cell]]
            else:
                cost[cell] = 1 + min(cost[cell + 1 : cell + 7])
        # Only a snake looks back at a cost that this sweep may have lowered since.
        if all(
            min(cost[end], _UNKNOWN) >= min(cost[start], _UNKNOWN) for start, end in board.snakes
        ):
            return cost[1] if cost[1] < _UNKNOWN else None
