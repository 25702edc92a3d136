"""What a launcher is asked to do, and what it saw. Both are plain data."""

import signal
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from harness.data.blob import Blob
from harness.launcher import LANDLOCK_SIGNALS, MAX_FILE_BYTES
from harness.process.worker import Request

_SAID_BYTES = 1 << 20
# What is kept of an output that is too long, or was cut short.
SHOWN_BYTES = 1 << 16
# Why a launcher stopped a program. `_STOPS` says what each means.
Stop = Literal[
    "cpu",
    "wall",
    "memory",
    "output",
    "tasks",
    "starved",
    "deadlock",
    "peer",
    "flooded",
    "talkative",
    "unforked",
]


class ForkPlan(NamedTuple):
    """How to run a Python program as a fork of a started interpreter."""

    # Where in `argv` the script is.
    script: int
    # The modules to import before forking.
    modules: tuple[str, ...]


@dataclass(kw_only=True, eq=False)
class Job(Request["Run"]):
    argv: Sequence[str]
    environment: Mapping[str, str]
    cpu_seconds: float
    wall_seconds: float
    memory_kib: int
    output_bytes: int
    file_bytes: int = MAX_FILE_BYTES
    stdin: Blob = b""
    timed: bool = False
    # A number that is the same for all the runs of one program, and for no other.
    program: int = 0
    # Open files to use as "stdin" or "stdout", and one to "echo" standard error to.
    streams: Mapping[str, int] = field(default_factory=dict)
    # Where to run, if not in the scratch folder; what to put there; what to bring back from there.
    folder: str = ""
    files: Mapping[str, Blob] = field(default_factory=dict)
    links: Mapping[str, str] = field(default_factory=dict)
    collect: Sequence[str] = ()
    # Die of SIGSYS on asking for more memory than the machine has.
    tripwire: bool = False
    # Standard output is usually a file, since Node.js drops what a pipe has not taken at its exit.
    piped: bool = False
    fork: ForkPlan | None = None
    # For an interaction (see launcher/interaction.py): which side this is.
    side: Literal["solution", "interactor"] | None = None
    # The exit codes after which the other side may go on.
    good_exits: tuple[int, ...] = (0,)
    # How many turns to relay, and how much the solution may say in those.
    relay: int = 0
    peer_bytes: int = 0

    @property
    def kind(self) -> Hashable:
        return self.program or None


@dataclass(eq=False)
class Dialogue(Request[list["Run"]]):
    """The two jobs of an interaction, for a worker that runs both."""

    solution: Job
    interactor: Job


class Run(NamedTuple):
    """What a launcher saw. `exit_code` is negative for a signal; with `error`, nothing ran."""

    exit_code: int = 0
    stopped: Stop | None = None
    cpu_seconds: float = 0.0
    wall_seconds: float = 0.0
    memory_kib: int = 0
    output_bytes: int = 0
    # It opened /dev/stdout anew, which may have truncated what it wrote before.
    reopened: bool = False
    stdout: Blob = b""
    stderr: bytes = b""
    files: Mapping[str, Blob] = {}
    # Something else ran beside it.
    crowded: bool = False
    forked: bool = False
    # It is that of a scout, and so no failure may rest on it.
    scouted: bool = False
    # What starting the interpreter took, which the figures of a forked run leave out.
    start_seconds: float = 0.0
    start_kib: int = 0
    # Of an interactor: whether its input came to an end, and the last of what was relayed, each
    # piece with whether the solution said it.
    heard_the_end: bool = False
    conversation: Sequence[tuple[bool, bytes]] | None = None
    # Of a solution that was stuck: whether there was input waiting for it.
    left_unread: bool = False
    error: str | None = None
    errno: int = 0

    @property
    def succeeded(self) -> bool:
        return not (self.exit_code or self.stopped or self.error)

    @property
    def exited(self) -> bool:
        """Whether it ended by itself, with an exit code of any kind."""
        return not (self.stopped or self.error) and self.exit_code >= 0

    @property
    def killer(self) -> str:
        """The name of the signal that killed it, or else an empty one."""
        try:
            return signal.Signals(-self.exit_code).name
        except ValueError:
            return ""

    @property
    def said(self) -> str:
        """Both streams as one text, with stray bytes kept."""
        return (self.stdout[:_SAID_BYTES] + self.stderr).decode(errors="surrogateescape")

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


class Protections(NamedTuple):
    namespaces: bool
    landlock: int
    proc: bool

    @property
    def hides_files(self) -> bool:
        return self.namespaces or self.landlock > 0

    @property
    def guarantees(self) -> dict[str, bool]:
        """What a program might do, and whether it is kept from doing so."""
        return {
            "read the answers": self.hides_files,
            "write outside its scratch folder": self.hides_files,
            "write to /dev/shm, or change the mode of your files": self.namespaces,
            # Landlock refuses a plain connection, but not one by MPTCP or TCP Fast Open.
            "open a TCP connection": self.namespaces,
            "use the network in other ways": self.namespaces,
            "signal the judge": self.namespaces or self.landlock >= LANDLOCK_SIGNALS,
            "leave a process behind": self.proc,
        }

    @property
    def gaps(self) -> list[str]:
        return [action for action, prevented in self.guarantees.items() if not prevented]


_STOPS: dict[Stop, str] = {
    "cpu": "ran out of time",
    "wall": "ran out of time while waiting or sleeping",
    "memory": "ran out of memory",
    "output": "printed too much",
    "tasks": "started too many processes or threads",
    "starved": "was given up, because the machine is too busy to run it",
    "deadlock": "waited for the other side, which was waiting too",
    "peer": "was stopped, because the other side had failed",
    "flooded": "was stopped, because the other side printed too much",
    "talkative": "was stopped, to be run again without a relay",
    "unforked": "could not be forked",
}


def _signal_name(number: int) -> str:
    try:
        return f"{signal.Signals(number).name} ({signal.strsignal(number)})"
    except ValueError:
        return f"signal {number}"
