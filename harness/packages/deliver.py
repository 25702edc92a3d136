"""Putting a package on disk, in place of nothing but an untouched earlier export."""

import hashlib
import shutil
import stat
import uuid
import zipfile
from pathlib import Path

from harness.core.errors import UsageError, uninterrupted

Files = dict[str, bytes]

_SETTINGS = "problem.yaml"
_SEAL = b"# Exported by harness. Digest of the package: "


def deliver(files: Files, out: Path) -> None:
    out = out.resolve()
    zipped = out.suffix.lower() == ".zip"
    if out.exists() and not _is_replaceable(out, zipped):
        raise UsageError(
            f"{out} holds something other than an unedited export: choose another --out"
        )
    files = files | {_SETTINGS: _seal(files) + files[_SETTINGS]}
    out.parent.mkdir(parents=True, exist_ok=True)
    # Named before it is made, so that no interruption can leave it behind.
    work = out.parent / f".export-{uuid.uuid4().hex}"
    try:
        work.mkdir()
        if zipped:
            _write_archive(files, work / "new", out.stem)
        else:
            _write_folder(files, work / "new")
        with uninterrupted():
            if out.exists():
                out.rename(work / "old")
            (work / "new").rename(out)
    finally:
        with uninterrupted():
            shutil.rmtree(work, ignore_errors=True)


def _seal(files: Files) -> bytes:
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(f"{name!r} {len(files[name])}\n".encode() + files[name])
    return _SEAL + digest.hexdigest().encode() + b"\n"


def _is_replaceable(out: Path, zipped: bool) -> bool:
    if zipped and zipfile.is_zipfile(out):
        with zipfile.ZipFile(out) as archive:
            files = {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}
    elif out.is_dir() and not any(out.iterdir()):
        return True
    elif (out / _SETTINGS).is_file():
        paths = filter(Path.is_file, out.rglob("*"))
        files = {str(path.relative_to(out)): path.read_bytes() for path in paths}
    else:
        return False
    seal, _, settings = files.get(_SETTINGS, b"").partition(b"\n")
    return seal + b"\n" == _seal(files | {_SETTINGS: settings})


def _mode(content: bytes) -> int:
    return 0o755 if content.startswith(b"#!") else 0o644


def _write_folder(files: Files, folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
        (folder / name).chmod(_mode(content))


def _write_archive(files: Files, path: Path, top: str) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(f"{top}/{name}")
            entry.external_attr = (stat.S_IFREG | _mode(content)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
