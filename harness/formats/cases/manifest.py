"""`manifest.json`: what `gen` wrote into a folder, and why."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from harness.data.blob import write_whole
from harness.data.documents import parse_json
from harness.data.text import to_utf8
from harness.errors import UsageError
from harness.model.case import MANIFEST_NAME
from harness.model.groups import GroupEntry, Subtask, first_groups, require_order

T = TypeVar("T")

FORMAT_VERSION = 1
_GENERATOR = "harness"
# What git leaves: our side, perhaps the common base, and their side.
_CONFLICT = re.compile(
    rb"(?ms)^<{7}[^\n]*\n(.*?)^(?:\|{7}[^\n]*\n.*?^)?={7}\r?\n(.*?)^>{7}[^\n]*\n"
)


@dataclass(frozen=True)
class Entry:
    name: str
    family: str
    purpose: str
    input_sha256: str
    answer_sha256: str
    # Written only if set, and no cause to call a manifest stale, since older ones lack it.
    heavy: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Selection:
    """Which cases to make: the whole plan, or `count` of one family."""

    seed: int = 0
    family: str | None = None
    count: int | None = None
    # The attacks on hash tables that are left out. None if that is not stated.
    without: tuple[str, ...] | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Manifest:
    """What a folder holds. While `gen` is at work, it is not `complete`, and has old cases too."""

    problem: str
    selection: Selection = field(default_factory=Selection)
    cases: tuple[Entry, ...] = ()
    complete: bool = True
    groups: tuple[GroupEntry, ...] = ()
    # git could not merge it. It then has the cases of both sides, until `gen` writes it anew.
    is_conflicted: bool = False
    # The edition of the drawing that made its cases from a spec. 0 if none did, or it is not known.
    drawing: int = field(default=0, compare=False)
    # Whether a spec's `output:` checks its cases, so that an answer is only one of those that pass.
    many_answers: bool = field(default=False, compare=False)

    @property
    def scoring(self) -> Subtask | None:
        return Subtask.total([group.subtask for group in self.groups]) if self.groups else None

    def files(self) -> dict[str, set[str]]:
        """Return each file's name, with the hashes of what `gen` may have put there."""
        hashes: dict[str, set[str]] = {}
        for entry in self.cases:
            hashes.setdefault(f"{entry.name}.in", set()).add(entry.input_sha256)
            hashes.setdefault(f"{entry.name}.out", set()).add(entry.answer_sha256)
        return hashes

    def write(self, folder: Path) -> None:
        document = {
            "format_version": FORMAT_VERSION,
            "generator": _GENERATOR,
            "problem": self.problem,
            **vars(self.selection),
            "complete": self.complete,
            "cases": [
                {key: value for key, value in vars(entry).items() if value is not False}
                for entry in self.cases
            ],
        }
        if self.selection.without is None:
            del document["without"]
        if self.drawing:
            document["drawing"] = self.drawing
        if self.many_answers:
            document["many_answers"] = True
        if self.groups:
            document["groups"] = [group._asdict() for group in self.groups]
        write_whole(folder / MANIFEST_NAME, json.dumps(document, indent=1).encode() + b"\n")

    @classmethod
    def read(cls, folder: Path) -> Manifest | None:
        """Read a folder's manifest. Returns None if it has none, or that of another tool."""
        path = folder / MANIFEST_NAME
        if not path.is_file():
            return None
        text = to_utf8(path.read_bytes())
        if not _CONFLICT.search(text):
            return cls._parse(path, text)
        ours, theirs = (cls._parse(path, _CONFLICT.sub(side, text)) for side in (rb"\1", rb"\2"))
        if ours is None or theirs is None:
            return None
        both = tuple(dict.fromkeys(ours.cases + theirs.cases))
        return replace(ours, cases=both, is_conflicted=True)

    @classmethod
    def _parse(cls, path: Path, text: bytes) -> Manifest | None:
        try:
            document = parse_json(text)
            if not isinstance(document, dict) or document.get("generator") != _GENERATOR:
                return None
            if document["format_version"] != FORMAT_VERSION:
                raise UsageError(f"{path} has an unknown format_version: upgrade harness")
            return _manifest(document)
        except (ValueError, KeyError, TypeError) as error:
            if b'"harness"' not in text:
                return None
            cause = f"{type(error).__name__}: {error}"
            cure = "restore it, or remove it and run `harness gen`"
            raise UsageError(f"{path} is damaged ({cause}): {cure}") from None


def _typed(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{value!r} is not of type {kind.__name__}")
    return value


def _manifest(document: dict[str, Any]) -> Manifest:
    manifest = Manifest(
        _typed(document["problem"], str),
        _selection(document),
        tuple(map(_entry, document["cases"])),
        _typed(document["complete"], bool),
        tuple(map(_group, document.get("groups", ()))),
        drawing=_typed(document.get("drawing", 0), int),
        many_answers=_typed(document.get("many_answers", False), bool),
    )
    if manifest.scoring:
        require_order(manifest.scoring)
    strays = first_groups(manifest.groups).keys() - {entry.name for entry in manifest.cases}
    if strays:
        raise ValueError(f"a group holds {min(strays)}, which is no case")
    return manifest


def _selection(document: dict[str, Any]) -> Selection:
    without = None
    if "without" in document:
        without = tuple(_typed(name, str) for name in _typed(document["without"], list))
    return Selection(_typed(document["seed"], int), document["family"], document["count"], without)


def _group(fields: dict[str, Any]) -> GroupEntry:
    if fields["aggregation"] not in ("min", "sum") or not 0 <= fields["points"] < 1e9:
        raise ValueError(f"the points or the aggregation of {fields['name']!r} are not valid")
    needs = tuple(_typed(name, str) for name in fields["needs"])
    cases = tuple(_typed(name, str) for name in fields["cases"])
    name = _typed(fields["name"], str)
    return GroupEntry(name, fields["points"], fields["aggregation"], needs, cases)


def _entry(fields: dict[str, object]) -> Entry:
    keys = "name", "family", "purpose", "input_sha256", "answer_sha256"
    name, family, purpose, data, answer = (_typed(fields[key], str) for key in keys)
    entry = Entry(name, family, purpose, data, answer, fields.get("heavy") is True)
    # `gen` deletes the files that a manifest names, so none may lie outside the folder.
    if "/" in entry.name:
        raise ValueError(f"{entry.name!r} is not a plain file name")
    return entry
