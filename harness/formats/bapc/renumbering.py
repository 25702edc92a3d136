"""Renaming the files in data/ when one more case has changed the numbers of others."""

import os
from collections.abc import Mapping
from pathlib import Path

from harness.data.files import relative
from harness.errors import UsageError
from harness.formats.bapc.files import Link, fingerprint_at, names_in, put
from harness.formats.bapc.record import Record
from harness.formats.bapc.rules import OLD_SUFFIXES, SUFFIXES


class Renumbering:
    """`cases` has the new name of each case that gets one. Making it changes nothing yet."""

    def __init__(self, root: Path, cases: Mapping[str, str]) -> None:
        self._data = root / "data"
        self._moves = {}
        for old, new in cases.items():
            for suffix in (*SUFFIXES, *OLD_SUFFIXES):
                if os.path.lexists(self._data / (old + suffix)):
                    self._moves[old + suffix] = new + suffix
        for name in self._moves.values():
            self.require_vacant(name)
        _require_unmentioned(root / "submissions" / "submissions.yaml", cases)

    def require_vacant(self, name: str) -> None:
        """Refuse a name in data/ that will still be taken afterwards."""
        if os.path.lexists(self._data / name) and name not in self._moves:
            raise UsageError(f"{self._data / name} is in the way of a case: move it")

    def carry_out(self, record: Record) -> Record:
        """Returns the record of what `gen` wrote, under the new names."""
        links = self._links_to_moved_files()
        # Numbers only rise, so the highest name is always free.
        for old in sorted(self._moves, key=self._moves.__getitem__, reverse=True):
            (self._data / old).rename(self._data / self._moves[old])
        renamed = {name: mark for name, mark in record.items() if name not in self._moves}
        renamed |= {new: record.get(old) for old, new in self._moves.items()}
        for old, target in links.items():
            name = self._moves.get(old, old)
            is_ours = renamed.get(name) == fingerprint_at(self._data / name)
            (self._data / name).unlink()
            put(self._data, name, Link(self._moves[target]))
            if is_ours:
                renamed[name] = fingerprint_at(self._data / name)
        return renamed

    def _links_to_moved_files(self) -> dict[str, str]:
        links = {}
        for name in names_in(self._data):
            path = self._data / name
            if path.is_symlink():
                target = relative(path.parent / path.readlink(), self._data)
                if target in self._moves:
                    links[name] = target
        return links


def _require_unmentioned(promises: Path, cases: Mapping[str, str]) -> None:
    text = promises.read_text("utf-8", errors="replace") if promises.is_file() else ""
    for old, new in cases.items():
        if f"/{os.path.basename(old)}" in text:
            raise UsageError(f"one more case would rename {old} to {new}, but {promises} names it")
