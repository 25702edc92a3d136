"""Stopping a block of a spec's code that runs away, while its line can still be named."""

from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from harness import system
from harness.spec.check.running import Endless
from harness.spec.syntax.code import FILE_NAME

_MAX_SECONDS, _MAX_GIB = 10, 2
_SECONDS_BETWEEN_LOOKS = 0.1


@contextmanager
def stopping_endless_code() -> Iterator[None]:
    """It goes by CPU time, so that a busy machine makes no difference."""
    running: FrameType | None = None
    seconds = 0.0

    def look(_: int, frame: FrameType | None) -> None:
        nonlocal running, seconds
        block = _outermost_of_the_spec(frame)
        seconds = seconds + _SECONDS_BETWEEN_LOOKS if block is running else 0
        running = block
        if block and seconds >= _MAX_SECONDS:
            raise Endless(f"it ran for {_MAX_SECONDS} s at a stretch")
        if block and _resident_bytes() > _MAX_GIB << 30:
            raise Endless(f"it took over {_MAX_GIB} GiB of memory")

    with system.cpu_timer(_SECONDS_BETWEEN_LOOKS, look):
        yield


def _resident_bytes() -> int:
    import psutil

    return psutil.Process().memory_info().rss


def _outermost_of_the_spec(frame: FrameType | None) -> FrameType | None:
    found = None
    while frame:
        if frame.f_code.co_filename == FILE_NAME:
            found = frame
        frame = frame.f_back
    return found
