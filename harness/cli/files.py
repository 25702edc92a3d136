"""Files named on the command line, where - is standard input or output."""

import sys

from harness.data.blob import MIB
from harness.data.outputs import write_output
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
    write_output(name, content, Console(stderr=True).line)
