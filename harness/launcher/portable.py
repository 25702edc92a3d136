"""The process tree on a Linux whose /proc does not list children."""

from .processes import POLLING, ProcessTree
from .samples import Sampler


class PortableTree(ProcessTree):
    sees_orphans = False

    def __init__(self) -> None:
        super().__init__()
        self._sampler = Sampler()

    def measure(self, memory_limit_kib: int) -> tuple[float, int, int, bool]:
        return self._sampler.measure(memory_limit_kib)

    def sleep(self) -> bytes:
        """There is no telling here what a program waits for."""
        return POLLING

    def has_open(self, pipe: int) -> bool:
        return True

    def kill(self) -> None:
        self._sampler.kill()
