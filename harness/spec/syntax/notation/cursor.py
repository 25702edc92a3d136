"""A place among the tokens of a rule."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from harness.spec.syntax.notation.symbols import CLOSERS, OPENERS, RELATIONS
from harness.spec.syntax.notation.tokens import END, Token
from harness.spec.syntax.notation.tree import Unreadable


class Cursor:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.place = 0

    def peek(self, ahead: int = 0) -> Token:
        place = self.place + ahead
        return self.tokens[place] if 0 <= place < len(self.tokens) else END

    def next(self) -> Token:
        self.place += 1
        return self.peek(-1)

    def is_at(self, *texts: str) -> bool:
        return self.peek().means(*texts)

    def take(self, *texts: str) -> str | None:
        """Pass the next token and return it, if it is one of these symbols."""
        return self.next().text if self.is_at(*texts) else None

    def expect(self, *texts: str) -> str:
        taken = self.take(*texts)
        if taken is None:
            raise self.unexpected()
        return taken

    def unexpected(self) -> Unreadable:
        if self.peek() is END:
            return Unreadable("it ends too soon")
        return Unreadable(f"`{self.peek().written}` is not understood there")

    def in_this_bracket(self, ahead: int = 0) -> Iterator[Token]:
        """Yield the tokens up to the next closing bracket, but not those inside other brackets."""
        depth = 0
        for token in self.tokens[self.place + ahead :]:
            depth += token.means(*OPENERS) - token.means(*CLOSERS)
            if depth < 0:
                return
            if depth == 0:
                yield token

    def is_at_a_remark(self) -> bool:
        """Tell the bracket in `10^9 (1 <= i <= N)` from that in `N (N - 1)`."""
        if not self.is_at("("):
            return False
        if self.peek(1).means("mod", "for", "if"):
            return True
        is_choice = any(token.means("else") for token in self.in_this_bracket(1))
        return not is_choice and any(token.means(*RELATIONS) for token in self.in_this_bracket(1))
