"""A private world for programs: no network, no other processes, and read-only files."""

import os
from struct import pack

from .libc import call

DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom")

_NEW_MOUNTS, _NEW_IPC, _NEW_USER = 0x00020000, 0x08000000, 0x10000000
_NEW_PID, _NEW_NET = 0x20000000, 0x40000000
_MS_RDONLY, _MS_NOSUID, _MS_NODEV, _MS_NOEXEC = 1, 2, 4, 8
_MS_BIND, _MS_REC, _MS_PRIVATE = 1 << 12, 1 << 14, 1 << 18
_MOUNT_SETATTR, _AT_FDCWD, _AT_RECURSIVE = 442, -100, 0x8000
_ATTR_RDONLY, _ATTR_NODEV = 1, 4


def enter() -> bool:
    """Unshare, so that the next child is process 1. True if that took a user namespace."""
    spaces = _NEW_MOUNTS | _NEW_IPC | _NEW_PID | _NEW_NET
    user, group = os.geteuid(), os.getegid()
    try:
        call("unshare", spaces)
    except PermissionError:
        call("unshare", spaces | _NEW_USER)
    else:
        return False
    maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
    for name, text in maps.items():
        with open(f"/proc/self/{name}", "wb", buffering=0) as file:
            file.write(text.encode())
    return True


def hide(hidden: list[str], spared: list[str]) -> None:
    """Cover each hidden path. What is `spared` lies directly in a hidden folder, and stays."""
    # Without this, the mounts below would propagate to the rest of the machine.
    _mount("none", "/", "", _MS_REC | _MS_PRIVATE)
    # Deepest first, so that a spared folder brings its own covers along.
    for path in sorted(hidden, reverse=True):
        if os.path.isdir(path):
            _cover(path, [inner for inner in spared if os.path.dirname(inner) == path])
        elif os.path.exists(path):
            _mount(os.devnull, path, "", _MS_BIND)


def _cover(folder: str, spared: list[str]) -> None:
    beneath = os.open(folder, os.O_PATH)
    _mount("tmpfs", folder, "tmpfs", 0)
    for path in spared:
        original = f"/proc/self/fd/{beneath}/{os.path.basename(path)}"
        if os.path.islink(original):
            os.symlink(os.readlink(original), path)
        elif os.path.exists(original):
            if os.path.isdir(original):
                os.mkdir(path)
            else:
                os.mknod(path)
            _mount(original, path, "", _MS_BIND | _MS_REC)
    os.close(beneath)


def lay_out(private: list[str], max_bytes: int, writable: list[str]) -> None:
    """Lay out the file system. `private` folders become empty, and hold at most `max_bytes`."""
    devices = [path for path in DEVICES if os.path.exists(path)]
    for path in (*devices, *writable):
        _mount(path, path, "", _MS_BIND)
    # NODEV closes raw disks to root, and makes each hidden file refuse to open.
    _set_attributes("/", _AT_RECURSIVE, _ATTR_RDONLY | _ATTR_NODEV, 0)
    for path in devices:
        _set_attributes(path, 0, 0, _ATTR_NODEV)
    for path in writable:
        _set_attributes(path, 0, 0, _ATTR_RDONLY)
    for path in private:
        _mount("tmpfs", path, "tmpfs", _MS_NOSUID | _MS_NODEV, f"size={max_bytes},nr_inodes=16k")
    _mount("proc", "/proc", "proc", _MS_RDONLY | _MS_NOSUID | _MS_NODEV | _MS_NOEXEC)


def _mount(source: str, target: str, kind: str, flags: int, options: str = "") -> None:
    call("mount", os.fsencode(source), os.fsencode(target), kind.encode(), flags, options.encode())


def _set_attributes(path: str, flags: int, raised: int, cleared: int) -> None:
    attributes = pack("4Q", raised, cleared, 0, 0)
    call(
        "syscall", _MOUNT_SETATTR, _AT_FDCWD, os.fsencode(path), flags, attributes, len(attributes)
    )
