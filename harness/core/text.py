"""Files as people save them, and bytes as people can safely be shown them."""

import codecs
import os
import re
import shlex
from collections.abc import Iterable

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


def to_utf8(data: bytes) -> bytes:
    """Drop a byte-order mark and undo UTF-16 or UTF-32. Anything else is left as it is."""
    if b"\0" in data:
        encodings = [name for mark, name in _MARKS if data.startswith(mark)]
        encodings += [name for pattern, name in _UNMARKED if pattern.fullmatch(data)]
        for encoding in encodings:
            try:
                return data.decode(encoding).encode()
            except UnicodeError:
                continue
    return data.removeprefix(codecs.BOM_UTF8)


def tidy(data: bytes) -> bytes:
    """Undo what an editor or a shell did to a text file: encoding, line ends, last newline."""
    data = to_utf8(data)
    if b"\0" in data:
        return data
    if b"\r" in data:
        data = re.sub(rb"\r+\n|\r", b"\n", data)
    return data if data.endswith(b"\n") or not data else data + b"\n"


def cut(data: bytes, start: int, end: int) -> bytes:
    """A slice whose ends are moved back, if need be, so that no UTF-8 character is split."""
    return data[_boundary(data, start) : _boundary(data, end)]


def _boundary(data: bytes, position: int) -> int:
    position = min(max(position, 0), len(data))
    for start in range(max(position - 3, 0), position):
        lead = data[start]
        width = 4 if lead >= 0xF0 else 3 if lead >= 0xE0 else 2
        if lead >= 0xC2 and start + width > position:
            whole = data[start : start + width].decode(errors="ignore")
            return start if len(whole.encode()) == width and len(whole) == 1 else position
    return position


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
