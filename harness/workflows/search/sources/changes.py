"""Random changes to the lines and tokens of a text whose layout is not known."""

import re
from collections.abc import Callable

from harness.authoring.rng import Rng

Lines = list[list[str]]
# A line, and a place in it.
Cell = tuple[int, int]

_STEPS = (1, 1, 1, 1, 2, 2, 3, 6)
_INTEGER = re.compile(r"-?\d{1,200}")
_DIGITS = re.compile(r"\d{1,200}")
_MORE_DIGITS = (1, 2, 3, 6, 9, 18, 40, 100)


def edited(data: bytes, rng: Rng) -> bytes:
    text = data.decode(errors="surrogateescape")
    lines = [line.split(" ") for line in text.splitlines()] or [[""]]
    for _ in range(rng.choice(_STEPS)):
        rng.choice(_CHANGES)(lines, _any_row(lines, rng), rng)
    return "".join(" ".join(line) + "\n" for line in lines).encode(errors="surrogateescape")


def _any_row(lines: Lines, rng: Rng) -> int:
    """The first line says most, and would hardly ever have its turn in a long text."""
    return 0 if rng.fraction() < 0.05 else rng.between(0, len(lines) - 1)


def _change_a_token(lines: Lines, row: int, rng: Rng) -> None:
    line = lines[row]
    place = rng.between(0, len(line) - 1)
    token = line[place]
    numbers = list(_DIGITS.finditer(token))
    if _INTEGER.fullmatch(token):
        line[place] = str(_another_number(int(token), rng))
    elif numbers and rng.fraction() < 0.5:
        number = rng.choice(numbers)
        other = abs(_another_number(int(number[0]), rng))
        line[place] = f"{token[: number.start()]}{other}{token[number.end() :]}"
    else:
        line[place] = _another_word(token, "".join(rng.choice(lines)) + token or "a", rng)


def _another_number(value: int, rng: Rng) -> int:
    near = (value - 1, value + 1, 0, 1, -value, 2 * value, value // 2, 10 * value)
    # Where the cases stop far short of the bounds, small steps would never get there.
    far = value * rng.between(1, 10 ** rng.choice(_MORE_DIGITS)) + rng.between(0, 9)
    return rng.choice((*near, rng.between(0, 2 * abs(value) + 2), far))


def _another_word(word: str, known: str, rng: Rng) -> str:
    """Replace, add or remove one letter."""
    gone, new = rng.choice(((1, 1), (1, 1), (1, 1), (0, 1), (1, 0)))
    at = rng.between(0, max(len(word) - gone, 0))
    return word[:at] + rng.choice(known) * new + word[at + gone :]


def _copy_a_token(lines: Lines, row: int, rng: Rng) -> None:
    line = lines[row]
    other = rng.choice((line, rng.choice(lines), rng.choice(lines)))
    place = rng.between(0, len(line) - 1)
    line[place] = other[place] if place < len(other) and other is not line else rng.choice(other)


def _swap_tokens(lines: Lines, row: int, rng: Rng) -> None:
    line = lines[row]
    one, other = rng.between(0, len(line) - 1), rng.between(0, len(line) - 1)
    line[one], line[other] = line[other], line[one]


def _swap_lines(lines: Lines, row: int, rng: Rng) -> None:
    other = rng.choice([at for at, line in enumerate(lines) if len(line) == len(lines[row])])
    lines[row], lines[other] = lines[other], lines[row]


def _change_a_column(lines: Lines, row: int, rng: Rng) -> None:
    """Change many values at once: those at one place in a run of lines, or those of one line."""
    rows, places = _lines_like(lines, row), range(len(lines[row]))
    if rng.between(1, len(rows) + len(places)) <= len(rows):
        place = rng.choice(places)
        cells = [(at, place) for at in _part_of(rows, rng)]
    else:
        cells = [(row, at) for at in _part_of(places, rng)]
    values = _other_values([lines[at][place] for at, place in cells], rng)
    for (at, place), value in zip(cells, values, strict=True):
        lines[at][place] = value


def _other_values(values: list[str], rng: Rng) -> list[str]:
    are_numbers = all(map(_INTEGER.fullmatch, values))
    rising = sorted(values, key=int) if are_numbers else sorted(values)
    least, greatest = rising[0], rising[-1]
    way = rng.choice(("ordered", "equal", "two values", "moved"))
    if way == "ordered":
        return rng.choice((rising, rising[::-1], values[::-1]))
    if way == "two values":
        return [(least, greatest)[at % 2] for at in range(len(values))]
    if way == "moved" and are_numbers:
        end = int(rng.choice((least, greatest)))
        step = _another_number(end, rng) - end
        return [str(int(value) + step) for value in values]
    usual = ("0", "1") if are_numbers else ()
    return [rng.choice((least, greatest, rng.choice(values), *usual))] * len(values)


def _reorder_lines(lines: Lines, row: int, rng: Rng) -> None:
    rows = _part_of(_lines_like(lines, row), rng)
    part = lines[rows.start : rows.stop]
    place = rng.between(0, len(part[0]) - 1)
    if rng.fraction() < 0.5:
        part.sort(key=lambda line: (len(line[place]), line[place]))
    lines[rows.start : rows.stop] = part[:: rng.choice((1, -1, -1))]


def _add_or_drop_lines(lines: Lines, row: int, rng: Rng) -> None:
    if row:
        like = _lines_like(lines, row)
        rows = rng.choice((range(row, row + 1), _part_of(like, rng)))
        copies = rng.choice((0, 2))
        part = lines[rows.start : rows.stop]
        lines[rows.start : rows.stop] = [list(line) for line in part * copies]
        _recount(lines, _heads(lines, like.start), len(like), (copies - 1) * len(rows), rng)


def _add_or_drop_tokens(lines: Lines, row: int, rng: Rng) -> None:
    line = lines[row]
    length = len(line)
    if length > 1:
        place = rng.between(1, length - 1)
        places = rng.choice((range(place, place + 1), _part_of(range(1, length), rng)))
        copies = rng.choice((0, 2))
        line[places.start : places.stop] = line[places.start : places.stop] * copies
        _recount(lines, [*_heads(lines, row), (row, 0)], length, (copies - 1) * len(places), rng)


def _lines_like(lines: Lines, row: int) -> range:
    """Return the run of lines around this one that have as many tokens. The first stands apart."""
    width = len(lines[row])
    start, stop = row, row + 1
    while start > 1 and len(lines[start - 1]) == width:
        start -= 1
    while row and stop < len(lines) and len(lines[stop]) == width:
        stop += 1
    return range(start, stop)


def _part_of(whole: range, rng: Rng) -> range:
    one, other = sorted((rng.choice(whole), rng.choice(whole)))
    return rng.choice((whole, whole, range(one, whole.stop), range(one, other + 1)))


def _heads(lines: Lines, row: int) -> list[Cell]:
    """Return where the count of what begins in this row may stand."""
    rows = sorted({0, row - 1}) if row else []
    return [(at, place) for at in rows for place in range(len(lines[at]))]


def _recount(lines: Lines, cells: list[Cell], length: int, change: int, rng: Rng) -> None:
    """Change what may be the count of a list. That of a tree's edges is off by one."""
    numbers = [(row, place) for row, place in cells if _INTEGER.fullmatch(lines[row][place])]
    fitting = [(row, place) for row, place in numbers if abs(int(lines[row][place]) - length) <= 1]
    if numbers:
        row, place = rng.choice(fitting or numbers)
        lines[row][place] = str(int(lines[row][place]) + change)


_CHANGES: tuple[Callable[[Lines, int, Rng], None], ...] = (
    *[_change_a_token] * 6,
    *[_change_a_column] * 3,
    *(_copy_a_token, _copy_a_token, _swap_tokens, _swap_lines, _reorder_lines),
    *(_add_or_drop_lines, _add_or_drop_lines, _add_or_drop_tokens),
)
