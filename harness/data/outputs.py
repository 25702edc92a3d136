"""Writing to a file that the user has named, where - is standard output."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

from harness.data import ownership
from harness.data.blob import write_whole
from harness.errors import UsageError

# Is given a sentence for each file that had to be moved out of the way.
Tell = Callable[[str], object]


def write_output(name: str, content: str | bytes, tell: Tell) -> None:
    """Write an output with its seal. What was there is kept, unless it is ours and unedited."""
    data = content.encode() if isinstance(content, str) else content
    if name == "-":
        sys.stdout.buffer.write(data)
        return
    path = Path(name)
    try:
        if is_stream(path):
            # /dev/stdout may lead to a log, which must not be cut short.
            with path.open("ab") as stream:
                stream.write(data)
            return
        kept = ownership.make_room(path, ownership.standing_of(path))
        if kept:
            tell(ownership.kept_message(path, kept))
        if can_be_replaced(path):
            write_whole(path, ownership.sealed(data))
        else:
            path.write_bytes(ownership.sealed(data))
    except OSError as error:
        raise UsageError(f"cannot write {name}: {error.strerror}") from None


def is_stream(path: Path) -> bool:
    """Whether it is a device, a pipe or an open descriptor, which is written to as it is."""
    is_descriptor = os.path.abspath(path).startswith(("/dev/std", "/dev/fd/", "/proc/self/fd/"))
    return is_descriptor or path.is_fifo() or path.is_char_device()


def can_be_replaced(path: Path) -> bool:
    """Whether a new file may take its place."""
    return not is_stream(path) and os.access(path.resolve().parent, os.W_OK)


def require_folder(folder: Path | None) -> None:
    if folder:
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise UsageError(f"cannot write to {folder}: {nearest} is not a writable folder")
