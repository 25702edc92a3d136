"""Running a Python program as a fork of an interpreter that has already started.

Such a run is only ever a short cut. At the first sign of trouble everything is killed, the reply
says "wall", and the judge runs the program the ordinary way.
"""

from __future__ import annotations

import _socket
import marshal
import os
from errno import ENOTSUP
from struct import pack, unpack
from time import monotonic

from . import MAX_TASKS
from .census import Census
from .wake import is_cancelled, readable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .wire import Message

_BOOT = "exec(__import__('sys').argv.pop(), {})"
_POLL_SECONDS = 0.01
_START_SECONDS = 5
_MOST_ZYGOTES = 6
_MOST_STDERR = 1 << 16
# The exit status, CPU seconds and peak KiB of a run, and whether it left a process behind.
_REPORT = "qdq?"


class _Stop(Exception):
    """The run is not one that a fork can settle."""


class Forks:
    def __init__(self, census: Census, cancel: int) -> None:
        self._census, self._cancel = census, cancel
        # By program: the channel to its interpreter, and the CPU seconds and KiB of starting it.
        self._zygotes: dict[str, tuple[_socket.socket, float, int]] = {}
        with open(os.path.join(os.path.dirname(__file__), "zygote.py"), encoding="ascii") as file:
            self._source = file.read()

    def run(self, job: Message, stdin: int, output: int) -> Message:
        if not (self._census.sees_orphans and hasattr(os, "memfd_create")):
            raise OSError(ENOTSUP, "forked runs need Linux")
        stderr = os.memfd_create("harness")
        try:
            return self._run(job, stdin, output, stderr)
        except (_Stop, ConnectionError):
            self._kill_all()
            return {"stopped": "wall"}
        finally:
            os.close(stderr)

    def _run(self, job: Message, stdin: int, output: int, stderr: int) -> Message:
        script = job["fork"][0]
        key = repr(
            (job["argv"][: script + 1], job["environment"], job["memory_kib"], job["output_bytes"])
        )
        if key not in self._zygotes:
            self._start(key, job)
        channel, start_seconds, start_kib = self._zygotes[key]
        if readable([channel.fileno()], 0):
            raise _Stop  # The child that was waiting has been killed.
        started = monotonic()
        arguments = marshal.dumps([os.fsencode(word) for word in job["argv"][script:]], 2)
        rights = (_socket.SOL_SOCKET, _socket.SCM_RIGHTS, pack("3i", stdin, output, stderr))
        channel.sendmsg([arguments], [rights])
        status, cpu, peak_kib, strays = self._report(job, channel, job["wall_seconds"], output)
        size, said = os.fstat(output).st_size, os.pread(stderr, _MOST_STDERR, 0)
        if strays or len(said) == _MOST_STDERR:
            raise _Stop
        return {
            "exit_code": os.waitstatus_to_exitcode(status),
            "cpu_seconds": cpu,
            "wall_seconds": monotonic() - started,
            "memory_kib": peak_kib,
            "output_bytes": size,
            "reopened": os.lseek(output, 0, os.SEEK_CUR) != size,
            "stderr": said,
            "start_seconds": start_seconds,
            "start_kib": start_kib,
        }

    def _start(self, key: str, job: Message) -> None:
        if len(self._zygotes) >= _MOST_ZYGOTES:
            self._kill_all()
        script, modules = job["fork"]
        ours, theirs = _socket.socketpair(_socket.AF_UNIX, _socket.SOCK_SEQPACKET)
        self._zygotes[key] = ours, 0, 0
        # Python sets up its streams by the kind of file that it finds, so these are of that kind.
        blank = os.memfd_create("harness")
        sources = (blank, blank, blank, theirs.fileno())
        actions = [(os.POSIX_SPAWN_DUP2, source, target) for target, source in enumerate(sources)]
        argv = [*job["argv"][:script], "-c", _BOOT, self._source]
        try:
            os.posix_spawn(argv[0], argv, job["environment"], file_actions=actions, setpgroup=0)
            theirs.close()
            ours.send(marshal.dumps((os.fsencode(job["argv"][script]), modules), 2))
            _, seconds, kib, _ = self._report(job, ours, _START_SECONDS, blank)
            # What an interpreter prints as it starts would be part of a fresh run's output.
            if os.fstat(blank).st_size:
                raise _Stop
            self._zygotes[key] = ours, seconds, kib
        finally:
            theirs.close()
            os.close(blank)

    def _report(
        self, job: Message, channel: _socket.socket, seconds: float, output: int
    ) -> tuple[int, float, int, bool]:
        deadline = monotonic() + seconds
        while channel.fileno() not in (
            ready := readable([channel.fileno(), self._cancel], _POLL_SECONDS)
        ):
            # A run is soon over, so only the judge's hanging up is worth the interpreters' lives.
            if ready and is_cancelled(self._cancel, 0):
                raise _Stop
            _, memory_kib, tasks, _ = self._census.measure(job["memory_kib"])
            too_much = (
                memory_kib > job["memory_kib"] or os.fstat(output).st_size > job["output_bytes"]
            )
            if too_much or tasks > MAX_TASKS // 8 or monotonic() > deadline:
                raise _Stop
        if not (report := channel.recv(64)):
            raise _Stop
        return unpack(_REPORT, report)

    def _kill_all(self) -> None:
        while self._zygotes:
            self._zygotes.popitem()[1][0].close()
        try:
            while True:
                self._census.kill()
                os.waitpid(-1, 0)
        except ChildProcessError:
            return
