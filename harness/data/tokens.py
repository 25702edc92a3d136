"""Reading a text of any size as lists of tokens."""

import re
from itertools import islice

from harness.data.blob import Blob

Span = tuple[int, int]

BLOCK = 1 << 16
_TOKEN = re.compile(rb"\S+")
_TOKEN_OR_SPACE = re.compile(rb"\S+|\s")
_SPACES = [bytes([byte]) for byte in b" \t\n\r\v\f"]


class Tokens:
    """The tokens of a text, one block at a time, since a list of all would be many times the text.

    A token longer than a block comes in parts, cut alike in every text. A space at either end of a
    part says that it goes on, and keeps it from being taken for a number.
    """

    def __init__(self, data: Blob, with_spaces: bool, folded: bool) -> None:
        self._data, self._with_spaces, self._folded = data, with_spaces, folded
        self.block = b""
        self._start = self._taken = 0
        self._tokens: list[bytes] = []
        self._continued = self._continues = False

    @property
    def left(self) -> int:
        """How many tokens of this block have not been taken."""
        return len(self._tokens) - self._taken

    def next_block(self) -> None:
        """Move on, leaving `block` empty at the end. It has no tokens until it is `split`."""
        self._start += len(self.block)
        block = self._data[self._start : self._start + BLOCK + 1]
        self._continued, self._continues = self._continues, False
        if len(block) > BLOCK:
            end = max(map(block.rfind, _SPACES))
            self._continues = end < 0
            block = block[: BLOCK if end < 0 else end + 1]
        self.block, self._tokens, self._taken = block, [], 0

    def same_block(self, other: "Tokens") -> bool:
        joints = (self._continued, self._continues) == (other._continued, other._continues)
        return joints and self.block == other.block

    def split(self) -> None:
        block = self.block.lower() if self._folded else self.block
        self._tokens = _TOKEN_OR_SPACE.findall(block) if self._with_spaces else block.split()
        if self._continued:
            self._tokens[0] = b" " + self._tokens[0]
        if self._continues:
            self._tokens[0] += b" "

    def refill(self) -> None:
        while not self.left and self.block:
            self.next_block()
            self.split()

    def take(self, count: int) -> list[bytes]:
        self._taken += count
        return self._tokens[self._taken - count : self._taken]

    def span(self, offset: int) -> Span:
        """Locate the token that is `offset` places from the next one, or else the text's end."""
        pattern = _TOKEN_OR_SPACE if self._with_spaces else _TOKEN
        token = next(islice(pattern.finditer(self.block), self._taken + offset, None), None)
        if token is None:
            end = len(self._data) - 1 if self._data[-1:] == b"\n" else len(self._data)
            return end, end
        end = token.end() + 1 if self._continues else token.end()
        return self._start + token.start(), self._start + end
