"""Bringing data/ in step with the files that belong there, without harming any other."""

import os
import shutil
from itertools import count
from pathlib import Path

import yaml

from harness.data.blob import DRAFT_PREFIX, Blob, on_disk, sha256
from harness.data.files import relative
from harness.errors import UsageError
from harness.formats.bapc.files import (
    DataFiles,
    Link,
    bytes_of,
    fingerprint,
    fingerprint_at,
    names_in,
    put,
    remove_emptied_folders,
)
from harness.formats.bapc.record import Record, read_record, write_record
from harness.formats.bapc.rules import PICTURE_SUFFIXES
from harness.formats.icpc.settings import parse_yaml
from harness.system import locked, uninterrupted


class DataFolder:
    """A package's data/ as it is at this moment, beside the files that are `wanted` in it."""

    def __init__(self, root: Path, wanted: DataFiles) -> None:
        self._root = root
        self._path = root / "data"
        self._wanted = wanted
        self._record = read_record(root)
        self._present = set(names_in(self._path))

    @property
    def unlisted(self) -> list[str]:
        """The files that generators.yaml does not list, nor did at the last `gen`. They stay."""
        return sorted(self._present.difference(self._wanted, self._record))

    @property
    def strays(self) -> list[str]:
        """The same, less what BAPCtools adds to a case: a picture, or a conversation."""
        strays = []
        for name in self.unlisted:
            stem, suffix = os.path.splitext(name)
            is_added = suffix in (*PICTURE_SUFFIXES, ".interaction")
            if not (is_added and f"{stem}.in" in self._wanted):
                strays.append(name)
        return strays

    def faults(self) -> dict[str, str]:
        """Say what is wrong with each file that `gen` would write, replace or remove."""
        faults = dict.fromkeys(self._wanted.keys() - self._present, "missing")
        for name in self._present.difference(self.unlisted):
            if self._is_right(name):
                continue
            if self._is_ours(name):
                faults[name] = "stale"
            else:
                faults[name] = "edited" if self._record.get(name) else "differs"
        return dict(sorted(faults.items()))

    def _is_ours(self, name: str) -> bool:
        return self._record.get(name) == fingerprint_at(self._path / name)

    def _is_right(self, name: str) -> bool:
        if name not in self._wanted:
            return False
        found = self._bytes_after_gen(self._path / name)
        if found is None:
            return False
        wanted = bytes_of(self._wanted, name)
        return sha256(found) == sha256(wanted) or (name.endswith(".yaml") and _agree(found, wanted))

    def _bytes_after_gen(self, path: Path) -> Blob | None:
        """Return what this file will hold if it stays. What a link leads to may be replaced."""
        if path.is_symlink():
            next_step = os.path.normpath(path.parent.resolve() / path.readlink())
            target = relative(next_step, self._path.resolve())
            if target in self._wanted:
                content = self._wanted[target]
                is_plain = not (self._path / target).is_symlink()
                return content if is_plain and not isinstance(content, Link) else None
            if target in self._record:
                return None
        return on_disk(path) if path.is_file() else None

    def copy_as_after_gen(self, copy: Path) -> None:
        """Lay out in another folder what this one would hold after `gen`."""
        for name, content in self._wanted.items():
            put(copy, name, content)
        for name in self.unlisted:
            if not os.path.lexists(copy / name):
                (copy / name).parent.mkdir(parents=True, exist_ok=True)
                (copy / name).symlink_to(self._path / name)

    def bring_in_step(self) -> list[Path]:
        """Returns the new paths of the files that were set aside."""
        faults = self.faults()
        new = [name for name in faults if name in self._wanted]
        for name in new:
            require_room(self._path, name)
        record: Record = {name: self._record.get(name) for name in self._wanted}
        record |= {name: fingerprint(name, self._wanted[name]) for name in new}
        for left_by_a_killed_run in self._path.rglob(f"{DRAFT_PREFIX}*"):
            left_by_a_killed_run.unlink()
        with uninterrupted():
            kept = self._clear_away([name for name in faults if name in self._present])
            write_record(self._root, record)
            # Inputs come last, so that none is ever there without its answer.
            for name in sorted(new, key=lambda name: name.endswith(".in")):
                put(self._path, name, self._wanted[name])
        return kept

    def _clear_away(self, names: list[str]) -> list[Path]:
        """Delete what is ours. The rest goes beside data/, which BAPCtools would clean of it."""
        folders = (self._root / f"data.edited{number or ''}" for number in count())
        aside = next(folder for folder in folders if not os.path.lexists(folder))
        kept = []
        for name in names:
            if self._is_ours(name):
                (self._path / name).unlink()
            else:
                (aside / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(self._path / name, aside / name)
                kept.append(aside / name)
            remove_emptied_folders(self._path, name)
        return kept


def write(root: Path, wanted: DataFiles) -> list[Path]:
    """Bring data/ in step. Returns the new paths of the files that were set aside."""
    with locked(root):
        return DataFolder(root, wanted).bring_in_step()


def require_room(data: Path, name: str) -> None:
    """Refuse to write a file where a folder is, or through anything but plain folders."""
    if (data / name).is_dir() and not (data / name).is_symlink():
        raise UsageError(f"{data / name} is a folder, where a file belongs: move it")
    for parent in Path(name).parents[:-1]:
        path = data / parent
        if path.is_symlink() or (path.exists() and not path.is_dir()):
            raise UsageError(f"{path} is a link or a file, where a folder belongs: move it")


def _agree(one: Blob, other: Blob) -> bool:
    """Whether two YAML files say the same. BAPCtools copies the comments too."""
    try:
        return repr(parse_yaml(bytes(one))) == repr(parse_yaml(bytes(other)))
    except (yaml.YAMLError, ValueError):
        return False
