"""Refusing, before any work is done, an output that cannot be written or must not be."""

import os
from collections.abc import Iterable
from pathlib import Path

from harness.data.outputs import can_be_replaced, is_stream
from harness.data.ownership import Standing, require_ours, standing_of
from harness.errors import UsageError
from harness.programs import places


def require_writable(
    outputs: Iterable[str | None], reads: Iterable[str | Path | None] = ()
) -> None:
    """Refuse outputs that cannot be written, are someone else's files, or are among `reads`."""
    names = [name for name in outputs if name is not None]
    require_distinct(names, reads)
    for name in names:
        if name != "-" and not is_stream(Path(name)):
            _require_access(name)
            _require_replaceable(Path(name))


def require_distinct(outputs: Iterable[str], reads: Iterable[str | Path | None]) -> None:
    inputs = [name for name in (*reads, places.languages_file()) if name and name != "-"]
    taken = {os.path.realpath(name) for name in inputs}
    for name in outputs:
        real = name if name == "-" else os.path.realpath(name)
        if real in taken:
            raise UsageError(f"{name} is already an input or an output here: choose another file")
        taken.add(real)


def _require_access(name: str) -> None:
    existed = os.path.exists(name)
    try:
        open(name, "a+b").close()
    except OSError as error:
        raise UsageError(f"cannot write {name}: {error.strerror}") from None
    if not existed:
        os.unlink(os.path.realpath(name))


def _require_replaceable(path: Path) -> None:
    standing = standing_of(path)
    require_ours(path, standing)
    if standing is Standing.EDITED and not can_be_replaced(path):
        cause = "may hold edits, and its folder has no room for a copy"
        raise UsageError(f"{path} {cause}: name another file")
