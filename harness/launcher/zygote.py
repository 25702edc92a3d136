"""An interpreter that has loaded one program, and forks to run it. See forks.py.

This is not imported. It is run by the solution's own Python, which may be as old as 3.8, and it
hides its traces, so that the program finds what it would find in a new interpreter.
"""

import sys

_modules_at_start = set(sys.modules)

import _ctypes
import _socket
import atexit
import gc
import io
import marshal
import os
import resource
from _frozen_importlib_external import SourceFileLoader
from _struct import pack, unpack
from types import GeneratorType


class _Function(_ctypes.CFuncPtr):
    """All that is needed of ctypes, which would take as long to import as ten runs do."""

    _flags_ = _ctypes.FUNCFLAG_CDECL


class _Libc:
    _handle = _ctypes.dlopen(None)  # type: ignore[arg-type]


_PR_SET_DUMPABLE, _PR_SET_CHILD_SUBREAPER = 4, 36
_MAX_INT = (1 << 31) - 1
_prctl = _Function(("prctl", _Libc))  # type: ignore[arg-type]
_channel = _socket.socket(fileno=3)


def _report(status: int, usage: resource.struct_rusage, strays: bool) -> None:
    _channel.send(pack("qdq?", status, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, strays))


def _prepare(path: str, modules: "list[str]") -> None:
    """Make this interpreter look like a new one that has run the program's first imports."""
    for name in set(sys.modules) - _modules_at_start:
        parent, _, child = name.rpartition(".")
        if parent in _modules_at_start:
            vars(sys.modules[parent]).pop(child, None)
        del sys.modules[name]
    for name in modules:
        __import__(name)
    if sys.path[:1] == [""]:
        sys.path[0] = os.path.dirname(os.path.realpath(path))
    loader = SourceFileLoader("__main__", path)
    vars(sys.modules["__main__"]).update(__file__=path, __cached__=None, __loader__=loader)
    # No run may write to this process's memory, and none may leave a process behind unseen.
    _prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0)
    _prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    gc.freeze()


def _nested_calls() -> int:
    """Count how many calls can be nested from here, this one included."""
    try:
        return 1 + _nested_calls()
    except RecursionError:
        return 1


def _hide_frames(count: int) -> None:
    """Raise every recursion limit by the frames that lie beneath the program's first."""
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit

    def setrecursionlimit(limit: int, /) -> None:
        set_limit(limit + count if 0 < limit <= _MAX_INT - count else limit)

    setrecursionlimit(get_limit())
    sys.setrecursionlimit = setrecursionlimit
    sys.getrecursionlimit = lambda: get_limit() - count


def _serve() -> None:
    """Fork for each run. Returns only in a child, which then has the run's streams and arguments.

    Each child is forked before its run is asked for, while the judge is busy with the last.
    """
    _report(0, resource.getrusage(resource.RUSAGE_SELF), False)
    while True:
        pid = os.fork()
        if not pid:
            os.setpgid(0, 0)
            message, rights, _, _ = _channel.recvmsg(1 << 16, 64)
            if not message:
                os._exit(0)
            _channel.close()
            for target, source in enumerate(unpack("3i", rights[0][2])):
                os.dup2(source, target)
                os.close(source)
            _prctl(_PR_SET_DUMPABLE, 1, 0, 0, 0)
            sys.argv[:] = map(os.fsdecode, marshal.loads(message))
            return
        _, status, usage = os.wait4(pid, 0)
        try:
            strays = bool(os.waitpid(-1, os.WNOHANG))
        except ChildProcessError:
            strays = False
        _report(status, usage, strays)


def _finish(exit_code: int, source: bytes) -> None:
    """Exit as Python does. Tearing down is slow, and is skipped if it can have no effect."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    try:
        if not _needs_teardown(source):
            os._exit(exit_code)
    except Exception:
        # A program's own objects can answer in any way, and must not be blamed for being asked.
        pass
    gc.unfreeze()
    sys.exit(exit_code)


def _needs_teardown(source: bytes) -> bool:
    """Flush the standard streams, and say whether a finalizer might still do anything."""
    if "ctypes" in sys.modules or b"weakref" in source or b"__del__" in source:
        return True
    flushed = set()
    for stream in (sys.stdout, sys.__stdout__, sys.stderr):
        try:
            if stream is not None and not getattr(stream, "closed", False):
                stream.flush()
        except Exception:
            return True
        buffer = getattr(stream, "buffer", None)
        flushed |= {id(stream), id(buffer), id(getattr(buffer, "raw", None))}
    objects = gc.get_objects()
    finalized = {kind for kind in set(map(type, objects)) if hasattr(kind, "__del__")}
    if not finalized:
        return False
    pending = (thing for thing in objects if type(thing) in finalized and id(thing) not in flushed)
    return not all(_ends_quietly(thing, source) for thing in pending)


def _ends_quietly(thing: object, source: bytes) -> bool:
    if isinstance(thing, io.IOBase) and type(thing).__module__ == "_io":
        return isinstance(thing, (io.BytesIO, io.StringIO)) or thing.closed or not thing.writable()
    if isinstance(thing, GeneratorType):
        guarded = any(word in source for word in (b"finally", b"except", b"with"))
        own = thing.gi_code.co_filename == sys.argv[0]
        return thing.gi_frame is None or thing.__name__ == "<genexpr>" or (own and not guarded)
    return False


def _run() -> None:
    name, modules = marshal.loads(_channel.recv(1 << 16))
    path = os.fsdecode(name)
    with open(path, "rb") as file:
        source = file.read()
    code = compile(source, path, "exec", dont_inherit=True)
    # This runs where the program will. In a new interpreter, only its own frame would be in use.
    probe = {"nested_calls": _nested_calls}
    exec("depth = nested_calls()", probe)
    _hide_frames(sys.getrecursionlimit() - 1 - probe["depth"])  # type: ignore[operator]
    _prepare(path, modules)
    _serve()

    variables = vars(sys.modules["__main__"])
    exit_code = 0
    try:
        exec(code, variables)
    except SystemExit as stop:
        if stop.code is not None and type(stop.code) is not int:
            raise
        exit_code = (stop.code or 0) & 0xFF
    except BaseException as error:
        # The first frame of the trace is this one.
        error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error, error.__traceback__)
        exit_code = 1
    else:
        # Python does this too, before it waits for threads and calls the functions of atexit.
        variables.pop("__file__", None)
        variables.pop("__cached__", None)
    _finish(exit_code, source)


if sys.implementation.name == "cpython":
    _run()
