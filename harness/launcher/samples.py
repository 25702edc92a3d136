"""Measuring a process and its descendants with psutil, which any system can do."""

from collections.abc import Callable
from contextlib import suppress
from time import monotonic

import psutil

# A thread's state cannot be read, so a program is awake if it has used any CPU this lately.
DOZE_SECONDS = 0.5
# Finding descendants takes a look at every process of the machine.
_SECONDS_BETWEEN_SEARCHES = 0.1


def cpu_seconds_of(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system


class Sampler:
    """Remembers each descendant that it has seen, since an orphan leaves the tree.

    With no `root`, it is about the descendants of this process. `members` lists them all, if the
    system can.
    """

    def __init__(
        self,
        root: int = 0,
        members: Callable[[], list[int] | None] = lambda: None,
        clock: Callable[[psutil.Process], float] = cpu_seconds_of,
    ) -> None:
        self._root = root
        self._members = members
        self._clock = clock
        # The CPU time of each, as it was last seen.
        self._seen: dict[psutil.Process, float] = {}
        self._of_the_ended = 0.0
        self._searched = 0.0
        self._progressed = monotonic()

    def measure(self, memory_limit_kib: int) -> tuple[float, int, int, bool]:
        """Return CPU seconds, resident KiB, the number of threads, and whether any is awake."""
        if monotonic() - self._searched > _SECONDS_BETWEEN_SEARCHES:
            self._search()
        memory = tasks = 0
        for process, before in list(self._seen.items()):
            try:
                with process.oneshot():
                    self._seen[process] = max(self._clock(process), before)
                    memory = max(memory, process.memory_info().rss // 1024)
                    tasks += process.num_threads()
            except psutil.NoSuchProcess:
                self._of_the_ended += self._seen.pop(process)
            except psutil.Error:
                continue
            if self._seen.get(process, before) != before:
                self._progressed = monotonic()
        is_awake = monotonic() - self._progressed < DOZE_SECONDS
        return self._of_the_ended + sum(self._seen.values()), memory, tasks, is_awake

    def kill(self, searches: bool = True) -> None:
        if searches:
            self._search()
        for process in self._seen:
            with suppress(psutil.Error):
                process.kill()
        self._seen.clear()
        self._of_the_ended = self._searched = 0.0

    def _search(self) -> None:
        self._searched = monotonic()
        found = []
        pids = self._members()
        for pid in pids or ():
            with suppress(psutil.Error):
                found.append(psutil.Process(pid))
        if pids is None:
            with suppress(psutil.Error):
                top = psutil.Process(self._root or None)
                found += [top] if self._root else []
                found += top.children(recursive=True)
        for process in found:
            self._seen.setdefault(process, 0.0)
