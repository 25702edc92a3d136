"""Folders: listing them the way that a person sees them, and changing them safely."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

from harness import system
from harness.errors import UsageError

# What file managers, archivers, editors and interpreters leave about.
_LITTER = re.compile(
    r"\..*|__MACOSX|__pycache__|Thumbs\.db|ehthumbs\.db|desktop\.ini|Icon\r|\$RECYCLE\.BIN"
    r"|~\$.*|#.*#|.*(?:~|\.bak|\.orig|\.swp|:Zone\.Identifier)",
    re.IGNORECASE | re.DOTALL,
)
is_litter = _LITTER.fullmatch
# Links to folders of links would multiply without end.
_MAX_VISITS = 100


def shown(path: Path) -> str:
    """Return a path as the user would write it from the current folder."""
    if Path.cwd() in path.parents:
        return f"./{path.relative_to(Path.cwd()).as_posix()}"
    return str(path)


def name_key(name: str) -> str:
    """Return a key that is the same for names that differ only in letter case or Unicode form.

    macOS stores Hangul and accents decomposed, and most other systems do not.
    """
    return unicodedata.normalize("NFC", name).casefold()


def natural_key(name: str) -> tuple[list[str | int], str]:
    """Return a key that sorts case 2 before case 10."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def visible(folder: Path) -> list[Path]:
    """List what lies directly in a folder, but for litter. The folder need not exist."""
    paths = [path for path in folder.glob("*") if not is_litter(path.name)]
    return sorted(paths, key=lambda path: natural_key(path.name))


def programs_in(folder: Path) -> list[Path]:
    """List a folder of a problem's programs, less the headers and notes beside them."""
    return [path for path in visible(folder) if path.suffix not in (".h", ".hpp", ".md", ".toml")]


def _refuse(path: str) -> None:
    raise UsageError(f"cannot read the folder {path}: check its permissions")


def walk(
    folder: str | Path, unreadable: Callable[[str], object] = _refuse
) -> Iterator[tuple[str, list[str]]]:
    """Yield each folder with its files, but for litter. Links are followed, unless they loop."""
    # For each folder, the real paths of itself and of the folders on the way to it.
    routes: dict[str, frozenset[str]] = {}
    visits: Counter[str] = Counter()
    top = os.fspath(folder).rstrip("/") or "/"
    tree = os.walk(top, onerror=lambda error: unreadable(error.filename), followlinks=True)
    for path, folders, files in tree:
        real = os.path.realpath(path)
        route = routes.get(os.path.dirname(path), frozenset())
        if real in route:
            folders.clear()
            continue
        routes[path] = route | {real}
        visits[real] += 1
        if visits[real] > _MAX_VISITS:
            raise UsageError(f"links lead to {real} in more than {_MAX_VISITS} ways: remove some")
        folders[:] = sorted(name for name in folders if not is_litter(name))
        yield path, [name for name in files if not is_litter(name)]


def relative(path: str | Path, start: str | Path) -> str:
    """Name a path as seen from a folder, with slashes. From another drive, it is named in full."""
    try:
        return Path(os.path.relpath(path, start)).as_posix()
    except ValueError:
        return Path(path).absolute().as_posix()


def usable(name: str) -> str:
    """Keep a name, unless it is that of a device, such as `con` on Windows."""
    return name if system.is_a_file_name(name) else f"_{name}"


def files_at(path: Path) -> list[Path]:
    """List the files below a folder, or else the path itself."""
    return files_below(path) if path.is_dir() else [path]


def files_below(folder: str | Path) -> list[Path]:
    """List the files in a folder and its subfolders, passing over any that cannot be read."""
    listing = walk(folder, unreadable=lambda path: None)
    return [Path(parent, name) for parent, names in listing for name in sorted(names)]


def set_aside(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.edited{number or ''}") for number in count())
    return path.rename(next(name for name in names if not os.path.lexists(name)))
