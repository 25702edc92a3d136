"""Undoing what Windows does to the text that a program prints."""

from collections.abc import Iterable, Iterator

from harness import system


def as_on_linux(pieces: Iterable[bytes]) -> Iterator[bytes]:
    if not system.PRINTS_CRLF:
        yield from pieces
        return
    held = b""
    for piece in pieces:
        text = held + piece
        held = b"\r" if text.endswith(b"\r") else b""
        yield text.removesuffix(held).replace(b"\r\n", b"\n")
    yield held
