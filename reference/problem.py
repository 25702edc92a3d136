"""Snakes and Ladders (Baekjoon 16928), as the engine sees it."""

from harness import Limits, Problem
from reference.bfs import shortest_route
from reference.board import Board
from reference.picture import explain, picture
from reference.relaxation import fewest_rolls
from reference.svg import svg
from reference.validator import validate


def answer(data: bytes) -> str:
    return f"{len(shortest_route(Board.read(data)) or ())}\n"


def answer_by_relaxation(data: bytes) -> str:
    return f"{fewest_rolls(Board.read(data))}\n"


PROBLEM = Problem(
    name="Snakes and Ladders",
    limits=Limits(seconds=1, memory_mib=512),
    validator=validate,
    reference=answer,
    second_opinion=answer_by_relaxation,
    explain=explain,
    picture=picture,
    svg=svg,
)
