"""Finding, measuring and ending all the descendants of a process, through /proc."""

import os
import time

SIGKILL = 9
_CROWD = 16
PAGE_KIB = os.sysconf("SC_PAGE_SIZE") // 1024
_TICKS = os.sysconf("SC_CLK_TCK")
# Places in /proc/PID/stat, counted from the field after the name.
_STATE, _CHILDREN_USER, _CHILDREN_SYSTEM, _THREADS, _RESIDENT = 0, 13, 14, 17, 21
# Running or waiting for a core, and waiting for a disk.
_AWAKE = (b"R", b"D")
# A program may be at work, blocked on a pipe, in a wait that a pipe might end, or just asleep.
BUSY, BLOCKED, POLLING, ASLEEP = b"B", b"W", b"P", b"S"


def available() -> bool:
    return os.path.exists("/proc/thread-self/children")


class ProcessTree:
    """The descendants of `root`, or of this process. As a subreaper, it can lose none of them."""

    sees_orphans = True

    def __init__(self, own_namespace: bool = False, root: int = 0, with_root: bool = False) -> None:
        self.own_namespace = own_namespace
        self._root = root
        self._with_root = with_root

    def measure(self, memory_limit_kib: int) -> tuple[float, int, int, bool]:
        """Return CPU seconds, resident KiB, the number of threads, and whether any is awake."""
        seconds = 0.0
        tasks = 0
        awake = False
        resident = {}
        for pid in self._members():
            fields = _status(f"/proc/{pid}")
            if not fields:
                continue
            ended_children = int(fields[_CHILDREN_USER]) + int(fields[_CHILDREN_SYSTEM])
            seconds += _own_seconds(pid) + ended_children / _TICKS
            threads = int(fields[_THREADS])
            tasks += threads
            resident[pid] = int(fields[_RESIDENT]) * PAGE_KIB
            awake = awake or fields[_STATE] in _AWAKE or (threads > 1 and _thread_awake(pid))
        memory = max(resident.values(), default=0)
        if memory <= memory_limit_kib < sum(resident.values()):
            # Forked processes share pages. Counting each page once is slow, so it is done last.
            memory = max(memory, sum(map(_proportional_kib, resident)))
        return seconds, memory, tasks, awake

    def sleep(self) -> bytes:
        """Say how a program that is not awake waits, by the kernel functions of its threads."""
        places = [
            _read(f"/proc/{pid}/task/{thread}/wchan")
            for pid in self._members()
            for thread in _threads(pid)
        ]
        named = b" ".join(place for place in places if place != b"0")
        if named and b"0" in places:
            return BUSY
        if b"pipe" in named:
            return POLLING if b"nanosleep" in named else BLOCKED
        return POLLING if b"poll" in named or b"select" in named or not named else ASLEEP

    def has_open(self, pipe: int) -> bool:
        """Whether any of the processes has this pipe open too. True if there is no telling."""
        name = f"pipe:[{os.fstat(pipe).st_ino}]"
        try:
            return any(
                os.readlink(f"/proc/{pid}/fd/{number}") == name
                for pid in self._members()
                for number in os.listdir(f"/proc/{pid}/fd")
            )
        except OSError:
            return True

    def kill(self) -> None:
        # In a PID namespace, -1 is every process there but the first, and forking cannot outrun it.
        everyone = self.own_namespace and os.getpid() == 1
        for pid in [-1] if everyone else self._members():
            try:
                os.kill(pid, SIGKILL)
            except ProcessLookupError:
                continue

    def _members(self) -> list[int]:
        if self.own_namespace:
            found = [int(name) for name in os.listdir("/proc") if name.isdigit() and name != "1"]
            if len(found) > _CROWD:
                _hold_back(found[0])
            return found
        found = [self._root or os.getpid()]
        held = False
        for pid in found:
            if len(found) > _CROWD and not held:
                _hold_back(found[1])
                held = True
            for thread in _threads(pid):
                found += map(int, _read(f"/proc/{pid}/task/{thread}/children").split())
        return found if self._with_root else found[1:]


def _status(folder: str) -> list[bytes]:
    # The name before ")" may hold anything, spaces included. See proc_pid_stat(5).
    return _read(f"{folder}/stat").rpartition(b")")[2].split()


def _thread_awake(pid: int) -> bool:
    states = (_status(f"/proc/{pid}/task/{thread}") for thread in _threads(pid))
    return any(fields and fields[0] in _AWAKE for fields in states)


def _hold_back(pid: int) -> None:
    """Lower a group's priority, or its spinning processes would starve this one."""
    try:
        os.setpriority(os.PRIO_PGRP, os.getpgid(pid), 19)
    except OSError:
        return


def _own_seconds(pid: int) -> float:
    """Read a process's CPU clock. The ticks of /proc would hide seconds among many processes."""
    try:
        # The clock that clock_getcpuclockid(3) gives for this process.
        return time.clock_gettime(~pid << 3 | 2)
    except OSError:
        return 0.0


def _threads(pid: int) -> list[str]:
    try:
        return os.listdir(f"/proc/{pid}/task")
    except OSError:
        return []


def _proportional_kib(pid: int) -> int:
    words = _read(f"/proc/{pid}/smaps_rollup").partition(b"\nPss:")[2].split()
    return int(words[0]) if words else 0


def _read(path: str) -> bytes:
    """Read a file of /proc. It is empty if the process has just ended."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except OSError:
        return b""
