"""Inputs, answers and outputs of any size. A small one is bytes, and a large one stays on disk."""

import hashlib
import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from harness import system

MIB = 1 << 20
CHUNK = 1 << 18
# How the name of a file begins while it is being written.
DRAFT_PREFIX = ".harness-draft-"


@dataclass(frozen=True)
class File:
    """A file that can be sliced and searched like bytes, without being read whole.

    It is `untidy` if a person saved it, so that its encoding and line ends do not count.
    """

    path: str
    size: int
    untidy: bool = False

    def __len__(self) -> int:
        return self.size

    def __bytes__(self) -> bytes:
        return self[:]

    def __getitem__(self, part: slice) -> bytes:
        start, stop, _ = part.indices(self.size)
        return system.read_at(self.path, start, max(stop - start, 0))

    @cached_property
    def sha256(self) -> str:
        digest = hashlib.sha256()
        for chunk in chunks(self):
            digest.update(chunk)
        return digest.hexdigest()

    def count(self, byte: bytes, start: int, end: int) -> int:
        starts = range(start, end, CHUNK)
        return sum(self[at : min(at + CHUNK, end)].count(byte) for at in starts)

    def find(self, byte: bytes, start: int) -> int:
        for at in range(start, self.size, CHUNK):
            found = self[at : at + CHUNK].find(byte)
            if found >= 0:
                return at + found
        return -1

    def rfind(self, byte: bytes, start: int, end: int) -> int:
        for stop in range(end, start, -CHUNK):
            at = max(stop - CHUNK, start)
            found = self[at:stop].rfind(byte)
            if found >= 0:
                return at + found
        return -1


Blob = bytes | File


def chunks(data: Blob) -> Iterator[bytes]:
    return (data[at : at + CHUNK] for at in range(0, len(data), CHUNK))


def sha256(data: Blob) -> str:
    return data.sha256 if isinstance(data, File) else hashlib.sha256(data).hexdigest()


def line_count(data: Blob) -> int:
    newlines = data.count(b"\n", 0, len(data))
    return newlines if ends_a_line(data) else newlines + 1


def word_count(data: Blob) -> int:
    words = 0
    is_inside_a_word = False
    for chunk in chunks(data):
        words += len(chunk.split())
        # A word that two chunks share has been counted in both.
        if is_inside_a_word and not chunk[:1].isspace():
            words -= 1
        is_inside_a_word = not chunk[-1:].isspace()
    return words


def ends_a_line(data: Blob) -> bool:
    """Whether it is empty, or ends with a newline."""
    return data[-1:] in (b"", b"\n")


def on_disk(path: str | os.PathLike[str], untidy: bool = False) -> File:
    return File(os.fspath(path), os.path.getsize(path), untidy)


def write(path: str | os.PathLike[str], data: Blob) -> None:
    with open(path, "wb") as file:
        file.writelines(chunks(data))


def write_whole(path: str | os.PathLike[str], data: Blob) -> None:
    """Write a file whole or not at all, even if the disk fills up or the judge is killed."""
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), DRAFT_PREFIX + os.urandom(8).hex())
    try:
        write(draft, data)
        if os.path.exists(target):
            os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
        os.replace(draft, target)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(draft)
        if isinstance(error, OSError):
            error.filename = os.fspath(path)
        raise


def digest(*parts: object) -> str:
    """Return a short key for what went into a result."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]
