"""Running a Python program as a fork of an interpreter that has already started.

A fork is watched as any program is, under the same limits. zygote.py is the interpreter's side.
"""

from __future__ import annotations

import _socket
import marshal
import os
from struct import pack, unpack
from time import monotonic

from . import processes
from .descriptors import anonymous_file
from .processes import SIGKILL, ProcessTree
from .wake import readable
from .watch import Watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .wire import Message

_BOOT = "exec(__import__('sys').argv.pop(), {})"
_START_SECONDS = 5
_MAX_ZYGOTES = 6
# To stop a fork is to lose its interpreter, so a run that may soon be over is left to finish.
_GRACE_SECONDS = 0.05
# The wait status, CPU seconds and peak KiB of a run, and whether it left a process behind.
_REPORT = "qdq?"


class _NoZygoteError(Exception):
    """The interpreter could not be started, or has died."""


class Zygote:
    """An interpreter that has loaded one program, and forks for each run of it."""

    def __init__(self, job: Message, source: str) -> None:
        script, modules = job["fork"]
        self.channel, theirs = _socket.socketpair(_socket.AF_UNIX, _socket.SOCK_SEQPACKET)
        # Python sets up its streams by the kind of file that it finds, so these are of that kind.
        blank = anonymous_file()
        errors, stderr = os.pipe()
        sources = (blank, blank, stderr, theirs.fileno())
        actions = [(os.POSIX_SPAWN_DUP2, source, target) for target, source in enumerate(sources)]
        argv = [*job["argv"][:script], "-c", _BOOT, source]
        try:
            pid = os.posix_spawn(
                argv[0], argv, job["environment"], file_actions=actions, setpgroup=0
            )
            theirs.close()
            self.tree = ProcessTree(root=pid)
            self.channel.send(marshal.dumps((os.fsencode(job["argv"][script]), modules), 2))
            if not readable([self.channel.fileno()], _START_SECONDS):
                raise _NoZygoteError
            _, self.start_seconds, self.start_kib, _ = self.report()
            # What an interpreter prints as it starts would be part of a fresh run's output.
            if os.fstat(blank).st_size or readable([errors], 0):
                raise _NoZygoteError
        finally:
            theirs.close()
            for descriptor in (blank, errors, stderr):
                os.close(descriptor)

    @property
    def has_report(self) -> bool:
        return bool(readable([self.channel.fileno()], 0))

    def report(self) -> tuple[int, float, int, bool]:
        message = self.channel.recv(64)
        if not message:
            raise _NoZygoteError
        return unpack(_REPORT, message)


class Forks:
    """The zygotes of one launcher."""

    def __init__(self, tree: ProcessTree, cancel: int) -> None:
        self._tree = tree
        self._cancel = cancel
        self._zygotes: dict[str, Zygote] = {}
        with open(os.path.join(os.path.dirname(__file__), "zygote.py"), encoding="ascii") as file:
            self._source = file.read()

    def run(self, job: Message, streams: dict[str, int]) -> Message:
        """Run a job as a fork. The reply says "unforked" if that cannot be done here."""
        if not (self._tree.sees_orphans and processes.available()):
            return {"stopped": "unforked"}
        try:
            zygote = self._zygote_for(job)
            return _Fork(job, streams, zygote, self._cancel, self._kill_all).run()
        except (_NoZygoteError, ConnectionError):
            self._kill_all()
            return {"stopped": "unforked"}

    def _zygote_for(self, job: Message) -> Zygote:
        command = job["argv"][: job["fork"][0] + 1]
        limits = job["memory_kib"], job["output_bytes"]
        key = repr((job["program"], command, job["environment"], limits))
        zygote = self._zygotes.get(key)
        # A report before a run means that the child that was waiting has been killed.
        if zygote and not zygote.has_report:
            return zygote
        if zygote or len(self._zygotes) >= _MAX_ZYGOTES:
            self._kill_all()
        self._zygotes[key] = Zygote(job, self._source)
        return self._zygotes[key]

    def _kill_all(self) -> None:
        for zygote in self._zygotes.values():
            zygote.channel.close()
        self._zygotes.clear()
        try:
            while True:
                self._tree.kill()
                os.waitpid(-1, 0)
        except ChildProcessError:
            return


class _Fork(Watch):
    """One run of a fork. It is the zygote's child, so the zygote reports its end."""

    def __init__(
        self,
        job: Message,
        streams: dict[str, int],
        zygote: Zygote,
        cancel: int,
        kill_all: Callable[[], None],
    ) -> None:
        super().__init__(job, streams, zygote.tree, cancel)
        self._zygote = zygote
        self._kill_all = kill_all
        self._unwanted = False

    def run(self) -> Message:
        reply = super().run()
        reply["forked"] = True
        reply["start_seconds"] = self._zygote.start_seconds
        reply["start_kib"] = self._zygote.start_kib
        return reply

    def _spawn(self, *streams: int) -> int:
        arguments = [os.fsencode(word) for word in self._job["argv"][self._job["fork"][0] :]]
        rights = (_socket.SOL_SOCKET, _socket.SCM_RIGHTS, pack("3i", *streams))
        self._zygote.channel.sendmsg([marshal.dumps(arguments, 2)], [rights])
        return 0

    def _exit_descriptors(self) -> list[int]:
        return [os.dup(self._zygote.channel.fileno())]

    def _is_cancelled(self, ready: list[int]) -> bool:
        self._unwanted |= super()._is_cancelled(ready)
        return self._unwanted and monotonic() - self._started > _GRACE_SECONDS

    def _reap(self, flags: int) -> bool:
        if not self._zygote.has_report:
            return True
        self._status, self._cpu, self._maxrss, left_a_process = self._zygote.report()
        return left_a_process

    def _end_everything(self) -> None:
        if self._children_left:
            self._kill_all()
        if self._status is None:
            self._status = SIGKILL

    def _memory_kib(self) -> int:
        return max(self._sampled_kib, self._maxrss)
