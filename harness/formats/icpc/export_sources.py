"""The files of one program, so laid out that it builds away from the problem's folder."""

import os
import re
from pathlib import Path

from harness.data.blob import Blob
from harness.data.files import relative
from harness.errors import UsageError
from harness.programs.modules import loaded_by

_INCLUDE = re.compile(rb'(?m)^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)"')
_ONCE = re.compile(rb"(?m)^[ \t]*#[ \t]*pragma[ \t]+once\b")


def program_files(path: Path) -> dict[str, Blob]:
    """Return a folder's files, or a source file and the headers beside it that it includes."""
    if not path.is_dir():
        return _Includes(path.parent).gather([path])
    inside = [file for file in sorted(path.rglob("*")) if "__pycache__" not in file.parts]
    return _Includes(path, inside).gather([file for file in inside if file.is_file()])


def solution_files(path: Path, own_name: str | None = None) -> dict[str, Blob]:
    """Also return a Python script's modules. Of several files, a package starts __main__.py.

    A grader may know the script by `own_name`.
    """
    modules = loaded_by(path)[1:] if path.suffix == ".py" and path.is_file() else []
    files: dict[str, Blob] = {}
    for module in modules:
        name = relative(module, path.parent)
        if name.startswith(".."):
            raise UsageError(f"{path} imports {module}: to be exported, that must lie beside it")
        files[name] = module.read_bytes()
    if files or own_name:
        return files | {own_name or "__main__.py": path.read_bytes()}
    return program_files(path)


class _Includes:
    """A header in the program's folder stays a file. Any other is put in place of its #include."""

    def __init__(self, home: Path, own: list[Path] | None = None) -> None:
        self._home = Path(os.path.abspath(home))
        self._own = {Path(os.path.abspath(path)) for path in own or ()}
        self._files: dict[str, Blob] = {}
        self._seen: set[Path] = set()

    def gather(self, paths: list[Path]) -> dict[str, Blob]:
        for path in paths:
            self._seen.clear()
            self._add(Path(os.path.abspath(path)))
        return self._files

    def _add(self, path: Path) -> None:
        name = path.relative_to(self._home).as_posix()
        if name not in self._files:
            # Its name is taken first, as two headers may include each other.
            self._files[name] = b""
            self._files[name] = self._expanded(path, [path])

    def _expanded(self, path: Path, route: list[Path]) -> bytes:
        def replacement(include: re.Match[bytes]) -> bytes:
            target = Path(os.path.normpath(path.parent / os.fsdecode(include[1])))
            if not target.is_file():
                return include[0]
            if target in self._own or (target.parent == self._home and target.suffix[:2] == ".h"):
                self._add(target)
                return b'#include "%s"' % os.fsencode(relative(target, route[0].parent))
            is_once = _ONCE.search(target.read_bytes()) is not None
            if target in route or (is_once and target in self._seen):
                return b""
            self._seen.add(target)
            text = self._expanded(target, [*route, target]).removeprefix(b"\xef\xbb\xbf")
            return _ONCE.sub(b"", text) + b"\n"

        return _INCLUDE.sub(replacement, path.read_bytes())
