"""Simpler inputs than a given one. All are valid, with their counts kept in step."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from itertools import combinations, islice
from typing import Any, NamedTuple

from harness.authoring.reader import InvalidInput
from harness.data.orders import halvings
from harness.model.spec import Choices
from harness.spec.analysis.blueprint import Blueprint
from harness.spec.analysis.needs import Unmet
from harness.spec.analysis.space import FAULTS, Space
from harness.spec.check.table import Column, Table
from harness.spec.check.validator import validate, violations
from harness.spec.check.writer import write
from harness.spec.draw.pruning import pruned
from harness.spec.edit.choices import choices_in, simpler_choices
from harness.spec.edit.edits import Edit, PendingEdit, refitted
from harness.spec.edit.figures import simpler_figures
from harness.spec.edit.pieces import LONG, MAX_PIECES_IF_LONG, MAX_ROWS, pieces
from harness.spec.syntax.description import Variable
from harness.spec.syntax.source import SpecError

# Past this, a cut is only tried at some places.
_MAX_PLACES = 24
# So many names are changed in pairs.
_MAX_PAIRED = 8


class Simpler(NamedTuple):
    # Which of the edits it came from.
    position: int
    data: bytes


def simpler_inputs(blueprint: Blueprint, table: Table, start: int = 0) -> Iterator[Simpler]:
    """Yield what the edits give from a position on, the boldest first."""
    for position, data, _ in simpler_with_choices(blueprint, table, start):
        yield Simpler(position, data)


def simpler_with_choices(
    blueprint: Blueprint, table: Table, start: int
) -> Iterator[tuple[int, bytes, Choices]]:
    """Each comes with the choices of its `from` rules, if those of `table` are known."""
    seen = {write(table)}
    for position, edit in islice(enumerate(_edits(blueprint, table)), start, None):
        try:
            edited = refitted(blueprint, table, edit())
            if blueprint.description.code and not any(violations(edited)):
                edited = pruned(edited)
            data = write(edited)
            if data not in seen:
                seen.add(data)
                validate(blueprint.description, data)
                yield position, data, choices_in(edited)
        except (Unmet, InvalidInput, SpecError, *FAULTS):
            # The spec's own function may have been given values that its asserts would refuse.
            continue


def _edits(blueprint: Blueprint, table: Table) -> Iterator[PendingEdit]:
    variables = blueprint.description.variables.values()
    for variable in variables:
        if variable.name in blueprint.sizes:
            yield from _cuts(blueprint, table, variable)
    yield from simpler_choices(table)
    made = blueprint.description.made
    values = [one for one in variables if one.name not in blueprint.sizes and one not in made]
    numbers = [variable for variable in values if not (variable.pattern or variable.choices)]
    for variable in numbers:
        figure = blueprint.needs[variable.name].figure
        if figure and variable is figure.x:
            yield from simpler_figures(blueprint, table, figure)
    yield from _together(table, numbers)
    for variable in values:
        if variable.pattern:
            yield from _simpler_texts(table, variable)
        elif not variable.is_kind:
            yield from _simpler_numbers(blueprint, table, variable)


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
    rows = [row for row, size in enumerate(column) if size is not None]
    rows.sort(key=lambda row: -column[row])
    for row in rows[:MAX_ROWS]:
        size = int(column[row])
        for by in halvings(size - lows[row]):
            for at in _places_to_cut(size, by):
                yield partial(_lowered, table, [name], [row], by, at)
        if lows[row] < size <= LONG:
            yield from _cuts_with_a_partner(blueprint, table, variable, row)


def _places_to_cut(size: int, by: int) -> list[int]:
    """Return where a piece may begin: at the end, at even steps, and just after the start."""
    last = size - by
    most = _MAX_PLACES if size <= LONG else MAX_PIECES_IF_LONG
    step = max(by, size // most)
    places = [last, *range(0, last + 1, step), min(1, last)]
    return list(dict.fromkeys(places))


def _cuts_with_a_partner(
    blueprint: Blueprint, table: Table, variable: Variable, row: int
) -> Iterator[PendingEdit]:
    """A node of a connected graph can only go with an edge, and a term with its share of a sum."""
    for partner in blueprint.description.variables.values():
        if partner is variable or partner.level is not variable.level or not partner.is_integer:
            continue
        counter = partner if partner.name in blueprint.sizes else variable
        places = int(table.columns[counter.name][row] or 0)
        for at in range(min(places, _MAX_PLACES)):
            yield partial(_lowered, table, [variable.name, partner.name], [row], 1, at)


def _together(table: Table, numbers: Sequence[Variable]) -> Iterator[PendingEdit]:
    """Change several names alike, which keeps how their values compare."""

    def changed(names: Sequence[str], change: Callable[[Any], Any]) -> Edit:
        rows = {name: range(len(table.columns[name])) for name in names}
        return Edit({name: _with(table, name, rows[name], change) for name in names})

    def divided(names: Sequence[str], by: int) -> Edit:
        return changed(names, lambda value: value // by)

    def lowered(names: Sequence[str], by: int) -> Edit:
        return changed(names, lambda value: value - by)

    def ranked(names: Sequence[str], found: list[Any]) -> Edit:
        first = min(max(found[0], -len(found) // 2), 1)
        ranks = {value: rank for rank, value in enumerate(found, int(first))}
        return changed(names, ranks.get)

    every = [variable.name for variable in numbers]
    pairs = combinations(every[:_MAX_PAIRED], 2)
    singles = combinations(every, 1)
    for names in (every, *pairs, *singles):
        found = _different_values(table, names)
        # A lone value has edits of its own.
        if not found or len(found) == len(names) == 1:
            continue
        yield partial(ranked, names, found)
        for divisor in (1000, 10, 2):
            yield partial(divided, names, divisor)
        for by in list(halvings(int(found[0])))[::2]:
            yield partial(lowered, names, by)


def _different_values(table: Table, names: Sequence[str]) -> list[Any]:
    found = set()
    for name in names:
        found.update(table.columns[name])
    found.discard(None)
    return sorted(found)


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

    for rows in pieces(len(column)):
        yield partial(flattened, rows)
    singled_out = MAX_ROWS if len(column) <= LONG else 1
    for row, value in enumerate(column[:singled_out]):
        unit = space.unit(value)
        if unit is None:
            continue
        goal = simplest(row)
        sign = 1 if unit > goal else -1
        for distance in _shorter_distances(abs(unit - goal)):
            yield partial(put, {row: goal + sign * distance})


def _shorter_distances(distance: int) -> list[int]:
    """Return how far from the simplest value to try next, the boldest first."""
    shorter = [1, 2, 3]
    for digits in range(1, len(str(distance)), 3):
        shorter.append(10**digits)
    # Then ever nearer to what it is. Of the many steps in the middle, every fourth will do.
    steps = list(halvings(distance // 2))
    for step in (*steps[:6], *steps[6:-2:4], *steps[-2:]):
        shorter.append(distance - step)
    return [one for one in dict.fromkeys(shorter) if one < distance]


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
        for new in _earlier_letters(letter, used):
            yield partial(replaced, letter, new)
    for row, text in enumerate(column[:MAX_ROWS]):
        for piece in pieces(len(text or "")):
            yield partial(filled, row, piece, used[0])


def _earlier_letters(letter: str, used: list[str]) -> list[str]:
    """Return the first of the letters or digits before this one, and the first that is unused."""
    firsts = [first for first in "aA0" if first <= letter]
    if not firsts or not letter.isalnum():
        return []
    earlier = [chr(code) for code in range(ord(firsts[0]), ord(letter))]
    unused = [one for one in earlier if one not in used]
    return list(dict.fromkeys(earlier[:1] + unused[:1]))
