"""Where the user's settings and the build cache live."""

import os
from collections.abc import Callable
from pathlib import Path

import platformdirs

# Nothing can be read from there, or made there.
_NO_HOME = os.devnull


def home() -> str:
    """Return the user's home folder. A container may run as a user who has none."""
    path = os.path.expanduser("~")
    return path if os.path.isabs(path) else _NO_HOME


def languages_file() -> Path:
    chosen = os.environ.get("HARNESS_LANGUAGES")
    return Path(chosen) if chosen else _usual(platformdirs.user_config_dir) / "languages.toml"


def cache_folder() -> Path:
    """Return the cache's folder, which need not exist or be writable."""
    chosen = os.environ.get("HARNESS_CACHE") or _usual(platformdirs.user_cache_dir)
    return Path(os.path.realpath(chosen))


def _usual(find: Callable[[str], str]) -> Path:
    try:
        path = Path(find("harness"))
    except RuntimeError:
        return Path(_NO_HOME)
    return path if path.is_absolute() else Path(_NO_HOME)
