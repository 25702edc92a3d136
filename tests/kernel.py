"""What this kernel offers, found out without the product, so that a broken product cannot skip."""

import subprocess
import sys
from functools import cache

_NAMESPACES = """
import ctypes, os, struct
libc = ctypes.CDLL(None)
spaces = 0x20000 | 0x8000000 | 0x20000000 | 0x40000000  # mounts, IPC, PIDs and network
user, group = os.geteuid(), os.getegid()
if libc.unshare(spaces):
    assert not libc.unshare(spaces | 0x10000000)
    maps = {"setgroups": "deny", "uid_map": f"0 {user} 1", "gid_map": f"0 {group} 1"}
    for name, text in maps.items():
        os.write(os.open(f"/proc/self/{name}", os.O_WRONLY), text.encode())
if os.fork():
    raise SystemExit(os.wait()[1] != 0)
assert not libc.mount(b"none", b"/", None, 1 << 14 | 1 << 18, None)  # private, recursively
assert not libc.mount(b"proc", b"/proc", b"proc", 0, None)
assert not libc.syscall(442, -100, b"/", 0, struct.pack("4Q", 1, 0, 0, 0), 32)  # read-only
"""
_LANDLOCK = "import ctypes; print(max(ctypes.CDLL(None).syscall(444, None, 0, 1), 0))"


@cache
def has_namespaces(python=sys.executable, user=None):
    done = subprocess.run([python, "-c", _NAMESPACES], user=user, group=user, capture_output=True)
    return sys.platform == "linux" and done.returncode == 0


@cache
def landlock_version():
    linux = sys.platform == "linux"
    return int(subprocess.check_output([sys.executable, "-c", _LANDLOCK])) if linux else 0
