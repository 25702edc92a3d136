"""The part of a long text that is worth showing."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from typing import NamedTuple

from harness.data.blob import Blob, line_count
from harness.data.text import counted, cut, printable
from harness.data.tokens import Span

_WIDTH = 160
_MARGIN = 40
_CONTEXT = 3
_ERROR = re.compile(
    rb"ERROR: \w+Sanitizer|runtime error: |^SUMMARY: |^Exception in thread |^Caused by: "
    rb"|^(?:Uncaught )?[\w.$]*(?:Error|Exception)\b|^terminate called |^panic: |^fatal error: "
    rb"|^  what\(\): | panicked at |Assertion .* failed|\(\w+Error\)$|^Unhandled [Ee]xception"
)
_TAIL_LINES = 12


class Line(NamedTuple):
    """One printable line. `marked` is the first difference, and None on every other line."""

    number: int
    before: str
    marked: str | None = None
    after: str = ""

    @property
    def text(self) -> str:
        return self.before + (self.marked or "") + self.after


class Excerpt(NamedTuple):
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
    def head(cls, data: Blob, count: int = 32) -> Excerpt:
        return cls._cut(data, 0, count, None)

    @classmethod
    def tail(cls, data: Blob) -> Excerpt:
        start = _rewind(data, max(len(data) - 1, 0), _TAIL_LINES - 1)
        return cls._cut(data, start, _TAIL_LINES, None)

    @classmethod
    def of_errors(cls, data: bytes, sources: Mapping[str, str]) -> Excerpt:
        """Cut standard error down to the error, the user's own lines in its trace, and the end.

        `sources` gives the path of each source file, and the shorter name to show for it.
        """
        for path, name in sources.items():
            data = data.replace(os.fsencode(path), os.fsencode(name))
        texts = data.removesuffix(b"\n").split(b"\n") if data else []
        names = [os.fsencode(os.path.basename(path)) for path in sources]
        lines: list[Line] = []
        for index in _lines_to_show(texts, names):
            skipped = index - lines[-1].number if lines else 0
            if skipped:
                lines.append(Line(index, f"… {counted(skipped, 'line')}"))
            text = texts[index]
            lines.append(Line(index + 1, _clip(text, 0, len(text), 2 * _WIDTH)))
        return cls(tuple(lines), len(texts))

    @classmethod
    def around(cls, data: Blob, span: Span | None) -> Excerpt:
        if span is None:
            return cls.head(data, 2 * _CONTEXT + 1)
        return cls._cut(data, _rewind(data, span[0], _CONTEXT), 2 * _CONTEXT + 1, span)

    @classmethod
    def _cut(cls, data: Blob, start: int, count: int, span: Span | None) -> Excerpt:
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
        return cls(tuple(lines), line_count(data))


def _lines_to_show(texts: list[bytes], names: list[bytes]) -> list[int]:
    """Choose lines by index. A trace runs from the fault outwards, but Python's the other way."""
    every = range(len(texts))
    errors = [index for index in every if _ERROR.search(texts[index][:1000])]
    if len(texts) <= _TAIL_LINES or not errors:
        return list(every[-_TAIL_LINES:])
    own = [index for index in every if any(name in texts[index] for name in names)]
    errors = errors[:3] + errors[-1:]
    before = [index for index in own if index < errors[0]][-2:]
    after = [index for index in own if index >= errors[0]][:3]
    chosen = {index + step for index in errors for step in (0, 1)}
    chosen |= {index + step for index in before for step in (0, 1, 2)}
    return sorted(chosen.union(after).intersection(every))


def _rewind(data: Blob, position: int, lines: int) -> int:
    """Return the start of the line that lies `lines` above the one at `position`."""
    start = data.rfind(b"\n", 0, position) + 1
    for _ in range(lines):
        start = data.rfind(b"\n", 0, max(start - 1, 0)) + 1
    return start


def _marked(number: int, data: Blob, line: Span, mark: Span) -> Line:
    start = max(line[0], mark[0] - _MARGIN)
    mark_end = min(mark[1], line[1])
    before = ("…" if start > line[0] else "") + printable(cut(data, start, mark[0]))
    marked = _clip(data, mark[0], mark_end, _MARGIN)
    return Line(number, before, marked, _clip(data, mark_end, line[1], _MARGIN))


def _clip(data: Blob, start: int, end: int, width: int) -> str:
    text = printable(cut(data, start, min(end, start + width)).replace(b"\t", b"    "))
    return text + "…" if end - start > width else text
