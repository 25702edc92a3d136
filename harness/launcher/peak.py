"""The peak memory of a child, from what wait4(2) says of it."""

import resource
import sys

_PAGE_KIB = resource.getpagesize() // 1024
_MAXRSS_PER_KIB = 1024 if sys.platform == "darwin" else 1
_COUNTER_SLACK_KIB = 512
# This process's own peak, when it was last asked for. It can only have grown.
_inherited_kib = 0


def peak_kib(maxrss: int, page_faults: int) -> int:
    """The kernel's figure for a child starts at its parent's size.

    Above that, the peak is exact. Below it, the page faults give a lower bound.
    """
    global _inherited_kib
    kib = maxrss // _MAXRSS_PER_KIB
    if kib > _inherited_kib + _COUNTER_SLACK_KIB:
        _inherited_kib = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // _MAXRSS_PER_KIB
    if kib > _inherited_kib + _COUNTER_SLACK_KIB:
        return kib
    return min(page_faults * _PAGE_KIB, kib)
