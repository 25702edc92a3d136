"""Simpler choices for the function of a `from`, each of which is a fraction from 0 to 1."""

from collections.abc import Callable, Iterator
from functools import partial

from harness.spec.check.table import Column, Table
from harness.spec.edit.edits import Edit, PendingEdit
from harness.spec.edit.pieces import pieces
from harness.spec.syntax.description import Maker

_MAX_CALLS = 16
# A choice is multiplied with these, the boldest first.
_FACTORS = (0, 1e-8, 1e-6, 1e-3, 0.1, 0.5, 0.75, 0.9)


def choices_in(table: Table) -> tuple[Column, ...]:
    """Return them in the order of the rules, as plain data."""
    return tuple(table.choices[maker] for maker in table.description.makers if table.choices)


def simpler_choices(table: Table) -> Iterator[PendingEdit]:
    for maker, calls in table.choices.items():
        for row, choices in enumerate(calls[:_MAX_CALLS]):
            edit = partial(_changed, table, maker, row)
            for piece in pieces(len(choices)):
                yield partial(edit, piece, lambda part: [])
                is_whole_or_one = len(piece) in (1, len(choices))
                for factor in _FACTORS if is_whole_or_one else _FACTORS[:1]:
                    yield partial(edit, piece, partial(_scaled, factor))


def _scaled(factor: float, choices: list[float]) -> list[float]:
    return [factor * choice for choice in choices]


def _changed(
    table: Table, maker: Maker, row: int, piece: range, change: Callable[[list[float]], list[float]]
) -> Edit:
    calls = list(table.choices[maker])
    choices = calls[row] = list(calls[row])
    choices[piece.start : piece.stop] = change(choices[piece.start : piece.stop])
    return Edit({}, choices={maker: calls})
