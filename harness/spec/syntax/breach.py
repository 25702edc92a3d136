"""How a function of whole lists says that they break its rule."""

from __future__ import annotations


class Breach:
    """A false result that says what is wrong, and at which position of the list, from 0."""

    def __init__(self, reason: str, position: int | None = None) -> None:
        self.reason = reason
        self.position = position

    def __bool__(self) -> bool:
        return False
