"""What a launcher is asked to do, and what it saw. Both are plain data."""

import signal
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from harness.launcher import MAX_FILE_BYTES


@dataclass(frozen=True, kw_only=True)
class Job:
    argv: Sequence[str]
    environment: Mapping[str, str]
    cpu_seconds: float
    wall_seconds: float
    memory_kib: int
    output_bytes: int
    file_bytes: int = MAX_FILE_BYTES
    stdin: bytes = b""
    # Where to run, if not in the scratch folder; files to put there; files to read afterwards.
    folder: str = ""
    files: Mapping[str, bytes] = field(default_factory=dict)
    links: Mapping[str, str] = field(default_factory=dict)
    collect: Sequence[str] = ()
    # Die of SIGSYS on asking for more memory than the machine has.
    tripwire: bool = False
    # Standard output is a file, since Node.js drops what a pipe has not taken when it exits.
    piped: bool = False


@dataclass(frozen=True, kw_only=True)
class Run:
    """`exit_code` is negative for a signal. `error` is set if the program could not be run."""

    exit_code: int = 0
    stopped: Literal["cpu", "wall", "memory", "output", "tasks", "starved"] | None = None
    cpu_seconds: float = 0.0
    wall_seconds: float = 0.0
    memory_kib: int = 0
    output_bytes: int = 0
    # It opened /dev/stdout anew, which may have truncated what it wrote before.
    reopened: bool = False
    stdout: bytes = b""
    stderr: bytes = b""
    collected: bytes = b""
    error: str = ""
    errno: int = 0

    @property
    def succeeded(self) -> bool:
        return not (self.exit_code or self.stopped or self.error)

    @property
    def said(self) -> str:
        """Both streams as one text, with stray bytes kept."""
        return (self.stdout + self.stderr).decode(errors="surrogateescape")

    @property
    def ending(self) -> str:
        """How the program ended, as the predicate of a sentence."""
        if self.error:
            return f"could not be run: {self.error}"
        if self.stopped:
            return _STOPS[self.stopped]
        if self.exit_code >= 0:
            return f"exited with code {self.exit_code}"
        return f"was killed by {_signal_name(-self.exit_code)}"


_STOPS = {
    "cpu": "ran out of time",
    "wall": "ran out of time while waiting or sleeping",
    "memory": "ran out of memory",
    "output": "printed too much",
    "tasks": "started too many processes or threads",
    "starved": "was given up, because the machine is too busy to run it",
}


def _signal_name(number: int) -> str:
    try:
        return f"{signal.Signals(number).name} ({signal.strsignal(number)})"
    except ValueError:
        return f"signal {number}"
