"""Finding, measuring and ending all the descendants of this process, through /proc."""

import os
import time

SIGKILL = 9
_CROWD = 16
PAGE_KIB = os.sysconf("SC_PAGE_SIZE") // 1024
_TICKS = os.sysconf("SC_CLK_TCK")
# Running or waiting for a core, and waiting for a disk.
_AWAKE = (b"R", b"D")
# A program may be at work, blocked on a pipe, in a wait that a pipe might end, or just asleep.
BUSY, BLOCKED, POLLING, ASLEEP = b"B", b"W", b"P", b"S"


def available() -> bool:
    return os.path.exists("/proc/thread-self/children")


def of(pid: int) -> "Census":
    """A census of one other process and its descendants."""
    if available():
        return Census(root=pid)
    from .portable import PortableCensus

    return PortableCensus(pid)


class Census:
    """Needs the process to be a subreaper, so that no descendant can leave the tree."""

    sees_orphans = True

    def __init__(self, own_namespace: bool = False, root: int = 0) -> None:
        self.own_namespace, self._root = own_namespace, root

    def measure(self, memory_limit_kib: int) -> tuple[float, int, int, bool]:
        """CPU seconds, resident KiB, how many processes and threads, and whether any is awake."""
        seconds, tasks, awake = 0.0, 0, False
        resident = {}
        for pid in self._descendants():
            if fields := _status(f"/proc/{pid}"):
                seconds += _own_seconds(pid) + (int(fields[13]) + int(fields[14])) / _TICKS
                tasks += int(fields[17])
                resident[pid] = int(fields[21]) * PAGE_KIB
                awake = awake or fields[0] in _AWAKE or (fields[17] != b"1" and _thread_awake(pid))
        memory = max(resident.values(), default=0)
        if memory <= memory_limit_kib < sum(resident.values()):
            # Forked processes share pages. Counting each page once is slow, so it is done last.
            memory = max(memory, sum(map(_proportional_kib, resident)))
        return seconds, memory, tasks, awake

    def sleep(self) -> bytes:
        """How a program that is not awake waits, by the kernel functions of its threads."""
        places = [
            _read(f"/proc/{pid}/task/{thread}/wchan")
            for pid in self._descendants()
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
                for pid in self._descendants()
                for number in os.listdir(f"/proc/{pid}/fd")
            )
        except OSError:
            return True

    def kill(self) -> None:
        # In a PID namespace, -1 is every process there but the first, and forking cannot outrun it.
        everyone = self.own_namespace and os.getpid() == 1
        for pid in [-1] if everyone else self._descendants():
            try:
                os.kill(pid, SIGKILL)
            except ProcessLookupError:
                continue

    def _descendants(self) -> list[int]:
        if self.own_namespace:
            found = [int(name) for name in os.listdir("/proc") if name.isdigit() and name != "1"]
            if len(found) > _CROWD:
                _hold_back(found[0])
            return found
        found, held = [self._root or os.getpid()], False
        for pid in found:
            if len(found) > _CROWD and not held:
                _hold_back(found[1])
                held = True
            for thread in _threads(pid):
                found += map(int, _read(f"/proc/{pid}/task/{thread}/children").split())
        return found if self._root else found[1:]


def _status(folder: str) -> list[bytes]:
    # The name before ")" may hold anything, spaces included. See proc_pid_stat(5).
    return _read(f"{folder}/stat").rpartition(b")")[2].split()


def _thread_awake(pid: int) -> bool:
    states = (_status(f"/proc/{pid}/task/{thread}") for thread in _threads(pid))
    return any(fields and fields[0] in _AWAKE for fields in states)


def _hold_back(pid: int) -> None:
    """Hundreds of spinning processes would starve the one that has to count and stop them."""
    try:
        os.setpriority(os.PRIO_PGRP, os.getpgid(pid), 19)
    except OSError:
        return


def _own_seconds(pid: int) -> float:
    """/proc rounds down to ticks, and hundreds of processes would hide seconds in that."""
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
    """Empty if the process has just ended."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except OSError:
        return b""
