"""Emptying a folder, whatever a program has made of it."""

import os

_SHALLOW = 8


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
