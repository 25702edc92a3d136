"""Reading settings files, within limits that keep a hostile or mangled one from taking long."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness.data.blob import MIB
from harness.data.text import tidy

MAX_SETTINGS_MIB = 1
MAX_DEPTH = 32
TOO_DEEP = f"it is nested more than {MAX_DEPTH} deep, which is the limit"
# tomllib takes quadratic time over these.
_LONG_KEY = re.compile(rf"""(?<![\w"'.-])(?:[\w"'-]++[ \t]*\.[ \t]*){{{MAX_DEPTH}}}""")


def read_settings(path: Path) -> bytes:
    with path.open("rb") as file:
        content = file.read(MAX_SETTINGS_MIB * MIB + 1)
    if len(content) > MAX_SETTINGS_MIB * MIB:
        raise ValueError(f"it is over the limit of {MAX_SETTINGS_MIB} MiB for a settings file")
    return tidy(content)


def read_toml(path: Path) -> dict[str, Any]:
    import tomllib

    text = read_settings(path).decode(errors="replace")
    if _LONG_KEY.search(text):
        raise ValueError(TOO_DEEP)
    return dict(_shallow(lambda: tomllib.loads(text)))


def parse_json(content: bytes) -> Any:
    import json

    return _shallow(lambda: json.loads(content))


def _shallow(parse: Callable[[], Any]) -> Any:
    try:
        document = parse()
    except RecursionError:
        raise ValueError(TOO_DEEP) from None
    level = [document]
    for _ in range(MAX_DEPTH + 1):
        containers = (each for each in level if isinstance(each, dict | list))
        level = [
            value
            for each in containers
            for value in (each.values() if isinstance(each, dict) else each)
        ]
        if not level:
            return document
    raise ValueError(TOO_DEEP)
