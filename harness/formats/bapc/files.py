"""The files of a data folder, by their paths below it. Some of them are links to others."""

import os
import posixpath
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from harness.data.blob import Blob, on_disk, sha256, write_whole
from harness.data.files import is_litter, relative


class Link(NamedTuple):
    # A file that is no link itself.
    target: str


Content = Blob | Link
DataFiles = Mapping[str, Content]


def bytes_of(files: DataFiles, name: str) -> Blob:
    content = files[name]
    return bytes_of(files, content.target) if isinstance(content, Link) else content


def names_in(data: Path) -> list[str]:
    """List the files and the links in a folder, but for litter. No link is followed."""
    names = []
    for parent, folders, files in os.walk(data):
        folders[:] = [name for name in folders if not is_litter(name)]
        links = [name for name in folders if os.path.islink(f"{parent}/{name}")]
        for name in (*files, *links):
            if not is_litter(name):
                names.append(relative(f"{parent}/{name}", data))
    return sorted(names)


def fingerprint_at(path: Path) -> str:
    """Return text that changes with a file's bytes, or with where a link leads."""
    if path.is_symlink():
        return f"link to {os.readlink(path)}"
    return sha256(on_disk(path)) if path.is_file() else "no file"


def fingerprint(name: str, content: Content) -> str:
    """Return the fingerprint that this will have once it is put there."""
    return f"link to {_way(name, content)}" if isinstance(content, Link) else sha256(content)


def put(data: Path, name: str, content: Content) -> None:
    """Write a file or a link, where there is nothing yet."""
    path = data / name
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, Link):
        path.symlink_to(_way(name, content))
    else:
        write_whole(path, content)


def _way(name: str, link: Link) -> str:
    return posixpath.relpath(link.target, posixpath.dirname(name))


def remove_emptied_folders(data: Path, name: str) -> None:
    """Remove the folders that held nothing but this file. Package tools refuse an empty group."""
    for folder in Path(name).parents[:-1]:
        if any((data / folder).iterdir()):
            return
        (data / folder).rmdir()
