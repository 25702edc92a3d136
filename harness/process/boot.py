"""Starting a launcher's process. This imports little, so that one can boot while the rest loads."""

import _socket
import os
import subprocess
import sys

_BOOT = "import sys; sys.path.append(sys.argv.pop()); from launcher.start import main; main()"
_HOME = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))

Connected = tuple[_socket.socket, subprocess.Popen[bytes]]
_spares: list[Connected] = []


def connect(
    argv: list[str], *descriptors: int, stdout: int, environment: dict[str, str] | None = None
) -> Connected:
    """Start a process, with the number of its end of a channel in place of "{channel}"."""
    ours, theirs = _socket.socketpair()
    try:
        return ours, subprocess.Popen(
            [str(theirs.fileno()) if word == "{channel}" else word for word in argv],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            pass_fds=(theirs.fileno(), *descriptors),
            # Ctrl-C must reach the judge alone, which then stops things in order.
            start_new_session=True,
        )
    finally:
        theirs.close()


def launcher() -> Connected:
    """Start a launcher. It waits to be told how to contain itself, or for its channel to close."""
    if _spares:
        return _spares.pop()
    return connect(
        [sys.executable, "-I", "-S", "-c", _BOOT, "{channel}", _HOME], stdout=subprocess.DEVNULL
    )


def start_early() -> None:
    _spares.append(launcher())
