"""Reading an input into a table, exactly as the layout has it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NoReturn

from harness.authoring.reader import InvalidInput, plain_integers
from harness.spec.check.table import Column
from harness.spec.syntax.description import (
    Description,
    Level,
    Line,
    List,
    Node,
    OneOf,
    Repeat,
    Token,
    Value,
    Variable,
)
from harness.spec.syntax.functions import MAX_DIGITS
from harness.spec.syntax.rules import pattern_of

_INTEGER = re.compile(rf"0|-?[1-9][0-9]{{0,{MAX_DIGITS}}}")
_REAL = re.compile(r"(?!-0(?:\.0*)?$)-?(?:0|[1-9][0-9]{0,99})(?:\.[0-9]{1,99})?")
# More turns than lines are only possible where a turn may have no line.
_MAX_EMPTY_TURNS = 10**6


def shown(value: object) -> str:
    text = ascii(value) if isinstance(value, str) else str(value)
    return text if len(text) <= 40 else f"{text[:30]}…"


class Reading:
    """One pass over one input. Tokens are gathered first, and converted a column at a time."""

    def __init__(self, description: Description, data: bytes) -> None:
        self._description = description
        self._data = data
        self._lines = data.decode(errors="replace").split("\n")
        self._unended = self._lines.pop()
        # How many lines have been read.
        self._done = 0
        self.tokens: dict[str, Column] = {name: [] for name in description.variables}
        # For each run of tokens: its first row, its line, and how many lines lie between two.
        self._runs: dict[str, list[tuple[int, int, int]]] = {name: [] for name in self.tokens}
        # For each level: the row being read, and where the rows of each parent's row begin.
        self._row = {description.root: 0}
        self._starts = {level: [0] for level in description.levels.values()}

    def read(self) -> dict[str, Column]:
        self.scan()
        return {name: self.column(name) for name in self.tokens}

    def scan(self) -> None:
        """Gather the tokens. Only those that are counts need to be numbers so far."""
        if b"\r" in self._data:
            self._done = self._data.count(b"\n", 0, self._data.index(b"\r")) + 1
            self._fail("expected the end of the line, but found a CR")
        if self._unended:
            self._lines.append(self._unended)
        self._block(self._description.layout)
        if self._done < len(self._lines):
            found = self._next_line("")
            self._fail(f"expected the end of the file, but found {_described(found)}")
        if self._unended:
            self._fail("expected the end of the line, but found the end of the file")

    def line_of(self, name: str, row: int) -> int:
        runs = self._runs[name.removeprefix("_len_")]
        place = bisect_right(runs, (row + 1,)) - 1
        if place < 0:
            return 1
        first_row, line, step = runs[place]
        return line + (row - first_row) * step

    def column(self, name: str) -> Column:
        """Convert the tokens that have been read for a name."""
        variable = self._description.variables[name]
        if name.startswith("_len_"):
            texts = self.tokens[name.removeprefix("_len_")]
            return [None if text is None else len(text) for text in texts]
        tokens = self.tokens[name]
        if variable.is_text or variable.is_implied:
            return tokens
        if variable.decimals is None and variable.when is None:
            values = plain_integers(" ".join(tokens).encode(), tokens, b" ")
            if values is not None:
                return values
        return [self._value(name, row) for row in range(len(tokens))]

    def _value(self, name: str, row: int) -> Any:
        if name.startswith("_len_"):
            return len(self.tokens[name.removeprefix("_len_")][row])
        variable = self._description.variables[name]
        token = self.tokens[name][row]
        if token is None or variable.is_text or variable.is_implied:
            return token
        if variable.decimals is None and _INTEGER.fullmatch(token):
            return int(token)
        if variable.decimals is not None and _REAL.fullmatch(token):
            return Decimal(token)
        kind = "integer" if variable.decimals is None else "number"
        message = f"expected the {kind} {name}, but found {shown(token)}"
        raise InvalidInput(self.line_of(name, row), message)

    def _fail(self, message: str) -> NoReturn:
        raise InvalidInput(max(self._done, 1), message)

    def _next_line(self, wanted: str) -> str:
        self._done += 1
        if self._done > len(self._lines):
            self._fail(f"expected {wanted}, but found the end of the file")
        return self._lines[self._done - 1]

    def _keep(self, name: str, tokens: Sequence[Any], line: int, step: int = 0) -> None:
        self._runs[name].append((len(self.tokens[name]), line, step))
        self.tokens[name] += tokens

    def _count(self, level: Level) -> int:
        values = []
        for name in level.count.names:
            source = self._description.level_of(name)
            row = self._row[source]
            if name in self._description.levels:
                values.append(row - self._starts[source][self._row[source.outer]] + 1)
            else:
                values.append(self._value(name, row))
        try:
            count = level.count.function(*values)
        except ArithmeticError:
            self._fail(f"the count in {level.line} cannot be worked out")
        if count < 0 or count != int(count):
            self._fail(f"the count in {level.line} is {shown(count)}")
        return int(count)

    def _first_row(self, level: Level) -> int:
        """Return where the rows of a level begin, in the row of its parent that is being read."""
        starts = self._starts[level]
        parent_row = self._row[level.outer]
        starts += starts[-1:] * (parent_row + 1 - len(starts))
        return starts[parent_row]

    def _note_rows(self, level: Level, count: int) -> None:
        end = self._first_row(level) + count
        if len(self._starts[level]) == self._row[level.outer] + 1:
            self._starts[level].append(end)

    def _block(self, nodes: Sequence[Node]) -> None:
        for node in nodes:
            if isinstance(node, Line):
                wanted = _wanted(node.items[0]) if node.items else "an empty line"
                self._line(node, self._next_line(wanted))
            elif isinstance(node, OneOf):
                self._one_of(node)
            elif node.until is None:
                self._repeat(node)
            else:
                self._repeat_until(node)

    def _repeat(self, node: Repeat) -> None:
        count = self._count(node.level)
        first = self._first_row(node.level)
        self._note_rows(node.level, count)
        if self._read_at_once(node, count):
            return
        if count > len(self._lines) + _MAX_EMPTY_TURNS:
            self._fail(f"the count in {node.level.line} is {shown(count)}, more than the lines")
        for row in range(first, first + count):
            self._row[node.level] = row
            self._block(node.body)

    def _repeat_until(self, node: Repeat) -> None:
        first = self._first_row(node.level)
        count = 0
        while self._done < len(self._lines):
            if node.until and self._lines[self._done] == node.until:
                break
            before = self._done
            self._row[node.level] = first + count
            self._block(node.body)
            count += 1
            if self._done == before:
                break
        if node.until:
            self._next_line(f"the line {node.until!r}")
        self._keep(node.level.count.source, [count], self._done)
        self._note_rows(node.level, count)

    def _read_at_once(self, node: Repeat, count: int) -> bool:
        """Read many lines of single values, with no loop in Python. Returns False if it cannot."""
        line = node.body[0]
        if len(node.body) > 1 or not isinstance(line, Line):
            return False
        names = [item.variable.name for item in line.items if isinstance(item, Value)]
        lines = self._lines[self._done : self._done + count]
        if len(names) < len(line.items) or len(lines) < count or not lines:
            return False
        if set(map(str.count, lines, " " * count)) != {len(names) - 1}:
            return False
        tokens = " ".join(lines).split(" ")
        if "" in tokens:
            return False
        for place, name in enumerate(names):
            self._keep(name, tokens[place :: len(names)], self._done + 1, step=1)
        self._done += count
        return True

    def _one_of(self, node: OneOf) -> None:
        text = self._next_line("another line")
        first = text.partition(" ")[0]
        line = next((line for kind, line in node.lines.items() if str(kind) == first), None)
        if line is None:
            kinds = " or ".join(map(shown, node.lines))
            self._fail(f"expected a line that begins with {kinds}, but found {_described(text)}")
        self._keep(node.kind.name, [first], self._done)
        self._line(line, text)
        for other in node.lines.values():
            for item in other.items:
                if isinstance(item, Value):
                    tokens = self.tokens[item.variable.name]
                    if len(tokens) < len(self.tokens[node.kind.name]):
                        tokens.append(None)

    def _line(self, line: Line, text: str) -> None:
        tokens = text.split(" ") if text else []
        at = 0
        for item in line.items:
            count = 1
            if isinstance(item, List):
                count = self._count(item.variable.level)
                self._note_rows(item.variable.level, count)
            elif isinstance(item, Value) and item is line.items[-1] and item.variable.pattern:
                rest = " ".join(tokens[at:])
                if _has_spaces(item.variable) or not text:
                    self._keep(item.variable.name, [rest], self._done)
                    return
            taken = tokens[at : at + count]
            if not text and count:
                cure = "if the input has one here, write `blank` in the layout"
                self._fail(f"expected {_wanted(item)}, but found an empty line: {cure}")
            if "" in taken:
                self._fail(f"expected {_wanted(item)}, but found a space")
            if isinstance(item, List) and len(taken) < count:
                self._fail(
                    f"expected {count} values of {item.variable.name}, but found {len(taken)}"
                )
            if len(taken) < count:
                self._fail(f"expected {_wanted(item)}, but found the end of the line")
            if not isinstance(item, Token):
                self._keep(item.variable.name, taken, self._done)
            elif taken != [item.text]:
                self._fail(f"expected {_wanted(item)}, but found {shown(taken[0])}")
            at += count
        if at < len(tokens):
            found = shown(tokens[at]) if tokens[at] else "a space"
            wanted = "the end of the line" if line.items else "an empty line"
            self._fail(f"expected {wanted}, but found {found}")


def _has_spaces(text: Variable) -> bool:
    """Whether a text may hold spaces. At the end of a line, it then takes all the rest."""
    assert text.pattern is not None
    return " " in re.sub(r"\{[^{}]*\}", "", pattern_of(text.pattern))


def _wanted(item: Token | Value | List) -> str:
    return shown(item.text) if isinstance(item, Token) else item.variable.name


def _described(line: str) -> str:
    return shown(line) if line else "an empty line"
