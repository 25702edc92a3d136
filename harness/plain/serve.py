"""The worker's loop: take a job, or the two of a conversation, run it, reply."""

from __future__ import annotations

import _socket
import shutil
import sys
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from harness import system
from harness.launcher import wire
from harness.plain.batch import run_batch

if TYPE_CHECKING:
    from harness.launcher.wire import Message


def main() -> None:
    *sockets, workspace = sys.argv[1:]
    channel, cancel, lifeline = map(system.inherited_socket, sockets)
    with suppress(EOFError, ConnectionError):
        while True:
            request = wire.receive(channel)
            wire.send(channel, {"runs": _run(request, cancel)})
    # Nothing is written to this, so it ends only when the judge has been killed.
    if system.readable([lifeline.fileno()], 0):
        shutil.rmtree(workspace, ignore_errors=True)


def _run(request: Message, cancel: _socket.socket) -> list[Message]:
    is_cancelled = partial(_is_cancelled, cancel, request["serial"])
    jobs = request["jobs"]
    if len(jobs) == 2:
        from harness.plain.conversation import run_conversation

        return run_conversation(jobs, is_cancelled)
    try:
        return [run_batch(jobs[0], is_cancelled)]
    except OSError as error:
        return [{"errno": error.errno, "error": error.strerror}]


def _is_cancelled(cancel: _socket.socket, serial: int) -> bool:
    """The judge sends a job's serial number to have it given up. Hanging up cancels any job."""
    if not system.readable([cancel.fileno()], 0):
        return False
    try:
        return bool(wire.receive(cancel)["serial"] == serial)
    except EOFError:
        return True
