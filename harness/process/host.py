"""The judge's end of a process that holds a setter's Python code, and calls its functions."""

from __future__ import annotations

import os
import pickle
import sys
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import DEVNULL
from time import monotonic
from typing import Any, NamedTuple

from harness import system
from harness.data.blob import Blob, File
from harness.launcher import wire
from harness.launcher.deadline import Deadline
from harness.model.limits import Limits
from harness.model.questions import Question
from harness.process.boot import connect
from harness.process.job import Run, Stop
from harness.process.trees import Tree, tree_of
from harness.process.worker import Request, Ticket, Worker
from harness.process.workspace import Workspace

_BOOT = (
    "import sys; sys.path[:] = sys.argv[7:]; del sys.argv[7:];"
    "from harness.formats.native.serve import main; main()"
)
_UNWANTED_SECONDS = 0.5


class Reply(NamedTuple):
    """What came of a call: a packed `value`, an exception, or the `death` of the host."""

    value: Blob | None = None
    exception: str | None = None
    # The line and the message, if the exception was a ValueError.
    invalid: tuple[int, str] | None = None
    death: Run | None = None
    # It changed something that later calls in the same process can see.
    stateful: bool = False
    # What the host has read so far, if that was asked for and is all that the value depends on.
    dependencies: list[tuple[str, str, str]] | None = None


@dataclass(eq=False, repr=False)
class Call(Request[Reply]):
    question: Question[Any]
    limits: Limits
    data: Blob = b""
    arguments: tuple[Any, ...] = ()
    lists_dependencies: bool = False
    files: Mapping[str, Blob] = field(default_factory=dict)

    @property
    def kind(self) -> Hashable:
        """The same for every function, since the calls for one input follow each other closely."""
        return "call"


@dataclass(eq=False, repr=False)
class HostPool:
    """Processes that serve one problem folder. Each imports its code anew."""

    root: Path
    # Bytecode goes by size and whole seconds, so it is only for code that nobody is editing.
    writes_bytecode: bool = False
    # A setter's functions may read and write what their user can. A spec alone has no need to.
    is_contained: bool = False

    def start(self, workspace: Workspace) -> Host:
        return Host(self, workspace)


class _WatchedCall(NamedTuple):
    ticket: Ticket[Any]
    deadline: Deadline
    # The time and the host's CPU time when the watch began.
    since: float
    cpu_before: float


def _as_sent(data: Blob) -> bytes | str:
    return data.path if isinstance(data, File) else data


class Host(Worker):
    poll_seconds = 0.1

    def __init__(self, pool: HostPool, workspace: Workspace) -> None:
        search_path = map(os.path.abspath, sys.path)
        scratch = workspace.hidden_folder()
        flags = int(pool.writes_bytecode), int(pool.is_contained)
        rest = list(map(str, (pool.root, scratch, *flags, *search_path)))
        # The order of a set is to be the same on every run, and no print may end up in a report.
        environment = os.environ | system.UTF8_VARIABLES | {"PYTHONHASHSEED": "0"}
        streams = {"stdin": DEVNULL, "stdout": 2, "stderr": 2, "env": environment}
        options = "-P", "-u", "-c", _BOOT
        super().__init__(pool, connect(options, [workspace.lifeline], rest, **streams))
        self._store = workspace.store
        self._tree: Tree | None = None
        self._watched: _WatchedCall | None = None
        self._polled = 0.0
        self._stopped: Stop | None = None

    def _send(self, ticket: Ticket[Any]) -> None:
        call = ticket.request
        assert isinstance(call, Call)
        message: wire.Message = {
            "question": pickle.dumps(call.question),
            "arguments": call.arguments,
            "lists_dependencies": call.lists_dependencies,
            "spill": self._store.new_path(),
            "data": _as_sent(call.data),
            "files": {name: _as_sent(data) for name, data in call.files.items()},
        }
        self._post(wire.packet_of(message))

    def _on_reply(self, ticket: Ticket[Any], reply: wire.Message) -> None:
        if "spilled" in reply:
            reply["value"] = self._store.adopt(reply.pop("spilled"))
        ticket.succeed(Reply(**reply))

    def _on_death(self, ticket: Ticket[Any]) -> None:
        ticket.succeed(Reply(death=Run(stopped=self._stopped, exit_code=self.process.wait())))

    def interrupt_unwanted(self) -> None:
        """A new host would have to import everything again, so `watch` waits a little first."""

    def watch(self) -> None:
        now = monotonic()
        if now - max(self._started, self._polled) < self.poll_seconds:
            return
        self._polled = now
        ticket = self.tickets[0]
        assert isinstance(ticket.request, Call)
        limits = ticket.request.limits
        self._tree = self._tree or tree_of(self.process)
        cpu, memory_kib, _, awake = self._tree.measure(limits.memory_mib * 1024)
        if self._watched is None or self._watched.ticket is not ticket:
            self._watched = _WatchedCall(ticket, Deadline(limits.seconds), now, cpu)
        watched = self._watched
        overdue = watched.deadline.check(now - watched.since, cpu - watched.cpu_before, awake)
        if memory_kib > limits.memory_mib * 1024:
            self._stopped = "memory"
        elif overdue:
            self._stopped = "starved" if overdue == "starved" else "cpu"
        is_in_vain = ticket.abandoned and now - self._started > _UNWANTED_SECONDS
        if self._stopped or self.gone or is_in_vain:
            self._kill()

    def _kill(self) -> None:
        """Kill it with its children, since one that it forked would hold the channel open."""
        self.process.kill_all()

    def hang_up(self) -> None:
        super().hang_up()
        self._kill()
