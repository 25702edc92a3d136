"""Where data goes that is too large to keep in memory, for as long as it is in use."""

import os
import weakref
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from harness.data.blob import CHUNK, Blob, File
from harness.data.text import tidy, tidy_stream


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._names = (f"{folder}/{number}" for number in count())
        self._tidied: dict[File, Blob] = {}

    def keep(self, pieces: Iterable[bytes]) -> Blob:
        """Join the pieces: in memory if they are small, and otherwise in a file."""
        rest = iter(pieces)
        start = b""
        while len(start) <= CHUNK:
            piece = next(rest, None)
            if piece is None:
                return start
            start += piece
        path = self.new_path()
        with open(path, "wb") as file:
            file.writelines(chain([start], rest))
        return self.adopt(path)

    def new_path(self) -> str:
        return next(self._names)

    def adopt(self, path: str) -> File:
        """Take charge of a file, and remove it once nothing refers to it."""
        file = File(path, os.path.getsize(path))
        weakref.finalize(file, _remove, path).atexit = False
        return file

    def tidied(self, data: Blob) -> Blob:
        """Return a case's data as programs get to see it. Only what a person saved is changed."""
        if isinstance(data, bytes):
            return data
        if data.size <= CHUNK:
            return tidy(data[:]) if data.untidy else data[:]
        if data.untidy and data not in self._tidied:
            pieces = tidy_stream(data)
            self._tidied[data] = self.keep(pieces) if pieces else File(data.path, data.size)
        return self._tidied.get(data, data)

    def as_if_saved(self, data: Blob) -> Blob:
        """Return what programs would see of this data, if it were saved as a case and read back."""
        if isinstance(data, bytes):
            return tidy(data)
        pieces = tidy_stream(data)
        return self.keep(pieces) if pieces else data


def _remove(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)
