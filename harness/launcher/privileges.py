"""Giving up the powers with which a program could undo its containment."""

import ctypes
import os
from struct import pack, unpack_from

from .libc import PR_CAP_AMBIENT, PR_SET_SECUREBITS, call, prctl

_CAP_DAC_OVERRIDE = 1
_CAPABILITIES_V3 = 0x20080522
_AMBIENT_RAISE = 2
# SECBIT_NOROOT and SECBIT_NO_SETUID_FIXUP, both locked: user 0 is no longer special.
_PLAIN_ROOT = 0b1111
_UNUSED_IDS = 0x7000_0000


def drop(change_user: bool) -> bool:
    """Drop every capability. True if the process now has a user id all to itself.

    Root keeps the right to ignore file modes, or an interpreter in a home folder would be out of
    reach; read-only mounts and Landlock still stop its writes. It changes its id because
    RLIMIT_NPROC does not bind user 0.
    """
    header = ctypes.create_string_buffer(pack("Ii", _CAPABILITIES_V3, 0))
    sets = ctypes.create_string_buffer(24)
    call("capget", header, sets)
    effective, permitted = unpack_from("2I", sets.raw)
    kept = permitted & 1 << _CAP_DAC_OVERRIDE if os.geteuid() == 0 else 0
    has_own_id = False
    if kept:
        try:
            call("capset", header, pack("6I", effective, permitted, kept, 0, 0, 0))
            prctl(PR_CAP_AMBIENT, _AMBIENT_RAISE, _CAP_DAC_OVERRIDE)
            prctl(PR_SET_SECUREBITS, _PLAIN_ROOT)
            if change_user:
                os.setuid(_UNUSED_IDS + int.from_bytes(os.urandom(3)))
                has_own_id = True
        except OSError:
            pass  # Containers withhold some of these. The launcher still bounds the processes.
    call("capset", header, pack("6I", kept, kept, kept, 0, 0, 0))
    return has_own_id
