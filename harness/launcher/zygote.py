"""An interpreter that has loaded one program, and forks to run it. See forks.py.

This is not imported. It is run by the solution's own Python, which may be as old as 3.8, and it
hides its traces, so that the program finds what it would find in a new interpreter.
"""

from __future__ import annotations

import sys

_modules_at_start = set(sys.modules) - {"__future__"}

import _socket
import _thread
import atexit
import ctypes
import gc
import io
import marshal
import os
import resource
from importlib.machinery import SourceFileLoader
from struct import pack, unpack

_PR_SET_DUMPABLE, _PR_SET_CHILD_SUBREAPER = 4, 36
_prctl = ctypes.CDLL(None).prctl
_prctl.argtypes = [ctypes.c_ulong] * 5
_channel = _socket.socket(fileno=3)
_main = vars(sys.modules["__main__"])


def _report(status: int, usage: resource.struct_rusage, strays: bool) -> None:
    _channel.send(pack("qdq?", status, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, strays))


def _prepare(path: str, modules: list[str]) -> None:
    for name in set(sys.modules) - _modules_at_start:
        parent, _, child = name.rpartition(".")
        if parent in _modules_at_start:
            vars(sys.modules[parent]).pop(child, None)
        del sys.modules[name]
    for name in modules:
        __import__(name)
    if sys.path[:1] == [""]:
        sys.path[0] = os.path.dirname(os.path.realpath(path))
    _main.update(__file__=path, __cached__=None, __loader__=SourceFileLoader("__main__", path))
    # No run may write to this process's memory, and none may leave a process behind unseen.
    _prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0)
    _prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    gc.collect()
    gc.freeze()


def _serve() -> None:
    """Returns only in a child, which then has the run's streams and arguments."""
    _report(0, resource.getrusage(resource.RUSAGE_SELF), False)
    while True:
        message, rights, _, _ = _channel.recvmsg(1 << 16, 64)
        if not message:
            os._exit(0)
        streams = unpack("3i", rights[0][2])
        for target, source in enumerate(streams):
            os.dup2(source, target)
            os.close(source)
        pid = os.fork()
        if not pid:
            _channel.close()
            os.setpgid(0, 0)
            _prctl(_PR_SET_DUMPABLE, 1, 0, 0, 0)
            sys.argv[:] = map(os.fsdecode, marshal.loads(message))
            return
        _, status, usage = os.wait4(pid, 0)
        try:
            strays = bool(os.waitpid(-1, os.WNOHANG))
        except ChildProcessError:
            strays = False
        _report(status, usage, strays)


def _exit_if_nothing_is_pending(modules: int, streams: tuple[object, object]) -> None:
    """Tearing an interpreter down takes longer than most runs, and usually has no effect."""
    if len(sys.modules) != modules or (sys.stdout, sys.stderr) != streams:
        return
    if _thread._count() or atexit._ncallbacks():
        return
    made = gc.get_objects()
    finalized = {kind for kind in set(map(type, made)) if hasattr(kind, "__del__")}
    for each in made if finalized else ():
        if type(each) in finalized and not (
            isinstance(each, io.IOBase) and (each.closed or not each.writable())
        ):
            return
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)


def _run() -> None:
    name, modules = marshal.loads(_channel.recv(1 << 16))
    path = os.fsdecode(name)
    with open(path, "rb") as file:
        source = file.read()
    code = compile(source, path, "exec", dont_inherit=True)
    plain = b"__del__" not in source and b"weakref" not in source and b"ctypes" not in source
    _prepare(path, modules)
    before = len(sys.modules), (sys.stdout, sys.stderr)
    _serve()
    try:
        exec(code, _main)
    except SystemExit as stop:
        if plain and (stop.code is None or (type(stop.code) is int and stop.code == 0)):
            _exit_if_nothing_is_pending(*before)
        raise
    # Python does this too, before it waits for threads and calls the functions of atexit.
    _main.pop("__file__", None)
    _main.pop("__cached__", None)
    if plain:
        _exit_if_nothing_is_pending(*before)


if sys.implementation.name == "cpython":
    _run()
