"""A real Dask scheduler and its workers, on loopback."""

import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

from distributed import Client


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Cluster:
    """With `unseen`, each worker has that folder covered, as if it were on another machine."""

    def __init__(self, folder, environment, unseen=None):
        self.folder, self._environment, self._unseen = Path(folder), dict(environment), unseen
        port = free_port()
        self.address, self.workers = f"tcp://127.0.0.1:{port}", {}
        self.scheduler = self._start(
            "scheduler", ["scheduler", "--port", port, "--dashboard-address", "127.0.0.1:0"]
        )
        self.client = Client(self.address, timeout=90, set_as_default=False)

    def _start(self, name, arguments, prefix=(), **variables):
        (home := self.folder / name).mkdir(parents=True)
        argv = [
            *prefix,
            sys.executable,
            "-m",
            "dask",
            *arguments,
            "--host",
            "127.0.0.1",
            "--no-dashboard",
        ]
        with (home / "log").open("w") as log:
            return subprocess.Popen(
                list(map(str, argv)),
                cwd=home,
                env=self._environment
                | {"HARNESS_CACHE": str(home / "cache"), "TMPDIR": str(home)}
                | variables,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def add(self, name, prefix=(), **variables):
        if self._unseen:
            cover = 'mount -t tmpfs none "$0" && exec "$@"'
            prefix = [
                "unshare",
                "-m" if os.getuid() == 0 else "-rm",
                "sh",
                "-c",
                cover,
                self._unseen,
                *prefix,
            ]
        arguments = [
            "worker",
            self.address,
            "--nthreads",
            1,
            "--no-nanny",
            "--name",
            name,
            "--dashboard-address",
            "127.0.0.1:0",
        ]
        self.workers[name] = self._start(name, arguments, prefix, **variables)

    def remove(self, name):
        process = self.workers.pop(name)
        process.kill()
        process.wait()

    def settle(self):
        wait_until(lambda: len(self.client.nthreads()) == len(self.workers))

    def close(self):
        self.client.close()
        for process in (*self.workers.values(), self.scheduler):
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
