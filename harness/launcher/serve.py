"""The launcher's loop: take a job, run it in an empty scratch folder, reply."""

from __future__ import annotations

import _socket
import os
import resource
from select import select

from . import wire
from .census import Census
from .watch import Watch

_COLLECTED_BYTES = 1 << 12


def serve(channel: _socket.socket, cancel: int, private: list[str], census: Census) -> None:
    """Run jobs until the judge hangs up. The first private folder is the scratch folder.

    While `cancel` is readable, as it also is once the judge has died, every job is given up.
    """
    scratch = private[0]
    while True:
        try:
            job, (stdin, output) = wire.receive(channel)
        except EOFError:
            return
        try:
            if select([cancel], [], [], 0)[0]:
                reply: wire.Message = {"stopped": "cancelled"}
            else:
                _prepare(job, scratch)
                reply = Watch(job, output, census, cancel).run(stdin)
                reply["collected"] = b"".join(map(_collect, job["collect"]))
        except OSError as error:
            reply = {"errno": error.errno, "error": error.strerror}
        os.close(stdin)
        os.close(output)
        wire.send(channel, reply)
        for folder in private:
            empty(folder)


def _prepare(job: wire.Message, scratch: str) -> None:
    os.chdir(job["folder"] or scratch)
    job["environment"] = {"HOME": scratch, "TMPDIR": scratch} | job["environment"]
    for name, content in job["files"].items():
        os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
        with open(name, "wb") as file:
            file.write(content)
    # Deep recursion may use all the memory. An unlimited stack would shrink those of threads.
    hard = resource.getrlimit(resource.RLIMIT_STACK)[1]
    stack = job["memory_kib"] * 1024
    if hard != resource.RLIM_INFINITY:
        stack = min(stack, hard)
    try:
        resource.setrlimit(resource.RLIMIT_STACK, (stack, hard))
    except ValueError:
        return  # macOS lets only the main thread change it, and only within its first size.


def _collect(name: str) -> bytes:
    if not os.path.isfile(name):
        return b""
    with open(name, "rb") as file:
        return file.read(_COLLECTED_BYTES)


def empty(folder: str) -> None:
    try:
        if not os.listdir(folder) and os.access(folder, os.W_OK):
            return
    except OSError:
        pass
    # These cope with locked and absurdly deep folders, which shutil.rmtree does not.
    script = 'exec 2>/dev/null; chmod -R u+rwx "$0"; find "$0" -mindepth 1 -delete'
    path = {"PATH": os.environ.get("PATH", "") + os.pathsep + os.defpath}
    os.waitpid(os.posix_spawn("/bin/sh", ["sh", "-c", script, folder], path), 0)
