"""The judge's end of a scout: a program that stays started, and takes one input after another.

The shims in programs/scouts/ are the other end. A launcher runs one as a single long job, whose
standard input is a socket. A request is a size and the input. A reply is `_REPLY` and the output.
"""

from __future__ import annotations

import struct
from collections.abc import Hashable
from dataclasses import dataclass, replace
from time import monotonic
from typing import Any

from harness import system
from harness.launcher import wire
from harness.process.job import Job, Run
from harness.process.sandbox import Sandbox
from harness.process.worker import Request, Ticket, Worker
from harness.process.workspace import Workspace

_SIZE = struct.Struct(">I")
# Whether the run succeeded, its microseconds, its peak KiB, and the size of its output.
_REPLY = struct.Struct(">IIII")
MOST_BYTES = 1 << 20


@dataclass(eq=False, repr=False)
class Errand(Request[Run | None]):
    """One input for a scout. Its outcome is None if the scout has died."""

    data: bytes
    # After so many seconds the scout is stopped.
    patience: float

    @property
    def kind(self) -> Hashable:
        return "errand"


@dataclass(eq=False, repr=False)
class ScoutPool:
    """The scouts of one program."""

    sandbox: Sandbox
    job: Job

    def start(self, workspace: Workspace) -> Scout:
        return Scout(self, workspace)


class Scout(Worker):
    poll_seconds = 0.1

    def __init__(self, pool: ScoutPool, workspace: Workspace) -> None:
        ours, theirs = system.socket_pair()
        job = replace(pool.job, streams={"stdin": theirs.fileno()})
        self._life = Ticket(pool.sandbox, job, alone=False)
        self._launcher = pool.sandbox.start(workspace)
        self._launcher.send(self._life)
        theirs.close()
        super().__init__(pool, (ours, self._launcher.process))

    def _send(self, ticket: Ticket[Any]) -> None:
        errand = ticket.request
        assert isinstance(errand, Errand)
        self._post(_SIZE.pack(len(errand.data)) + errand.data)

    def _next_message(self) -> wire.Message:
        header = wire.exactly(self._channel, _REPLY.size)
        succeeded, microseconds, memory_kib, size = _REPLY.unpack(header)
        if size > MOST_BYTES:
            raise EOFError
        seconds = microseconds / 10**6
        run = Run(
            exit_code=0 if succeeded else 1,
            cpu_seconds=seconds,
            wall_seconds=seconds,
            memory_kib=memory_kib,
            output_bytes=size,
            stdout=wire.exactly(self._channel, size),
            scouted=True,
        )
        return {"run": run}

    def _on_reply(self, ticket: Ticket[Any], reply: wire.Message) -> None:
        ticket.succeed(reply["run"])

    def _on_death(self, ticket: Ticket[Any]) -> None:
        ticket.succeed(None)

    def interrupt_unwanted(self) -> None:
        """A new scout would cost more than the wait."""

    def watch(self) -> None:
        errand = self.tickets[0].request
        assert isinstance(errand, Errand)
        if monotonic() - self._started > errand.patience:
            self._life.abandon_unless_done()

    def hang_up(self) -> None:
        super().hang_up()
        self._launcher.hang_up()
