"""Unpacking a zip file that someone else has made."""

import lzma
import os
import shutil
import stat
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from harness.data.blob import MIB
from harness.data.text import decode
from harness.errors import UsageError

_UTF8_NAMES = 0x800
_MAX_DEPTH = 64
_MAX_LINK_BYTES = 4096
_DAMAGE = (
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
        with zipfile.ZipFile(path) as archive:
            entries = archive.infolist()
            # zipfile reads no more of an entry than the size that it states.
            size = sum(entry.file_size for entry in entries)
            if size > max_mib * MIB or len(entries) > max_files:
                limit = f"{max_mib:,} MiB in {max_files:,} files"
                raise UsageError(f"{path.name} is too large: unpacked, the limit is {limit}")
            link_targets = {}
            for entry, name in zip(entries, _names(entries), strict=True):
                _require_inside(path, name)
                if not stat.S_ISLNK(entry.external_attr >> 16):
                    _extract(archive, entry, target / name, is_folder=name.endswith("/"))
                elif links and entry.file_size < _MAX_LINK_BYTES:
                    link_targets[name] = os.fsdecode(archive.read(entry))
                else:
                    raise UsageError(f"{path.name} holds a link: {name}")
            _make_links(path, target, link_targets)
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or error
        raise UsageError(f"cannot unpack {path.name}: {cause}") from None
    return target


def _names(entries: list[zipfile.ZipInfo]) -> list[str]:
    """Return the entries' paths. Many archivers do not say which encoding they wrote them in."""
    unmarked = [entry for entry in entries if not entry.flag_bits & _UTF8_NAMES]
    # zipfile has taken these for CP437. Together they are a better sample than one by one.
    raw = b"\0".join(entry.filename.encode("cp437") for entry in unmarked)
    decoded = dict(zip(unmarked, decode(raw).split("\0"), strict=False))
    return [decoded.get(entry, entry.filename).replace("\\", "/") for entry in entries]


def _require_inside(archive: Path, name: str) -> None:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts:
        raise UsageError(f"{archive.name} points outside itself: {name}")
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
