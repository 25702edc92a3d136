"""Comparing a program's output with the answer."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, repeat, zip_longest
from operator import le, lt, mul, ne, sub

from harness.data.blob import Blob
from harness.data.text import cut, printable
from harness.data.tokens import Span, Tokens
from harness.model.rejection import Cause, Rejection

# Stricter than float(), which also takes "nan", "inf" and "1_000".
_NUMBER = re.compile(rb"[+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?")
_IN_NUMBERS = b"0123456789+-.eE"
_QUOTED = 40


@dataclass(frozen=True)
class Comparison:
    """Compares token by token. A number passes if it is within either tolerance."""

    case_sensitive: bool = True
    space_sensitive: bool = False
    absolute_tolerance: float | None = None
    relative_tolerance: float | None = None

    @classmethod
    def from_flags(cls, flags: Sequence[str]) -> Comparison:
        """Return the comparison that these flags of the ICPC default validator ask for."""
        tolerances: dict[str, float] = {}
        words = iter(flags)
        for word in words:
            if word in ("float_tolerance", "float_absolute_tolerance", "float_relative_tolerance"):
                value = _number(next(words, "").encode())
                if value is None or value < 0:
                    raise ValueError(f"{word} needs a number, 0 or more, after it")
                tolerances[word] = value
            elif word not in ("case_sensitive", "space_change_sensitive"):
                raise ValueError(f"the default validator has no flag {word!r}")
        both = tolerances.get("float_tolerance")
        return cls(
            case_sensitive="case_sensitive" in flags,
            space_sensitive="space_change_sensitive" in flags,
            absolute_tolerance=tolerances.get("float_absolute_tolerance", both),
            relative_tolerance=tolerances.get("float_relative_tolerance", both),
        )

    @property
    def warning(self) -> str | None:
        """A warning, if a tolerance is so wide that it is probably a slip."""
        widest = max(self.absolute_tolerance or 0, self.relative_tolerance or 0)
        if widest < 1:
            return None
        text = f"a tolerance of {widest:g} accepts numbers that are far off"
        if widest >= 10:
            text += f": did you mean {1 / widest:.0e}?".replace("e-0", "e-")
        return text

    def flags(self) -> list[str]:
        flags = ["case_sensitive"] if self.case_sensitive else []
        flags += ["space_change_sensitive"] if self.space_sensitive else []
        if self.absolute_tolerance is not None:
            flags += ["float_absolute_tolerance", repr(self.absolute_tolerance)]
        if self.relative_tolerance is not None:
            flags += ["float_relative_tolerance", repr(self.relative_tolerance)]
        return flags

    def mismatch(self, answer: Blob, output: Blob) -> Rejection | None:
        """Return the first difference, or None if the output is right."""
        if isinstance(answer, bytes) and answer == output:
            return None
        wanted = Tokens(answer, self.space_sensitive, folded=not self.case_sensitive)
        got = Tokens(output, self.space_sensitive, folded=not self.case_sensitive)
        begun = False
        while True:
            if not wanted.left and not got.left:
                begun |= _skip_equal_blocks(wanted, got)
            wanted.refill()
            got.refill()
            count = min(wanted.left, got.left)
            if count == 0 and wanted.left == got.left:
                return None
            if count == 0:
                return _difference(answer, output, wanted.span(0), got.span(0), begun)
            begun = True
            index = self._first_difference(wanted.take(count), got.take(count))
            if index is not None:
                offset = index - count
                return _difference(answer, output, wanted.span(offset), got.span(offset), begun)

    def _first_difference(self, expected: list[bytes], actual: list[bytes]) -> int | None:
        if expected == actual:
            return None
        differs = list(map(ne, expected, actual))
        if self.absolute_tolerance is None and self.relative_tolerance is None:
            return differs.index(True)
        unequal = expected, actual
        if not all(differs):
            unequal = list(compress(expected, differs)), list(compress(actual, differs))
        if self._all_close(*unequal):
            return None
        indexes = compress(range(len(differs)), differs)
        return next((at for at in indexes if not self._close(expected[at], actual[at])), None)

    def _close(self, expected: bytes, actual: bytes) -> bool:
        wanted, got = _number(expected), _number(actual)
        if wanted is None or got is None:
            return False
        slack = max(self.absolute_tolerance or 0, (self.relative_tolerance or 0) * abs(wanted))
        return abs(got - wanted) <= slack

    def _all_close(self, expected: list[bytes], actual: list[bytes]) -> bool:
        """Do `_close` for many tokens at once, with every loop in C. False may only mean unsure."""
        if any(b"".join(tokens).translate(None, _IN_NUMBERS) for tokens in (expected, actual)):
            return False
        try:
            wanted, got = list(map(float, expected)), list(map(float, actual))
        except ValueError:
            return False
        # No single error is greater than the distance between the two lists.
        absolute, distance = self.absolute_tolerance or 0, math.dist(wanted, got)
        if distance < absolute or not math.isfinite(distance):
            return distance < absolute
        errors = list(map(abs, map(sub, wanted, got)))
        if max(errors) <= absolute:
            return True
        slacks = map(mul, map(abs, wanted), repeat(self.relative_tolerance or 0))
        return all(map(le, compress(errors, map(lt, slacks, errors)), repeat(absolute)))


def _skip_equal_blocks(wanted: Tokens, got: Tokens) -> bool:
    """Pass over blocks that are equal byte for byte. Returns whether they held any token."""
    skipped = False
    while True:
        wanted.next_block()
        got.next_block()
        if not (wanted.block and wanted.same_block(got)):
            wanted.split()
            got.split()
            return skipped
        skipped = skipped or not wanted.block.isspace()


def _difference(answer: Blob, output: Blob, wanted: Span, got: Span, begun: bool) -> Rejection:
    """Describe the two tokens at these places. `begun` says whether any token came before."""
    expected = answer[wanted[0] : wanted[1]]
    actual = output[got[0] : got[1]]
    if not actual:
        cause = Cause.SHORT_OUTPUT if begun else Cause.NO_OUTPUT
    else:
        cause = Cause.WRONG_TOKEN if expected else Cause.EXTRA_OUTPUT
    skip = _shared_start(expected, actual)
    facts = {"expected": _quote(expected, skip), "actual": _quote(actual, skip)}
    return Rejection(cause, facts, (wanted[0] + skip, wanted[1]), (got[0] + skip, got[1]))


def _number(token: bytes) -> float | None:
    if not _NUMBER.fullmatch(token):
        return None
    value = float(token)
    return value if math.isfinite(value) else None


def _shared_start(expected: bytes, actual: bytes) -> int:
    """Return how much of two long tokens to pass over, so that their difference is in view."""
    pairs = enumerate(zip_longest(expected, actual))
    shared = next((index for index, (left, right) in pairs if left != right), 0)
    return shared if shared > _QUOTED // 2 else 0


def _quote(token: bytes, skip: int) -> str:
    start = max(skip - _QUOTED // 4, 0)
    shown = printable(cut(token, start, start + _QUOTED))
    return f"'{'…' if start else ''}{shown}{'…' if len(token) > start + _QUOTED else ''}'"
