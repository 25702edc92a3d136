"""A board and a shortest route, as a drawing. Points are complex numbers."""

import math
from collections.abc import Iterable, Iterator

from reference.bfs import Roll, shortest_route
from reference.board import Jump
from reference.picture import SIDE, place
from reference.validator import parse

_CELL = 50
_SIZE = SIDE * _CELL
_CAPTION = 30
_CELLS = range(1, SIDE * SIDE + 1)
_ROUTE, _WOOD = "#1559d6", "#9a6420"
_SCALES = ("#2c8c4a", "#c23b33", "#8148b0", "#12888c")


def svg(data: bytes) -> str:
    board = parse(data)
    route = shortest_route(board) or []
    caption = f"{len(route)} rolls. Each blue disc is where that roll lands."
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_SIZE} {_SIZE + _CAPTION}" '
        'role="img" font-family="sans-serif" stroke-linecap="round" stroke-linejoin="round">',
        f"<title>A board of Snakes and Ladders that takes {len(route)} rolls</title>",
        f'<rect width="{_SIZE}" height="{_SIZE + _CAPTION}" fill="#fffaf0"/>',
        *_squares(),
        *map(_ladder, board.ladders),
        *map(_snake, board.snakes),
        *_route(route),
        '<g font-size="11" fill="#4d4435">',
        *(_text(_centre(cell) - 22 - 13j, cell) for cell in _CELLS),
        f'</g><g font-size="14" fill="{_ROUTE}">{_text(6 + (_SIZE + 20) * 1j, caption)}</g></svg>',
    ]
    return "".join(parts) + "\n"


def _centre(cell: int) -> complex:
    return (complex(*place(cell)) + 0.5 + 0.5j) * _CELL


def _path(points: Iterable[complex]) -> str:
    return "M" + " ".join(f"{point.real:.0f},{point.imag:.0f}" for point in points)


def _stroke(path: str, colour: str, width: float, extra: str = "") -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}"{extra}/>'


def _disc(centre: complex, radius: float, colour: str) -> str:
    return f'<circle cx="{centre.real:.0f}" cy="{centre.imag:.0f}" r="{radius}" fill="{colour}"/>'


def _text(at: complex, text: object) -> str:
    return f'<text x="{at.real:.0f}" y="{at.imag:.0f}">{text}</text>'


def _squares() -> Iterator[str]:
    corners = (_centre(cell) - (0.5 + 0.5j) * _CELL for cell in _CELLS[::2])
    outline = "".join(f"{_path([corner])}h{_CELL}v{_CELL}h-{_CELL}z" for corner in corners)
    yield f'<path d="{outline}" fill="#f1e4c6"/>'


def _ladder(jump: Jump) -> str:
    foot, rise = _centre(jump.start), _centre(jump.end) - _centre(jump.start)
    side = rise / abs(rise) * 6j
    rungs = int(abs(rise) // 13)
    middles = [foot + rise * (rung + 0.5) / rungs for rung in range(rungs)]
    strokes = [(foot + shift, foot + rise + shift) for shift in (side, -side)]
    strokes += [(middle + side, middle - side) for middle in middles]
    return _stroke("".join(map(_path, strokes)), _WOOD, 2.5)


def _snake(jump: Jump) -> str:
    head, fall = _centre(jump.start), _centre(jump.end) - _centre(jump.start)
    side = fall / abs(fall) * 1j
    bends = max(2, round(abs(fall) / 45))
    shares = [step / (6 * bends) for step in range(6 * bends + 1)]
    spine = [head + fall * share + side * 8 * math.sin(share * bends * math.pi) for share in shares]
    colour = _SCALES[jump.start % len(_SCALES)]
    body = _stroke(_path(spine), colour, 3) + _stroke(_path(spine[:-4]), colour, 7)
    eyes = (_disc(head + side * shift + side * 2j, 2, "#fff") for shift in (-4, 4))
    return body + _disc(head, 9, colour) + "".join(eyes)


def _route(route: list[Roll]) -> Iterator[str]:
    for roll in route:
        walk = map(_centre, range(roll.start, roll.landing + 1))
        yield _stroke(_path(walk), _ROUTE, 3)
        ride = _path(map(_centre, (roll.landing, roll.end)))
        yield _stroke(ride, _ROUTE, 3, ' stroke-dasharray="1 7"') + _disc(
            _centre(roll.start), 4, _ROUTE
        )
    yield '<g font-size="12" font-weight="bold" text-anchor="middle" fill="#fff">'
    for number, roll in enumerate(route, 1):
        badge = _centre(roll.landing) + 13 + 13j
        yield _disc(badge, 10, _ROUTE) + _text(badge + 4j, number)
    yield "</g>"
