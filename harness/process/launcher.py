"""The judge's end of one launcher."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple

from harness.data.blob import CHUNK, Blob, chunks
from harness.errors import HarnessError
from harness.launcher import rights, wire
from harness.launcher.descriptors import anonymous_file
from harness.process import boot
from harness.process.job import SHOWN_BYTES, Job, Protections, Run
from harness.process.worker import Ticket, Worker, WorkerPool
from harness.process.workspace import Workspace


class _Sent(NamedTuple):
    serial: int
    # The files in which the job's results come back.
    results: dict[str, int]

    def close(self) -> None:
        for descriptor in self.results.values():
            os.close(descriptor)


class Launcher(Worker):
    """Sends jobs to one launcher process, and reads its replies.

    Data travels in anonymous files, not pipes, since programs seek in and map their input. A
    program never gets the case's own file, which it could open again for writing.
    """

    def __init__(
        self,
        pool: WorkerPool,
        workspace: Workspace,
        setup: wire.Message,
        granted: Callable[[Protections], object],
    ) -> None:
        cancelled, self._cancel = os.pipe()
        super().__init__(pool, boot.launcher())
        rights.send(self._channel, setup, (cancelled, workspace.lifeline.fileno()))
        os.close(cancelled)
        self._granted = granted
        self._store = workspace.store
        self._greeted = False
        self._forks: bool | None = None
        self._serials = count(1)
        self._sent: deque[_Sent] = deque()
        self._interrupted = 0

    def can_serve(self, ticket: Ticket[Any]) -> bool:
        """Keep forks from other jobs: a waiting zygote would look like their child."""
        job = ticket.request
        forks = isinstance(job, Job) and job.fork is not None
        return ticket.pool is self.pool and self._forks in (None, forks)

    def _send(self, ticket: Ticket[Any]) -> None:
        job = ticket.request
        assert isinstance(job, Job)
        self._forks = job.fork is not None
        results = {"output": _file_of(())}
        if job.files or job.collect:
            results["archive"] = _file_of(job.files.values())
        serial = next(self._serials)
        self._sent.append(_Sent(serial, results))
        stdin = _file_of([job.stdin])
        message = vars(job) | {
            "serial": serial,
            "stdin": None,
            "files": {name: len(content) for name, content in job.files.items()},
            "streams": ["stdin", *results, *job.streams],
            "fork": job.fork and tuple(job.fork),
        }
        try:
            rights.send(self._channel, message, (stdin, *results.values(), *job.streams.values()))
        finally:
            os.close(stdin)

    def _on_greeting(self, greeting: wire.Message) -> None:
        self._greeted = True
        self._granted(Protections(**greeting))

    def _on_reply(self, ticket: Ticket[Any], reply: wire.Message) -> None:
        sent = self._sent.popleft()
        try:
            if reply.get("stopped") == "cancelled" or ticket.abandoned:
                return
            assert isinstance(ticket.request, Job)
            size = reply.get("output_bytes", 0)
            if size > ticket.request.output_bytes or reply.get("stopped"):
                size = min(size, SHOWN_BYTES)
            files = {
                name: self._read(sent.results["archive"], start, length)
                for name, (start, length) in reply.pop("files", {}).items()
            }
            stdout = self._read(sent.results["output"], 0, size)
            ticket.succeed(Run(stdout=stdout, files=files, crowded=ticket.crowded, **reply))
        finally:
            sent.close()

    def _read(self, descriptor: int, start: int, size: int) -> Blob:
        if size <= CHUNK:
            return os.pread(descriptor, size, start)

        def pieces() -> Iterator[bytes]:
            for at in range(0, size, CHUNK):
                yield os.pread(descriptor, min(CHUNK, size - at), start + at)

        return self._store.keep(pieces())

    def _on_death(self, ticket: Ticket[Any]) -> None:
        if not self._greeted:
            raise HarnessError("the launcher failed to start: try --no-sandbox")
        ticket.succeed(Run(error="the process that watched it was killed"))

    def interrupt_unwanted(self) -> None:
        # Ctrl-C may have come between taking a ticket and sending it.
        if not (self.tickets and self._sent and self.alive):
            return
        ticket = self.tickets[0]
        serial = self._sent[0].serial
        if (ticket.abandoned or ticket.in_the_way) and self._interrupted != serial:
            self._interrupted = serial
            with suppress(BrokenPipeError):
                os.write(self._cancel, serial.to_bytes(8))

    def watch(self) -> None:
        """A launcher keeps its programs to their limits."""

    def hang_up(self) -> None:
        super().hang_up()
        self.alive = False
        os.close(self._cancel)
        for sent in self._sent:
            sent.close()


def _file_of(contents: Iterable[Blob]) -> int:
    descriptor = anonymous_file()
    written = 0
    for content in contents:
        for chunk in [content] if isinstance(content, bytes) else chunks(content):
            while chunk:
                taken = os.pwrite(descriptor, chunk, written)
                written += taken
                chunk = chunk[taken:]
    return descriptor
