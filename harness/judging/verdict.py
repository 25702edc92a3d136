"""The one place where the facts of a run become a verdict."""

import re
import signal
from collections.abc import Iterable

from harness.data.blob import MIB
from harness.model.limits import MAX_FILE_MIB, Limits
from harness.model.verdict import Verdict
from harness.process.job import Run

_CAUSES: dict[int, str] = {
    signal.SIGSEGV: "often an index out of bounds, a null pointer or endless recursion",
    signal.SIGFPE: "often a division by zero",
    signal.SIGABRT: "often a failed assertion or an uncaught exception",
}


def misconduct(
    run: Run, limits: Limits, out_of_memory: Iterable[str]
) -> tuple[Verdict, str] | None:
    """The verdict and its reason, or None if the run was clean and its output is to decide."""
    killer = -run.exit_code
    if run.error or run.stopped == "starved":
        return Verdict.JE, f"the program {run.ending}"
    # Size decides, because Java and Node.js exit with 0 when their writes fail.
    if run.output_bytes > limits.output_mib * MIB:
        return Verdict.OLE, f"the program printed more than {limits.output_mib} MiB"
    if run.memory_kib > limits.memory_mib * 1024:
        return Verdict.MLE, f"the program used more than {limits.memory_mib} MiB"
    if run.stopped == "cpu" or run.cpu_seconds > limits.seconds or killer == signal.SIGXCPU:
        return Verdict.TLE, f"the program used more than {limits.seconds:g} s of CPU time"
    if run.stopped == "wall":
        return (
            Verdict.TLE,
            f"the program was still waiting or asleep after {run.wall_seconds:.1f} s",
        )
    if run.stopped == "deadlock":
        return Verdict.TLE, "the program and the interactor were both waiting for the other"
    if run.succeeded:
        return None
    stderr = run.stderr.decode(errors="replace")
    if any(re.search(pattern, stderr) for pattern in out_of_memory):
        return Verdict.MLE, f"the program asked for more than its {limits.memory_mib} MiB"
    if killer == signal.SIGXFSZ:
        return Verdict.OLE, f"the program wrote a file of more than {MAX_FILE_MIB} MiB"
    cause = f": {_CAUSES[killer]}" if killer in _CAUSES else ""
    return Verdict.RTE, f"the program {run.ending}{cause}"
