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
_SIGKILL = 9
_prctl = _Function(("prctl", _Libc))  # type: ignore[arg-type]
_channel = _socket.socket(fileno=3)
_main = vars(sys.modules["__main__"])


def _report(status: int, usage: resource.struct_rusage, strays: bool) -> None:
    _channel.send(pack("qdq?", status, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, strays))


def _prepare(path: str, modules: "list[str]") -> None:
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
    gc.freeze()


def _serve() -> None:
    """Returns only in a child, which then has the run's streams and arguments.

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


def _finish(code: int, source: bytes) -> None:
    """Exit as Python does, but for tearing down, which takes longer than most runs.

    If that could have had any effect, the run is void, and the judge starts the program anew.
    """
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    flushed = set()
    for stream in (sys.stdout, sys.__stdout__, sys.stderr):
        if stream is not None and not getattr(stream, "closed", False):
            stream.flush()
        buffer = getattr(stream, "buffer", None)
        flushed |= {id(stream), id(buffer), id(getattr(buffer, "raw", None))}
    made = gc.get_objects()
    finalized = {kind for kind in set(map(type, made)) if hasattr(kind, "__del__")}
    pending = (each for each in made if type(each) in finalized and id(each) not in flushed)
    void = "ctypes" in sys.modules or b"weakref" in source or b"__del__" in source
    if void or (finalized and not all(_ends_quietly(each, source) for each in pending)):
        os.kill(os.getpid(), _SIGKILL)
    os._exit(code)


def _ends_quietly(thing: object, source: bytes) -> bool:
    if isinstance(thing, io.IOBase):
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
    _prepare(path, modules)
    _serve()
    try:
        exec(code, _main)
    except SystemExit as stop:
        if stop.code is not None and type(stop.code) is not int:
            raise
        _finish((stop.code or 0) & 0xFF, source)
    # Python does this too, before it waits for threads and calls the functions of atexit.
    _main.pop("__file__", None)
    _main.pop("__cached__", None)
    _finish(0, source)


if sys.implementation.name == "cpython":
    _run()
