"""Reading an input, exactly as the layout has it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import repeat
from typing import Any, NoReturn

from harness.authoring.reader import InvalidInput
from harness.spec.check.gathered import Gathered, shown
from harness.spec.check.scanner import Scanner, wanted
from harness.spec.check.table import Column
from harness.spec.syntax.description import (
    Code,
    Description,
    Line,
    List,
    Node,
    OneOf,
    Repeat,
    Token,
    Value,
)
from harness.spec.syntax.rules import takes_spaces


def read(description: Description, data: bytes) -> dict[str, Column]:
    gathered = Gathered(description)
    InputScanner(gathered, data).scan()
    return gathered.columns()


class InputScanner(Scanner):
    """One pass over one input. Of its tokens, only the counts need to be numbers so far."""

    def __init__(
        self, gathered: Gathered, data: bytes, of_the_output: Scanner | None = None
    ) -> None:
        super().__init__(gathered, of_the_output)
        self._data = data
        self._lines = data.decode(errors="replace").split("\n")
        self._unended = self._lines.pop()

    def scan(self) -> None:
        if b"\r" in self._data:
            self.done = self._data.count(b"\n", 0, self._data.index(b"\r")) + 1
            self._fail("expected the end of the line, but found a CR")
        if self._unended:
            self._lines.append(self._unended)
        self.block(self.gathered.description.layout)
        if self.done < len(self._lines):
            found = self._next_line("")
            self._fail(f"expected the end of the file, but found {_described(found)}")
        if self._unended:
            self._fail("expected the end of the line, but found the end of the file")
        self.gathered.finish()

    def _fail(self, message: str) -> NoReturn:
        raise InvalidInput(max(self.done, 1), message)

    def _most_turns(self) -> int:
        return len(self._lines)

    def _next_line(self, expected: str) -> str:
        self.done += 1
        if self.done > len(self._lines):
            self._fail(f"expected {expected}, but found the end of the file")
        return self._lines[self.done - 1]

    def _is_past(self, until: str) -> bool:
        if not until:
            return self.done == len(self._lines)
        if self._next_line(f"the line {until!r}") == until:
            return True
        self.done -= 1
        return False

    def _kind(self, node: OneOf) -> Any:
        text = self._next_line("another line")
        first = text.partition(" ")[0]
        kinds = {str(kind): kind for kind in node.alternatives}
        if first not in kinds:
            known = " or ".join(map(shown, node.alternatives))
            self._fail(f"expected a line that begins with {known}, but found {_described(text)}")
        self.done -= 1
        return kinds[first]

    def _read_at_once(self, node: Repeat, first: int, count: int) -> bool:
        """Read many lines of single values, a column at a time."""
        lines = self._lines[self.done : self.done + count]
        if len(lines) < count or not lines:
            return False
        only = _only_node(node.body)
        columns = None
        if isinstance(only, Line):
            columns = _columns_of_lines(only, lines)
        elif isinstance(only, OneOf):
            columns = _columns_of_kinds(only, lines)
        if columns is None:
            return False
        for name, tokens in columns.items():
            self.gathered.keep(name, first, tokens, self.done + 1, step=1)
        self.done += count
        return True

    def _line(self, line: Line) -> None:
        gathered = self.gathered
        text = self._next_line(wanted(line.items[0]) if line.items else "an empty line")
        tokens = text.split(" ") if text else []
        at = 0
        for item in line.items:
            count = self._count(item.variable.level) if isinstance(item, List) else 1
            taken = tokens[at : at + count]
            if item is line.items[-1] and _takes_the_rest(item, text):
                taken = [" ".join(tokens[at:])]
                at = len(tokens)
            else:
                self._require_tokens(item, taken, count, text)
                at += count
            if isinstance(item, List):
                first = gathered.add_rows(item.variable.level, count)
                gathered.keep(item.variable.name, first, taken, self.done)
            elif isinstance(item, Value):
                row = gathered.row[item.variable.level]
                gathered.keep(item.variable.name, row, taken, self.done)
        if at < len(tokens):
            found = shown(tokens[at]) if tokens[at] else "a space"
            expected = "the end of the line" if line.items else "an empty line"
            self._fail(f"expected {expected}, but found {found}")

    def _require_tokens(
        self, item: Token | Value | List, taken: list[str], count: int, text: str
    ) -> None:
        if not text and count:
            cure = "if the input has one here, write `blank` in the layout"
            self._fail(f"expected {wanted(item)}, but found an empty line: {cure}")
        if "" in taken:
            self._fail(f"expected {wanted(item)}, but found a space")
        if isinstance(item, List) and len(taken) < count:
            self._fail(f"expected {count} values of {item.variable.name}, but found {len(taken)}")
        if len(taken) < count:
            self._fail(f"expected {wanted(item)}, but found the end of the line")
        if isinstance(item, Token) and taken != [item.text]:
            self._fail(f"expected {wanted(item)}, but found {shown(taken[0])}")


def _takes_the_rest(item: Token | Value | List, text: str) -> bool:
    """A text at the end of a line may hold spaces. Alone on its line, it may be empty."""
    if not (isinstance(item, Value) and item.variable.pattern):
        return False
    return not text or takes_spaces(item.variable)


def _only_node(nodes: Sequence[Node]) -> Node | None:
    written = [node for node in nodes if not isinstance(node, Code)]
    return written[0] if len(written) == 1 else None


def _names_of_values(items: Sequence[Token | Value | List]) -> list[str] | None:
    names = [item.variable.name for item in items if isinstance(item, Value)]
    return names if len(names) == len(items) else None


def _columns_of_lines(line: Line, texts: list[str]) -> dict[str, Column] | None:
    """Return None unless every text has just one token for each name."""
    names = _names_of_values(line.items)
    if names is None or set(map(str.count, texts, repeat(" "))) != {len(names) - 1}:
        return None
    tokens = " ".join(texts).split(" ")
    if "" in tokens:
        return None
    return {name: tokens[place :: len(names)] for place, name in enumerate(names)}


def _columns_of_kinds(node: OneOf, texts: list[str]) -> dict[str, Column] | None:
    """Do the same for lines of several kinds."""
    widths = {}
    places: dict[str, dict[str, int]] = {}
    for kind, block in node.alternatives.items():
        line = _only_node(block)
        names = _names_of_values(line.items[1:]) if isinstance(line, Line) else None
        if names is None:
            return None
        widths[str(kind)] = 1 + len(names)
        for place, name in enumerate(names, 1):
            places.setdefault(name, {})[str(kind)] = place
    rows = list(map(str.split, texts, repeat(" ")))
    if any(widths.get(row[0]) != len(row) or "" in row for row in rows):
        return None
    columns: dict[str, Column] = {node.kind.name: [row[0] for row in rows]}
    for name, place_in in places.items():
        columns[name] = [row[place_in[row[0]]] if row[0] in place_in else None for row in rows]
    return columns


def _described(line: str) -> str:
    return shown(line) if line else "an empty line"
