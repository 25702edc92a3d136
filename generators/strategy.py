"""Boards for Hypothesis, which favours the edges and near neighbours that chance passes by."""

from hypothesis import strategies as st

from reference.bfs import can_finish
from reference.board import INNER_CELLS, MOST_OF_A_KIND, Board


@st.composite
def _arrangements(draw: st.DrawFn) -> Board:
    ladders, snakes = draw(st.integers(1, MOST_OF_A_KIND)), draw(st.integers(1, MOST_OF_A_KIND))
    free = list(INNER_CELLS)
    pairs = []
    for number in range(ladders + snakes):
        ends = [free.pop(draw(st.integers(0, len(free) - 1))) for _ in range(2)]
        pairs.append((min(ends), max(ends)) if number < ladders else (max(ends), min(ends)))
    return Board.of(pairs)


def boards() -> st.SearchStrategy[Board]:
    return _arrangements().filter(can_finish)
