"""What containment is asked of a launcher."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from harness import system
from harness.errors import UsageError
from harness.launcher import wire
from harness.process.executor import Executor
from harness.process.job import Job, Protections
from harness.process.worker import Worker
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
    # All is hidden but for a list. Such a sandbox runs nothing unless the system enforces that.
    is_closed: bool = False
    # Told what the system has given, by each launcher as it starts.
    granted: Callable[[Protections], object] = lambda protections: None

    def hides(self, path: str) -> bool:
        real = Path(os.path.realpath(path))
        for step in map(str, (real, *real.parents)):
            if step in self.hidden or step in self.spared:
                return step in self.hidden
        return False

    def only(self, readable: Iterable[str], secrets: Iterable[str]) -> "Sandbox":
        """Return a sandbox that hides all else, and also what is secret or hidden within these."""
        opened = {step for path in readable for step in _way_to(path)}
        hidden = {"/dev/shm"}
        for entry in os.scandir("/"):
            if entry.path not in opened and not entry.is_symlink():
                hidden.add(entry.path)
        for secret in (*self.hidden, *secrets):
            if not opened.isdisjoint(map(str, (secret, *Path(secret).parents))):
                hidden.add(secret)
        spared: set[str] = set()
        for path in sorted(opened - hidden):
            # From the first hidden folder on the way down, each shows only the next step.
            for step in _steps_from_hidden(path, hidden, spared):
                hidden.add(os.path.dirname(step))
                spared.add(step)
        return replace(self, hidden=tuple(hidden), spared=tuple(spared), is_closed=True)

    def start(self, workspace: Workspace) -> Worker:
        if is_plain():
            from harness.process.plain import PlainWorker

            self.granted(Protections(namespaces=False, landlock=0, proc=False))
            if self.is_closed and self.enabled:
                raise UsageError("nothing here can contain a program: give --no-sandbox")
            return PlainWorker(self, workspace)
        from harness.process.launcher import Launcher

        return Launcher(self, workspace, self.setup(workspace), self.granted)

    def setup(self, workspace: Workspace) -> "wire.Message":
        needed = (*self.needed, *self.writable, str(workspace.root))
        for folder in self.writable:
            # They lie in the cache, which may be deleted even between two steps of this.
            with suppress(FileNotFoundError):
                os.makedirs(folder, exist_ok=True)
        return {
            "disabled": _disabled_features() + ([] if self.enabled else ["namespaces", "landlock"]),
            "hidden": tuple({*self.hidden, str(workspace.store.folder)}),
            "closed": self.is_closed and self.enabled,
            "spared": self.spared,
            "writable": self.writable,
            "workspace": str(workspace.root),
            "scratch": tempfile.mkdtemp(dir=workspace.scratch),
            "needs_shared_memory": any(path.startswith("/dev/shm/") for path in needed),
            "sys_path": [path for path in sys.path if os.path.isabs(path)],
        }


def is_plain() -> bool:
    """Whether the plain backend runs programs. On Linux it does if every feature is turned off."""
    return set(_disabled_features()) == set(_FEATURES) or not system.HAS_LAUNCHER


def _disabled_features() -> list[str]:
    names = os.environ.get("HARNESS_DISABLE", "").replace(",", " ").split()
    unknown = set(names).difference(_FEATURES)
    if unknown:
        known = ", ".join(_FEATURES)
        raise UsageError(f"HARNESS_DISABLE names {min(unknown)!r}: choose from {known}")
    return names


def _way_to(path: str) -> set[str]:
    """Return the real path of a file, and that of each link that leads to it."""
    if not os.path.exists(path):
        return set()
    way = {os.path.realpath(path)}
    for step in (Path(path), *Path(path).parents):
        if step.is_symlink():
            folder = step.parent.resolve()
            way.add(str(folder / step.name))
            way |= _links_among(_way_to(str(folder / step.readlink())))
    return way


def _links_among(paths: Iterable[str]) -> set[str]:
    return set(filter(os.path.islink, paths))


def _steps_from_hidden(path: str, hidden: set[str], spared: set[str]) -> list[str]:
    """List what must be spared for a path to be reached. It is empty if nothing hides it."""
    steps: list[str] = []
    is_covered = False
    for step in map(str, (*reversed(Path(path).parents), path)):
        if is_covered:
            steps.append(step)
        is_covered = step in hidden or (is_covered and step not in spared)
    return steps


def inherited_variables(*others: str) -> dict[str, str]:
    names = (*system.INHERITED_VARIABLES, *others)
    return {name: os.environ[name] for name in names if name in os.environ} | system.UTF8_VARIABLES


def idle_job() -> Job:
    """A job that does nothing but make a launcher start."""
    return Job(
        argv=system.IDLE_COMMAND,
        environment=inherited_variables(),
        cpu_seconds=9,
        wall_seconds=9,
        memory_kib=1 << 18,
        output_bytes=0,
    )


def protections(fallback: Path) -> Protections:
    """Find out what this system gives a launcher, by running a program in one."""
    found: list[Protections] = []
    with closing(Workspace(fallback)) as workspace, closing(Executor(1, workspace)) as executor:
        executor.loop.finish(executor.run(Sandbox(granted=found.append), idle_job()))
    return found[0]
