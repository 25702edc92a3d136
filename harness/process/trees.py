"""The descendants of a process that the judge has started itself."""

from typing import Protocol

from harness import system


class Tree(Protocol):
    def measure(self, memory_limit_kib: int) -> tuple[float, int, int, bool]:
        """Return CPU seconds, resident KiB, the number of threads, and whether any is awake."""


def tree_of(group: system.Group) -> Tree:
    if system.HAS_LAUNCHER:
        from harness.launcher import processes

        if processes.available():
            return processes.ProcessTree(root=group.pid, with_root=True)
    return group.sampler()
