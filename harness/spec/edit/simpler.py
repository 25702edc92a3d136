"""Simpler inputs than a given one. All are valid, with their counts kept in step."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from harness.authoring.reader import InvalidInput
from harness.spec.analysis.blueprint import Blueprint
from harness.spec.analysis.needs import Unmet
from harness.spec.analysis.space import FAULTS, Space
from harness.spec.check.table import Column, Table
from harness.spec.check.validator import validate
from harness.spec.check.writer import write
from harness.spec.edit.edits import Edit, refitted
from harness.spec.syntax.description import Variable

# Past these, a list is only changed in pieces, and a cut is only tried at some places.
_MAX_ROWS, _MAX_PLACES = 64, 24
# Each edit of a long list takes a while, and so it gets fewer.
_LONG, _MAX_PIECES_IF_LONG = 1000, 4

# Most edits are passed over, so each is only worked out when it is needed.
PendingEdit = Callable[[], Edit]


class Simpler(NamedTuple):
    # Which of the edits it came from.
    position: int
    data: bytes


def simpler_inputs(blueprint: Blueprint, table: Table, start: int = 0) -> Iterator[Simpler]:
    """Yield what the edits give from a position on, the boldest first."""
    seen = {write(table)}
    for position, edit in islice(enumerate(_edits(blueprint, table)), start, None):
        try:
            data = write(refitted(blueprint, table, edit()))
            if data not in seen:
                seen.add(data)
                validate(blueprint.description, data)
                yield Simpler(position, data)
        except (Unmet, InvalidInput, *FAULTS):
            continue


def _edits(blueprint: Blueprint, table: Table) -> Iterator[PendingEdit]:
    variables = blueprint.description.variables.values()
    for variable in variables:
        if variable.name in blueprint.sizes:
            yield from _cuts(blueprint, table, variable)
    values = [variable for variable in variables if variable.name not in blueprint.sizes]
    numbers = [variable for variable in values if not (variable.pattern or variable.choices)]
    yield from _together(table, numbers)
    for variable in values:
        if variable.pattern:
            yield from _simpler_texts(table, variable)
        elif not variable.name.startswith("kind"):
            yield from _simpler_numbers(blueprint, table, variable)


def _halvings(number: int) -> Iterator[int]:
    while number > 0:
        yield number
        number //= 2


def _with(table: Table, name: str, rows: Sequence[int], change: Callable[[Any], Any]) -> Column:
    column = list(table.columns[name])
    for row in rows:
        if column[row] is not None:
            column[row] = change(column[row])
    return column


def _lowered(table: Table, names: Sequence[str], rows: Sequence[int], by: int, at: int) -> Edit:
    return Edit({name: _with(table, name, rows, lambda size: size - by) for name in names}, at)


def _cuts(blueprint: Blueprint, table: Table, variable: Variable) -> Iterator[PendingEdit]:
    """Lower a size, which takes a piece out of everything that it counts."""
    name = variable.name
    column = table.columns[name]
    lows = Space(table, variable, blueprint.needs[name]).lows
    # A node of a connected graph can only go with an edge, and a term only with its share of a sum.
    partners = [
        other.name
        for other in blueprint.description.variables.values()
        if other.level is variable.level and other is not variable and other.is_integer
    ]
    rows = [row for row, size in enumerate(column) if size is not None]
    for row in sorted(rows, key=lambda row: -column[row])[:_MAX_ROWS]:
        size = int(column[row])
        for by in _halvings(size - lows[row]):
            most = _MAX_PLACES if size <= _LONG else _MAX_PIECES_IF_LONG
            places = range(0, size - by + 1, max(by, size // most))
            for at in dict.fromkeys([size - by, *places, min(1, size - by)]):
                yield partial(_lowered, table, [name], [row], by, at)
        for partner in partners if lows[row] < size <= _LONG else ():
            places = (
                range(table.columns[partner][row] or 0)
                if partner in blueprint.sizes
                else range(size)
            )
            for at in places[:_MAX_PLACES]:
                yield partial(_lowered, table, [name, partner], [row], 1, at)


def _together(table: Table, numbers: Sequence[Variable]) -> Iterator[PendingEdit]:
    """Change several names alike, which keeps how their values compare."""

    def changed(names: Sequence[str], change: Callable[[Any], Any]) -> Edit:
        rows = {name: range(len(table.columns[name])) for name in names}
        return Edit({name: _with(table, name, rows[name], change) for name in names})

    def divided(names: Sequence[str], by: int) -> Edit:
        return changed(names, lambda value: value // by)

    def lowered(names: Sequence[str], by: int) -> Edit:
        return changed(names, lambda value: value - by)

    def ranked(names: Sequence[str]) -> Edit:
        found = sorted({value for name in names for value in table.columns[name]} - {None})
        first = min(max(found[0], -len(found) // 2), 1)
        return changed(names, {value: rank for rank, value in enumerate(found, int(first))}.get)

    every = [variable.name for variable in numbers]
    pairs = [[one, other] for place, one in enumerate(every[:8]) for other in every[place + 1 : 8]]
    for names in (every, *pairs, *([name] for name in every)):
        found = {value for name in names for value in table.columns[name]} - {None}
        if len(found) > 1 or (found and len(names) > 1):
            yield partial(ranked, names)
            for divisor in (1000, 10, 2):
                yield partial(divided, names, divisor)
            for by in islice(_halvings(int(min(found))), 0, None, 2):
                yield partial(lowered, names, by)


def _pieces(length: int) -> Iterator[range]:
    """Yield the whole of a list, its halves, and so on for as long as they are few."""
    for size in _halvings(length):
        if length // size <= (_MAX_ROWS if length <= _LONG else _MAX_PIECES_IF_LONG):
            yield from (range(start, min(start + size, length)) for start in range(0, length, size))


def _simpler_numbers(
    blueprint: Blueprint, table: Table, variable: Variable
) -> Iterator[PendingEdit]:
    name = variable.name
    column = table.columns[name]
    space = Space(table, variable, blueprint.needs[name])

    def simplest(row: int) -> int:
        return min(max(0, space.lows[row]), space.highs[row])

    def put(units: dict[int, int]) -> Edit:
        new = list(column)
        for row, unit in units.items():
            value = space.value(unit)
            new[row] = value.normalize() + 0 if isinstance(value, Decimal) else value
        return Edit({name: new})

    def flattened(rows: range) -> Edit:
        return put({row: simplest(row) for row in rows if column[row] is not None})

    for rows in _pieces(len(column)):
        yield partial(flattened, rows)
    for row, value in enumerate(column[: _MAX_ROWS if len(column) <= _LONG else 1]):
        unit = space.unit(value)
        if unit is None:
            continue
        goal = simplest(row)
        sign = 1 if unit > goal else -1
        distance = abs(unit - goal)
        # Few steps from the simplest, then a few lengths, and then ever nearer to what it is.
        distances = [1, 2, 3, *(10**digits for digits in range(1, len(str(distance)), 3))]
        steps = list(_halvings(distance // 2))
        distances += [distance - step for step in (*steps[:6], *steps[6:-2:4], *steps[-2:])]
        for nearer in dict.fromkeys(distances):
            if nearer < distance:
                yield partial(put, {row: goal + sign * nearer})


def _simpler_texts(table: Table, variable: Variable) -> Iterator[PendingEdit]:
    name = variable.name
    column = table.columns[name]
    used = sorted({letter for text in filter(None, column) for letter in text})

    def replaced(old: str, new: str) -> Edit:
        return Edit(
            {name: _with(table, name, range(len(column)), lambda text: text.replace(old, new))}
        )

    def filled(row: int, piece: range, letter: str) -> Edit:
        def fill(text: str) -> str:
            return text[: piece.start] + letter * len(piece) + text[piece.stop :]

        return Edit({name: _with(table, name, [row], fill)})

    for letter in used:
        first = next((first for first in "aA0" if first <= letter and letter.isalnum()), letter)
        earlier = [chr(code) for code in range(ord(first), ord(letter))]
        for new in dict.fromkeys([*earlier[:1], *[one for one in earlier if one not in used][:1]]):
            yield partial(replaced, letter, new)
    for row, text in enumerate(column[:_MAX_ROWS]):
        for piece in _pieces(len(text or "")):
            yield partial(filled, row, piece, used[0])
