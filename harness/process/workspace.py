"""The temporary folder that holds all of one judge's files."""

import os
import shutil
import tempfile
from pathlib import Path

from harness.core.store import Store


class Workspace:
    """Closing it removes it. If the judge is killed, its launchers see the `lifeline` end, and do.

    scratch/   one folder for each launcher, hidden from all the others
    staging/   builds under way, which is all that a compiler can write
    builds/    the programs in use, so that nothing that befalls the cache can touch a run
    data/      large inputs, answers and outputs, hidden from every program
    """

    def __init__(self, fallback: Path) -> None:
        parent = tempfile.gettempdir()
        # Programs must be able to run from here, and a colon would split a search path.
        if os.statvfs(parent).f_flag & getattr(os, "ST_NOEXEC", 0) or os.pathsep in parent:
            fallback.mkdir(parents=True, exist_ok=True)
            parent = str(fallback)
        self.root = Path(tempfile.mkdtemp(prefix="harness-", dir=parent)).resolve()
        folders = [self.root / name for name in ("scratch", "staging", "builds", "data")]
        for folder in folders:
            folder.mkdir()
        self.scratch, self.staging, self.builds, data = folders
        self.store = Store(data)
        self.lifeline, self._held = os.pipe()

    def stage(self) -> Path:
        """A new folder for a compiler."""
        return Path(tempfile.mkdtemp(dir=self.staging))

    def shelf(self) -> Path:
        """A new folder that programs can read, and none can write."""
        return Path(tempfile.mkdtemp(dir=self.builds))

    def secret(self) -> Path:
        """A new folder that no program can read."""
        return Path(tempfile.mkdtemp(dir=self.store.folder))

    def close(self) -> None:
        shutil.rmtree(self.root, ignore_errors=True)
        os.close(self._held)
        os.close(self.lifeline)
