"""Stopping a block of a spec's code that does not end, while its line can still be named."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from harness.spec.check.running import Endless
from harness.spec.syntax.code import FILE_NAME

_MAX_SECONDS = 10


@contextmanager
def stopping_endless_code() -> Iterator[None]:
    """Look once in each second of CPU time, so that a busy machine makes no difference."""
    running: FrameType | None = None
    seconds = 0

    def look(_: int, frame: FrameType | None) -> None:
        nonlocal running, seconds
        block = _outermost_of_the_spec(frame)
        seconds = seconds + 1 if block is running else 1
        running = block
        if block and seconds >= _MAX_SECONDS:
            raise Endless(f"it ran for {_MAX_SECONDS} s at a stretch")

    signal.signal(signal.SIGPROF, look)
    signal.setitimer(signal.ITIMER_PROF, 1, 1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _outermost_of_the_spec(frame: FrameType | None) -> FrameType | None:
    found = None
    while frame:
        if frame.f_code.co_filename == FILE_NAME:
            found = frame
        frame = frame.f_back
    return found
