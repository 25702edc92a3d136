"""Starting a worker's process. This imports little, so that one can boot while the rest loads."""

import _socket
import os
from collections.abc import Sequence
from subprocess import DEVNULL
from typing import Any

from harness import system

_BOOT = "import sys; sys.path.append(sys.argv.pop()); from launcher.start import main; main()"
_HOME = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))

Connected = tuple[_socket.socket, system.Group]
_spares: list[Connected] = []


def connect(
    options: Sequence[str], others: Sequence[_socket.socket], rest: Sequence[str], **streams: Any
) -> Connected:
    """Start a Python. Its arguments are its end of a channel, the other sockets, and the `rest`."""
    ours, theirs = system.socket_pair()
    try:
        return ours, system.start_python(options, [theirs, *others], rest, **streams)
    finally:
        theirs.close()


def launcher() -> Connected:
    """Start a launcher. It waits to be told how to contain itself, or for its channel to close."""
    if _spares:
        return _spares.pop()
    return connect(["-I", "-S", "-c", _BOOT], [], [_HOME], stdin=DEVNULL, stdout=DEVNULL)


def start_early() -> None:
    if system.HAS_LAUNCHER:
        _spares.append(launcher())
