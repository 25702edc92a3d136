"""Windows. posix.py says what each of these is for."""

from __future__ import annotations

import _socket
import _thread
import hashlib
import os
import re
import select
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from ctypes import byref, create_unicode_buffer, sizeof
from itertools import chain
from types import FrameType
from typing import Any

from harness.system.usage import Usage

assert sys.platform == "win32"

import msvcrt  # noqa: E402

import psutil  # noqa: E402

from harness.launcher.samples import Sampler, cpu_seconds_of  # noqa: E402
from harness.system import win32  # noqa: E402

IDLE_COMMAND = (sys.executable, "-I", "-S", "-c", "")
INHERITED_VARIABLES = (
    *("PATH", "PATHEXT", "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC"),
    *("USERPROFILE", "APPDATA", "LOCALAPPDATA"),
)
UTF8_VARIABLES = {"PYTHONUTF8": "1"}
PRINTS_CRLF = True
joined = subprocess.list2cmdline

_FORBIDDEN_NAME = re.compile(r'(?i)[<>:"\\|?*\0-\x1f]|^(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)')
# Ctrl-C does not end a wait, and is only seen between two.
_LONGEST_WAIT_SECONDS = 0.1
# The exit codes of a crash, with the signal that Linux has for each.
_CRASHES = {
    0xC0000005: signal.SIGSEGV,  # An access violation
    0xC00000FD: signal.SIGSEGV,  # A stack overflow
    0xC0000094: signal.SIGFPE,  # A division by zero
    0xC0000095: signal.SIGFPE,  # An overflow in a division
    0xC000001D: signal.SIGILL,
    0xC0000374: signal.SIGABRT,  # A corrupted heap
    0xC0000409: signal.SIGABRT,  # abort(), in the Universal C Runtime
}


def words_of(command: str) -> list[str]:
    """A backslash is part of a path here."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = lexer.escape = ""
    return list(lexer)


def shell() -> str | None:
    """Git for Windows brings one."""
    return shutil.which("sh")


def socket_pair() -> tuple[_socket.socket, _socket.socket]:
    """These are TCP, which would hold a short message back."""
    ends = socket.socketpair()
    for end in ends:
        end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return ends


def readable(descriptors: list[int], seconds: float | None) -> list[int]:
    """It may return early, with none."""
    longest = _LONGEST_WAIT_SECONDS if seconds is None else min(seconds, _LONGEST_WAIT_SECONDS)
    ready, _, _ = select.select(descriptors, [], [], longest)
    return ready


class Group(subprocess.Popen[bytes]):
    """A Job Object holds the processes, and ends them if this one ends."""

    _handle: int

    def __init__(self, argv: Sequence[str], **options: Any) -> None:
        self._job = win32.CreateJobObject(None, None)
        weakref.finalize(self, win32.CloseHandle, self._job)
        limits = win32.ExtendedLimits()
        limits.BasicLimitInformation.LimitFlags = (
            win32.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | win32.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
        )
        win32.SetInformationJobObject(
            self._job, win32.EXTENDED_LIMITS, byref(limits), sizeof(limits)
        )
        program = f"{argv[0]}.exe" if os.path.isfile(f"{argv[0]}.exe") else argv[0]
        # It must be in the job before it can start another process.
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | win32.CREATE_SUSPENDED
        command = [os.path.normpath(program), *argv[1:]]
        super().__init__(command, creationflags=flags, **options)
        try:
            win32.AssignProcessToJobObject(self._job, self._handle)
            psutil.Process(self.pid).resume()
        except BaseException:
            self.kill()
            raise

    def kill_all(self) -> None:
        """Ending takes a moment, and until then a process keeps its files from being removed."""
        win32.TerminateJobObject(self._job, 1)
        for pid in self._members():
            with suppress(psutil.Error):
                psutil.Process(pid).wait(1)

    def sampler(self) -> Sampler:
        clock = _cpu_seconds_of_threads if win32.IS_WINE else cpu_seconds_of
        return Sampler(self.pid, self._members, clock)

    def _members(self) -> list[int]:
        listed = win32.ProcessIdList()
        win32.QueryInformationJobObject(
            self._job, win32.PROCESS_ID_LIST, byref(listed), sizeof(listed), None
        )
        return list(listed.ProcessIdList[: listed.NumberOfProcessIdsInList])

    def has_ended(self, within: float | None) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self.wait(within)
        return self.returncode is not None

    def usage(self) -> Usage:
        """The job counts the time of all its processes. Under Wine, only samples do."""
        exit_code = self.wait()
        job = win32.BasicAccounting()
        win32.QueryInformationJobObject(
            self._job, win32.BASIC_ACCOUNTING, byref(job), sizeof(job), None
        )
        ticks = job.TotalKernelTime + job.TotalUserTime
        memory = win32.MemoryCounters()
        win32.GetProcessMemoryInfo(self._handle, byref(memory), sizeof(memory))
        return Usage(
            -_CRASHES[exit_code] if exit_code in _CRASHES else exit_code,
            ticks / win32.TICKS_A_SECOND,
            memory.PeakWorkingSetSize // 1024,
        )


def _cpu_seconds_of_threads(process: psutil.Process) -> float:
    """Asked for the time of another process, Wine gives that of the one that asks."""
    return sum(thread.user_time + thread.system_time for thread in process.threads())


def start_python(
    options: Sequence[str], sockets: Sequence[_socket.socket], rest: Sequence[str], **streams: Any
) -> Group:
    """A socket is shared with one process, which gets the means to open it through a pipe.

    So the stand-in of a virtual environment is passed over, as `multiprocessing` does it.
    """
    pipes = [os.pipe() for _ in sockets]
    handles = [msvcrt.get_osfhandle(reader) for reader, _ in pipes]
    for handle in handles:
        os.set_handle_inheritable(handle, True)
    python = getattr(sys, "_base_executable", sys.executable)
    if python != sys.executable:
        streams["env"] = {**streams.get("env", os.environ), "__PYVENV_LAUNCHER__": sys.executable}
    inherited = subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles})
    try:
        argv = [python, *options, *map(str, handles), *rest]
        group = Group(argv, startupinfo=inherited, **streams)
        for one, (_, writer) in zip(sockets, pipes, strict=True):
            os.write(writer, one.share(group.pid))
    finally:
        for end in chain(*pipes):
            os.close(end)
    return group


def inherited_socket(word: str) -> _socket.socket:
    with open(msvcrt.open_osfhandle(int(word), os.O_RDONLY), "rb") as pipe:
        inherited = socket.fromshare(pipe.read())
    inherited.set_inheritable(False)
    return inherited


def end_own_group() -> None:
    """The job that holds it ends the rest."""
    os._exit(1)


def limit_children(memory_bytes: int, file_bytes: int) -> None:
    """There are no such limits here. But a crash must not wait for a click."""
    win32.SetErrorMode(win32.SEM_FAILCRITICALERRORS | win32.SEM_NOGPFAULTERRORBOX)


def confine(writable: str) -> None:
    """Windows cannot."""


def hard_limits() -> dict[str, int]:
    return {}


def open_file_limit() -> tuple[int, int] | None:
    return None


def core_count() -> int:
    return os.cpu_count() or 1


def can_run_from(folder: str) -> bool:
    return True


def is_a_file_name(name: str) -> bool:
    """With a colon it would name another drive, and some names are those of devices."""
    return not _FORBIDDEN_NAME.search(name)


def short_name(folder: str) -> str:
    """Only the system's drive keeps such names by default."""
    short = create_unicode_buffer(win32.LONGEST_PATH)
    if folder.isascii() or not win32.GetShortPathName(folder, short, len(short)):
        return folder
    return short.value


def read_at(path: str, start: int, size: int) -> bytes:
    with open(path, "rb") as file:
        file.seek(start)
        return file.read(size)


@contextmanager
def locked(folder: os.PathLike[str]) -> Iterator[None]:
    """A folder cannot be locked, so a mutex is named after it."""
    path = os.fsencode(os.path.normcase(os.path.realpath(folder)))
    mutex = win32.CreateMutex(None, False, f"harness-{hashlib.sha256(path).hexdigest()}")
    try:
        win32.WaitForSingleObject(mutex, win32.INFINITE)
        yield
    finally:
        win32.ReleaseMutex(mutex)
        win32.CloseHandle(mutex)


@contextmanager
def uninterrupted() -> Iterator[None]:
    # Only the main thread can be interrupted.
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    waiting = []
    before = signal.signal(signal.SIGINT, lambda number, _: waiting.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
        if waiting:
            signal.raise_signal(signal.SIGINT)


@contextmanager
def cpu_timer(seconds: float, handler: Callable[[int, FrameType | None], None]) -> Iterator[None]:
    is_over = threading.Event()

    def tick() -> None:
        due = time.process_time() + seconds
        while not is_over.wait(seconds / 2):
            if time.process_time() >= due:
                due += seconds
                _thread.interrupt_main(signal.SIGBREAK)

    signal.signal(signal.SIGBREAK, handler)
    threading.Thread(target=tick, daemon=True).start()
    try:
        yield
    finally:
        is_over.set()
