"""Reading settings files, within limits that keep a hostile or mangled one from taking long."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from harness.data.blob import MIB
from harness.data.text import tidy

MAX_SETTINGS_MIB = 1
MAX_DEPTH = 32
TOO_DEEP = f"it is nested more than {MAX_DEPTH} deep, which is the limit"
# A dotted key of more parts than that. tomllib takes quadratic time over one.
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
    """Parse a document, and raise ValueError if it is nested too deep."""
    try:
        document = parse()
    except RecursionError:
        raise ValueError(TOO_DEEP) from None
    level = [document]
    for _ in range(MAX_DEPTH + 1):
        level = [child for value in level for child in _children(value)]
        if not level:
            return document
    raise ValueError(TOO_DEEP)


def _children(value: object) -> Iterable[object]:
    if isinstance(value, dict):
        return value.values()
    return value if isinstance(value, list) else ()
