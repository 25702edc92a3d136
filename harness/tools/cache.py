"""The results of a problem's tools, kept from run to run under a digest of all that made them."""

import os
from contextlib import suppress
from pathlib import Path

from harness.data import blob
from harness.data.blob import CHUNK, Blob, on_disk
from harness.data.store import Store
from harness.programs.cache import checksum, link_or_copy

_FOLDER = "results"


class ResultCache:
    """results/KEY/CHECKSUM holds one result. A damaged or missing one is simply made again."""

    def __init__(self, cache: Path, store: Store) -> None:
        self.folder = cache / _FOLDER
        self._store = store

    def recall(self, key: str) -> Blob | None:
        # A contest recalls thousands, and pathlib would take longer than the reading.
        folder = f"{self.folder}/{key}"
        with suppress(OSError):
            for name in os.listdir(folder):
                data = self._take(f"{folder}/{name}")
                if _name(data) == name:
                    os.utime(folder)
                    return data
        return None

    def _take(self, path: str) -> Blob:
        """Read a file, or link to it, so that deleting the cache cannot take it away."""
        if os.path.getsize(path) <= CHUNK:
            with open(path, "rb", buffering=0) as file:
                return file.readall()
        own = self._store.new_path()
        link_or_copy(path, own)
        return self._store.adopt(own)

    def keep(self, key: str, data: Blob) -> None:
        with suppress(OSError):
            write(self.folder.parent, key, data)


def write(cache: Path, key: str, data: Blob) -> None:
    folder = cache / _FOLDER / key
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / _name(data)
    blob.write_whole(path, data)
    for other in folder.glob("[0-9]*"):
        if other != path:
            other.unlink(missing_ok=True)


def holds(cache: Path, key: str) -> bool:
    with suppress(OSError):
        return any(_name(on_disk(path)) == path.name for path in (cache / _FOLDER / key).iterdir())
    return False


def _name(data: Blob) -> str:
    return f"{len(data)}-{checksum(data):08x}"
