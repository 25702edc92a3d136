"""Landlock: rules on files, TCP and signals that any process may put on itself."""

import os
from struct import pack

from . import LANDLOCK_SIGNALS, LANDLOCK_TCP
from .libc import call
from .namespaces import DEVICES

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
# The first version's rights, then those of later versions: rename, truncate, reach a socket file.
_RIGHTS = {1: (1 << 13) - 1 - _EXECUTE - _READ_DIR, 2: 1 << 13, 3: 1 << 14, 9: 1 << 16}
_TCP_BIND_AND_CONNECT = _ABSTRACT_SOCKETS_AND_SIGNALS = 0b11


def version() -> int:
    """Return the kernel's Landlock version, or 0 if it has none."""
    try:
        return call("syscall", _CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError:
        return 0


def restrict(writable: list[str], hidden: list[str], spared: list[str], hides_names: bool) -> None:
    """Bind the calling thread and its future children.

    With `hides_names`, no folder that is hidden or holds a hidden path can be listed.
    """
    level = version()
    listing = _READ_DIR if hides_names else 0
    rights = listing + sum(bits for since, bits in _RIGHTS.items() if level >= since)
    network = _TCP_BIND_AND_CONNECT if level >= LANDLOCK_TCP else 0
    scopes = _ABSTRACT_SOCKETS_AND_SIGNALS if level >= LANDLOCK_SIGNALS else 0
    attributes = pack("3Q", rights, network, scopes)
    ruleset = call("syscall", _CREATE_RULESET, attributes, len(attributes), 0)
    for path in _all_but(hidden, spared):
        is_listed = listing and os.path.isdir(path) and not os.path.islink(path)
        _allow(ruleset, path, _READ_FILE | _READ_DIR if is_listed else _READ_FILE)
    for path in DEVICES:
        _allow(ruleset, path, _READ_FILE | _WRITE_FILE)
    for path in writable:
        _allow(ruleset, path, rights)
    call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _all_but(hidden: list[str], spared: list[str]) -> list[str]:
    """List what to allow. Landlock can only allow, so to hide a path is to allow its siblings."""
    above = set()
    for path in hidden:
        while path != "/":
            path = os.path.dirname(path)
            above.add(path)
    closed = above.union(hidden)
    covered = above.intersection(hidden)
    allowed = [path for path in spared if path not in closed] if hidden else ["/"]
    for folder in above:
        if _is_covered(folder, covered, spared):
            continue
        try:
            with os.scandir(folder) as entries:
                allowed += [entry.path for entry in entries if entry.path not in closed]
        except OSError:
            continue
    return allowed


def _is_covered(folder: str, covered: set[str], spared: list[str]) -> bool:
    while folder not in covered:
        if folder == "/" or folder in spared:
            return False
        folder = os.path.dirname(folder)
    return True


def _allow(ruleset: int, path: str, rights: int) -> None:
    try:
        # A rule on the target of a link could open up what is hidden.
        descriptor = os.open(path, os.O_PATH | os.O_NOFOLLOW)
    except OSError:
        return
    try:
        call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, pack("=Qi", rights, descriptor), 0)
    finally:
        os.close(descriptor)
