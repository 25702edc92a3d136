"""The process tree on systems without Linux's /proc, such as macOS."""

from contextlib import suppress
from time import monotonic

import psutil

from .processes import POLLING, ProcessTree

# A thread's state cannot be read here, so a program is awake if it has used any CPU this lately.
_DOZE_SECONDS = 0.5


class PortableTree(ProcessTree):
    """Remembers each descendant that it has seen, since an orphan leaves the tree."""

    sees_orphans = False

    def __init__(self, root: int = 0) -> None:
        super().__init__(root=root)
        self._seen: set[psutil.Process] = set()
        self._seconds = self._progressed = 0.0

    def measure(self, memory_limit_kib: int) -> tuple[float, int, int, bool]:
        self._look()
        seconds, memory, tasks = 0.0, 0, 0
        for process in self._seen:
            with suppress(psutil.Error), process.oneshot():
                seconds += sum(process.cpu_times()[:4])
                memory = max(memory, process.memory_info().rss // 1024)
                tasks += process.num_threads()
        if seconds != self._seconds:
            self._seconds, self._progressed = seconds, monotonic()
        return seconds, memory, tasks, monotonic() - self._progressed < _DOZE_SECONDS

    def sleep(self) -> bytes:
        """There is no telling here what a program waits for."""
        return POLLING

    def has_open(self, pipe: int) -> bool:
        return True

    def kill(self) -> None:
        self._look()
        for process in self._seen:
            with suppress(psutil.Error):
                process.kill()
        self._seen.clear()

    def _look(self) -> None:
        with suppress(psutil.Error):
            top = psutil.Process(self._root or None)
            if self._root:
                self._seen.add(top)
            self._seen.update(top.children(recursive=True))
