"""The launcher's loop: take a job, run it in an empty scratch folder, reply."""

from __future__ import annotations

import _socket
import os

from . import archive, rlimits, wire
from .census import Census
from .scratch import Cleaner
from .watch import Watch


def serve(channel: _socket.socket, cancel: int, private: list[str], census: Census) -> None:
    """Run jobs until the judge hangs up. The first private folder is the scratch folder.

    The judge writes a job's serial number to `cancel` to have it given up.
    """
    scratch, forks, limits = private[0], None, None
    in_scratch = False
    cleaners = [Cleaner(folder, in_memory=census.own_namespace) for folder in private]
    while True:
        try:
            job, descriptors = wire.receive(channel)
        except EOFError:
            return
        streams = dict(zip(job["streams"], descriptors, strict=True))
        try:
            if job["folder"] or not in_scratch:
                os.chdir(job["folder"] or scratch)
                in_scratch = not job["folder"]
            job["environment"] = {"HOME": scratch, "TMPDIR": scratch} | job["environment"]
            wanted = job["memory_kib"] * 1024, max(job["file_bytes"], job["output_bytes"] + 1)
            if limits != wanted:
                rlimits.set_for(*(limits := wanted))
            for name, target in job["links"].items():
                os.symlink(target, name)
            if job["files"]:
                archive.unpack(streams["parcel"], job["files"])
            if job["fork"]:
                from .forks import Forks

                forks = forks or Forks(census, cancel)
                reply = forks.run(job, streams["stdin"], streams["output"])
            elif job["side"]:
                from .interaction import SIDES

                reply = SIDES[job["side"]](job, streams, census, cancel).run()
            else:
                reply = Watch(job, streams, census, cancel).run()
            if job["collect"]:
                reply["files"] = archive.pack(streams["parcel"], job["collect"])
        except OSError as error:
            reply = {"errno": error.errno, "error": error.strerror}
        for descriptor in descriptors:
            os.close(descriptor)
        wire.send(channel, reply)
        for cleaner in cleaners:
            cleaner.clean()
