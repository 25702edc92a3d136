"""The judge's end of one launcher."""

import os
import socket
import subprocess
import sys
import tempfile
from collections import deque
from pathlib import Path

from harness import launcher
from harness.core.errors import HarnessError
from harness.launcher import wire
from harness.process.job import Job, Run
from harness.process.sandbox import Protections, Sandbox
from harness.process.workspace import Workspace

_BOOT = "import sys; sys.path.append(sys.argv.pop()); from launcher.start import main; main()"
_SHOWN_BYTES = 1 << 16


class Ticket:
    """One job on its way. Its output waits in a file, outside the judge's memory, until needed."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.reply: wire.Message | None = None
        self.output: int | None = None

    def collect(self) -> Run:
        assert self.reply is not None
        assert self.output is not None
        size = self.reply.get("output_bytes", 0)
        if size > self.job.output_bytes or self.reply.get("stopped"):
            size = min(size, _SHOWN_BYTES)
        stdout = os.pread(self.output, size, 0)
        self.discard()
        return Run(stdout=stdout, **self.reply)

    def discard(self) -> None:
        if self.output is not None:
            os.close(self.output)
            self.output = None


class Worker:
    def __init__(self, sandbox: Sandbox, workspace: Workspace, cancel: int) -> None:
        self.tickets: deque[Ticket] = deque()
        self.protections: Protections | None = None
        self.alive = True
        needed = (*sandbox.needed, *sandbox.writable, str(workspace.root))
        setup = {
            "disabled": sandbox.disabled_features(),
            "hidden": sandbox.hidden,
            "spared": sandbox.spared,
            "workspace": str(workspace.root),
            "writable": sandbox.writable,
            "needs_shared_memory": any(path.startswith("/dev/shm/") for path in needed),
            "sys_path": [path for path in sys.path if os.path.isabs(path)],
        }
        setup["scratch"] = tempfile.mkdtemp(dir=workspace.scratch)
        self._channel, theirs = socket.socketpair()
        with theirs:
            descriptors = (theirs.fileno(), cancel, workspace.lifeline)
            home = str(Path(launcher.__file__).parents[1])
            self._process = subprocess.Popen(
                [sys.executable, "-I", "-S", "-c", _BOOT, *map(str, descriptors), home],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=descriptors,
                # Ctrl-C must reach the judge alone, which then stops things in order.
                start_new_session=True,
            )
        wire.send(self._channel, setup)

    def fileno(self) -> int:
        return self._channel.fileno()

    def send(self, ticket: Ticket) -> None:
        # Files, not pipes: programs seek in and map their input, and some never read it.
        stdin = _anonymous_file(ticket.job.stdin)
        try:
            ticket.output = _anonymous_file(b"")
            self.tickets.append(ticket)
            wire.send(self._channel, vars(ticket.job) | {"stdin": None}, (stdin, ticket.output))
        except ConnectionError:
            return  # `receive` finds out that the launcher has died.
        finally:
            os.close(stdin)

    def receive(self) -> None:
        """Take one message: first the launcher's greeting, then the reply to each ticket."""
        try:
            message = wire.receive(self._channel)[0]
        except EOFError:
            if self.protections is None:
                raise HarnessError("the launcher failed to start: try --no-sandbox") from None
            self.alive = False
            message = {"error": "the process that watched it was killed"}
        if self.protections is None:
            self.protections = Protections(**message)
        elif message.get("stopped") == "cancelled":
            self.tickets.popleft().discard()
        else:
            self.tickets.popleft().reply = message
        while self.tickets and not self.alive:
            self.tickets.pop().discard()

    def hang_up(self) -> None:
        self._channel.close()

    def wait(self) -> None:
        self._process.wait()


def _anonymous_file(content: bytes) -> int:
    if hasattr(os, "memfd_create"):
        descriptor = os.memfd_create("harness")
    else:
        descriptor, path = tempfile.mkstemp()
        os.unlink(path)
    written = 0
    while written < len(content):
        written += os.pwrite(descriptor, memoryview(content)[written:], written)
    return descriptor
