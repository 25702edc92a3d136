"""Making a folder of a problem that Competitive Companion has sent. No edit is ever lost."""

import json
import os
import re
import unicodedata
from itertools import count
from pathlib import Path
from typing import NamedTuple

from harness.data.blob import Blob, sha256, write_whole
from harness.data.documents import parse_json
from harness.data.files import usable
from harness.data.text import printable
from harness.errors import UsageError
from harness.formats import folder_settings
from harness.formats.cases.companion import Posted
from harness.formats.folder_settings import SETTINGS_NAME

_MAX_NAME_BYTES = 80
# The hashes of the files as they were last sent, which tell a correction from an edit.
_RECORD = ".received.json"
_SENT_NAME = re.compile(rf"tests/\d+\.(?:in|out)|{re.escape(SETTINGS_NAME)}")
_AS_SENT = ".received"


class Receipt(NamedTuple):
    folder: Path
    is_new: bool
    # A sentence for each thing that came and is not what the folder has.
    differences: list[str]


def receive(posted: Posted, out: Path, template: Path | None) -> Receipt:
    """Write a problem's folder. What was sent before is corrected, unless it has been edited."""
    folder = _folder_of(posted, out / _plain(posted.group) if posted.group.strip() else out)
    is_new = not folder.exists()
    (folder / "tests").mkdir(parents=True, exist_ok=True)
    sent = _samples(posted) | {SETTINGS_NAME: folder_settings.as_toml(_settings(posted))}
    earlier = _read_record(folder)
    differences = []
    for names in _units(sent, earlier):
        differences += _update(folder, names, sent, earlier)
    record = {name: sha256(content) for name, content in sent.items()}
    write_whole(folder / _RECORD, json.dumps(record, indent=1).encode())
    if template and not os.path.lexists(folder / template.name):
        write_whole(folder / template.name, template.read_bytes())
    return Receipt(folder, is_new, differences)


def _samples(posted: Posted) -> dict[str, Blob]:
    files: dict[str, Blob] = {}
    for case in posted.cases:
        files[f"tests/{case.name}.in"] = case.input
        files[f"tests/{case.name}.out"] = case.answer or b""
    return files


def _read_record(folder: Path) -> dict[str, str]:
    """With no record that can be read, every file counts as the user's."""
    try:
        record = parse_json((folder / _RECORD).read_bytes())
    except (OSError, ValueError):
        return {}
    if not isinstance(record, dict):
        return {}
    return {name: digest for name, digest in record.items() if _SENT_NAME.fullmatch(name)}


def _units(sent: dict[str, Blob], earlier: dict[str, str]) -> list[list[str]]:
    """Group the files that change together: an answer does not belong beside another input."""
    units: dict[str, list[str]] = {}
    for name in dict.fromkeys([*sent, *earlier]):
        units.setdefault(os.path.splitext(name)[0], []).append(name)
    return list(units.values())


def _update(
    folder: Path, names: list[str], sent: dict[str, Blob], earlier: dict[str, str]
) -> list[str]:
    """Bring these files in step with what was sent, and say what differed."""
    differing = []
    edited = []
    for name in names:
        path = folder / name
        if not os.path.lexists(path):
            continue
        digest = sha256(path.read_bytes()) if path.is_file() else "no file"
        if name in sent and digest == sha256(sent[name]):
            continue
        differing.append(name)
        if digest != earlier.get(name):
            edited.append(name)
    if edited:
        return _keep_edited(folder, names, edited, sent)
    for name in names:
        if name not in sent:
            (folder / name).unlink(missing_ok=True)
        elif name in differing or not (folder / name).exists():
            write_whole(folder / name, sent[name])
    return [f"{name} is {'corrected' if name in sent else 'withdrawn'}" for name in differing]


def _keep_edited(
    folder: Path, names: list[str], edited: list[str], sent: dict[str, Blob]
) -> list[str]:
    yours = " and ".join(edited)
    if names[0] not in sent:
        return [f"Your {yours} is kept, though the sample is no longer sent"]
    for name in names:
        (folder / _AS_SENT / name).parent.mkdir(parents=True, exist_ok=True)
        write_whole(folder / _AS_SENT / name, sent[name])
    return [f"Your {yours} is kept. It differs from what was sent, which is in {_AS_SENT}/"]


def _settings(posted: Posted) -> folder_settings.Values:
    values = {
        "name": printable(posted.name),
        "url": printable(posted.url),
        "time_limit": posted.limits.seconds,
        "memory_limit": posted.limits.memory_mib,
        "files": list(posted.files or ()),
        "interactive": posted.is_interactive,
    }
    return {key: value for key, value in values.items() if value}


def _plain(name: str) -> str:
    """Make a name that needs no quotes in a shell, and leads nowhere else."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name))
    short = "-".join(words).encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
    return usable(short.rstrip("-") or "problem")


def _folder_of(posted: Posted, parent: Path) -> Path:
    """Return the folder that this problem has already, or else a free one."""
    name = _plain(posted.name)
    folders = (parent / f"{name}{f'-{number}' if number > 1 else ''}" for number in count(1))
    return next(
        folder for folder in folders if not os.path.lexists(folder) or _holds(folder, posted)
    )


def _holds(folder: Path, posted: Posted) -> bool:
    try:
        own = folder_settings.read(folder / SETTINGS_NAME)
    except UsageError:
        own = {}
    wanted = _settings(posted)
    if "name" in own or "url" in own:
        return all(own.get(key) == wanted.get(key) for key in ("name", "url"))
    # The user has rewritten the settings, so the first sample has to tell.
    first = folder / "tests" / "1.in"
    return first.is_file() and [first.read_bytes()] == [case.input for case in posted.cases[:1]]
