"""Unpacking a zip or a tar archive that someone else has made."""

import bz2
import gzip
import lzma
import os
import re
import shutil
import stat
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, Any

from harness import system
from harness.data.blob import MIB
from harness.errors import UsageError

_MAX_DEPTH = 64
_MAX_LINK_BYTES = 4096
_TAR_NAME = re.compile(r"(?i)\.(?:tar(?:\.(?:gz|bz2|xz))?|tgz|tbz2?|txz)$")
_COMPRESSIONS: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZ": bz2.open,
    b"\xfd7": lzma.open,
}
_DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    RuntimeError,
    OSError,
    EOFError,
    ValueError,
)


def unzip(path: Path, target: Path, max_mib: int, max_files: int, *, links: bool = False) -> Path:
    """Unpack into `target`, and return it. Nothing is written outside it.

    With `links`, a link is made if it leads to something else in the archive.
    """
    try:
        with _opened(path) as archive:
            entries = archive.infolist()
            # zipfile reads no more of an entry than the size that it states.
            size = sum(entry.file_size for entry in entries)
            if size > max_mib * MIB or len(entries) > max_files:
                raise _too_large(path, max_mib, max_files)
            link_targets = {}
            for entry in entries:
                name = entry.filename.replace("\\", "/")
                _require_inside(path, name)
                if not stat.S_ISLNK(entry.external_attr >> 16):
                    _extract(archive, entry, target / name, is_folder=name.endswith("/"))
                elif links and entry.file_size < _MAX_LINK_BYTES:
                    link_targets[name] = os.fsdecode(archive.read(entry))
                else:
                    raise UsageError(f"{path.name} holds a link: {name}")
            _make_links(path, target, link_targets)
    except _DAMAGE as error:
        raise _damaged(path, error) from None
    return target


def archive_suffix(name: str) -> str | None:
    """Return the ending that makes a name that of an archive, such as ".tar.gz"."""
    match = _TAR_NAME.search(name) or re.search(r"(?i)\.zip$", name)
    return match[0] if match else None


def unpack(path: Path, target: Path, max_mib: int, max_files: int) -> Path:
    """Unpack a zip or a tar archive, whichever it is by its content, and return `target`."""
    if zipfile.is_zipfile(path) or path.suffix.lower() == ".zip":
        return unzip(path, target, max_mib, max_files)
    try:
        with tempfile.TemporaryFile(dir=target) as plain:
            # Its headers state no total, so it is only known to be too large as it is read.
            if not _decompress(path, plain, max_mib * MIB + 2 * tarfile.BLOCKSIZE * max_files):
                raise _too_large(path, max_mib, max_files)
            _untar(path, plain, target, max_mib, max_files)
    except _DAMAGE as error:
        raise _damaged(path, error) from None
    return target


def _decompress(path: Path, plain: IO[bytes], max_bytes: int) -> bool:
    """Returns False as soon as there is too much."""
    with path.open("rb") as file:
        opener = _COMPRESSIONS.get(file.read(2))
    with opener(path) if opener else path.open("rb") as source:
        while chunk := source.read(MIB):
            plain.write(chunk)
            if plain.tell() > max_bytes:
                return False
    plain.seek(0)
    return True


def _untar(path: Path, plain: IO[bytes], target: Path, max_mib: int, max_files: int) -> None:
    """Only plain files are written, so no link can lead anywhere."""
    with tarfile.open(fileobj=plain, mode="r:") as archive:
        entries = list(islice(archive, max_files + 1))
        if sum(entry.size for entry in entries) > max_mib * MIB or len(entries) > max_files:
            raise _too_large(path, max_mib, max_files)
        for entry in entries:
            _require_inside(path, entry.name)
            source = archive.extractfile(entry) if entry.isfile() else None
            if source:
                (target / entry.name).parent.mkdir(parents=True, exist_ok=True)
                with (target / entry.name).open("wb") as file:
                    shutil.copyfileobj(source, file)


def _damaged(path: Path, error: Exception) -> UsageError:
    cause = getattr(error, "strerror", None) or error
    return UsageError(f"cannot unpack {path.name}: {cause}")


def _too_large(path: Path, max_mib: int, max_files: int) -> UsageError:
    limit = f"{max_mib:,} MiB in {max_files:,} files"
    return UsageError(f"{path.name} is too large: unpacked, the limit is {limit}")


def _opened(path: Path) -> zipfile.ZipFile:
    """macOS writes names in UTF-8 without saying so. No name in a code page reads as that."""
    try:
        return zipfile.ZipFile(path, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(path)


def _require_inside(archive: Path, name: str) -> None:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts:
        raise UsageError(f"{archive.name} points outside itself: {name}")
    if not all(map(system.is_a_file_name, path.parts)):
        raise UsageError(f"{archive.name} has a name that no file can have on this system: {name}")
    if len(path.parts) > _MAX_DEPTH:
        raise UsageError(f"{archive.name} has folders nested more than {_MAX_DEPTH} deep")


def _extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, path: Path, is_folder: bool) -> None:
    if is_folder:
        path.mkdir(parents=True, exist_ok=True)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with archive.open(entry) as source, path.open("wb") as file:
        shutil.copyfileobj(source, file)
    is_executable = (entry.external_attr >> 16) & stat.S_IXUSR
    path.chmod(0o755 if is_executable else 0o644)


def _make_links(archive: Path, root: Path, link_targets: dict[str, str]) -> None:
    """Make the links. They come last, so that no file is written through one."""

    def require_inside(path: Path, name: str) -> None:
        if not Path(os.path.realpath(path)).is_relative_to(root.resolve()):
            raise UsageError(f"{archive.name} has a link that points outside itself: {name}")

    for name, link_target in link_targets.items():
        link = root / name
        require_inside(link.parent, name)
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(link_target)
    for name in link_targets:
        require_inside(root / name, name)
