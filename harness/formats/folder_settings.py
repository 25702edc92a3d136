"""`harness.toml`, in which a folder remembers the options of a contestant's commands."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from harness.data.blob import write_whole
from harness.data.documents import read_toml
from harness.data.text import decode, did_you_mean
from harness.errors import UsageError

SETTINGS_NAME = "harness.toml"
FORMAT_VERSION = 1
PATH_KEYS = ("cases", "problem", "spec", "checker", "interactor")
COMMAND_KEYS = ("gen", "brute", "validator")
_NUMBERS = ("time_limit", "memory_limit", "output_limit", "tolerance", "budget", "jobs")
_SWITCHES = ("exact", "ignore_case", "debug", "all", "multi", "fresh", "interactive")
_TEXTS = (*PATH_KEYS, *COMMAND_KEYS, "lang", "flags", "call", "checker_style", "name", "url")
LIST_KEYS = ("files", "where", "grader")
KEYS = (*_NUMBERS, *_SWITCHES, *_TEXTS, *LIST_KEYS)
Values = dict[str, Any]


def read(path: Path) -> Values:
    try:
        document = read_toml(path)
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot read {path}: {error}") from None
    values = {_spelled(key): value for key, value in document.items()}
    if len(values) < len(document):
        raise UsageError(f"{path} has a key twice, in two spellings: remove one")
    version = values.pop("format_version", FORMAT_VERSION)
    if str(version) != str(FORMAT_VERSION):
        raise UsageError(f"{path} has the unknown format_version {version}: upgrade harness")
    for key, value in values.items():
        if key not in KEYS:
            meant = did_you_mean(key, KEYS) or f": the keys are {', '.join(sorted(KEYS))}"
            raise UsageError(f"{path}: the key {key} is unknown{meant}")
        if key in ("where", "grader") and isinstance(value, str):
            values[key] = [value]
        wanted = _wanted_kind(key, values[key])
        if wanted:
            raise UsageError(f"{path}: {key} must be {wanted}, not {value!r}")
    return values


def _spelled(key: str) -> str:
    return key.lower().lstrip("-").replace("-", "_")


def _wanted_kind(key: str, value: object) -> str | None:
    """Say what a value should be, if it is not."""
    if key in _NUMBERS:
        return None if type(value) in (int, float) else "a number"
    if key in _SWITCHES:
        return None if isinstance(value, bool) else "true or false"
    if key in _TEXTS:
        return None if isinstance(value, str) else "text in quotes"
    is_texts = isinstance(value, list) and all(isinstance(item, str) for item in value)
    return None if is_texts else 'a list of texts, as in ["a", "b"]'


def write(path: Path, values: Values, removed: Collection[str] = ()) -> None:
    """Change some keys, and leave the others and the comments as they are."""
    old = decode(path.read_bytes()) if path.exists() else ""
    write_whole(path, as_toml(values, old, removed))


def as_toml(values: Values, old: str = "", removed: Collection[str] = ()) -> bytes:
    import tomlkit

    document = tomlkit.parse(old)
    spellings = {_spelled(key): key for key in document}
    for key in removed:
        del document[spellings[key]]
    for key, value in ({"format_version": FORMAT_VERSION} | values).items():
        is_whole = isinstance(value, float) and value.is_integer()
        document[spellings.get(key, key)] = int(value) if is_whole else value
    return tomlkit.dumps(document).encode(errors="replace")
