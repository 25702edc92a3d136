"""Files for a job, and from it. However many there are, they travel end to end in one."""

import os
from stat import S_ISDIR, S_ISREG

from . import MAX_FILE_BYTES

_CHUNK = 1 << 16
_MOST_FILES = 1000


def unpack(parcel: int, sizes: dict[str, int]) -> None:
    """A name that ends in a slash is a folder."""
    for name, size in sizes.items():
        if "/" in name:
            os.makedirs(os.path.dirname(name), exist_ok=True)
        if not name.endswith("/"):
            with open(name, "wb", buffering=0) as file:
                _copy(parcel, file.fileno(), size)
    os.lseek(parcel, 0, os.SEEK_SET)


def pack(parcel: int, names: list[str]) -> dict[str, tuple[int, int]]:
    """The start and size of each of these files, and of those in these folders. Links stay."""
    places, names, start = {}, list(names), 0
    for name in names:
        try:
            status = os.lstat(name)
            if S_ISDIR(status.st_mode):
                names += [f"{name}/{each}" for each in os.listdir(name)][: _MOST_FILES - len(names)]
            elif S_ISREG(status.st_mode):
                with open(name, "rb", buffering=0) as file:
                    size = _copy(file.fileno(), parcel, MAX_FILE_BYTES - start)
                places[name], start = (start, size), start + size
        except OSError:
            continue
    return places


def _copy(source: int, target: int, most: int) -> int:
    copied = 0
    while chunk := os.read(source, min(_CHUNK, most - copied)):
        copied += len(chunk)
        while chunk:
            chunk = chunk[os.write(target, chunk) :]
    return copied
