"""Limits that the judge inherits from the user's shell, and cannot lift."""

from harness import system
from harness.data.blob import MIB
from harness.errors import UsageError
from harness.launcher import MAX_FILE_BYTES

# Two for each of its workers, busy or idle, and two for each request under way.
_DESCRIPTORS_A_JOB = 16
_SPARE_DESCRIPTORS = 64


def shortfalls(memory_mib: int) -> list[str]:
    """Return one sentence for each hard limit that could fail a right program."""
    needs = {
        "s": ("stack", memory_mib * MIB, "deep recursion may crash"),
        "v": ("address space", 1 << 46, "Java, Node.js and Go may not start"),
        "d": ("data", 1 << 46, "Java, Node.js and Go may not start"),
        "f": ("file size", MAX_FILE_BYTES, "a long output may be cut"),
        "t": ("CPU time", 3600, "a slow program may be killed"),
    }
    found = []
    for flag, hard in system.hard_limits().items():
        name, needed, harm = needs[flag]
        if hard < needed:
            amount = f"{hard} s" if flag == "t" else f"{hard / MIB:.4g} MiB"
            found.append(f"the inherited {name} limit is {amount} (ulimit -{flag}), so {harm}")
    return found


def most_jobs() -> int:
    """Return how many jobs the limit on open files allows."""
    limit = system.open_file_limit()
    if limit is None:
        return 1 << 16
    most, in_use = limit
    free = most - in_use
    if free < _SPARE_DESCRIPTORS // 2:
        raise UsageError(f"only {free} more files can be opened: raise `ulimit -n` from {most}")
    return max(1, (free - _SPARE_DESCRIPTORS) // _DESCRIPTORS_A_JOB)
