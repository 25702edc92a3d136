"""The launcher's loop: take a job, run it in an empty scratch folder, reply."""

from __future__ import annotations

import _socket
import os

from . import archive, rights, rlimits, wire
from .processes import ProcessTree
from .scratch import Cleaner
from .watch import Watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .forks import Forks
    from .wire import Message


class Server:
    """Runs jobs. The first private folder is the scratch folder.

    The judge writes a job's serial number to `cancel` to have it given up.
    """

    def __init__(self, cancel: int, private: list[str], tree: ProcessTree) -> None:
        self._cancel = cancel
        self._tree = tree
        self._scratch = private[0]
        self._cleaners = [Cleaner(folder, in_memory=tree.own_namespace) for folder in private]
        self._forks: Forks | None = None
        # These seldom change from one job to the next, and setting them takes system calls.
        self._in_scratch = False
        self._limits = 0, 0

    def serve(self, channel: _socket.socket) -> None:
        """Run jobs until the judge hangs up."""
        while True:
            try:
                job, descriptors = rights.receive(channel)
            except EOFError:
                return
            streams = dict(zip(job["streams"], descriptors, strict=True))
            try:
                self._prepare(job, streams)
                reply = self._run(job, streams)
                if job["collect"]:
                    reply["files"] = archive.pack(streams["archive"], job["collect"])
            except OSError as error:
                reply = {"errno": error.errno, "error": error.strerror}
            for descriptor in descriptors:
                os.close(descriptor)
            wire.send(channel, reply)
            for cleaner in self._cleaners:
                cleaner.clean()

    def _prepare(self, job: Message, streams: dict[str, int]) -> None:
        if job["folder"] or not self._in_scratch:
            os.chdir(job["folder"] or self._scratch)
            self._in_scratch = not job["folder"]
        job["environment"] = {"HOME": self._scratch, "TMPDIR": self._scratch} | job["environment"]
        limits = job["memory_kib"] * 1024, max(job["file_bytes"], job["output_bytes"] + 1)
        if limits != self._limits:
            rlimits.set_for(*limits)
            self._limits = limits
        for name, target in job["links"].items():
            os.symlink(target, name)
        if job["files"]:
            archive.unpack(streams["archive"], job["files"])

    def _run(self, job: Message, streams: dict[str, int]) -> Message:
        if job["fork"]:
            from .forks import Forks

            self._forks = self._forks or Forks(self._tree, self._cancel)
            return self._forks.run(job, streams)
        if job["side"]:
            from .interaction import SIDES

            return SIDES[job["side"]](job, streams, self._tree, self._cancel).run()
        return Watch(job, streams, self._tree, self._cancel).run()
