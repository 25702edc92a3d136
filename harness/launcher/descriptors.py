"""Descriptors that Linux has, though a Python may not wrap them.

Python wraps a call only if the C library that it was built against had it. conda-forge and others
build against an old one, so their Pythons lack both of these on the newest kernel.
"""

import os

_MFD_CLOEXEC = 1
# Calls that were added since Linux 5.1 have one number on all but Alpha and MIPS.
_SYS_PIDFD_OPEN = 434


def anonymous_file() -> int:
    """Open an empty file with no name. In memory, a sandbox can open it again as /dev/stdin."""
    try:
        return _memory_file()
    except (AttributeError, OSError):
        import tempfile

        descriptor, path = tempfile.mkstemp()
        os.unlink(path)
        return descriptor


def _memory_file() -> int:
    if hasattr(os, "memfd_create"):
        return os.memfd_create("harness")
    from . import libc

    return libc.call("memfd_create", b"harness", _MFD_CLOEXEC)


def exit_descriptor(pid: int) -> int | None:
    """Open a descriptor that turns readable when a process ends. None if the system has none."""
    try:
        if hasattr(os, "pidfd_open"):
            return os.pidfd_open(pid)
        from . import libc

        return libc.call("syscall", _SYS_PIDFD_OPEN, pid, 0)
    except OSError:
        return None
