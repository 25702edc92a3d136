"""`manifest.json`: what `gen` wrote into a folder, and why."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from harness.data.documents import parse_json
from harness.data.text import to_utf8
from harness.errors import UsageError
from harness.model.groups import GroupEntry, Subtask, require_order

T = TypeVar("T")

NAME = "manifest.json"
FORMAT_VERSION = 1
_GENERATOR = "harness"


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


@dataclass(frozen=True)
class Manifest:
    """While `gen` is at work, `complete` is false and `cases` lists both the old and the new."""

    problem: str
    selection: Selection = field(default_factory=Selection)
    cases: tuple[Entry, ...] = ()
    complete: bool = True
    groups: tuple[GroupEntry, ...] = ()

    @property
    def scoring(self) -> Subtask | None:
        return Subtask.total([each.subtask for each in self.groups]) if self.groups else None

    def files(self) -> dict[str, set[str]]:
        """Each file's name, and the hashes of what `gen` may have put there."""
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
        if self.groups:
            document["groups"] = [each._asdict() for each in self.groups]
        draft = folder / f".{NAME}.{os.getpid()}"
        try:
            draft.write_bytes(json.dumps(document, indent=1).encode() + b"\n")
            draft.replace(folder / NAME)
        finally:
            draft.unlink(missing_ok=True)

    @classmethod
    def read(cls, folder: Path) -> Manifest | None:
        """None if the folder has no manifest, or that of another tool."""
        path = folder / NAME
        if not path.is_file():
            return None
        text = to_utf8(path.read_bytes())
        try:
            document = parse_json(text)
            if not isinstance(document, dict) or document.get("generator") != _GENERATOR:
                return None
            if document["format_version"] != FORMAT_VERSION:
                raise UsageError(f"{path} has an unknown format_version: upgrade harness")
            read = cls(
                _typed(document["problem"], str),
                Selection(_typed(document["seed"], int), document["family"], document["count"]),
                tuple(map(_entry, document["cases"])),
                _typed(document["complete"], bool),
                tuple(map(_group, document.get("groups", ()))),
            )
            if read.scoring:
                require_order(read.scoring)
                named = {entry.name for entry in read.cases}
                if strays := {case for each in read.groups for case in each.cases} - named:
                    raise ValueError(f"a group holds {min(strays)}, which is no case")
            return read
        except (ValueError, KeyError, TypeError) as error:
            if b'"harness"' not in text:
                return None
            cure = "restore it, or remove it and run `harness gen`"
            raise UsageError(
                f"{path} is damaged ({type(error).__name__}: {error}): {cure}"
            ) from None


def _typed(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{value!r} is not of type {kind.__name__}")
    return value


def _group(fields: dict[str, Any]) -> GroupEntry:
    if fields["aggregation"] not in ("min", "sum") or not 0 <= fields["points"] < 1e9:
        raise ValueError(f"the points or the aggregation of {fields['name']!r} are not valid")
    needs, cases = (tuple(_typed(each, str) for each in fields[key]) for key in ("needs", "cases"))
    name = _typed(fields["name"], str)
    return GroupEntry(name, fields["points"], fields["aggregation"], needs, cases)


def _entry(fields: dict[str, object]) -> Entry:
    name, family, purpose, data, answer = (
        _typed(fields[key], str) for key in Entry.__annotations__ if key != "heavy"
    )
    entry = Entry(name, family, purpose, data, answer, fields.get("heavy") is True)
    # `gen` deletes the files that a manifest names, so none may lie outside the folder.
    if "/" in entry.name:
        raise ValueError(f"{entry.name!r} is not a plain file name")
    return entry
