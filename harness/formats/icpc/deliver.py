"""Putting a package on disk, in place of nothing but an untouched earlier export."""

import hashlib
import os
import shutil
import stat
import tempfile
import uuid
import zipfile
from pathlib import Path

from harness.data import blob
from harness.data.blob import Blob, chunks, on_disk
from harness.errors import UsageError, uninterrupted

PackageFiles = dict[str, Blob]

_SETTINGS = "problem.yaml"
_SEAL = b"# Exported by harness. Digest of the package: "


def deliver(files: PackageFiles, out: Path, *, at_root: bool = False) -> None:
    """Write a package. A zip holds one folder of its own name, unless the files lie `at_root`."""
    out = out.resolve()
    zipped = out.suffix.lower() == ".zip"
    if out.exists() and not _is_replaceable(out, zipped):
        cure = "choose another --out. An author or a license belongs in reference/problem.py"
        raise UsageError(f"{out} holds something other than an unedited export: {cure}")
    files = files | {_SETTINGS: _seal(files) + bytes(files[_SETTINGS])}
    out.parent.mkdir(parents=True, exist_ok=True)
    # Named before it is made, so that no interruption can leave it behind.
    work = out.parent / f".export-{uuid.uuid4().hex}"
    try:
        work.mkdir()
        if zipped:
            _write_archive(files, work / "new", "" if at_root else f"{out.stem}/")
        else:
            _write_folder(files, work / "new")
        with uninterrupted():
            if out.exists():
                out.rename(work / "old")
            (work / "new").rename(out)
    finally:
        with uninterrupted():
            shutil.rmtree(work, ignore_errors=True)


def is_an_export(path: Path) -> bool:
    """Whether `export` wrote a folder or a zip, even if it has been edited since."""
    if path.is_dir():
        return (path / _SETTINGS).is_file() and on_disk(path / _SETTINGS)[: len(_SEAL)] == _SEAL
    with zipfile.ZipFile(path) as archive:
        names = (name for name in archive.namelist() if os.path.basename(name) == _SETTINGS)
        name = next(names, None)
        if name is None:
            return False
        with archive.open(name) as settings:
            return settings.read(len(_SEAL)) == _SEAL


def require_sealed(path: Path) -> None:
    """Refuse to replace a file of settings, unless `deliver_settings` wrote it just so."""
    if os.path.lexists(path) and not _is_sealed({_SETTINGS: path.read_bytes()}):
        raise UsageError(f"{path} is not that of an unedited export: choose another --out")


def deliver_settings(path: Path, content: bytes) -> None:
    require_sealed(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    blob.write_whole(path, _seal({_SETTINGS: content}) + content)


def _seal(files: PackageFiles) -> bytes:
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(f"{name!r} {len(files[name])}\n".encode())
        for chunk in chunks(files[name]):
            digest.update(chunk)
    return _SEAL + digest.hexdigest().encode() + b"\n"


def _is_replaceable(out: Path, zipped: bool) -> bool:
    if zipped and zipfile.is_zipfile(out):
        with zipfile.ZipFile(out) as archive, tempfile.TemporaryDirectory() as folder:
            names = archive.namelist()
            top = "" if _SETTINGS in names else "".join(names[:1]).partition("/")[0] + "/"
            files: PackageFiles = {
                name.removeprefix(top): on_disk(archive.extract(name, folder))
                for name in names
                if not name.endswith("/")
            }
            return _is_sealed(files)
    if out.is_dir() and not any(out.iterdir()):
        return True
    paths = filter(Path.is_file, out.rglob("*")) if (out / _SETTINGS).is_file() else ()
    return _is_sealed({str(path.relative_to(out)): on_disk(path) for path in paths})


def _is_sealed(files: PackageFiles) -> bool:
    seal, _, settings = bytes(files.get(_SETTINGS, b"")).partition(b"\n")
    return seal.startswith(_SEAL) and seal + b"\n" == _seal(files | {_SETTINGS: settings})


def _mode(content: Blob) -> int:
    return 0o755 if content[:2] == b"#!" else 0o644


def _write_folder(files: PackageFiles, folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        blob.write(folder / name, content)
        (folder / name).chmod(_mode(content))


def _write_archive(files: PackageFiles, path: Path, top: str) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        # DOMjudge finds a folder by its own entry.
        for folder in sorted({str(folder) for name in files for folder in Path(name).parents[:-1]}):
            archive.mkdir(top + folder, 0o755)
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(top + name)
            entry.external_attr = (stat.S_IFREG | _mode(content)) << 16
            entry.compress_type = zipfile.ZIP_DEFLATED
            with archive.open(entry, "w") as file:
                file.writelines(chunks(content))
