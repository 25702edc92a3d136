"""Files named on the command line, where - is standard input or output."""

import os
import sys
from pathlib import Path

from harness.data.blob import MIB, write_whole
from harness.errors import UsageError
from harness.model.limits import MAX_FILE_MIB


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


def write_file(name: str, text: str) -> None:
    if name == "-":
        sys.stdout.buffer.write(text.encode())
        return
    try:
        if can_be_replaced(Path(name)):
            write_whole(name, text.encode())
        else:
            Path(name).write_bytes(text.encode())
    except OSError as error:
        raise UsageError(f"cannot write {name}: {error.strerror}") from None


def can_be_replaced(path: Path) -> bool:
    """Whether a new file may take its place. A device or a pipe must be written to as it is."""
    is_special = str(path).startswith(("/dev/std", "/dev/fd/")) or (
        path.exists() and not path.is_file()
    )
    return not is_special and os.access(path.resolve().parent, os.W_OK)
