"""Files for a job, and from it. However many there are, they travel end to end in one."""

from __future__ import annotations

import os
from stat import S_ISDIR, S_ISREG

from . import MAX_FILE_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_CHUNK = 1 << 16
_MAX_FILES = 1000


def unpack(archive: int, sizes: dict[str, int]) -> None:
    """Write each file from the archive. A name that ends in a slash is a folder."""
    for name, size in sizes.items():
        if "/" in name:
            os.makedirs(os.path.dirname(name), exist_ok=True)
        if not name.endswith("/"):
            with open(name, "wb", buffering=0) as file:
                _copy(archive, file.fileno(), size)
    os.lseek(archive, 0, os.SEEK_SET)


def pack(archive: int, names: list[str]) -> dict[str, tuple[int, int]]:
    """Copy these files and folders into the archive. Returns the start and size of each file."""
    places = {}
    start = 0
    for name in regular_files(".", names):
        try:
            with open(name, "rb", buffering=0) as file:
                size = _copy(file.fileno(), archive, MAX_FILE_BYTES - start)
        except OSError:
            continue
        places[name] = start, size
        start += size
    return places


def regular_files(folder: str, wanted: Sequence[str]) -> list[str]:
    """List those of these names that are files, and the files below the others. No link counts."""
    names = list(wanted)
    found = []
    for name in names:
        try:
            mode = os.lstat(f"{folder}/{name}").st_mode
            if S_ISDIR(mode):
                inside = [f"{name}/{child}" for child in os.listdir(f"{folder}/{name}")]
                names += inside[: _MAX_FILES - len(names)]
            elif S_ISREG(mode):
                found.append(name)
        except OSError:
            continue
    return found


def _copy(source: int, target: int, most: int) -> int:
    copied = 0
    while chunk := os.read(source, min(_CHUNK, most - copied)):
        copied += len(chunk)
        while chunk:
            chunk = chunk[os.write(target, chunk) :]
    return copied
