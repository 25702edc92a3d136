"""The judge's end of one launcher."""

from __future__ import annotations

import os
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from typing import TYPE_CHECKING, Any

from harness.data.blob import CHUNK, Blob, chunks
from harness.errors import HarnessError
from harness.launcher import wire
from harness.process import boot
from harness.process.job import Job, Protections, Run
from harness.process.worker import Ticket, Worker
from harness.process.workspace import Workspace

if TYPE_CHECKING:
    from harness.process.sandbox import Sandbox

_SHOWN_BYTES = 1 << 16


class Launcher(Worker):
    """Data travels in anonymous files, not pipes, since programs seek in and map their input.

    A program never gets the case's own file, which it could open again for writing.
    """

    def __init__(self, sandbox: Sandbox, workspace: Workspace) -> None:
        setup = sandbox.setup(workspace)
        cancelled, self._cancel = os.pipe()
        super().__init__(sandbox, boot.launcher())
        wire.send(self._channel, setup, (cancelled, workspace.lifeline))
        os.close(cancelled)
        self._sandbox, self._store = sandbox, workspace.store
        self._greeted = False
        self._forks: bool | None = None
        self._serials = count(1)
        # For each ticket: its serial number, and the files that its results come back in.
        self._sent: deque[tuple[int, list[int]]] = deque()
        self._interrupted = 0

    def can_serve(self, ticket: Ticket[Any]) -> bool:
        """One that keeps interpreters waiting could not tell them from a program's children."""
        job = ticket.order
        forks = isinstance(job, Job) and job.fork is not None
        return ticket.crew is self.crew and self._forks in (None, forks)

    def _send(self, ticket: Ticket[Any]) -> None:
        job = ticket.order
        assert isinstance(job, Job)
        self._forks = job.fork is not None
        serial, results = next(self._serials), [_anonymous_file(())]
        self._sent.append((serial, results))
        if job.files or job.collect:
            results.append(_anonymous_file(job.files.values()))
        sizes = {name: len(content) for name, content in job.files.items()}
        stdin = _anonymous_file([job.stdin])
        try:
            message = vars(job) | {"stdin": None, "files": sizes, "serial": serial}
            message["streams"] = ["stdin", *("output", "parcel")[: len(results)], *job.streams]
            wire.send(self._channel, message, (stdin, *results, *job.streams.values()))
        finally:
            os.close(stdin)

    def _on_greeting(self, greeting: wire.Message) -> None:
        self._greeted = True
        self._sandbox.granted(Protections(**greeting))

    def _on_reply(self, ticket: Ticket[Any], reply: wire.Message) -> None:
        _, results = self._sent.popleft()
        try:
            if reply.get("stopped") == "cancelled" or ticket.abandoned:
                return
            assert isinstance(ticket.order, Job)
            size = reply.get("output_bytes", 0)
            if size > ticket.order.output_bytes or reply.get("stopped"):
                size = min(size, _SHOWN_BYTES)
            places = reply.pop("files", {})
            files = {name: self._read(results[1], *place) for name, place in places.items()}
            stdout = self._read(results[0], 0, size)
            ticket.succeed(Run(stdout=stdout, files=files, crowded=ticket.crowded, **reply))
        finally:
            for descriptor in results:
                os.close(descriptor)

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
        unwanted = self.tickets and (self.tickets[0].abandoned or self.tickets[0].in_the_way)
        if unwanted and self.alive and self._interrupted != self._sent[0][0]:
            self._interrupted = self._sent[0][0]
            with suppress(BrokenPipeError):
                os.write(self._cancel, self._interrupted.to_bytes(8))

    def watch(self) -> None:
        """A launcher keeps its programs to their limits."""

    def hang_up(self) -> None:
        super().hang_up()
        self.alive = False
        os.close(self._cancel)
        for _, results in self._sent:
            for descriptor in results:
                os.close(descriptor)


def _anonymous_file(contents: Iterable[Blob]) -> int:
    if hasattr(os, "memfd_create"):
        descriptor = os.memfd_create("harness")
    else:
        descriptor, path = tempfile.mkstemp()
        os.unlink(path)
    written = 0
    for content in contents:
        for chunk in [content] if isinstance(content, bytes) else chunks(content):
            while chunk:
                taken = os.pwrite(descriptor, chunk, written)
                written, chunk = written + taken, chunk[taken:]
    return descriptor
