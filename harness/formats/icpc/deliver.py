"""Putting a package on disk, by the rule of data/ownership.py."""

import hashlib
import os
import shutil
import stat
import tempfile
import uuid
import zipfile
from pathlib import Path

from harness.data import blob
from harness.data.blob import MIB, Blob, chunks, on_disk
from harness.data.ownership import Standing, make_room, require_ours, standing_of
from harness.system import locked, uninterrupted

PackageFiles = dict[str, Blob]

_SETTINGS = "problem.yaml"
_SEAL = b"# Exported by harness. Digest of the package: "
_UNIX = 3
_WORK_FOLDERS = ".export-" + "[0-9a-f]" * 32


def require_replaceable(out: Path) -> None:
    require_ours(out, _standing_of_package(out))


def deliver(files: PackageFiles, out: Path, *, at_root: bool = False) -> Path | None:
    """Write a package. Returns the new name of an edited one that was there.

    A zip holds one folder of its own name, unless the files lie `at_root`.
    """
    out = out.resolve()
    files = files | {_SETTINGS: _seal(files) + bytes(files[_SETTINGS])}
    out.parent.mkdir(parents=True, exist_ok=True)
    # Named before it is made, so that no interruption can leave it behind.
    work = out.parent / f".export-{uuid.uuid4().hex}"
    with locked(out.parent):
        for left_by_a_killed_run in out.parent.glob(_WORK_FOLDERS):
            shutil.rmtree(left_by_a_killed_run, ignore_errors=True)
        try:
            work.mkdir()
            if _is_zipped(out):
                _write_archive(files, work / "new", "" if at_root else f"{out.stem}/")
            else:
                _write_folder(files, work / "new")
            standing = _standing_of_package(out)
            require_ours(out, standing)
            with uninterrupted():
                kept = make_room(out, standing)
                if out.exists():
                    out.rename(work / "old")
                (work / "new").rename(out)
        finally:
            with uninterrupted():
                shutil.rmtree(work, ignore_errors=True)
    return kept


def is_an_export(path: Path) -> bool:
    """Whether `export` wrote a folder or a zip, even if it has been edited since."""
    if path.is_dir():
        return (path / _SETTINGS).is_file() and _SEAL in on_disk(path / _SETTINGS)[:MIB]
    with zipfile.ZipFile(path) as archive:
        names = (name for name in archive.namelist() if os.path.basename(name) == _SETTINGS)
        name = next(names, None)
        if name is None:
            return False
        with archive.open(name) as settings:
            return _SEAL in settings.read(MIB)


def require_replaceable_settings(path: Path) -> None:
    require_ours(path, _standing_of_settings(path))


def deliver_settings(path: Path, content: bytes) -> Path | None:
    """Write a contest's file. Returns the new name of an edited one that was there."""
    path.parent.mkdir(parents=True, exist_ok=True)
    kept = make_room(path, _standing_of_settings(path))
    blob.write_whole(path, _seal({_SETTINGS: content}) + content)
    return kept


def _seal(files: PackageFiles) -> bytes:
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(f"{name!r} {len(files[name])}\n".encode())
        for chunk in chunks(files[name]):
            digest.update(chunk)
    return _SEAL + digest.hexdigest().encode() + b"\n"


def _is_zipped(out: Path) -> bool:
    return out.suffix.lower() == ".zip"


def _standing_of_settings(path: Path) -> Standing:
    if not path.is_file() or path.stat().st_size == 0:
        return standing_of(path)
    return _standing_of_files({_SETTINGS: path.read_bytes()})


def _standing_of_package(out: Path) -> Standing:
    if out.is_dir():
        return _standing_of_folder(out)
    if not out.exists() or (out.is_file() and out.stat().st_size == 0):
        return Standing.VACANT
    if out.is_file() and _is_zipped(out) and zipfile.is_zipfile(out):
        return _standing_of_archive(out)
    return Standing.FOREIGN


def _standing_of_folder(out: Path) -> Standing:
    if not any(out.iterdir()):
        return Standing.VACANT
    if not is_an_export(out):
        return Standing.FOREIGN
    paths = list(out.rglob("*"))
    if any(path.is_symlink() for path in paths):
        return Standing.EDITED
    files = filter(Path.is_file, paths)
    return _standing_of_files({path.relative_to(out).as_posix(): on_disk(path) for path in files})


def _standing_of_archive(out: Path) -> Standing:
    if not is_an_export(out):
        return Standing.FOREIGN
    with zipfile.ZipFile(out) as archive, tempfile.TemporaryDirectory() as folder:
        names = archive.namelist()
        top = "" if _SETTINGS in names else names[0].partition("/")[0] + "/"
        files: PackageFiles = {}
        for name in names:
            if not name.endswith("/"):
                files[name.removeprefix(top)] = on_disk(archive.extract(name, folder))
        return _standing_of_files(files) if _SETTINGS in files else Standing.EDITED


def _standing_of_files(files: PackageFiles) -> Standing:
    content = bytes(files[_SETTINGS])
    if _SEAL not in content:
        return Standing.FOREIGN
    seal, _, settings = content.partition(b"\n")
    is_intact = seal + b"\n" == _seal(files | {_SETTINGS: settings})
    return Standing.UNEDITED if is_intact else Standing.EDITED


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
        folders = {folder.as_posix() for name in files for folder in Path(name).parents[:-1]}
        for folder in sorted(folders):
            archive.writestr(_entry(f"{top}{folder}/", stat.S_IFDIR | 0o755), b"")
        for name, content in sorted(files.items()):
            entry = _entry(top + name, stat.S_IFREG | _mode(content))
            entry.compress_type = zipfile.ZIP_DEFLATED
            with archive.open(entry, "w") as file:
                file.writelines(chunks(content))


def _entry(name: str, mode: int) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)
    # The mode is only heeded in an entry that says that it was made on Unix.
    entry.create_system = _UNIX
    entry.external_attr = mode << 16
    return entry
