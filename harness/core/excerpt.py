"""The part of a long text that is worth showing."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from harness.core.compare import Span
from harness.core.text import printable

_WIDTH = 160
_MARGIN = 40
_CONTEXT = 3


class Line(NamedTuple):
    """Printable text. `marked` is None on every line but that of the first difference."""

    number: int
    before: str
    marked: str | None = None
    after: str = ""

    @property
    def text(self) -> str:
        return self.before + (self.marked or "") + self.after


@dataclass(frozen=True)
class Excerpt:
    lines: tuple[Line, ...]
    total_lines: int

    @property
    def lines_before(self) -> int:
        return self.lines[0].number - 1 if self.lines else 0

    @property
    def lines_after(self) -> int:
        return self.total_lines - self.lines[-1].number if self.lines else 0

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @classmethod
    def head(cls, data: bytes, count: int = 32) -> Excerpt:
        return cls._cut(data, 0, count, None)

    @classmethod
    def tail(cls, data: bytes, count: int = 12) -> Excerpt:
        return cls._cut(data, _rewind(data, max(len(data) - 1, 0), count - 1), count, None)

    @classmethod
    def around(cls, data: bytes, span: Span | None) -> Excerpt:
        if span is None:
            return cls.head(data, 2 * _CONTEXT + 1)
        return cls._cut(data, _rewind(data, span[0], _CONTEXT), 2 * _CONTEXT + 1, span)

    @classmethod
    def _cut(cls, data: bytes, start: int, count: int, span: Span | None) -> Excerpt:
        lines: list[Line] = []
        first = data.count(b"\n", 0, start) + 1
        while start < len(data) and len(lines) < count:
            end = data.find(b"\n", start)
            end = len(data) if end < 0 else end
            number = first + len(lines)
            if span and start <= span[0] <= end:
                lines.append(_marked(number, data, (start, end), span))
            else:
                lines.append(Line(number, _clip(data, start, end, _WIDTH)))
            start = end + 1
        return cls(tuple(lines), data.count(b"\n") + (data[-1:] not in b"\n"))


def _rewind(data: bytes, position: int, lines: int) -> int:
    """The start of the line that lies `lines` above the one at `position`."""
    start = data.rfind(b"\n", 0, position) + 1
    for _ in range(lines):
        start = data.rfind(b"\n", 0, max(start - 1, 0)) + 1
    return start


def _marked(number: int, data: bytes, line: Span, mark: Span) -> Line:
    start = max(line[0], mark[0] - _MARGIN)
    mark_end = min(mark[1], line[1])
    before = ("…" if start > line[0] else "") + printable(data[start : mark[0]])
    marked = _clip(data, mark[0], mark_end, _MARGIN)
    return Line(number, before, marked, _clip(data, mark_end, line[1], _MARGIN))


def _clip(data: bytes, start: int, end: int, width: int) -> str:
    text = printable(data[start : min(end, start + width)].replace(b"\t", b"    "))
    return text + "…" if end - start > width else text
