"""Making a folder of a problem that Competitive Companion has sent. Nothing is ever replaced."""

import os
import re
import unicodedata
from itertools import count
from pathlib import Path

from harness.cli import settings
from harness.data.blob import Blob, write_whole
from harness.data.text import printable
from harness.errors import UsageError
from harness.formats.cases.companion import Posted

_MAX_NAME_BYTES = 80


def receive(posted: Posted, out: Path, template: Path | None) -> tuple[Path, list[Path]]:
    """Return the problem's folder, and the files that were written into it."""
    folder = _folder_of(posted, out / _plain(posted.group) if posted.group.strip() else out)
    files: dict[Path, Blob] = {}
    for case in posted.cases:
        data, answer = (folder / "tests" / f"{case.name}{suffix}" for suffix in (".in", ".out"))
        # The answer of a sample does not belong beside another input.
        if not os.path.lexists(data) or (data.is_file() and data.read_bytes() == case.input):
            files |= {answer: case.answer or b"", data: case.input}
    if template:
        files[folder / template.name] = template.read_bytes()
    (folder / "tests").mkdir(parents=True, exist_ok=True)
    written = []
    if not os.path.lexists(folder / settings.NAME):
        settings.write(folder / settings.NAME, _settings(posted))
        written.append(folder / settings.NAME)
    for path, content in files.items():
        if not os.path.lexists(path):
            write_whole(path, content)
            written.append(path)
    return folder, written


def _settings(posted: Posted) -> settings.Values:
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
    return (
        "-".join(words).encode()[:_MAX_NAME_BYTES].decode(errors="ignore").rstrip("-") or "problem"
    )


def _folder_of(posted: Posted, parent: Path) -> Path:
    """Return the folder that this problem has already, or else a free one."""
    name = _plain(posted.name)
    folders = (parent / f"{name}{f'-{number}' if number > 1 else ''}" for number in count(1))
    return next(
        folder for folder in folders if not os.path.lexists(folder) or _holds(folder, posted)
    )


def _holds(folder: Path, posted: Posted) -> bool:
    try:
        own = settings.read(folder / settings.NAME)
    except UsageError:
        own = {}
    wanted = _settings(posted)
    if "name" in own or "url" in own:
        return all(own.get(key) == wanted.get(key) for key in ("name", "url"))
    # The user has rewritten the settings, so the first sample has to tell.
    first = folder / "tests" / "1.in"
    return first.is_file() and [first.read_bytes()] == [case.input for case in posted.cases[:1]]
