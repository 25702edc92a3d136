"""Files named on the command line, where - is standard input or output."""

import os
import sys
from pathlib import Path

from harness.data import ownership
from harness.data.blob import MIB, write_whole
from harness.errors import UsageError
from harness.model.limits import MAX_FILE_MIB
from harness.reports.console import Console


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


def write_file(name: str, content: str | bytes) -> None:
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
            Console(stderr=True).line(ownership.kept_message(path, kept))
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
