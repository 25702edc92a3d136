"""A board and a shortest route, as text."""

from reference.bfs import shortest_route
from reference.board import Board
from reference.validator import parse

SIDE = 10


def place(cell: int) -> tuple[int, int]:
    """The column from the left and the row from the top. The path winds up from the bottom left."""
    row, step = divmod(cell - 1, SIDE)
    return SIDE - 1 - step if row % 2 else step, SIDE - 1 - row


def explain(data: bytes) -> str:
    route = shortest_route(parse(data)) or []
    rolls = [f"{number:2}. {roll}" for number, roll in enumerate(route, 1)]
    return "\n".join([f"The answer is {len(route)}. A shortest route:", *rolls])


def picture(data: bytes) -> str:
    board = parse(data)
    key = "↑ ladder to   ↓ snake to   [ ] on the route"
    return "\n".join([*_grid(board), key])


def _grid(board: Board) -> list[str]:
    visited = {cell for roll in shortest_route(board) or [] for cell in roll}
    arrows = {start: f"{'↑' if start < end else '↓'}{end}" for start, end in board.jumps}
    rows = [[""] * SIDE for _ in range(SIDE)]
    for cell in range(1, SIDE * SIDE + 1):
        column, row = place(cell)
        number = f"[{cell}]" if cell in visited else f"{cell} "
        rows[row][column] = f"{number:>4}{arrows.get(cell, '')}".ljust(7)
    rule = ["─" * 7] * SIDE
    lines = [f"┌{'┬'.join(rule)}┐"]
    for cells in rows:
        lines += [f"│{'│'.join(cells)}│", f"├{'┼'.join(rule)}┤"]
    return [*lines[:-1], f"└{'┴'.join(rule)}┘"]
