"""The files that a program loads each time it starts, as they were when judging began.

A program runs where it lies, as it would in a shell. Only if one of its files is saved again does
it move to a mirror of the file system, in which those files are as they were.
"""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from harness.data.blob import MIB
from harness.errors import UsageError
from harness.model.limits import MAX_SOURCE_MIB


class Snapshot:
    def __init__(self, paths: Iterable[Path], new_folder: Callable[[], Path]) -> None:
        self._stamps = {str(path): _stamp(str(path)) for path in paths}
        self.contents = {Path(path): _content(path) for path in self._stamps}
        self._new_folder = new_folder
        self._mirror: str | None = None

    @property
    def texts(self) -> tuple[bytes, ...]:
        return tuple(content for content in self.contents.values() if content)

    def mirror(self) -> str | None:
        """Return the folder that holds the files as they were, or None if they are untouched."""
        if not self._mirror and any(_stamp(path) != was for path, was in self._stamps.items()):
            self._mirror = self._restore(self._new_folder())
        return self._mirror

    def _restore(self, root: Path) -> str:
        for path, content in self.contents.items():
            if content is None:
                if _stamp(str(path)) == self._stamps[str(path)]:
                    continue
                raise UsageError(f"{path} changed while it was being judged: judge it again")
            copy = mirrored(root, path)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)
            copy.chmod(0o755)
        for folder in {parent for path in self.contents for parent in path.parents}:
            os.makedirs(mirrored(root, folder), exist_ok=True)
            for sibling in folder.glob("*"):
                # It may be there already, and Windows lets few users make links.
                with suppress(OSError):
                    os.symlink(sibling, mirrored(root, sibling))
        return str(root)


def mirrored(root: str | Path, path: Path) -> Path:
    return Path(root, path.relative_to(path.anchor))


def _stamp(path: str) -> tuple[int, int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def _content(path: str) -> bytes | None:
    """Read a file, unless it is too large to keep, or may only be executed."""
    with suppress(OSError):
        if os.path.getsize(path) <= MAX_SOURCE_MIB * MIB:
            return Path(path).read_bytes()
    return None
