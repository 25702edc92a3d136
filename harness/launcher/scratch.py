"""Emptying a folder, whatever a program has made of it."""

import os

_SHALLOW = 8


class Cleaner:
    """Empties a folder. One `in_memory` has a size that counts its entries, so a look is enough."""

    def __init__(self, folder: str, in_memory: bool) -> None:
        self._folder = folder
        self._when_empty = self._look() if in_memory else None

    def _look(self) -> tuple[int, int]:
        status = os.stat(self._folder)
        return status.st_size, status.st_mode

    def clean(self) -> None:
        if self._when_empty is None or self._look() != self._when_empty:
            empty(self._folder)


def empty(folder: str) -> None:
    try:
        _remove_within(folder, _SHALLOW)
        if os.access(folder, os.W_OK):
            return
    except OSError:
        pass
    # These cope with locked and absurdly deep folders, which shutil.rmtree does not.
    script = 'exec 2>/dev/null; chmod -R u+rwx "$0"; find "$0" -mindepth 1 -delete'
    path = {"PATH": os.environ.get("PATH", "") + os.pathsep + os.defpath}
    os.waitpid(os.posix_spawn("/bin/sh", ["sh", "-c", script, folder], path), 0)


def _remove_within(folder: str, depth: int) -> None:
    for entry in list(os.scandir(folder)):
        if not entry.is_dir(follow_symlinks=False):
            os.unlink(entry.path)
            continue
        if depth:
            _remove_within(entry.path, depth - 1)
        os.rmdir(entry.path)
