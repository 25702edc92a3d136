"""The descendants of a process that the judge has started itself."""

from harness.launcher import processes
from harness.launcher.processes import ProcessTree


def tree_of(pid: int) -> ProcessTree:
    """Return the tree of one other process and its descendants."""
    if processes.available():
        return ProcessTree(root=pid, with_root=True)
    from harness.launcher.portable import PortableTree

    return PortableTree(pid)
