"""The resource limits that programs inherit from the launcher."""

import os
import resource
from resource import RLIM_INFINITY, getrlimit, setrlimit

from . import MAX_BUILT_BYTES, MAX_TASKS

_MACHINE_BYTES = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
# Where address space is bounded, this many stacks must fit in it.
_THREADS = 64


def set_once(counted_alone: bool) -> None:
    """Lift what the user's shell has lowered, as far as that can be undone, and bound the rest."""
    for limit in (resource.RLIMIT_AS, resource.RLIMIT_DATA, resource.RLIMIT_CPU):
        _set_soft(limit, getrlimit(limit)[1])
    _set_hard(resource.RLIMIT_CORE, 0)
    _set_hard(resource.RLIMIT_FSIZE, MAX_BUILT_BYTES)
    if counted_alone:
        _set_hard(resource.RLIMIT_NPROC, MAX_TASKS)


def set_for(memory_bytes: int, file_bytes: int) -> None:
    """Set the stack and file limits for a job. Deep recursion may use all the memory.

    Each new thread maps a stack of this same size, so it must be one that the kernel will grant.
    An unlimited stack would shrink those of threads.
    """
    stack = min(memory_bytes, _MACHINE_BYTES // 2)
    for limit in (resource.RLIMIT_AS, resource.RLIMIT_DATA):
        space, _ = getrlimit(limit)
        if space != RLIM_INFINITY:
            stack = min(stack, space // _THREADS)
    _set_soft(resource.RLIMIT_STACK, stack)
    _set_soft(resource.RLIMIT_FSIZE, file_bytes)


def _set_soft(limit: int, value: int) -> None:
    hard = getrlimit(limit)[1]
    try:
        setrlimit(limit, (value if hard == RLIM_INFINITY else min(value, hard), hard))
    except ValueError:
        return  # macOS refuses if the executable has a stack size of its own, as Python has.


def _set_hard(limit: int, value: int) -> None:
    hard = getrlimit(limit)[1]
    value = value if hard == RLIM_INFINITY else min(value, hard)
    setrlimit(limit, (value, value))
