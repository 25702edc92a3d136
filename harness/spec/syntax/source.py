"""The lines of a spec, and the error that points at one."""

from __future__ import annotations

from typing import NamedTuple

from harness.errors import UsageError

_QUOTED_LETTERS = 120


class SpecError(UsageError):
    """A mistake in a spec."""


class SourceLine(NamedTuple):
    # Such as "input.spec:4", or "--where".
    place: str
    # Without its indentation and its comment.
    text: str
    indent: int = 0

    @property
    def number(self) -> int:
        """Its number in the spec, or 0 if it stands in no file."""
        digits = self.place.rpartition(":")[2]
        return int(digits) if digits.isdigit() else 0

    @property
    def is_code(self) -> bool:
        return self.text.startswith(">")

    def error(self, message: str) -> SpecError:
        return SpecError(f"{self.place}: {message}")

    def __str__(self) -> str:
        more = "…" if len(self.text) > _QUOTED_LETTERS else ""
        return f"`{self.text[:_QUOTED_LETTERS]}{more}` ({self.place})"
