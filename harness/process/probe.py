"""Asking a tool a short question, as the user's shell would: uncontained, with its variables."""

import os
import subprocess
import sys
import time
from contextlib import suppress

from harness import system
from harness.launcher.deadline import Deadline
from harness.process.trees import tree_of

_POLL_SECONDS = 0.25


def probe(argv: list[str], seconds: float) -> subprocess.CompletedProcess[str]:
    """Run a command. If it takes too long, end all that it started, and raise TimeoutError."""
    started = time.monotonic()
    deadline = Deadline(seconds)
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    variables = os.environ | system.UTF8_VARIABLES
    with system.Group(argv, env=variables, stdin=subprocess.DEVNULL, **pipes) as process:
        tree = tree_of(process)
        try:
            while True:
                with suppress(subprocess.TimeoutExpired):
                    streams = process.communicate(timeout=_POLL_SECONDS)
                    out, err = (os.fsdecode(said).replace("\r\n", "\n") for said in streams)
                    return subprocess.CompletedProcess(argv, process.returncode, out, err)
                cpu, _, _, awake = tree.measure(sys.maxsize)
                stopped = deadline.check(time.monotonic() - started, cpu, awake)
                if stopped:
                    busy = ", but the machine is very busy" if stopped == "starved" else ""
                    raise TimeoutError(f"it gave no answer in {seconds:g} s{busy}")
        finally:
            if process.returncode is None:
                process.kill_all()
