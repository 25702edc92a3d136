"""The launcher's loop: take a job, run it in an empty scratch folder, reply."""

from __future__ import annotations

import _socket
import os

from . import rlimits, wire
from .census import Census
from .scratch import empty
from .wake import readable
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
            if readable([cancel], 0):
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
    rlimits.set_for(job["memory_kib"] * 1024, max(job["file_bytes"], job["output_bytes"] + 1))
    for name, content in job["files"].items():
        os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
        with open(name, "wb") as file:
            file.write(content)
    for name, target in job["links"].items():
        os.symlink(target, name)


def _collect(name: str) -> bytes:
    if not os.path.isfile(name):
        return b""
    with open(name, "rb") as file:
        return file.read(_COLLECTED_BYTES)
