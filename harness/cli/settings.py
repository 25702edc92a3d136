"""`harness.toml`, in which a folder remembers the options of a contestant's commands."""

from __future__ import annotations

import json
import os
import shlex
from collections.abc import Collection, Sequence
from contextlib import chdir
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from harness.cli import comparison
from harness.cli.options import several
from harness.data.blob import write_whole
from harness.data.documents import read_toml
from harness.data.text import decode, did_you_mean
from harness.errors import UsageError
from harness.formats.cases.marks import SETTINGS_NAME
from harness.reports.console import Console, paint

NAME = SETTINGS_NAME
FORMAT_VERSION = 1
_PATHS = ("cases", "problem", "spec", "checker", "interactor")
_COMMANDS = ("gen", "brute", "validator")
_NUMBERS = ("time_limit", "memory_limit", "output_limit", "tolerance", "budget", "jobs")
_SWITCHES = ("exact", "ignore_case", "debug", "all", "multi", "fresh", "interactive")
_TEXTS = (*_PATHS, *_COMMANDS, "lang", "flags", "checker_style", "name", "url")
_LISTS = ("files", "where")
KEYS = (*_NUMBERS, *_SWITCHES, *_TEXTS, *_LISTS)
# An option on the command line puts these aside, since they could not go with it.
_RIVALS = {
    "checker": ("tolerance", "exact", "ignore_case", "checker_style"),
    "tolerance": ("checker", "exact"),
    "exact": ("checker", "tolerance"),
    "ignore_case": ("checker",),
    "interactor": ("files",),
    "gen": ("where", "spec"),
    "spec": ("gen", "multi"),
    "where": ("gen", "multi"),
}
Values = dict[str, Any]

remember = click.option("--remember", is_flag=True, help=f"Keep these options in {NAME}.")
ignore = click.option("--no-settings", is_flag=True, help=f"Do not read {NAME}.")
options = several(remember, ignore)


class Settings:
    """The file beside some solutions. A folder of other people's solutions has none."""

    def __init__(self, solutions: Sequence[str], console: Console) -> None:
        self._context = click.get_current_context()
        self._console = console
        folders = {Path(name).parent for name in solutions} or {Path()}
        has_one = len(folders) == 1 and not any(map(os.path.isdir, solutions))
        self.path = folders.pop() / NAME if has_one else None
        self._options = {_key(option): option for option in self._context.command.params}
        if self._context.params["remember"]:
            self._remember()

    def merged(self, given: Values) -> Values:
        """Return the options, by their names in click, with the file's where none was given."""
        if self.path is None or given["no_settings"] or not self.path.is_file():
            return given
        values = read(self.path)
        in_force = _less_rivals(values, self._given_keys())
        used = {key: value for key, value in in_force.items() if key in self._options}
        merged = given | {
            str(self._options[key].name): self._convert(key, used[key]) for key in used
        }
        said = ", ".join(f"{key} = {_toml(value)}" for key, value in used.items())
        self._console.line(paint(f"From {self.path}: {said or 'nothing that applies'}", dim=True))
        if values.get("interactive") and "interactor" in self._options and not merged["interactor"]:
            raise UsageError(
                f"{self.path} says that this problem is interactive: give --interactor and inputs "
                "for it, or talk to the solution yourself with `harness run`"
            )
        return merged

    def _given_keys(self) -> list[str]:
        source = self._context.get_parameter_source
        return [
            key
            for key, option in self._options.items()
            if isinstance(option, click.Option)
            and source(str(option.name)) is ParameterSource.COMMANDLINE
        ]

    def _convert(self, key: str, value: Any) -> Any:
        assert self.path is not None
        folder = self.path.parent
        try:
            if key in _PATHS:
                value = os.path.normpath(folder / os.path.expanduser(value))
            elif key in _COMMANDS:
                value = _moved(value, folder, Path())
            with chdir(folder):
                return self._options[key].process_value(self._context, value)
        except (click.BadParameter, ValueError) as error:
            raise UsageError(f"{self.path}: {key}: {error}") from None

    def _remember(self) -> None:
        if self.path is None:
            raise UsageError(
                f"--remember needs solutions that are files in one folder, for its {NAME}"
            )
        keys = [key for key in self._given_keys() if key != "remember"]
        new = {key: self._to_keep(key) for key in keys if key in KEYS}
        old = read(self.path) if self.path.exists() else {}
        kept = _less_rivals(old, list(new)) | new
        comparison.chosen(kept)
        write(self.path, new, removed=old.keys() - kept.keys())
        self._console.line(f"Remembered in {self.path}: {', '.join(new) or 'nothing new'}")
        others = [f"--{key.replace('_', '-')}" for key in keys if key not in KEYS]
        if others:
            self._console.line(f"Only for this run: {', '.join(others)}")

    def _to_keep(self, key: str) -> Any:
        assert self.path is not None
        folder = self.path.parent
        value = self._context.params[str(self._options[key].name)]
        if key in _PATHS:
            if not value.exists():
                raise UsageError(f"{value} does not exist, so nothing was remembered")
            return _from(folder, str(value))
        if key in _COMMANDS:
            return _moved(value, Path(), folder)
        if key == "flags":
            return shlex.join(flag.replace(f"{folder.resolve()}/", "", 1) for flag in value)
        return list(value) if key in _LISTS else value


def _key(option: click.Parameter) -> str:
    return max(option.opts, key=len).removeprefix("--").replace("-", "_")


def _less_rivals(values: Values, given: Sequence[str]) -> Values:
    aside = {*given, *(rival for key in given for rival in _RIVALS.get(key, ()))}
    kept = {key: value for key, value in values.items() if key not in aside}
    if {"checker", "interactor"}.isdisjoint([*kept, *given]):
        kept.pop("checker_style", None)
    return kept


def _from(folder: Path, path: str) -> str:
    """A path is kept relative, so that the folder can move, unless it was given whole from afar."""
    relative = os.path.relpath(path, folder)
    return path if os.path.isabs(path) and relative.startswith("..") else relative


def _moved(command: str, source: Path, target: Path) -> str:
    """Rewrite the files in a command, which are named from one folder, as from another."""
    try:
        words = [command] if os.path.exists(source / command) else shlex.split(command)
    except ValueError:
        return command
    return shlex.join(
        _from(target, str(source / word))
        if os.path.isfile(source / word) and not word.isdigit()
        else word
        for word in words
    )


def _toml(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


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
        if key == "where" and isinstance(value, str):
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
