"""The census for systems without Linux's /proc, such as macOS."""

from contextlib import suppress

import psutil

from .census import Census


class PortableCensus(Census):
    """Remembers each descendant that it has seen, since an orphan leaves the tree."""

    sees_orphans = False

    def __init__(self) -> None:
        super().__init__()
        self._seen: set[psutil.Process] = set()

    def measure(self, memory_limit_kib: int) -> tuple[float, int, int]:
        self._seen.update(psutil.Process().children(recursive=True))
        seconds, memory, tasks = 0.0, 0, 0
        for process in self._seen:
            with suppress(psutil.Error), process.oneshot():
                seconds += sum(process.cpu_times()[:4])
                memory = max(memory, process.memory_info().rss // 1024)
                tasks += process.num_threads()
        return seconds, memory, tasks

    def starved_seconds(self) -> float:
        return 0.0

    def kill(self) -> None:
        for process in self._seen.union(psutil.Process().children(recursive=True)):
            with suppress(psutil.Error):
                process.kill()
        self._seen.clear()
