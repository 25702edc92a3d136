"""The results of a problem's tools, kept from run to run under a digest of all that made them."""

import os
from contextlib import suppress
from pathlib import Path

from harness.data import blob
from harness.data.blob import CHUNK, Blob, on_disk
from harness.data.store import Store
from harness.programs.cache import checksum, link_or_copy

_FOLDER = "results"


class Memo:
    """results/KEY/CHECKSUM holds one result. A damaged or missing one is simply made again."""

    def __init__(self, cache: Path, store: Store) -> None:
        self.folder, self._store = cache / _FOLDER, store

    def recall(self, key: str) -> Blob | None:
        with suppress(OSError):
            for entry in os.scandir(self.folder / key):
                data: Blob = on_disk(entry.path)
                if len(data) > CHUNK:
                    # Its own link or copy, so that deleting the cache cannot take it away.
                    link_or_copy(entry.path, path := self._store.new_path())
                    data = self._store.adopt(path)
                data = self._store.tidied(data)
                if _name(data) == entry.name:
                    os.utime(self.folder / key)
                    return data
        return None

    def keep(self, key: str, data: Blob) -> None:
        with suppress(OSError):
            write(self.folder.parent, key, data)


def write(cache: Path, key: str, data: Blob) -> None:
    """By a rename, since another judge may be reading the same result."""
    (folder := cache / _FOLDER / key).mkdir(parents=True, exist_ok=True)
    blob.write(draft := folder / f".{os.getpid()}", data)
    kept = draft.replace(folder / _name(data))
    for other in folder.glob("[0-9]*"):
        if other != kept:
            other.unlink(missing_ok=True)


def holds(cache: Path, key: str) -> bool:
    with suppress(OSError):
        return any(_name(on_disk(each)) == each.name for each in (cache / _FOLDER / key).iterdir())
    return False


def _name(data: Blob) -> str:
    return f"{len(data)}-{checksum(data):08x}"
