"""The judge's end of a process that holds a setter's Python code, and calls its functions."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

from harness.data.blob import Blob, File
from harness.errors import HarnessError
from harness.launcher import census, wire
from harness.launcher.deadline import Deadline
from harness.model.limits import Limits
from harness.model.tools import Function
from harness.process.boot import connect
from harness.process.job import Run
from harness.process.worker import Order, Ticket, Worker
from harness.process.workspace import Workspace

_BOOT = (
    "import sys; sys.path[:] = sys.argv[5:]; del sys.argv[5:];"
    "from harness.formats.native.serve import main; main()"
)


class Reply(NamedTuple):
    """The `value`; or the ValueError that was raised; or another `error`; or how the host ended."""

    value: Any = None
    invalid: tuple[int, str] | None = None
    error: str = ""
    ending: str = ""
    # It changed something that later calls in the same process can see.
    stateful: bool = False
    # Its value came from its code and its input alone.
    pure: bool = False

    def require(self, function: Function, about: str) -> Any:
        """The value, or else an error that names the function and what it was working on."""
        if self.error:
            raise HarnessError(f"{self.error}, in {function.name} {about}".rstrip())
        if self.ending:
            cure = ": raise tool_limits in PROBLEM if it needs more" * ("ran out" in self.ending)
            raise function.blame(f"{function.name} {self.ending} {about}".rstrip() + cure)
        return self.value


@dataclass(frozen=True)
class Call(Order[Reply]):
    key: str
    limits: Limits
    data: Blob | None = None
    arguments: tuple[Any, ...] = ()

    @property
    def kind(self) -> Hashable:
        """Whatever the function, since the calls for one input follow each other closely."""
        return "call"


@dataclass(frozen=True, eq=False)
class Hosts:
    """The processes that serve one problem folder. Each imports it anew."""

    root: Path
    # Whether its code is part of harness, and so is not being edited.
    bundled: bool = False

    def start(self, workspace: Workspace) -> Host:
        return Host(self, workspace)


class Host(Worker):
    """It is not contained, since a setter's code may read and write what its user can."""

    poll_seconds = 0.1

    def __init__(self, hosts: Hosts, workspace: Workspace) -> None:
        arguments = [
            workspace.lifeline,
            hosts.root,
            int(hosts.bundled),
            *map(os.path.abspath, sys.path),
        ]
        argv = [sys.executable, "-P", "-u", "-c", _BOOT, "{channel}", *map(str, arguments)]
        # The order of a set is to be the same on every run, and no print may end up in a report.
        environment = os.environ | {"PYTHONHASHSEED": "0"}
        super().__init__(
            hosts, connect(argv, workspace.lifeline, stdout=2, environment=environment)
        )
        self._store = workspace.store
        self._census: census.Census | None = None
        # For the call under watch: its ticket, its deadline, and the time and CPU time so far.
        self._watched: tuple[Ticket[Any], Deadline, float, float] | None = None
        self._polled = 0.0
        self._stopped = Run()

    def _send(self, ticket: Ticket[Any]) -> None:
        call = ticket.order
        assert isinstance(call, Call)
        data = {"path": call.data.path} if isinstance(call.data, File) else {"data": call.data}
        message = {"key": call.key, "arguments": call.arguments, "spill": self._store.new_path()}
        wire.send(self._channel, message | data)

    def can_queue(self, ticket: Ticket[Any]) -> bool:
        """A large message would block the judge until the host came to read it."""
        call = ticket.order
        return (
            isinstance(call, Call) and len(call.data or b"") < 1 << 15 and super().can_queue(ticket)
        )

    def _on_reply(self, ticket: Ticket[Any], reply: wire.Message) -> None:
        if spilled := reply.pop("spilled", None):
            reply["value"] = self._store.adopt(spilled)
        ticket.succeed(Reply(**reply))

    def _on_death(self, ticket: Ticket[Any]) -> None:
        run = self._stopped if self._stopped.stopped else Run(exit_code=self._process.wait())
        ticket.succeed(Reply(ending=run.ending))

    def interrupt_unwanted(self) -> None:
        """A call is left to finish, since a new host would have to import everything again."""

    def watch(self) -> None:
        now, ticket = monotonic(), self.tickets[0]
        if now - max(self._started, self._polled) < self.poll_seconds:
            return
        assert isinstance(ticket.order, Call)
        self._polled, limits = now, ticket.order.limits
        self._census = self._census or census.of(self._process.pid)
        cpu, memory_kib, _, awake = self._census.measure(limits.memory_mib * 1024)
        if not self._watched or self._watched[0] is not ticket:
            self._watched = ticket, Deadline(limits.seconds), now, cpu
        _, deadline, since, cpu_before = self._watched
        if memory_kib > limits.memory_mib * 1024:
            self._stopped = Run(stopped="memory")
        elif stopped := deadline.check(now - since, cpu - cpu_before, awake):
            self._stopped = Run(stopped="starved" if stopped == "starved" else "cpu")
        if self._stopped.stopped or self.gone:
            self._kill()

    def _kill(self) -> None:
        """Its children go too: one that it forked would hold the channel open."""
        with suppress(OSError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def hang_up(self) -> None:
        super().hang_up()
        self._kill()
