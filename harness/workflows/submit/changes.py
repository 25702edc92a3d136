"""Waiting until something that a run has read is saved again."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from harness.data.files import files_below, visible
from harness.formats.cases.find import SAMPLE_FOLDERS
from harness.programs.modules import loaded_by

# A failed build names none of these, and one that is new may be just what was missing.
_NEIGHBOURS = (".h", ".hh", ".hpp", ".hxx", ".java", ".in", ".out", ".ans", ".toml")


class Changes:
    """Is made as a run starts. The run adds to `reads`, and `writes` are its own outputs."""

    def __init__(self, reads: set[str], writes: Iterable[str]) -> None:
        self._reads = reads
        self._ours = {os.path.abspath(name) for name in writes}
        self._started = time.time_ns()
        self._known = _stamps(reads, self._ours)

    def end_run(self) -> None:
        """A file that was first read in this run counts as changed if saved since its start."""
        for path, stamp in _stamps(self._reads, self._ours).items():
            if stamp < self._started:
                self._known.setdefault(path, stamp)

    def wait(self) -> None:
        import watchfiles

        # An editor may save by renaming a new file over the old, so folders are watched.
        folders = {os.path.dirname(path) for path in self._known}
        folders.update(filter(os.path.isdir, self._reads))
        changes = watchfiles.watch(
            *filter(os.path.isdir, folders or {"."}),
            recursive=False,
            rust_timeout=500,
            yield_on_timeout=True,
            debounce=300,
            watch_filter=None,
        )
        for _ in changes:
            if _stamps(self._reads, self._ours) != self._known:
                return


def _stamps(reads: Iterable[str], ours: set[str]) -> dict[str, int]:
    """Return when the files were saved, and those near them that might be read next time."""
    paths: set[str] = set()
    for name in map(os.path.abspath, reads):
        paths.update(map(str, files_below(name) or loaded_by(Path(name))))
    for folder in {Path(name).absolute().parent for name in reads}:
        paths |= {str(path) for path in visible(folder) if path.suffix in _NEIGHBOURS}
        paths |= {str(path) for name in SAMPLE_FOLDERS for path in visible(folder / name)}
    stamps = {}
    for path in paths - ours:
        with suppress(OSError):
            stamps[path] = os.stat(path).st_mtime_ns
    return stamps
