"""Limits that the judge inherits from the user's shell, and cannot lift."""

import os
import resource
from resource import RLIM_INFINITY, getrlimit

from harness.data.blob import MIB
from harness.errors import UsageError
from harness.launcher import MAX_FILE_BYTES

# Two for each of its workers, busy or idle, and two for each request under way.
_DESCRIPTORS_A_JOB = 16
_SPARE_DESCRIPTORS = 64


def shortfalls(memory_mib: int) -> list[str]:
    """Return one sentence for each hard limit that could fail a right program."""
    needs = {
        resource.RLIMIT_STACK: ("stack", "s", memory_mib * MIB, "deep recursion may crash"),
        resource.RLIMIT_AS: ("address space", "v", 1 << 46, "Java, Node.js and Go may not start"),
        resource.RLIMIT_DATA: ("data", "d", 1 << 46, "Java, Node.js and Go may not start"),
        resource.RLIMIT_FSIZE: ("file size", "f", MAX_FILE_BYTES, "a long output may be cut"),
        resource.RLIMIT_CPU: ("CPU time", "t", 3600, "a slow program may be killed"),
    }
    found = []
    for limit, (name, flag, needed, harm) in needs.items():
        _, hard = getrlimit(limit)
        if hard != RLIM_INFINITY and hard < needed:
            amount = f"{hard} s" if limit == resource.RLIMIT_CPU else f"{hard / MIB:.4g} MiB"
            found.append(f"the inherited {name} limit is {amount} (ulimit -{flag}), so {harm}")
    return found


def most_jobs() -> int:
    """Return how many jobs the limit on open files allows."""
    soft = getrlimit(resource.RLIMIT_NOFILE)[0]
    if soft == RLIM_INFINITY:
        return 1 << 16
    free = soft - len(os.listdir("/dev/fd"))
    if free < _SPARE_DESCRIPTORS // 2:
        raise UsageError(f"only {free} more files can be opened: raise `ulimit -n` from {soft}")
    return max(1, (free - _SPARE_DESCRIPTORS) // _DESCRIPTORS_A_JOB)
