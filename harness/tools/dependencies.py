"""What a tool depends on, by hashes of whole files. When that is unsure, nothing is kept.

A function depends on every file and folder that its host has looked at: see `Tracker`. A program
depends on the files that it is built from, unless it may be reading others.
"""

import os
import re
import stat
import sys
from functools import cache
from glob import glob
from pathlib import Path
from typing import TYPE_CHECKING

import harness
from harness.data.blob import digest, on_disk, sha256

if TYPE_CHECKING:
    from harness.programs.runnable import Runnable


# The kind of each, its path, and its state when it was read.
Dependencies = list[tuple[str, str, str]]

# A program runs in an empty folder. To reach the user's files it must know an absolute path, as
# by one of these, or load a module by a name that it makes up.
_MAY_READ_FILES = re.compile(
    rb"__file__|__FILE__|__dirname|__filename|__dir__|__spec__|__loader__|\bfile!|import\.meta"
    rb"|sys\.path|argv\s*\[\s*0\s*\]|\$0|source_location|runtime\.Caller|getResource|require\.main"
    rb"|importlib|__import__|runpy|pkgutil|\binspect\b|\bsite\b|\benviron\b|getenv|process\.env"
    rb"""|["'`]~?/(?!dev/)[\w.]"""
)


def state_of(kind: str, path: str) -> str | None:
    """Return text that changes whenever a path does, or None for a device or a pipe.

    The kind is "file" for its content, "folder" for its names, or "modules" for those of its names
    that Python could import.
    """
    try:
        if kind == "folder":
            return digest(sorted(os.listdir(path)))
        if kind == "modules":
            return digest(sorted(name for name in os.listdir(path) if _is_module(path, name)))
        mode = os.stat(path).st_mode
        if stat.S_ISDIR(mode):
            return "a folder"
        return sha256(on_disk(path)) if stat.S_ISREG(mode) else None
    except (OSError, ValueError):
        return "missing"


def _is_module(folder: str, name: str) -> bool:
    return name.endswith((".py", ".so")) or os.path.isfile(f"{folder}/{name}/__init__.py")


def digest_of_program(program: "Runnable") -> str | None:
    """Return a digest of a program's files, or None if it may depend on others too."""
    if program.build_key is None or program.mentions(_MAY_READ_FILES):
        return None
    # testlib opens only the files that its arguments name.
    headers = (Path(path) for path in program.headers if not path.endswith("/testlib.h"))
    if any(_MAY_READ_FILES.search(header.read_bytes()) for header in headers):
        return None
    return digest(program.build_key, [state_of("file", path) for path in program.files])


@cache
def digest_of_harness() -> str:
    """Return a digest of our own code that takes part in a function's result, such as `Rng`.

    It goes by each file's size and time, as Python's own cache of that code does.
    """
    root = os.path.dirname(harness.__file__)
    stamps = []
    for part in ("authoring", "spec", "formats/native"):
        for path in glob(f"{part}/**/*.py", root_dir=root, recursive=True):
            status = os.stat(os.path.join(root, path))
            stamps.append((path, status.st_size, status.st_mtime_ns))
    return digest(sys.version, root, sorted(stamps))
