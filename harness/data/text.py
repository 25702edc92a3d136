"""Files as people save them, and bytes as people can safely be shown them."""

import codecs
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain

from harness import system
from harness.data.blob import Blob, chunks, ends_a_line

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


def encoding_of(raw: bytes) -> str:
    """Name the encoding of text that does not state it. Only Unicode is more than a guess."""
    # Judging does not wait for this to be imported.
    import chardet

    found = chardet.detect(
        raw,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=sys.maxsize,
        prefer_superset=True,
    )
    # What is no text at all has no encoding.
    return found["encoding"] or "utf-8"


def decode(raw: bytes) -> str:
    return raw.decode(encoding_of(raw), errors="replace")


def to_utf8(data: bytes) -> bytes:
    """Drop a byte-order mark and undo UTF-16 or UTF-32. Other bytes of a case stay as they are."""
    encoding = _wide_encoding(data) if b"\0" in data else None
    if encoding:
        return data.decode(encoding).encode()
    return data.removeprefix(codecs.BOM_UTF8)


def _wide_encoding(data: Blob) -> str | None:
    """Return the kind of UTF-16 or UTF-32 that the data is in, or None if it is binary."""
    encodings = [name for mark, name in _MARKS if data[:4].startswith(mark)]
    encodings += [name for pattern, name in _UNMARKED if all(map(pattern.fullmatch, chunks(data)))]
    for encoding in encodings:
        with suppress(UnicodeError):
            for _ in codecs.iterdecode(chunks(data), encoding):
                pass
            return encoding
    return None


def tidy(data: bytes) -> bytes:
    """Undo what an editor or a shell did to a text file: encoding, line ends, last newline."""
    data = to_utf8(data)
    if b"\0" in data:
        return data
    if b"\r" in data:
        data = _with_lf(data)
    return data if ends_a_line(data) else data + b"\n"


def tidy_stream(data: Blob) -> Iterator[bytes] | None:
    """Do what `tidy` does, piece by piece. Returns None if there is nothing to undo."""
    has_nul = data.find(b"\0", 0) >= 0
    encoding = _wide_encoding(data) if has_nul else None
    if encoding:
        return _lines_with_lf(text.encode() for text in codecs.iterdecode(chunks(data), encoding))
    pieces = chunks(data)
    if data[:3] == codecs.BOM_UTF8:
        pieces = chain([next(pieces).removeprefix(codecs.BOM_UTF8)], pieces)
    elif has_nul or (ends_a_line(data) and data.find(b"\r", 0) < 0):
        return None
    return pieces if has_nul else _lines_with_lf(pieces)


def _with_lf(data: bytes) -> bytes:
    data = _CR_RUN_AND_LF.sub(b"\n", data) if b"\r\r" in data else data.replace(b"\r\n", b"\n")
    return data.replace(b"\r", b"\n")


def _lines_with_lf(pieces: Iterable[bytes]) -> Iterator[bytes]:
    held = b""
    last_byte = b"\n"
    for piece in pieces:
        piece = held + piece
        # What a CR stands for depends on what follows it, so one at the end is held back.
        whole = piece.rstrip(b"\r")
        held = piece[len(whole) :]
        last_byte = whole[-1:] or last_byte
        yield _with_lf(whole)
    if held:
        yield _with_lf(held)
    elif last_byte != b"\n":
        yield b"\n"


def cut(data: Blob, start: int, end: int) -> bytes:
    """Slice the data, moving both ends back, if need be, so that no character is split."""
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


def one_line(text: bytes, length: int = 300) -> str:
    """Return the start of what a tool printed, on one printable line."""
    return printable(b" ".join(cut(text, 0, length).split()))


def printable(text: str | bytes) -> str:
    """Spell out controls, invisible characters and stray bytes, so that one line results."""
    if isinstance(text, bytes):
        text = text.decode(errors="surrogateescape")
    return text if text.isprintable() else "".join(map(_spell, text))


def _spell(character: str) -> str:
    if character.isprintable():
        return character
    if "\udc80" <= character <= "\udcff":
        return f"\\x{ord(character) - 0xDC00:02x}"
    return character.encode("unicode_escape").decode()


def capitalised(text: str) -> str:
    """Unlike str.capitalize, this leaves the other letters alone, as in "Main.java"."""
    return text[:1].upper() + text[1:]


def counted(number: int, noun: str) -> str:
    """Return a number with its noun, as in "1 case" and "2,000 cases"."""
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun}s"


def first_few(names: Sequence[object], most: int = 5) -> str:
    text = ", ".join(map(str, names[:most]))
    if len(names) > most:
        text += f" and {len(names) - most:,} more"
    return text


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """Return the end of a message, if one of the known words is near to this one."""
    import difflib

    near = difflib.get_close_matches(word.lower(), list(known), n=1)
    return f": did you mean {near[0]}?" if near else ""


def shell_words(words: Iterable[str]) -> str:
    """Quote a command so that it can be pasted."""
    return system.joined(list(words))
