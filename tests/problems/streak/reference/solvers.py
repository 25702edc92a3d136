"""Two solvers that share no logic. `harness gen` stops if they ever disagree."""

from itertools import accumulate

from reference.validator import parse


def solve(data: bytes) -> str:
    best_ending_here = accumulate(parse(data), lambda best, profit: max(best, 0) + profit)
    return f"{max(best_ending_here)}\n"


def try_every_streak(data: bytes) -> str:
    profits = parse(data)
    return f"{max(max(accumulate(profits[first:])) for first in range(len(profits)))}\n"
