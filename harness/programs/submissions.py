"""The solutions in a folder."""

import os
from collections.abc import Iterable

from harness.data.files import natural_key, walk
from harness.errors import UsageError

# What lies beside solutions without being one. Any other file is judged, or said not to be.
_COMPANIONS = (
    ".h",
    ".hpp",
    ".hh",
    ".in",
    ".ans",
    ".md",
    ".json",
    ".yaml",
    ".class",
    ".pyc",
    ".toml",
    ".spec",
)


def expand(names: Iterable[str]) -> list[str]:
    """Replace each folder by the solutions in it. One that cannot be read is kept, to be named."""
    found: list[str] = []
    for name in names:
        if not os.path.isdir(name):
            found.append(name)
            continue
        listing = walk(name, unreadable=found.append)
        paths = [os.path.join(folder, file) for folder, files in listing for file in files]
        solutions = [path for path in paths if not _is_companion(path)]
        if not solutions:
            raise UsageError(f"{name} holds no solution: give a file, or a folder of them")
        found += sorted(solutions, key=natural_key)
    return found


def _is_companion(path: str) -> bool:
    answer = path.lower().endswith(".out") and not os.access(path, os.X_OK)
    return answer or path.lower().endswith(_COMPANIONS)
