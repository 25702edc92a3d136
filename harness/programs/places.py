"""Where the user's settings and the build cache live."""

import os
from pathlib import Path

import platformdirs


def languages_file() -> Path:
    default = platformdirs.user_config_path("harness") / "languages.toml"
    return Path(os.environ.get("HARNESS_LANGUAGES") or default)


def cache_folder() -> Path:
    chosen = os.environ.get("HARNESS_CACHE") or platformdirs.user_cache_path("harness")
    return Path(chosen).resolve()
