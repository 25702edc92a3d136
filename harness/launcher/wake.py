"""Waiting on descriptors. select(2) cannot take one numbered 1024 or more, so this polls."""

import os
from select import POLLIN, POLLOUT, poll


def readable(
    descriptors: list[int], seconds: float | None, stalled: list[int] | tuple[()] = ()
) -> list[int]:
    """Wait for descriptors that can be read or have been hung up on, this long or for ever.

    A `stalled` one counts as soon as it can be written to.
    """
    poller = poll()
    for descriptor in descriptors:
        poller.register(descriptor, POLLIN)
    for descriptor in stalled:
        poller.register(descriptor, POLLOUT)
    return [ready for ready, _ in poller.poll(None if seconds is None else seconds * 1000)]


def is_cancelled(cancel: int, serial: int) -> bool:
    """Read the readable pipe, and say whether it cancels this job. Its end cancels any job."""
    return int.from_bytes(os.read(cancel, 8)) in (0, serial)
