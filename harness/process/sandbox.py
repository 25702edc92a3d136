"""What containment is asked of a launcher."""

import os
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from harness.errors import UsageError
from harness.launcher import wire
from harness.process.executor import Executor
from harness.process.job import Job, Protections
from harness.process.launcher import Launcher
from harness.process.workspace import Workspace

_FEATURES = ("namespaces", "landlock", "proc")


@dataclass(frozen=True, eq=False)
class Sandbox:
    """Programs may read all but `hidden`, and write only to their scratch folder and `writable`."""

    enabled: bool = True
    hidden: tuple[str, ...] = ()
    # What lies directly in a hidden folder, and stays readable all the same.
    spared: tuple[str, ...] = ()
    writable: tuple[str, ...] = ()
    # Paths that programs are known to need, so that nothing is mounted over them.
    needed: tuple[str, ...] = ()
    # Told what the system has given, by each launcher as it starts.
    granted: Callable[[Protections], object] = lambda protections: None

    def hides(self, path: str) -> bool:
        real = Path(os.path.realpath(path))
        for step in map(str, (real, *real.parents)):
            if step in self.hidden or step in self.spared:
                return step in self.hidden
        return False

    def start(self, workspace: Workspace) -> Launcher:
        return Launcher(self, workspace)

    def setup(self, workspace: Workspace) -> "wire.Message":
        needed = (*self.needed, *self.writable, str(workspace.root))
        for folder in self.writable:
            # They lie in the cache, which may be deleted even between two steps of this.
            with suppress(FileNotFoundError):
                os.makedirs(folder, exist_ok=True)
        return {
            "disabled": self._disabled_features(),
            "hidden": (*self.hidden, str(workspace.store.folder)),
            "spared": self.spared,
            "writable": self.writable,
            "workspace": str(workspace.root),
            "scratch": tempfile.mkdtemp(dir=workspace.scratch),
            "needs_shared_memory": any(path.startswith("/dev/shm/") for path in needed),
            "sys_path": [path for path in sys.path if os.path.isabs(path)],
        }

    def _disabled_features(self) -> list[str]:
        names = os.environ.get("HARNESS_DISABLE", "").replace(",", " ").split()
        unknown = set(names).difference(_FEATURES)
        if unknown:
            known = ", ".join(_FEATURES)
            raise UsageError(f"HARNESS_DISABLE names {min(unknown)!r}: choose from {known}")
        return names if self.enabled else [*names, "namespaces", "landlock"]


def protections(fallback: Path) -> Protections:
    """Find out what this system gives a launcher, by running a program in one."""
    found: list[Protections] = []
    job = Job(
        argv=["/bin/sh", "-c", ":"],
        environment={},
        cpu_seconds=9,
        wall_seconds=9,
        memory_kib=1 << 18,
        output_bytes=0,
    )
    with closing(Workspace(fallback)) as workspace, closing(Executor(1, workspace)) as executor:
        executor.loop.finish(executor.run(Sandbox(granted=found.append), job))
    return found[0]
