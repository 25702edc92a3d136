"""Linux and macOS."""

from __future__ import annotations

import _socket
import os
import shlex
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from types import FrameType
from typing import TYPE_CHECKING, Any

from harness.launcher.wake import readable
from harness.system.usage import Usage

if TYPE_CHECKING:
    from harness.launcher.samples import Sampler

__all__ = [
    "IDLE_COMMAND",
    "INHERITED_VARIABLES",
    "PRINTS_CRLF",
    "UTF8_VARIABLES",
    "Group",
    "can_run_from",
    "confine",
    "core_count",
    "cpu_timer",
    "end_own_group",
    "hard_limits",
    "inherited_socket",
    "is_a_file_name",
    "joined",
    "limit_children",
    "locked",
    "open_file_limit",
    "read_at",
    "readable",
    "shell",
    "short_name",
    "socket_pair",
    "start_python",
    "uninterrupted",
    "words_of",
]

IDLE_COMMAND = ("/bin/sh", "-c", ":")
# What no program can do without.
INHERITED_VARIABLES = ("PATH", "LD_LIBRARY_PATH")
# What makes Python use UTF-8.
UTF8_VARIABLES: dict[str, str] = {}
PRINTS_CRLF = False
words_of = shlex.split


def joined(words: Sequence[str]) -> str:
    """Quote a command so that it can be pasted, even if a word cannot be shown as it is."""
    return " ".join(
        shlex.quote(word) if word.isprintable() else _dollar_quote(word) for word in words
    )


def _dollar_quote(word: str) -> str:
    spelled = ""
    for character in word:
        if character.isprintable() and character not in "\\'":
            spelled += character
        else:
            spelled += "".join(f"\\x{byte:02x}" for byte in os.fsencode(character))
    return f"$'{spelled}'"


def shell() -> str | None:
    return "/bin/sh"


def socket_pair() -> tuple[_socket.socket, _socket.socket]:
    return _socket.socketpair()


class Group(subprocess.Popen[bytes]):
    """A process and what it starts. Ctrl-C does not reach it."""

    def __init__(self, argv: Sequence[str], **options: Any) -> None:
        super().__init__(argv, start_new_session=True, **options)
        self._reaper: threading.Thread | None = None
        self._usage = Usage(0, 0, 0)

    def kill_all(self) -> None:
        # macOS says EPERM, and not ESRCH, of a group that has only zombies.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)

    def sampler(self) -> Sampler:
        from harness.launcher.samples import Sampler

        return Sampler(self.pid)

    def has_ended(self, within: float | None) -> bool:
        """Wait for its first process. Use this or `wait`, and not both."""
        if self._reaper is None:
            self._reaper = threading.Thread(target=self._reap, daemon=True)
            self._reaper.start()
        self._reaper.join(within)
        return not self._reaper.is_alive()

    def _reap(self) -> None:
        from harness.launcher.peak import peak_kib

        _, status, usage = os.wait4(self.pid, 0)
        self.returncode = os.waitstatus_to_exitcode(status)
        memory_kib = peak_kib(usage.ru_maxrss, usage.ru_minflt)
        self._usage = Usage(self.returncode, usage.ru_utime + usage.ru_stime, memory_kib)

    def usage(self) -> Usage:
        self.has_ended(None)
        return self._usage


def start_python(
    options: Sequence[str], sockets: Sequence[_socket.socket], rest: Sequence[str], **streams: Any
) -> Group:
    """Start this Python. Between the other arguments it gets a word for each of the sockets."""
    numbers = [one.fileno() for one in sockets]
    return Group([sys.executable, *options, *map(str, numbers), *rest], pass_fds=numbers, **streams)


def inherited_socket(word: str) -> _socket.socket:
    os.set_inheritable(int(word), False)
    return _socket.socket(fileno=int(word))


def end_own_group() -> None:
    os.killpg(0, signal.SIGKILL)


def limit_children(memory_bytes: int, file_bytes: int) -> None:
    from harness.launcher import rlimits

    rlimits.set_once(counted_alone=False)
    rlimits.set_for(memory_bytes, file_bytes)


def confine(writable: str) -> None:
    """Keep this process from changing other files, and from TCP and signals, if the system can."""
    if sys.platform == "linux":
        from harness.launcher import landlock, libc

        if landlock.version():
            libc.prctl(libc.PR_SET_NO_NEW_PRIVS, 1)
            landlock.restrict([writable], [], [], hides_names=False)


def hard_limits() -> dict[str, int]:
    """Return those that are set, by their letter for `ulimit`."""
    import resource

    limits = {
        "v": resource.RLIMIT_AS,
        "d": resource.RLIMIT_DATA,
        "f": resource.RLIMIT_FSIZE,
        "t": resource.RLIMIT_CPU,
    }
    # macOS always bounds this one, and so a program's stack is set as it is linked.
    if sys.platform != "darwin":
        limits = {"s": resource.RLIMIT_STACK, **limits}
    hard = {letter: resource.getrlimit(limit)[1] for letter, limit in limits.items()}
    return {letter: value for letter, value in hard.items() if value != resource.RLIM_INFINITY}


def open_file_limit() -> tuple[int, int] | None:
    """Return how many files may be open, and how many are."""
    import resource

    soft, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return None if soft == resource.RLIM_INFINITY else (soft, len(os.listdir("/dev/fd")))


def core_count() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def can_run_from(folder: str) -> bool:
    return not os.statvfs(folder).f_flag & getattr(os, "ST_NOEXEC", 0)


def is_a_file_name(name: str) -> bool:
    return True


def short_name(folder: str) -> str:
    """Return another name for a folder, in ASCII, if the system keeps one."""
    return folder


def read_at(path: str, start: int, size: int) -> bytes:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        return os.pread(descriptor, size, start)
    finally:
        os.close(descriptor)


@contextmanager
def locked(folder: os.PathLike[str]) -> Iterator[None]:
    """Keep other runs of harness from writing into a folder."""
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        # Some network file systems cannot lock a folder.
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Make Ctrl-C and similar signals wait until the block is over."""
    before = signal.pthread_sigmask(
        signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}
    )
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def cpu_timer(seconds: float, handler: Callable[[int, FrameType | None], None]) -> Iterator[None]:
    """Call a handler, as for a signal, each time that this process has used so much more CPU."""
    signal.signal(signal.SIGPROF, handler)
    signal.setitimer(signal.ITIMER_PROF, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
