"""Random boards, and the rules that every board must keep."""

from harness import Rng
from reference.bfs import can_finish
from reference.board import INNER_CELLS, Board


def random_board(rng: Rng, ladders: int, snakes: int) -> Board:
    """Uniform over the valid boards of this size."""
    while True:
        cells = rng.sample(INNER_CELLS, 2 * (ladders + snakes))
        spans = [(min(pair), max(pair)) for pair in zip(cells[::2], cells[1::2], strict=True)]
        board = Board.of(spans[:ladders] + [(high, low) for low, high in spans[ladders:]])
        if can_finish(board):
            return board
