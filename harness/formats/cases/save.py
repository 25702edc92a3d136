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
    if answer is None and _is_in_a_package(folder):
        # A package that has an input without an answer cannot be loaded.
        path = path.with_suffix(".unanswered")
    folder.mkdir(parents=True, exist_ok=True)
    for target, content in ((answer_file(path), answer), (path, data)):
        if content is None:
            continue
        if not target.exists():
            blob.write_whole(target, content)
        elif sha256(on_disk(target)) != sha256(content):
            raise UsageError(f"{target} holds something else: move it, or save to another folder")
    return path


def answer_file(saved: Path) -> Path:
    return saved.with_suffix(".ans" if _is_in_a_package(saved.parent) else ".out")


def _is_in_a_package(folder: Path) -> bool:
    for place in (folder.resolve(), *folder.resolve().parents):
        if place.name == "data" and (place.parent / "problem.yaml").is_file():
            return True
    return False
