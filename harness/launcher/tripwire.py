"""Finding out whether a program crashed because the kernel refused it memory.

Linux refuses a request for more than the machine has. `malloc` then returns NULL, and the crash
that follows looks like any other. A second run under this filter dies of SIGSYS at the request.
"""

import ctypes
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from struct import pack

from .libc import PR_SET_NO_NEW_PRIVS, PR_SET_SECCOMP, prctl

# The audit code of each architecture, and its number for mmap.
_MMAP = {"x86_64": (0xC000003E, 9), "aarch64": (0xC00000B7, 222)}
_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
# Offsets into struct seccomp_data.
_NUMBER, _ARCHITECTURE, _LENGTH_HIGH, _PROTECTION, _FLAGS = 0, 4, 28, 32, 40
_PROT_WRITE, _MAP_NORESERVE = 0x2, 0x4000
_KILL, _ALLOW, _MODE_FILTER = 0x8000_0000, 0x7FFF_0000, 2


def spawn_armed(spawn: Callable[[], int]) -> int:
    """Spawn from a thread of its own, because a filter can never be taken off."""
    with ThreadPoolExecutor(1) as thread:
        thread.submit(_arm).exception()  # Where seccomp is withheld, the run just shows nothing.
        return thread.submit(spawn).result()


def _arm() -> None:
    architecture, mmap = _MMAP[os.uname().machine]
    machine_bytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    conditions = [
        (_ARCHITECTURE, _IF_EQUAL, architecture, True),
        (_NUMBER, _IF_EQUAL, mmap, True),
        (_LENGTH_HIGH, _IF_AT_LEAST, max(machine_bytes >> 32, 1), True),
        (_PROTECTION, _IF_ANY_BIT, _PROT_WRITE, True),
        (_FLAGS, _IF_ANY_BIT, _MAP_NORESERVE, False),
    ]
    steps = []
    for index, (offset, test, value, wanted) in enumerate(conditions):
        to_allow = 2 * (len(conditions) - index) - 1
        jumps = (0, to_allow) if wanted else (to_allow, 0)
        steps += [(_LOAD, 0, 0, offset), (test, *jumps, value)]
    steps += [(_RETURN, 0, 0, _KILL), (_RETURN, 0, 0, _ALLOW)]
    code = ctypes.create_string_buffer(b"".join(pack("HBBI", *step) for step in steps))
    prctl(PR_SET_NO_NEW_PRIVS, 1)
    prctl(PR_SET_SECCOMP, _MODE_FILTER, pack("HP", len(steps), ctypes.addressof(code)))
