"""What a system can tell of a program that has ended."""

from typing import NamedTuple


class Usage(NamedTuple):
    # It is negative for a signal, or for a crash that would be one on Linux.
    exit_code: int
    cpu_seconds: float
    # It may fall short of the peak, and samples must then make up for that.
    memory_kib: int
