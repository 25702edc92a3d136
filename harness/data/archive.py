"""Unpacking a zip file that someone else has made."""

import shutil
import stat
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path, PurePosixPath

from harness.data.blob import MIB
from harness.errors import UsageError

_UTF8_NAMES = 0x800
_MOST_DEPTH = 64


def unzip(path: Path, target: Path, most_mib: int, most_files: int) -> Path:
    """Returns `target`. Nothing is written outside it, and no link is made."""
    try:
        with zipfile.ZipFile(path) as archive:
            entries = archive.infolist()
            # zipfile reads no more of an entry than the size that it states.
            if sum(each.file_size for each in entries) > most_mib * MIB or entries[most_files:]:
                limit = f"{most_mib:,} MiB in {most_files:,} files"
                raise UsageError(f"{path.name} is too large: unpacked, the limit is {limit}")
            for entry in entries:
                _extract(archive, entry, target, path.name)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, OSError, EOFError, ValueError) as error:
        raise UsageError(
            f"cannot unpack {path.name}: {getattr(error, 'strerror', None) or error}"
        ) from None
    return target


def _extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, target: Path, shown: str) -> None:
    text = _name(entry).replace("\\", "/")
    name, mode = PurePosixPath(text), entry.external_attr >> 16
    if name.is_absolute() or ".." in name.parts or stat.S_ISLNK(mode):
        raise UsageError(f"{shown} points outside itself, or holds a link: {name}")
    if name.parts[_MOST_DEPTH:]:
        raise UsageError(f"{shown} has folders nested more than {_MOST_DEPTH} deep")
    (target / (name if text.endswith("/") else name.parent)).mkdir(parents=True, exist_ok=True)
    if not text.endswith("/"):
        with archive.open(entry) as source, (target / name).open("wb") as file:
            shutil.copyfileobj(source, file)
        (target / name).chmod(0o755 if mode & 0o100 else 0o644)


def _name(entry: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without saying so, and Korean Windows writes CP949."""
    for encoding in () if entry.flag_bits & _UTF8_NAMES else ("utf-8", "cp949"):
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode(encoding)
    return entry.filename
