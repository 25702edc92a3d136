"""The results of a problem's tools, kept from run to run under a digest of all that made them."""

import os
import shutil
import zlib
from contextlib import suppress
from pathlib import Path

from harness.core import blob
from harness.core.blob import CHUNK, Blob, chunks, on_disk
from harness.core.store import Store


class Memo:
    """results/KEY/CHECKSUM holds one result. A damaged or missing one is simply made again."""

    def __init__(self, cache: Path, store: Store) -> None:
        self.folder, self._store = cache / "results", store

    def recall(self, key: str) -> Blob | None:
        with suppress(OSError):
            for entry in os.scandir(self.folder / key):
                data: Blob = on_disk(entry.path)
                if len(data) > CHUNK:
                    # Its own link or copy, so that deleting the cache cannot take it away.
                    try:
                        os.link(entry.path, path := self._store.new_path())
                    except OSError:
                        shutil.copyfile(entry.path, path := self._store.new_path())
                    data = self._store.adopt(path)
                data = self._store.tidied(data)
                if _checksum(data) == entry.name:
                    os.utime(self.folder / key)
                    return data
        return None

    def keep(self, key: str, data: Blob) -> None:
        with suppress(OSError):
            shutil.rmtree(self.folder / key, ignore_errors=True)
            (self.folder / key).mkdir(parents=True)
            blob.write(self.folder / key / _checksum(data), data)


def _checksum(data: Blob) -> str:
    checksum = 0
    for chunk in chunks(data):
        checksum = zlib.crc32(chunk, checksum)
    return f"{len(data)}-{checksum:08x}"
