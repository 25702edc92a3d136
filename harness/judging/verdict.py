"""The one place where the facts of a run become a verdict."""

import re
from collections.abc import Iterable

from harness.data.blob import MIB
from harness.model.limits import MAX_FILE_MIB, Limits
from harness.model.rejection import Cause, Rejection
from harness.process.job import Run

_SIGNALS = {
    "SIGSEGV": Cause.SEGMENTATION_FAULT,
    "SIGFPE": Cause.ARITHMETIC_FAULT,
    "SIGABRT": Cause.ABORTED,
}


def reject_run(run: Run, limits: Limits, out_of_memory: Iterable[str]) -> Rejection | None:
    """Return why a run fails, or None if it was clean and its output is to decide.

    `out_of_memory` are patterns for what the program's runtime prints when memory is refused.
    """
    killer = run.killer if run.exit_code else ""
    if run.error or run.stopped == "starved":
        return Cause.NOT_RUN.rejection(ending=run.ending)
    # Size decides, because Java and Node.js exit with 0 when their writes fail.
    if run.output_bytes > limits.output_mib * MIB:
        return Cause.OUTPUT_SIZE.rejection(mib=limits.output_mib)
    if run.memory_kib > limits.memory_mib * 1024:
        return Cause.MEMORY_USED.rejection(mib=limits.memory_mib)
    if run.stopped == "cpu" or run.cpu_seconds > limits.seconds or killer == "SIGXCPU":
        return Cause.CPU_TIME.rejection(seconds=limits.seconds)
    if run.stopped == "wall":
        return Cause.WAITING.rejection(seconds=run.wall_seconds)
    if run.stopped == "deadlock":
        return Cause.DEADLOCK.rejection()
    if run.succeeded:
        return None
    stderr = run.stderr.decode(errors="replace")
    if any(re.search(pattern, stderr) for pattern in out_of_memory):
        return Cause.MEMORY_REFUSED.rejection(mib=limits.memory_mib)
    if killer == "SIGXFSZ":
        return Cause.FILE_SIZE.rejection(mib=MAX_FILE_MIB)
    if run.exited:
        return Cause.EXIT_CODE.rejection(code=run.exit_code)
    return _SIGNALS.get(killer, Cause.KILLED).rejection(ending=run.ending)
