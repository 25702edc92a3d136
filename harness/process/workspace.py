"""The temporary folder that holds all of one runner's files."""

import os
import shutil
import tempfile
from pathlib import Path

from harness import system
from harness.data.store import Store


class BuildArea:
    """Where programs are built and kept.

    staging/   builds under way, which is all that a compiler can write
    builds/    the programs in use, so that nothing that befalls the cache can touch a run
    """

    def __init__(self, root: Path) -> None:
        self.root = root
        self.staging = root / "staging"
        self.builds = root / "builds"
        self.staging.mkdir()
        self.builds.mkdir()

    def staging_folder(self) -> Path:
        """Make a folder for a compiler to write to."""
        return Path(tempfile.mkdtemp(dir=self.staging))

    def readable_folder(self) -> Path:
        """Make a folder that programs can read, and none can write."""
        return Path(tempfile.mkdtemp(dir=self.builds))


class Workspace(BuildArea):
    """Closing it removes it. If the judge is killed, its launchers see the `lifeline` end, and do.

    scratch/   one folder for each launcher, hidden from all the others
    public/    what even a student's sandbox can read
    data/      large inputs, answers and outputs, hidden from every program
    """

    def __init__(self, fallback: Path, always_there: bool = False) -> None:
        parent = tempfile.gettempdir()
        # Programs must be able to run from here, and a colon would split a search path.
        unfit = os.pathsep in parent or not system.can_run_from(parent)
        if unfit or always_there:
            fallback.mkdir(parents=True, exist_ok=True)
            parent = str(fallback)
        root = os.path.realpath(tempfile.mkdtemp(prefix="harness-", dir=parent))
        super().__init__(Path(system.short_name(root)))
        self.scratch = self.root / "scratch"
        self.scratch.mkdir()
        self.public = self.root / "public"
        self.public.mkdir()
        self.store = Store(self.root / "data")
        self.store.folder.mkdir()
        self.lifeline, self._held = system.socket_pair()

    def private_area(self) -> BuildArea:
        """Make an area that only a sandbox that spares it can read."""
        return BuildArea(self.hidden_folder())

    def public_folder(self) -> Path:
        """Make a folder that every program can read."""
        return Path(tempfile.mkdtemp(dir=self.public))

    def hidden_folder(self) -> Path:
        """Make a folder that no program can read."""
        return Path(tempfile.mkdtemp(dir=self.store.folder))

    def close(self) -> None:
        shutil.rmtree(self.root, ignore_errors=True)
        self._held.close()
        self.lifeline.close()
