"""Saving single cases that a search has found."""

from pathlib import Path
from typing import NamedTuple

from harness.data import blob
from harness.data.blob import Blob, on_disk, sha256
from harness.errors import UsageError


class Destination(NamedTuple):
    folder: Path
    # If other problems share the folder: the stem of the solution whose case this is.
    owner: str | None = None


def save_case(destination: Destination, prefix: str, data: Blob, answer: Blob | None) -> Path:
    """Save a case under a name made from its content, so that no earlier one is replaced."""
    folder, owner = destination
    mark = sha256(data)[:8]
    path = folder / (f"{owner}-{int(mark, 16):010}.in" if owner else f"{prefix}-{mark}.in")
    folder.mkdir(parents=True, exist_ok=True)
    for target, content in ((path.with_suffix(".out"), answer), (path, data)):
        if content is None:
            continue
        if not target.exists():
            blob.write_whole(target, content)
        elif sha256(on_disk(target)) != sha256(content):
            raise UsageError(f"{target} holds something else: move it, or save to another folder")
    return path
