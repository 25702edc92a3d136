"""One program that has been started, and what has been seen of it."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator
from functools import partial
from subprocess import PIPE
from time import monotonic
from typing import IO, TYPE_CHECKING, Any

from harness import system
from harness.launcher import MAX_TASKS, STDERR_KEPT
from harness.launcher.deadline import Deadline

if TYPE_CHECKING:
    from harness.launcher.wire import Message

POLL_SECONDS = 0.01
CHUNK = 1 << 16
# A process that has got away may hold a pipe open for ever.
_PATIENCE_SECONDS = 2


class Program:
    def __init__(self, job: Message, stdin: Any, stdout: Any) -> None:
        """The streams are given as to `subprocess.Popen`."""
        self._job = job
        system.limit_children(job["memory_kib"] * 1024, job["file_bytes"])
        self._started = monotonic()
        self.group = system.Group(
            job["argv"],
            cwd=job["folder"],
            env=job["environment"],
            bufsize=0,
            stdin=stdin,
            stdout=stdout,
            stderr=PIPE,
        )
        self._sampler = self.group.sampler()
        self._deadline = Deadline(job["wall_seconds"])
        self._cpu = 0.0
        self._memory_kib = 0
        self.is_awake = True
        self._stderr_head = self._stderr_tail = b""
        self._readers: list[threading.Thread] = []
        assert self.group.stderr is not None
        self.read_in_the_background(self.group.stderr, self._keep_errors)

    def read_in_the_background(
        self, pipe: IO[bytes], take: Callable[[Iterator[bytes]], object]
    ) -> None:
        def read() -> None:
            with pipe:
                take(iter(partial(pipe.read, CHUNK), b""))

        self._readers.append(threading.Thread(target=read, daemon=True))
        self._readers[-1].start()

    def _keep_errors(self, chunks: Iterator[bytes]) -> None:
        for chunk in chunks:
            room = STDERR_KEPT - len(self._stderr_head)
            self._stderr_head += chunk[:room]
            self._stderr_tail = (self._stderr_tail + chunk[room:])[-STDERR_KEPT:]
            while chunk and "echo" in self._job["streams"]:
                chunk = chunk[os.write(self._job["streams"]["echo"], chunk) :]

    def passed_limit(self, is_kept_waiting: bool = False) -> str | None:
        """Take a sample, and return the reason to stop it, if there is one."""
        job = self._job
        self._cpu, memory_kib, tasks, self.is_awake = self._sampler.measure(job["memory_kib"])
        self._memory_kib = max(self._memory_kib, memory_kib)
        if memory_kib > job["memory_kib"]:
            return "memory"
        if self._cpu > job["cpu_seconds"]:
            return "cpu"
        if tasks > MAX_TASKS:
            return "tasks"
        elapsed = monotonic() - self._started
        return self._deadline.check(elapsed, self._cpu, self.is_awake or is_kept_waiting)

    def end(self, stopped: str | None) -> Message:
        """End all that is left of it, and return the facts of its run."""
        wall_seconds = monotonic() - self._started
        self._sampler.kill(searches=stopped is not None)
        self.group.kill_all()
        usage = self.group.usage()
        return {
            "exit_code": usage.exit_code,
            "stopped": stopped,
            "cpu_seconds": max(usage.cpu_seconds, self._cpu),
            "wall_seconds": wall_seconds,
            "memory_kib": max(usage.memory_kib, self._memory_kib),
        }

    def stderr(self) -> bytes:
        """Wait until all its pipes have been read, and return what it said."""
        for reader in self._readers:
            reader.join(_PATIENCE_SECONDS)
        return self._stderr_head + self._stderr_tail
