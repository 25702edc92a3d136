"""Two solvers that share no logic. `harness gen` stops if they ever disagree."""

from itertools import accumulate


def solve(profits: list[int]) -> str:
    best_ending_here = accumulate(profits, lambda best, profit: max(best, 0) + profit)
    return f"{max(best_ending_here)}\n"


def try_every_streak(profits: list[int]) -> str:
    return f"{max(max(accumulate(profits[first:])) for first in range(len(profits)))}\n"
