"""A strict reader of inputs, for validators. It imports only the standard library, for export."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NoReturn

_TOKEN = re.compile(rb"[^\s]*")
_INTEGER = re.compile(rb"0|-?[1-9][0-9]{0,999}")
_REAL = re.compile(rb"(?!-0(?:\.0*)?$)-?(?:0|[1-9][0-9]{0,99})(?:\.([0-9]+))?")
_IN_INTEGERS = b"0123456789-"

# For each name read since this was last cleared: was its least value seen, and its greatest?
REACHED: dict[str, list[bool]] = {}


class InvalidInput(ValueError):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


class Reader:
    """Reads an input exactly: every space and newline must be asked for. Bounds are inclusive."""

    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, 0

    def require(self, condition: object, message: str) -> None:
        """Check a rule of your own. A breach is blamed on the line that was read last."""
        if not condition:
            self._fail(message, max(self._at - 1, 0))

    def space(self) -> None:
        self._expect(b" ", "a space")

    def newline(self) -> None:
        self._expect(b"\n", "the end of the line")

    def end(self) -> None:
        if self._at < len(self._data):
            self._fail(f"expected the end of the file, but found {self._found()}")

    def integer(self, low: int, high: int, name: str) -> int:
        token = self._token()
        if not _INTEGER.fullmatch(token):
            self._fail(f"expected the integer {name}, but found {self._found()}")
        value = int(token)
        self._bound(value, value, low, high, name)
        self._at += len(token)
        return value

    def integers(self, count: int, low: int, high: int, name: str) -> list[int]:
        """Read integers with one space between each two."""
        end = self._data.find(b"\n", self._at)
        line = self._data[self._at : max(end, 0)]
        values = plain_integers(line, line.split(b" "), b" ")
        if values and len(values) == count and self._within(values, low, high, name):
            self._at = end
            return values
        values = []
        for index in range(count):
            if index:
                self.space()
            values.append(self.integer(low, high, name))
        return values

    def rows(self, count: int, *columns: tuple[int, int, str]) -> list[tuple[int, ...]]:
        """Read whole lines of integers, such as edges. Each column is its bounds and its name."""
        rows = self._rows_at_once(count, columns)
        # Row by row is slower, but finds the line and the cause of a fault.
        return rows or [self._row(columns) for _ in range(count)]

    def _rows_at_once(
        self, count: int, columns: tuple[tuple[int, int, str], ...]
    ) -> list[tuple[int, ...]] | None:
        width = len(columns)
        after = self._data[self._at :].split(b"\n", count)[-1]
        block = self._data[self._at : len(self._data) - len(after)]
        gaps = (b" " * (width - 1) + b"\n") * count
        if block.translate(None, _IN_INTEGERS) != gaps:
            return None
        values = plain_integers(block, block.split(), b" \n")
        if not values or len(values) != count * width:
            return None
        lists = [values[index::width] for index in range(width)]
        if not all(self._within(lists[index], *columns[index]) for index in range(width)):
            return None
        self._at += len(block)
        return list(zip(*lists))  # noqa: B905 (an export may run on an old Python)

    def _row(self, columns: tuple[tuple[int, int, str], ...]) -> tuple[int, ...]:
        values = []
        for index, column in enumerate(columns):
            if index:
                self.space()
            values.append(self.integer(*column))
        self.newline()
        return tuple(values)

    def real(self, low: float, high: float, name: str, decimals: int = 15) -> float:
        """Read a number in plain notation, with at most this many digits after the point."""
        token = self._token()
        match = _REAL.fullmatch(token)
        if not match:
            self._fail(f"expected the number {name}, but found {self._found()}")
        if len(match[1] or b"") > decimals:
            self._fail(f"{name} has more than {decimals} digits after the point")
        value = float(token)
        self._bound(value, value, low, high, name)
        self._at += len(token)
        return value

    def word(self, shortest: int, longest: int, name: str, pattern: str = "[!-~]*") -> str:
        """Read text up to the next white space. All of it must match the regular expression."""
        return self._text(self._token(), shortest, longest, name, pattern)

    def line(self, shortest: int, longest: int, name: str, pattern: str = "[ -~]*") -> str:
        """Read the rest of the line, and its newline."""
        end = self._data.find(b"\n", self._at)
        raw = self._data[self._at : end] if end >= 0 else self._data[self._at :]
        text = self._text(raw, shortest, longest, name, pattern)
        self.newline()
        return text

    def _text(self, raw: bytes, shortest: int, longest: int, name: str, pattern: str) -> str:
        text = raw.decode(errors="replace")
        if not re.fullmatch(pattern, text):
            self._fail(f"{name} must match {pattern}, but is {text[:40]!a}")
        self._bound(len(text), len(text), shortest, longest, f"the length of {name}")
        self._at += len(raw)
        return text

    def _token(self) -> bytes:
        match = _TOKEN.match(self._data, self._at)
        return match[0] if match else b""

    def _within(self, values: list[int], low: int, high: int, name: str) -> bool:
        least, most = min(values), max(values)
        if low <= least and most <= high:
            self._bound(least, most, low, high, name)
            return True
        return False

    def _bound(self, least: float, most: float, low: float, high: float, name: str) -> None:
        if least < low or most > high:
            self._fail(f"{name} is {least}, but must be from {low} to {high}")
        reached = REACHED.setdefault(name, [False, False])
        reached[0] |= least == low
        reached[1] |= most == high

    def _expect(self, byte: bytes, what: str) -> None:
        if self._data[self._at : self._at + 1] != byte:
            self._fail(f"expected {what}, but found {self._found()}")
        self._at += 1

    def _found(self) -> str:
        names = {
            b"": "the end of the file",
            b"\n": "the end of the line",
            b" ": "a space",
            b"\r": "a CR",
        }
        byte = self._data[self._at : self._at + 1]
        return names.get(byte) or ascii((self._token() or byte)[:20].decode(errors="replace"))

    def _fail(self, message: str, at: int | None = None) -> NoReturn:
        raise InvalidInput(self._data.count(b"\n", 0, self._at if at is None else at) + 1, message)


def plain_integers(text: bytes, tokens: Sequence[bytes | str], gaps: bytes) -> list[int] | None:
    """Convert the tokens of a text, or return None unless each is written in the one plain way.

    Every loop here runs in C.
    """
    if text.translate(None, _IN_INTEGERS + gaps) or b"-0" in text:
        return None
    try:
        values = list(map(int, tokens))
    except ValueError:
        return None
    leading_zeros = text.startswith(b"0") + sum(text.count(bytes([gap]) + b"0") for gap in gaps)
    zero = "0" if tokens and isinstance(tokens[0], str) else b"0"
    return values if not leading_zeros or leading_zeros == tokens.count(zero) else None
