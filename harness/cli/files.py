"""Files named on the command line, where - is standard input or output."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from harness.core.errors import UsageError
from harness.core.model import MAX_FILE_MIB, MIB


def label(name: str) -> str:
    return "<stdin>" if name == "-" else name


def read_file(name: str) -> bytes:
    try:
        with open(sys.stdin.fileno() if name == "-" else name, "rb", closefd=name != "-") as file:
            data = file.read(MAX_FILE_MIB * MIB + 1)
    except OSError as error:
        raise UsageError(f"cannot read {name}: {error.strerror}") from None
    if len(data) > MAX_FILE_MIB * MIB:
        raise UsageError(f"{label(name)} is over the limit of {MAX_FILE_MIB} MiB for an input")
    return data


def require_writable(outputs: Iterable[str | None], inputs: Iterable[str] = ()) -> None:
    """Refuse, before any work is done, a file that cannot be written or must not be."""
    taken = {os.path.realpath(name) for name in inputs if name != "-"}
    for name in outputs:
        if name is None:
            continue
        if (real := name if name == "-" else os.path.realpath(name)) in taken:
            raise UsageError(f"{name} is already an input or an output here: choose another file")
        taken.add(real)
        if name == "-" or Path(name).is_fifo():
            continue
        existed = os.path.lexists(name)
        try:
            open(name, "ab").close()
        except OSError as error:
            raise UsageError(f"cannot write {name}: {error.strerror}") from None
        if not existed:
            os.unlink(name)


def require_folder(folder: Path | None) -> None:
    """Refuse, before any work is done, a folder that could not be made or written to."""
    if folder:
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise UsageError(f"cannot write to {folder}: {nearest} is not a writable folder")


def write_file(name: str, text: str) -> None:
    if name == "-":
        sys.stdout.buffer.write(text.encode())
        return
    try:
        Path(name).write_bytes(text.encode())
    except OSError as error:
        raise UsageError(f"cannot write {name}: {error.strerror}") from None
