"""Running one program to its end, or to one of its limits, and reporting the facts."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import os
from time import monotonic

from . import MAX_TASKS, STDERR_KEPT
from .deadline import Deadline
from .descriptors import exit_descriptor
from .peak import peak_kib
from .processes import SIGKILL, ProcessTree
from .wake import is_cancelled, readable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .wire import Message

_POLL_SECONDS = 0.01
_QUICK_SECONDS = 0.001
CHUNK = 1 << 16
# Naming them all saves the C library from asking the kernel about each one first.
_SIGNALS = _signal.valid_signals() - {_signal.SIGKILL, _signal.SIGSTOP}


class Watch:
    """One run. Subclasses watch a fork, and the two sides of an interaction."""

    def __init__(
        self, job: Message, streams: dict[str, int], tree: ProcessTree, cancel: int
    ) -> None:
        self._job = job
        self._streams = streams
        self._tree = tree
        self._cancel = cancel
        self._output = streams["output"]
        self._deadline = Deadline(job["wall_seconds"])
        # The program's wait status, once it has ended.
        self._status: int | None = None
        self._children_left = True
        # Figures from the kernel for the processes that have ended, and from samples for the rest.
        self._cpu = self._sampled_cpu = 0.0
        self._maxrss = self._page_faults = self._sampled_kib = 0
        self._output_bytes = 0
        self._stderr_head = self._stderr_tail = b""
        # How much has been read from the program's pipes since the last sample.
        self._drained = 0
        # Further descriptors to `_attend` to, when they can be read, or written to again.
        self._others: list[int] = []
        self._stalled: list[int] = []

    def run(self) -> Message:
        self._stderr, stderr = os.pipe()
        self._pipes = [self._stderr]
        ends = [stderr]
        stdin, stdout = self._standard_streams()
        if self._job["piped"]:
            ours, stdout = os.pipe()
            self._pipes.append(ours)
            ends.append(stdout)
        try:
            self._started = monotonic()
            self._pid = self._spawn(stdin, stdout, stderr)
            try:
                stopped = self._wait()
                wall = monotonic() - self._started
            finally:
                self._end_everything()
            self._ended(stopped)
            self._stalled = []
            while not self._overflowed() and self._drain(0):
                pass
        finally:
            for descriptor in (*self._pipes, *ends):
                os.close(descriptor)
        return {
            "exit_code": self._exit_code,
            "stopped": stopped,
            "cpu_seconds": max(self._cpu, self._sampled_cpu if stopped else 0),
            "wall_seconds": wall,
            "memory_kib": self._memory_kib(),
            "output_bytes": self._output_bytes,
            "reopened": os.lseek(self._output, 0, os.SEEK_CUR) != self._output_bytes,
            "stderr": self._stderr_head + self._stderr_tail,
        }

    @property
    def _exit_code(self) -> int:
        return os.waitstatus_to_exitcode(self._status or 0)

    def _standard_streams(self) -> tuple[int, int]:
        return self._streams["stdin"], self._streams.get("stdout", self._output)

    def _attend(self, ready: list[int]) -> str | None:
        """Deal with those of `_others` that are ready. Returns a reason to stop, if any."""
        return None

    def _ended(self, stopped: str | None) -> None:
        """Called once no process is left."""

    def _overflowed(self) -> bool:
        self._output_bytes = os.fstat(self._output).st_size
        return bool(self._output_bytes > self._job["output_bytes"])

    def _spawn(self, *streams: int) -> int:
        argv, environment = self._job["argv"], self._job["environment"]
        actions = [(os.POSIX_SPAWN_DUP2, source, target) for target, source in enumerate(streams)]

        def spawn() -> int:
            return os.posix_spawn(
                argv[0], argv, environment, file_actions=actions, setpgroup=0, setsigdef=_SIGNALS
            )

        if self._job["tripwire"]:
            from .tripwire import spawn_armed

            return spawn_armed(spawn)
        return spawn()

    def _wait(self) -> str | None:
        """Wait for the process, not for its pipes, which a child may hold open.

        Returns None if it ended by itself, and otherwise the reason to stop it.
        """
        exited = self._exit_descriptors()
        interval = _POLL_SECONDS if exited else _QUICK_SECONDS
        next_poll = self._started + _POLL_SECONDS
        try:
            # Most runs are over by then, and cost one wake-up instead of two.
            readable(exited, _QUICK_SECONDS)
            while True:
                self._children_left = self._reap(os.WNOHANG)
                if self._status is not None:
                    return None
                if self._overflowed():
                    return "output"
                if monotonic() >= next_poll:
                    exceeded = self._poll(monotonic() - self._started)
                    if exceeded:
                        return exceeded
                    next_poll = monotonic() + _POLL_SECONDS
                ready = self._drain(interval, self._cancel, *exited, *self._others)
                if self._is_cancelled(ready):
                    return "cancelled"
                reason = self._attend(ready)
                if reason:
                    return reason
        finally:
            for descriptor in exited:
                os.close(descriptor)

    def _exit_descriptors(self) -> list[int]:
        """Open a descriptor that turns readable when the program ends, if the system has such."""
        descriptor = exit_descriptor(self._pid)
        return [] if descriptor is None else [descriptor]

    def _is_cancelled(self, ready: list[int]) -> bool:
        return self._cancel in ready and is_cancelled(self._cancel, self._job["serial"])

    def _poll(self, elapsed: float) -> str | None:
        """Take a sample, and return the limit that is passed, if one is.

        Limits are polled because RLIMIT_AS and RLIMIT_DATA break the JVM, Node.js and Go.
        """
        job = self._job
        cpu, memory, tasks, awake = self._tree.measure(job["memory_kib"])
        self._sampled_cpu = self._cpu + cpu
        self._sampled_kib = max(self._sampled_kib, memory)
        if memory > job["memory_kib"]:
            return "memory"
        if self._sampled_cpu > job["cpu_seconds"]:
            return "cpu"
        if tasks > MAX_TASKS:
            return "tasks"
        # A program that has filled a pipe is waiting for this process, which may be starved too.
        blocked = self._drained >= CHUNK // 2
        self._drained = 0
        return self._idle(elapsed, awake or blocked)

    def _idle(self, elapsed: float, awake: bool) -> str | None:
        return self._deadline.check(elapsed, self._sampled_cpu, awake)

    def _drain(self, timeout: float, *others: int) -> list[int]:
        ready = readable([*self._pipes, *others], timeout, self._stalled)
        for pipe in self._pipes:
            if pipe in ready:
                self._keep(pipe, os.read(pipe, CHUNK))
        return ready

    def _keep(self, pipe: int, chunk: bytes) -> None:
        self._drained += len(chunk)
        if pipe == self._stderr:
            room = STDERR_KEPT - len(self._stderr_head)
            self._stderr_head += chunk[:room]
            self._stderr_tail = (self._stderr_tail + chunk[room:])[-STDERR_KEPT:]
            if "echo" in self._streams:
                _write_all(self._streams["echo"], chunk)
            return
        _write_all(self._output, chunk[: self._job["output_bytes"] + 1 - self._output_bytes])

    def _reap(self, flags: int) -> bool:
        """Collect ended processes, only one if `flags` lets it block. False if none is left."""
        while True:
            try:
                pid, status, usage = os.wait4(-1, flags)
            except ChildProcessError:
                return False
            if pid:
                self._cpu += usage.ru_utime + usage.ru_stime
                self._maxrss = max(self._maxrss, usage.ru_maxrss)
                if pid == self._pid:
                    self._status, self._page_faults = status, usage.ru_minflt
            if not pid or not flags:
                return True

    def _end_everything(self) -> None:
        if self._children_left or not self._tree.sees_orphans:
            try:
                os.killpg(self._pid, SIGKILL)
            except OSError:
                pass  # The group is empty: what is left has moved to another.
            self._tree.kill()
            while self._reap(0) and self._reap(os.WNOHANG):
                self._tree.kill()

    def _memory_kib(self) -> int:
        return max(self._sampled_kib, peak_kib(self._maxrss, self._page_faults))


def _write_all(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]
