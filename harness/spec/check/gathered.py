"""The tokens that have been read for each name. They are converted a column at a time."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from harness.authoring.reader import InvalidInput, plain_integers
from harness.spec.check.table import Column
from harness.spec.syntax.description import Aggregate, Description, Level, Variable
from harness.spec.syntax.functions import AGGREGATES, MAX_DIGITS

_INTEGER = re.compile(rf"0|-?[1-9][0-9]{{0,{MAX_DIGITS}}}")
_REAL = re.compile(r"(?!-0(?:\.0*)?$)-?(?:0|[1-9][0-9]{0,99})(?:\.[0-9]{1,99})?")
# A solution may print a real number in any of the usual ways.
_PRINTED_REAL = re.compile(
    r"[+-]?(?:[0-9]{1,400}(?:\.[0-9]{0,1100})?|\.[0-9]{1,1100})(?:[eE][+-]?[0-9]{1,3})?"
)


def shown(value: object) -> str:
    text = ascii(value) if isinstance(value, str) else str(value)
    return text if len(text) <= 40 else f"{text[:30]}…"


class WrongToken(InvalidInput):
    """A token that is no value of its name."""

    def __init__(self, place: int, message: str, variable: Variable) -> None:
        super().__init__(place, message)
        self.variable = variable


class Gathered:
    """A token's place is its line in the input, or its number in the output. Both count from 1."""

    def __init__(self, description: Description) -> None:
        self.description = description
        self.tokens: dict[str, Column] = {name: [] for name in description.variables}
        # For each level: the row being read, and where the rows of each parent's row begin.
        self.row = {description.root: 0}
        self._starts = {level: [0] for level in description.levels.values()}
        # For each run of tokens: its first row, its place, and how far apart two of them lie.
        self._runs: dict[str, list[tuple[int, int, int]]] = {name: [] for name in self.tokens}

    def keep(self, name: str, row: int, tokens: Sequence[Any], place: int, step: int = 0) -> None:
        """Add the tokens of some rows. Those before them that have none get None."""
        column = self.tokens[name]
        if len(column) < row:
            column += [None] * (row - len(column))
        self._runs[name].append((row, place, step))
        column += tokens

    def finish(self) -> None:
        """Give None to the last rows too, where another alternative was read."""
        for name, variable in self.description.variables.items():
            if variable.when or variable.is_computed:
                rows = self._starts[variable.level][-1] if variable.level.parent else 1
                self.tokens[name] += [None] * (rows - len(self.tokens[name]))

    def first_row(self, level: Level) -> int:
        """Return where the rows of a level begin, in the row of its parent that is being read."""
        starts = self._starts[level]
        parent_row = self.row[level.outer]
        starts += starts[-1:] * (parent_row + 1 - len(starts))
        return starts[parent_row]

    def add_rows(self, level: Level, count: int) -> int:
        """Note how many rows a level has here, and return the first."""
        first = self.first_row(level)
        if len(self._starts[level]) == self.row[level.outer] + 1:
            self._starts[level].append(first + count)
        return first

    def current(self, name: str) -> Any:
        """Return the value of a name in the turn that is being read, or None if it has none."""
        level = self.description.level_of(name)
        row = self.row[level]
        if name in self.description.levels:
            return row - self.first_row(level) + 1
        if name in self.description.aggregates:
            return self._of_a_list(self.description.aggregates[name])
        tokens = self.tokens[name.removeprefix("_len_")]
        if row >= len(tokens) or tokens[row] is None:
            return None
        return len(tokens[row]) if name.startswith("_len_") else self._value(name, row)

    def _of_a_list(self, aggregate: Aggregate) -> Any:
        name = aggregate.arguments[0].source
        first = self.first_row(self.description.level_of(name))
        values = [self._value(name, row) for row in range(first, len(self.tokens[name]))]
        return AGGREGATES[aggregate.function](values)

    def place_of(self, name: str, row: int) -> int:
        runs = self._runs[name.removeprefix("_len_")]
        run = bisect_right(runs, (row + 1,)) - 1
        if run < 0:
            return 1
        first_row, place, step = runs[run]
        return place + (row - first_row) * step

    def columns(self) -> dict[str, Column]:
        return {name: self.column(name) for name in self.tokens}

    def column(self, name: str) -> Column:
        variable = self.description.variables[name]
        if name.startswith("_len_"):
            texts = self.tokens[name.removeprefix("_len_")]
            return [None if text is None else len(text) for text in texts]
        tokens = self.tokens[name]
        if variable.is_text or variable.is_implied:
            return tokens
        present = [token for token in tokens if token is not None] if variable.when else tokens
        values = None
        if variable.decimals is None:
            values = plain_integers(" ".join(present).encode(), present, b" ")
        if values is None:
            return [self._value(name, row) for row in range(len(tokens))]
        if len(values) == len(tokens):
            return values
        following = iter(values)
        return [None if token is None else next(following) for token in tokens]

    def _value(self, name: str, row: int) -> Any:
        variable = self.description.variables[name]
        token = self.tokens[name][row]
        if token is None or variable.is_text or variable.is_implied:
            return token
        if variable.decimals is None and _INTEGER.fullmatch(token):
            return int(token)
        real = _PRINTED_REAL if variable.is_printed else _REAL
        if variable.decimals is not None and real.fullmatch(token):
            return Decimal(token)
        kind = "integer" if variable.decimals is None else "number"
        message = f"expected the {kind} {name}, but found {shown(token)}"
        raise WrongToken(self.place_of(name, row), message, variable)
