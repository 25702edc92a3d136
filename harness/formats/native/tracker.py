"""Noticing which files a setter's code looks at, so that its results are kept just as long."""

import os
import site
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from types import CodeType
from typing import Any

import harness
from harness.formats.native.modules import PACKAGES
from harness.tools.dependencies import state_of

# After one of these, there is no telling what a result depends on.
_UNTRACKABLE = {
    *("subprocess.Popen", "os.system", "os.posix_spawn", "os.exec", "os.fork", "os.chdir"),
    *("socket.connect", "sqlite3.connect"),
}
_TRACKED = {"open", "exec", "import", "os.listdir", "os.scandir", "ctypes.dlopen", *_UNTRACKABLE}


class Tracker:
    """Notes the state of each path as it is first seen, from the host's start on.

    Nothing is ever dropped, since what one call has read or imported may serve the next.
    Installed libraries are left out.
    """

    def __init__(self, root: Path) -> None:
        self._seen: dict[tuple[str, str], str] = {}
        self._sure = True
        self._paused = False
        self._own = tuple(f"{root / name}{os.sep}" for name in PACKAGES)
        self._libraries = tuple(os.path.join(folder, "") for folder in _library_folders())
        sys.addaudithook(self._audit)
        # Python audits none of these, and `Path.exists` and its like go through them.
        for name in ("stat", "lstat", "access", "readlink"):
            setattr(os, name, self._noting(getattr(os, name)))

    @property
    def dependencies(self) -> list[tuple[str, str, str]] | None:
        """The kind, the path and the state of each, or None if there may be others."""
        if not self._sure:
            return None
        return [(kind, path, state) for (kind, path), state in self._seen.items()]

    @contextmanager
    def paused(self) -> Iterator[None]:
        self._paused = True
        try:
            yield
        finally:
            self._paused = False

    def _noting(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def noting(path: Any, *arguments: Any, **options: Any) -> Any:
            self._note("file", path)
            return function(path, *arguments, **options)

        return noting

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _TRACKED or self._paused:
            return
        match event, arguments:
            case "open", (path, _, flags):
                if not flags & os.O_WRONLY and not str(path).endswith(".pyc"):
                    self._note("file", path)
            case "exec", (CodeType() as code,):
                # A module that is loaded from its bytecode is never opened.
                if os.path.isabs(code.co_filename):
                    self._note("file", code.co_filename)
            case ("import", (_, path, *_)) | ("ctypes.dlopen", (path,)):
                self._note("file", path)
            case "os.listdir" | "os.scandir", (path,):
                importing = sys._getframe(1).f_code.co_filename.startswith("<frozen importlib")
                self._note("modules" if importing else "folder", path or ".")
            case _:
                self._sure &= event not in _UNTRACKABLE

    def _note(self, kind: str, given: object) -> None:
        if self._paused or not isinstance(given, str | bytes | os.PathLike):
            return
        # A relative path stays so, since the next run may start in another folder.
        path = os.fsdecode(given)
        if (kind, path) in self._seen or self._is_library(path):
            return
        with self.paused():
            state = state_of(kind, path)
        if state is None:
            self._sure = False
        else:
            self._seen[kind, path] = state

    def _is_library(self, path: str) -> bool:
        inside = os.path.join(os.path.normpath(path), "")
        return inside.startswith(self._libraries) and not inside.startswith(self._own)


def _library_folders() -> list[str]:
    standard = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib")]
    installed = [*site.getsitepackages(), site.getusersitepackages()]
    return [*standard, *installed, os.path.dirname(harness.__file__)]
