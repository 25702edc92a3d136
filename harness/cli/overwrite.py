"""Refusing, before any work is done, a file that cannot be written or must not be."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from harness.data.blob import MIB
from harness.data.files import files_below
from harness.errors import UsageError
from harness.programs import languages, places

_EARLIER_REPORT = re.compile(
    rb'\{\n "format_version": \d+,\n "(?!generator)|<\?xml [^>]*>\s*<testsuites|<svg '
    rb"|(?:\xef\xbb\xbf)?student[,;\t]verdict[,;\t]passed[,;\t]cases[,;\t]score"
    rb"|\s*<!doctype html>.*: harness report</title>",
    re.DOTALL,
)
_PRECIOUS = (".h", ".hh", ".hpp", ".hxx", ".in", ".ans", ".out", ".a", ".tex", ".toml", ".yaml")


def require_writable(
    outputs: Iterable[str | None], reads: Iterable[str | Path | None] = ()
) -> None:
    """Refuse outputs that cannot be written, or would replace something that is in `reads`."""
    inputs = [Path(name) for name in (*reads, places.languages_file()) if name and name != "-"]
    taken = {os.path.realpath(path) for path in inputs}
    for name in outputs:
        if name is None:
            continue
        real = name if name == "-" else os.path.realpath(name)
        if real in taken:
            raise UsageError(f"{name} is already an input or an output here: choose another file")
        taken.add(real)
        if name == "-" or Path(name).is_fifo():
            continue
        what = _what_would_be_lost(Path(name), inputs) if os.path.isfile(name) else None
        if what:
            raise UsageError(f"{name} is {what}, and would be replaced: name a file for the report")
        existed = os.path.exists(name)
        try:
            open(name, "ab").close()
        except OSError as error:
            raise UsageError(f"cannot write {name}: {error.strerror}") from None
        if not existed:
            os.unlink(real)


def require_pages(paths: Iterable[Path]) -> None:
    """Refuse to replace anything but earlier pages, since the user has not chosen these names."""
    for path in paths:
        if os.path.lexists(path) and (
            path.is_symlink() or not _EARLIER_REPORT.match(_start_of(path))
        ):
            raise UsageError(f"{path} is no page of ours, and would be replaced: move it away")


def _what_would_be_lost(path: Path, inputs: list[Path]) -> str | None:
    start = _start_of(path)
    real = path.resolve()
    if _EARLIER_REPORT.match(start) or str(path).startswith("/dev/"):
        return None
    if start.startswith((b"#!", b"\x7fELF")) or languages.of_extension(real.suffix):
        return "a program"
    if (start and real.suffix.lower() in _PRECIOUS) or b'"generator": "harness"' in start:
        return "a case or a source file"
    for read in inputs:
        # A link may lead into a folder, or out of it.
        inside = files_below(read) if start and read.is_dir() else []
        if any(file.exists() and path.samefile(file) for file in inside):
            return f"part of {read}"
        if not read.is_file():
            continue
        if path.samefile(read) or (start and os.fsencode(real.name) in _start_of(read)):
            return f"used by {read}"
    return None


def _start_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MIB)
    except OSError:
        return b""


def require_folder(folder: Path | None) -> None:
    if folder:
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise UsageError(f"cannot write to {folder}: {nearest} is not a writable folder")
