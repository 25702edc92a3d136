"""Listing folders the way that a person sees them."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from harness.errors import UsageError

# What file managers, archivers, editors and interpreters leave about.
_LITTER = re.compile(
    r"\..*|__MACOSX|__pycache__|Thumbs\.db|ehthumbs\.db|desktop\.ini|Icon\r|\$RECYCLE\.BIN"
    r"|~\$.*|#.*#|.*(?:~|\.bak|\.orig|\.swp|:Zone\.Identifier)",
    re.IGNORECASE | re.DOTALL,
)
is_litter = _LITTER.fullmatch


def shown(path: Path) -> str:
    """A path as the user would write it from the current folder."""
    return f"./{path.relative_to(Path.cwd())}" if Path.cwd() in path.parents else str(path)


def natural_key(name: str) -> tuple[list[str | int], str]:
    """Sorts case 2 before case 10."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def visible(folder: Path) -> list[Path]:
    """What lies directly in a folder, which need not exist."""
    paths = [path for path in folder.glob("*") if not is_litter(path.name)]
    return sorted(paths, key=lambda path: natural_key(path.name))


def programs_in(folder: Path) -> list[Path]:
    """The same, less the headers and notes that lie beside a problem's own programs."""
    return [path for path in visible(folder) if path.suffix not in (".h", ".hpp", ".md")]


def _refuse(path: str) -> None:
    raise UsageError(f"cannot read the folder {path}: check its permissions")


def walk(
    folder: str | Path, unreadable: Callable[[str], object] = _refuse
) -> Iterator[tuple[str, list[str]]]:
    """Each folder with its files, less what archivers and version control leave about."""
    seen = set()
    tree = os.walk(folder, onerror=lambda error: unreadable(error.filename), followlinks=True)
    for path, folders, files in tree:
        if (real := os.path.realpath(path)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not is_litter(name))
        yield path, [name for name in files if not is_litter(name)]
