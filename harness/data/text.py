"""Files as people save them, and bytes as people can safely be shown them."""

import codecs
import os
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from harness.data.blob import Blob, chunks

# UTF-32 comes first: its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_UNMARKED = (
    (re.compile(rb"(?:[\t-\r -~]\0)++"), "utf-16-le"),
    (re.compile(rb"(?:\0[\t-\r -~])++"), "utf-16-be"),
)


_CR_RUN_AND_LF = re.compile(rb"(?<!\r)\r++\n")


def to_utf8(data: bytes) -> bytes:
    """Drop a byte-order mark and undo UTF-16 or UTF-32. Anything else is left as it is."""
    if b"\0" in data and (encoding := _wide_encoding(data)):
        return data.decode(encoding).encode()
    return data.removeprefix(codecs.BOM_UTF8)


def _wide_encoding(data: Blob) -> str:
    encodings = [name for mark, name in _MARKS if data[:4].startswith(mark)]
    encodings += [name for pattern, name in _UNMARKED if all(map(pattern.fullmatch, chunks(data)))]
    for encoding in encodings:
        with suppress(UnicodeError):
            for _ in codecs.iterdecode(chunks(data), encoding):
                pass
            return encoding
    return ""


def tidy(data: bytes) -> bytes:
    """Undo what an editor or a shell did to a text file: encoding, line ends, last newline."""
    data = to_utf8(data)
    if b"\0" in data:
        return data
    data = _with_lf(data) if b"\r" in data else data
    return data if data.endswith(b"\n") or not data else data + b"\n"


def tidy_stream(data: Blob) -> Iterator[bytes] | None:
    """The same, piece by piece, or None if there is nothing to undo."""
    binary = data.find(b"\0", 0) >= 0
    if binary and (encoding := _wide_encoding(data)):
        return _lines_with_lf(map(str.encode, codecs.iterdecode(chunks(data), encoding)))
    marked = data[:3] == codecs.BOM_UTF8
    if not marked and (binary or (data[-1:] in b"\n" and data.find(b"\r", 0) < 0)):
        return None
    pieces = (piece[3 * (marked and not at) :] for at, piece in enumerate(chunks(data)))
    return pieces if binary else _lines_with_lf(pieces)


def _with_lf(data: bytes) -> bytes:
    data = _CR_RUN_AND_LF.sub(b"\n", data) if b"\r\r" in data else data.replace(b"\r\n", b"\n")
    return data.replace(b"\r", b"\n")


def _lines_with_lf(pieces: Iterable[bytes]) -> Iterator[bytes]:
    held, last = b"", b"\n"
    for piece in pieces:
        piece = held + piece
        # What a CR stands for depends on what follows it.
        whole = piece.rstrip(b"\r")
        held, last = piece[len(whole) :], whole[-1:] or last
        yield _with_lf(whole)
    yield _with_lf(held) if held else b"\n" * (last != b"\n")


def cut(data: Blob, start: int, end: int) -> bytes:
    """A slice whose ends are moved back, if need be, so that no UTF-8 character is split."""
    return data[_boundary(data, start) : _boundary(data, end)]


def _boundary(data: Blob, position: int) -> int:
    position = min(max(position, 0), len(data))
    first = max(position - 3, 0)
    for start, lead in enumerate(data[first:position], first):
        width = 4 if lead >= 0xF0 else 3 if lead >= 0xE0 else 2
        if lead >= 0xC2 and start + width > position:
            whole = data[start : start + width].decode(errors="ignore")
            return start if len(whole.encode()) == width and len(whole) == 1 else position
    return position


def one_line(said: bytes, most: int = 300) -> str:
    """The start of what a tool said, or with a negative `most` its end, on one line."""
    part = cut(said, 0, most) if most > 0 else cut(said, len(said) + most, len(said))
    return printable(b" ".join(part.split()))


def printable(text: str | bytes) -> str:
    """One line of text in which controls, invisible characters and stray bytes are spelled out."""
    if isinstance(text, bytes):
        text = text.decode(errors="surrogateescape")
    return text if text.isprintable() else "".join(map(_spell, text))


def _spell(character: str) -> str:
    if character.isprintable():
        return character
    if "\udc80" <= character <= "\udcff":
        return f"\\x{ord(character) - 0xDC00:02x}"
    return character.encode("unicode_escape").decode()


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def first_few(names: Sequence[object], most: int = 5) -> str:
    more = f" and {len(names) - most:,} more" if names[most:] else ""
    return ", ".join(map(str, names[:most])) + more


def shell_words(words: Iterable[str]) -> str:
    """A command that can be pasted, even if a word holds characters that cannot be shown."""
    return " ".join(
        shlex.quote(word) if word.isprintable() else _dollar_quote(word) for word in words
    )


def _dollar_quote(word: str) -> str:
    spelled = (
        each
        if each.isprintable() and each not in "\\'"
        else "".join(f"\\x{byte:02x}" for byte in os.fsencode(each))
        for each in word
    )
    return f"$'{''.join(spelled)}'"
