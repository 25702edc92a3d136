"""The files by which a folder shows that it is about a problem of its own."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from harness.data.documents import read_toml
from harness.data.files import visible
from harness.formats.folder_settings import SETTINGS_NAME
from harness.model.spec import SPEC_NAME

# These say how to build and run a solution, and nothing of its problem.
_NEUTRAL_KEYS = {"format_version", "lang", "flags", "debug", "all", "jobs", "fresh", "budget"}


def first_mark(folders: Iterable[Path]) -> Path | None:
    """Return a file in one of these folders that describes a problem."""
    for folder in folders:
        if _settings_in(folder).keys() - _NEUTRAL_KEYS:
            return folder / SETTINGS_NAME
        for path in visible(folder):
            if path.name.lower() == SPEC_NAME:
                return path
        for path in sorted(folder.glob(".cph/.*.prob")):
            return path
    return None


def was_received(folder: Path) -> bool:
    """Whether a folder's settings give its problem a name or an address, as `listen` does."""
    settings = _settings_in(folder)
    return "name" in settings or "url" in settings


def _settings_in(folder: Path) -> dict[str, Any]:
    """A fault in the file is for the commands that obey it to report."""
    try:
        return read_toml(folder / SETTINGS_NAME)
    except (OSError, ValueError):
        return {}
