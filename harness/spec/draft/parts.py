"""The parts of a layout that is being guessed. Each can be followed through a sample.

Names are numbered here: `v0`, `v1` and so on.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from harness.spec.syntax.layout import BLANK

Tokens = list[str]
# The small integers that have been read so far, by name. `i` is the turn of a repetition.
Known = dict[str, int]

_SMALL_NUMBER = re.compile(r"\d{1,7}")
_INDENT = "    "


class Misfit(Exception):
    """A sample does not have this part where it is expected."""


class Cursor(NamedTuple):
    """A place in one sample."""

    lines: Sequence[Tokens]
    at: int
    known: Known

    @property
    def line(self) -> Tokens:
        """A last line that is empty may have been lost."""
        return self.lines[self.at] if self.at < len(self.lines) else []

    @property
    def left(self) -> int:
        return len(self.lines) - self.at

    def knowing(self, names: Sequence[str]) -> Known:
        """Return what is known once the line's first tokens have got these names."""
        known = {name: value for name, value in self.known.items() if name not in names}
        for name, token in zip(names, self.line, strict=False):
            if _SMALL_NUMBER.fullmatch(token):
                known[name] = int(token)
        return known


class Count(NamedTuple):
    """Such as `{0} - 1`, of the value of one name."""

    pattern: str
    names: tuple[str, ...]
    function: Callable[..., int]

    def __str__(self) -> str:
        return self.pattern.format(*self.names)

    def value(self, known: Known) -> int:
        if not all(name in known for name in self.names):
            raise Misfit
        return self.function(*(known[name] for name in self.names))


def fixed(number: int) -> Count:
    return Count(str(number), (), lambda: number)


class Values(NamedTuple):
    """A line of single values. If it has a `length`, its last name is a list of that many."""

    names: tuple[str, ...]
    length: Count | None = None

    def after(self, cursor: Cursor) -> Cursor:
        singles = self.names[:-1] if self.length else self.names
        known = cursor.knowing(singles)
        listed = self.length.value(known) if self.length else 0
        if listed < 0 or len(cursor.line) != len(singles) + listed:
            raise Misfit
        return Cursor(cursor.lines, cursor.at + 1, known)

    def text(self) -> list[str]:
        line = " ".join(self.names) or BLANK
        return [f"{line}[{self.length}]" if self.length else line]


class Words(NamedTuple):
    """A line that is one text, with spaces in it."""

    name: str

    def after(self, cursor: Cursor) -> Cursor:
        if not any(map(str.isalpha, "".join(cursor.line))):
            raise Misfit
        return cursor._replace(at=cursor.at + 1)

    def text(self) -> list[str]:
        return [self.name]


class Kinds(NamedTuple):
    """A line whose first token tells which names follow it."""

    names: dict[str, tuple[str, ...]]

    def after(self, cursor: Cursor) -> Cursor:
        kind, *rest = cursor.line or [""]
        if kind not in self.names or len(rest) != len(self.names[kind]):
            raise Misfit
        return cursor._replace(at=cursor.at + 1)

    def text(self) -> list[str]:
        lines = []
        for kind, names in self.names.items():
            lines.append(" ".join([kind if kind.isdigit() else f"'{kind}'", *names]))
        return lines


class Until(NamedTuple):
    """Turns that go on up to a line, or with no `last` line to the end."""

    name: str
    last: Tokens

    def __str__(self) -> str:
        return f"{self.name} times until {' '.join(self.last) or 'end'}"


class Repetition(NamedTuple):
    head: Count | Until
    body: tuple["Part", ...]

    def after(self, cursor: Cursor) -> Cursor:
        head = self.head
        if isinstance(head, Until):
            return self._after_all(cursor, head.last)
        turns = head.value(cursor.known)
        # The last turn may be an empty list.
        if not 0 <= turns <= cursor.left + 1:
            raise Misfit
        outer = cursor.known
        for turn in range(1, turns + 1):
            cursor = self._after_a_turn(cursor._replace(known=outer | {"i": turn}))
        return cursor._replace(known=outer)

    def _after_all(self, cursor: Cursor, last: Tokens) -> Cursor:
        while cursor.left > (1 if last else 0):
            moved = self._after_a_turn(cursor)
            if moved.at == cursor.at:
                raise Misfit
            cursor = moved
        if cursor.line != last:
            raise Misfit
        return cursor._replace(at=len(cursor.lines))

    def _after_a_turn(self, cursor: Cursor) -> Cursor:
        for part in self.body:
            cursor = part.after(cursor)
        return cursor

    def text(self) -> list[str]:
        head = str(self.head) if isinstance(self.head, Until) else f"{self.head} times"
        lines = [line for part in self.body for line in part.text()]
        if isinstance(self.body[0], Kinds):
            head += " one of"
        elif len(lines) == 1 and not isinstance(self.body[0], Repetition):
            return [f"{head}: {lines[0]}"]
        return [f"{head}:", *(_INDENT + line for line in lines)]


Part = Values | Words | Kinds | Repetition


def names_of_words(parts: Sequence[Part]) -> set[str]:
    names = set()
    for part in parts:
        if isinstance(part, Words):
            names.add(part.name)
        elif isinstance(part, Repetition):
            names |= names_of_words(part.body)
    return names
