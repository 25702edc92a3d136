"""A launcher's life: contain itself as far as the system allows, serve, and clean up.

The first process stays outside as a keeper. Whether the judge is killed or the serving process
is, the keeper ends what is still running and removes the scratch folder.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _socket
import _thread
import os
import sys

from . import (
    MAX_BUILT_BYTES,
    MAX_FILE_BYTES,
    landlock,
    libc,
    namespaces,
    privileges,
    processes,
    rights,
    rlimits,
    wire,
)
from .scratch import empty
from .serve import Server
from .wake import readable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_SHARED_MEMORY = "/dev/shm"
_WITHHELD = 77


class Keeper:
    """The first process. Nothing is written to `lifeline`, so it ends only when the judge dies."""

    def __init__(self, channel: int) -> None:
        os.set_inheritable(channel, False)
        self._channel = _socket.socket(fileno=channel)
        self._setup, (self._cancel, self._lifeline) = rights.receive(self._channel)
        self._scratch: str = self._setup["scratch"]
        self._private = [self._scratch]

    def keep(self) -> int:
        # Python ignores two of these, and an ignored signal stays ignored in every descendant.
        for number in (_signal.SIGINT, _signal.SIGPIPE, _signal.SIGXFSZ, _signal.SIGCHLD):
            _signal.signal(number, _signal.SIG_DFL)
        _adopt_orphans()
        # There is no way back out of a half-made namespace, so the attempt has its own process.
        if not self._wanted("namespaces") or _in_child(self._serve_in_namespaces) == _WITHHELD:
            _in_child(self._serve_in_place)
        try:
            while os.waitpid(-1, os.WNOHANG):
                self._process_tree(False).kill()
        except ChildProcessError:
            pass
        self._clean_up()
        return 0

    def _clean_up(self) -> None:
        """Remove the scratch folder. If the judge was killed, try to remove its workspace too."""
        empty(self._scratch)
        try:
            os.rmdir(self._scratch)
            if readable([self._lifeline], 0):
                os.rmdir(os.path.dirname(self._scratch))
                empty(self._setup["workspace"])
                os.rmdir(self._setup["workspace"])
        except OSError:
            return

    def _wanted(self, feature: str) -> bool:
        return feature not in self._setup["disabled"]

    def _process_tree(self, own_namespace: bool) -> processes.ProcessTree:
        if own_namespace or (self._wanted("proc") and processes.available()):
            return processes.ProcessTree(own_namespace)
        sys.path += self._setup["sys_path"]
        from .portable import PortableTree

        return PortableTree()

    def _serve_in_namespaces(self) -> int:
        try:
            own_users = namespaces.enter()
        except OSError:
            return _WITHHELD
        # Before Linux 5.14, RLIMIT_NPROC counted the user's processes in every namespace.
        release = tuple(int(part) for part in os.uname().release.split(".")[:2] if part.isdigit())
        return _in_child(lambda: self._serve_as_init(own_users and release >= (5, 14)))

    def _serve_as_init(self, counted_alone: bool) -> int:
        """Serve as process 1, which ignores its descendants' signals, and takes them along."""
        if os.path.isdir(_SHARED_MEMORY) and not self._setup["needs_shared_memory"]:
            self._private.append(_SHARED_MEMORY)
        _volunteer_for_oom_killer()
        try:
            namespaces.hide(self._setup["hidden"], self._setup["spared"])
            max_bytes = 2 * MAX_BUILT_BYTES if self._setup["writable"] else 4 * MAX_FILE_BYTES
            namespaces.lay_out(self._private, max_bytes, self._setup["writable"])
        except OSError:
            return _WITHHELD
        return self._serve(True, counted_alone)

    def _serve_in_place(self) -> int:
        _adopt_orphans()
        _volunteer_for_oom_killer()
        return self._serve(False, False)

    def _serve(self, own_namespace: bool, counted_alone: bool) -> int:
        tree = self._process_tree(own_namespace)
        level = landlock.version() if self._wanted("landlock") else 0
        if self._setup["closed"] and not (own_namespace or level):
            return _WITHHELD
        if own_namespace or level:
            # What a compiler writes is kept, so it must belong to the user.
            counted_alone |= privileges.drop(change_user=not self._setup["writable"])
            libc.prctl(libc.PR_SET_NO_NEW_PRIVS, 1)
            libc.prctl(libc.PR_SET_DUMPABLE, 0)
        rlimits.set_once(counted_alone)

        def work() -> int:
            if level:
                self._restrict(own_namespace)
            features = {
                "namespaces": own_namespace,
                "landlock": level,
                "proc": tree.sees_orphans,
            }
            wire.send(self._channel, {"greeting": features})
            Server(self._cancel, self._private, tree).serve(self._channel)
            return 0

        # Landlock binds one thread. With the first thread outside, a program cannot signal it.
        _thread.start_new_thread(_exit_with, (work,))
        while True:
            _signal.pause()

    def _restrict(self, own_namespace: bool) -> None:
        """Apply Landlock. In a namespace, the mounts have already hidden all that must be."""
        setup = self._setup
        hidden = [] if own_namespace else [*setup["hidden"], os.path.dirname(self._scratch), "/dev"]
        is_closed = setup["closed"] and not own_namespace
        writable = [self._scratch, *setup["writable"]]
        if not is_closed:
            writable.append(_SHARED_MEMORY)
        landlock.restrict(writable, hidden, setup["spared"], hides_names=is_closed)


def _adopt_orphans() -> None:
    libc.prctl(libc.PR_SET_CHILD_SUBREAPER, 1)


def _volunteer_for_oom_killer() -> None:
    try:
        with open("/proc/self/oom_score_adj", "wb", buffering=0) as file:
            file.write(b"1000")
    except OSError:
        return


def _in_child(action: Callable[[], int]) -> int:
    """Do something in a child process, and return its exit code."""
    pid = os.fork()
    if pid == 0:
        _exit_with(action)
    _, status = os.waitpid(pid, 0)
    return os.waitstatus_to_exitcode(status)


def _exit_with(action: Callable[[], int]) -> None:
    code = 1
    try:
        code = action()
    except (ConnectionError, EOFError):
        pass  # The judge has gone.
    except Exception as error:
        os.write(2, f"harness launcher: {error!r}\n".encode())
    finally:
        os._exit(code)


def main() -> None:
    _exit_with(lambda: Keeper(int(sys.argv[1])).keep())
