"""Asking a tool a short question, as the user's shell would: uncontained, with its variables."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

from harness.launcher.deadline import Deadline
from harness.process.trees import tree_of

_POLL_SECONDS = 0.25


def probe(argv: list[str], seconds: float) -> subprocess.CompletedProcess[str]:
    """Run a command. If it takes too long, end all that it started, and raise TimeoutError."""
    started = time.monotonic()
    deadline = Deadline(seconds)
    with subprocess.Popen(
        argv,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding=sys.getfilesystemencoding(),
        errors="surrogateescape",
        start_new_session=True,
    ) as process:
        tree = tree_of(process.pid)
        try:
            while True:
                with suppress(subprocess.TimeoutExpired):
                    out, err = process.communicate(timeout=_POLL_SECONDS)
                    return subprocess.CompletedProcess(argv, process.returncode, out, err)
                cpu, _, _, awake = tree.measure(sys.maxsize)
                stopped = deadline.check(time.monotonic() - started, cpu, awake)
                if stopped:
                    busy = ", but the machine is very busy" if stopped == "starved" else ""
                    raise TimeoutError(f"it gave no answer in {seconds:g} s{busy}")
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
