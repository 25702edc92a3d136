"""Following a layout through a text. An input is read by lines, and an output by tokens."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NoReturn

from harness.spec.check.gathered import Gathered, shown
from harness.spec.syntax.description import (
    Level,
    Line,
    List,
    Node,
    OneOf,
    Output,
    Repeat,
    Token,
    Value,
)

# More turns than there is text are only possible where a turn may be empty.
_MAX_EMPTY_TURNS = 10**6


class Scanner(ABC):
    def __init__(self, gathered: Gathered, of_the_output: Scanner | None = None) -> None:
        self.gathered = gathered
        # How many lines, or tokens, have been read.
        self.done = 0
        self._of_the_output = of_the_output or self

    @abstractmethod
    def _line(self, line: Line) -> None: ...

    @abstractmethod
    def _kind(self, node: OneOf) -> Any:
        """Tell which alternative comes next, without reading it."""

    @abstractmethod
    def _is_past(self, until: str) -> bool:
        """Read the line that ends a repetition, if it comes next."""

    @abstractmethod
    def _most_turns(self) -> int: ...

    @abstractmethod
    def _fail(self, message: str) -> NoReturn: ...

    def _read_at_once(self, node: Repeat, first: int, count: int) -> bool:
        """Read all the turns in a quicker way, if there is one."""
        return False

    def block(self, nodes: Sequence[Node]) -> None:
        for node in nodes:
            if isinstance(node, Line):
                self._line(node)
            elif isinstance(node, OneOf):
                self._one_of(node)
            elif isinstance(node, Output):
                self._of_the_output.output(node)
            elif isinstance(node, Repeat):
                self._repeat(node)

    def output(self, node: Output) -> None:
        self.block(node.body)

    def _count(self, level: Level) -> int:
        values = list(map(self.gathered.current, level.count.names))
        if None in values:
            return 0
        try:
            count = level.count.function(*values)
        except ArithmeticError:
            self._fail(f"the count in {level.line} cannot be worked out")
        if not 0 <= count < math.inf or count != int(count):
            self._fail(f"the count in {level.line} is {shown(count)}")
        return int(count)

    def _one_of(self, node: OneOf) -> None:
        kind = self._kind(node)
        row = self.gathered.row[node.kind.level]
        self.gathered.keep(node.kind.name, row, [str(kind)], self.done + 1)
        self.block(node.alternatives[kind])

    def _repeat(self, node: Repeat) -> None:
        if node.until is not None:
            self._repeat_until(node, node.until)
            return
        count = self._count(node.level)
        first = self.gathered.add_rows(node.level, count)
        if self._read_at_once(node, first, count):
            return
        if count > self._most_turns() + _MAX_EMPTY_TURNS:
            self._fail(f"the count in {node.level.line} is {shown(count)}, more than the lines")
        for row in range(first, first + count):
            self.gathered.row[node.level] = row
            self.block(node.body)

    def _repeat_until(self, node: Repeat, until: str) -> None:
        gathered = self.gathered
        first = gathered.first_row(node.level)
        count = 0
        while not self._is_past(until):
            before = self.done
            gathered.row[node.level] = first + count
            self.block(node.body)
            count += 1
            if self.done == before:
                self._fail(f"a turn of {node.level.line} is empty, and so they never end")
        gathered.keep(node.level.count.source, gathered.row[node.level.outer], [count], self.done)
        gathered.add_rows(node.level, count)


def wanted(item: Token | Value | List) -> str:
    return shown(item.text) if isinstance(item, Token) else item.variable.name
