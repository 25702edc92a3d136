"""Comparing a program's output with the answer."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from harness.core.text import cut, printable

Span = tuple[int, int]

_TOKEN = re.compile(rb"\S+")
_TOKEN_OR_SPACE = re.compile(rb"\S+|\s+")
_TOKEN_END = re.compile(rb"(?<=\S)\s")
# Stricter than float(), which also takes "nan", "inf" and "1_000".
_NUMBER = re.compile(rb"[+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?")
_CHUNK = 1 << 16
_QUOTED = 40


class Mismatch(NamedTuple):
    """Why an output is wrong and, when that is known, where."""

    reason: str
    in_answer: Span | None = None
    in_output: Span | None = None


@dataclass(frozen=True)
class Comparison:
    """Compares token by token. A number passes if it is within either tolerance."""

    case_sensitive: bool = True
    space_sensitive: bool = False
    absolute_tolerance: float | None = None
    relative_tolerance: float | None = None

    @classmethod
    def from_flags(cls, flags: Sequence[str]) -> Comparison:
        """The comparison that these flags of the ICPC default validator ask for."""
        tolerances: dict[str, float] = {}
        words = iter(flags)
        for word in words:
            if word in ("float_tolerance", "float_absolute_tolerance", "float_relative_tolerance"):
                if (value := _number(next(words, "").encode())) is None or value < 0:
                    raise ValueError(f"{word} needs a number, 0 or more, after it")
                tolerances[word] = value
            elif word not in ("case_sensitive", "space_change_sensitive"):
                raise ValueError(f"the default validator has no flag {word!r}")
        both = tolerances.get("float_tolerance")
        return cls(
            "case_sensitive" in flags,
            "space_change_sensitive" in flags,
            tolerances.get("float_absolute_tolerance", both),
            tolerances.get("float_relative_tolerance", both),
        )

    @property
    def doubt(self) -> str:
        """A warning, if a tolerance is so wide that it is probably a slip."""
        widest = max(self.absolute_tolerance or 0, self.relative_tolerance or 0)
        if widest < 1:
            return ""
        meant = f": did you mean {1 / widest:.0e}?".replace("e-0", "e-") if widest >= 10 else ""
        return f"a tolerance of {widest:g} accepts numbers that are far off{meant}"

    def flags(self) -> list[str]:
        flags = ["case_sensitive"] if self.case_sensitive else []
        flags += ["space_change_sensitive"] if self.space_sensitive else []
        if self.absolute_tolerance is not None:
            flags += ["float_absolute_tolerance", repr(self.absolute_tolerance)]
        if self.relative_tolerance is not None:
            flags += ["float_relative_tolerance", repr(self.relative_tolerance)]
        return flags

    def mismatch(self, answer: bytes, output: bytes) -> Mismatch | None:
        if answer == output:
            return None
        pairs = zip_longest(self._tokens(answer), self._tokens(output), fillvalue=b"")
        for index, (expected, actual) in enumerate(pairs):
            if expected != actual and not self._alike(expected, actual):
                skip = _shared_start(expected, actual)
                return Mismatch(
                    _describe(index, expected, actual, skip),
                    self._span(answer, index, skip),
                    self._span(output, index, skip),
                )
        return None

    def _alike(self, expected: bytes, actual: bytes) -> bool:
        tolerant = self.absolute_tolerance is not None or self.relative_tolerance is not None
        if tolerant and (wanted := _number(expected)) is not None:
            got = _number(actual)
            slack = max(self.absolute_tolerance or 0, (self.relative_tolerance or 0) * abs(wanted))
            return got is not None and abs(got - wanted) <= slack
        return not self.case_sensitive and expected.lower() == actual.lower()

    def _tokens(self, data: bytes) -> Iterator[bytes]:
        split = _TOKEN_OR_SPACE.findall if self.space_sensitive else bytes.split
        return chain.from_iterable(map(split, _chunks(data)))

    def _span(self, data: bytes, index: int, skip: int) -> Span:
        pattern = _TOKEN_OR_SPACE if self.space_sensitive else _TOKEN
        if token := next(islice(pattern.finditer(data), index, None), None):
            return token.start() + skip, token.end()
        end = len(data) - data.endswith(b"\n")
        return end, end


def _chunks(data: bytes) -> Iterator[bytes]:
    """Pieces that end between tokens: a list of all the tokens would be many times the text."""
    start = 0
    while start < len(data):
        boundary = _TOKEN_END.search(data, start + _CHUNK)
        end = boundary.start() if boundary else len(data)
        yield data[start:end]
        start = end


def _number(token: bytes) -> float | None:
    if _NUMBER.fullmatch(token) and math.isfinite(value := float(token)):
        return value
    return None


def _shared_start(expected: bytes, actual: bytes) -> int:
    """How much of two long tokens to pass over, so that their difference is in view."""
    pairs = enumerate(zip_longest(expected, actual))
    shared = next(index for index, (left, right) in pairs if left != right)
    return shared if shared > _QUOTED // 2 else 0


def _describe(index: int, expected: bytes, actual: bytes, skip: int) -> str:
    wanted, got = _quote(expected, skip), _quote(actual, skip)
    if not actual:
        ended = "the output ended" if index else "the program printed nothing"
        return f"expected {wanted}, but {ended}"
    if not expected:
        return f"the output goes on after the answer, with {got}"
    return f"expected {wanted}, got {got}"


def _quote(token: bytes, skip: int) -> str:
    start = max(skip - _QUOTED // 4, 0)
    shown = printable(cut(token, start, start + _QUOTED))
    return f"'{'…' if start else ''}{shown}{'…' if len(token) > start + _QUOTED else ''}'"
