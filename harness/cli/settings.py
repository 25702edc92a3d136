"""Laying the options in a folder's `harness.toml` under those of the command line."""

import json
import os
from collections.abc import Sequence
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from typing import Any, Generic, TypeVar

import click
from click.core import ParameterSource

from harness import system
from harness.cli.given import Options
from harness.cli.options import several
from harness.data.files import relative
from harness.data.text import shell_words
from harness.errors import UsageError
from harness.formats.folder_settings import (
    COMMAND_KEYS,
    KEYS,
    LIST_KEYS,
    PATH_KEYS,
    SETTINGS_NAME,
    Values,
    read,
    write,
)
from harness.reports.console import Console, paint

# An option on the command line puts these aside, since they could not go with it.
_RIVALS = {
    "checker": ("tolerance", "exact", "ignore_case", "checker_style"),
    "tolerance": ("checker", "exact"),
    "exact": ("checker", "tolerance"),
    "ignore_case": ("checker",),
    "interactor": ("files",),
    "grader": ("call",),
    "call": ("grader",),
    "gen": ("where", "spec"),
    "spec": ("gen", "multi"),
    "where": ("gen", "multi"),
}
_COMPARISON_KEYS = {"tolerance", "exact", "ignore_case", "checker", "interactor", "checker_style"}
Given = TypeVar("Given", bound=Options)

remember = click.option("--remember", is_flag=True, help=f"Keep these options in {SETTINGS_NAME}.")
ignore = click.option("--no-settings", is_flag=True, help=f"Do not read {SETTINGS_NAME}.")
options = several(remember, ignore)


class FolderSettings(Generic[Given]):
    """The file beside some solutions. A folder of other people's solutions has none."""

    def __init__(self, solutions: Sequence[str], console: Console, given: Given) -> None:
        self._given = given
        self._context = click.get_current_context()
        self._console = console
        folders = {Path(name).parent for name in solutions} or {Path()}
        has_one = len(folders) == 1 and not any(map(os.path.isdir, solutions))
        self.path = folders.pop() / SETTINGS_NAME if has_one else None
        self._options = {_key(option): option for option in self._context.command.params}
        if given.remember:
            self._remember()

    def merged(self) -> Given:
        """Return the options, with the file's where none was given."""
        given = self._given
        if self.path is None or given.no_settings or not self.path.is_file():
            return given
        values = read(self.path)
        in_force = _less_rivals(values, self._given_keys())
        used = {key: value for key, value in in_force.items() if key in self._options}
        converted = {str(self._options[key].name): self._convert(key, used[key]) for key in used}
        merged = replace(given, **converted)
        said = ", ".join(f"{key} = {_toml(value)}" for key, value in used.items())
        if said or not given.remember:
            self._console.line(
                paint(f"From {self.path}: {said or 'nothing that applies'}", dim=True)
            )
        if values.get("interactive") and "interactor" in self._options and not merged.interactor:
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
            if key in PATH_KEYS:
                value = _in(folder, value)
            elif key == "grader":
                value = [_in(folder, path) for path in value]
            elif key in COMMAND_KEYS:
                value = _moved(value, folder, Path())
            with chdir(folder):
                return self._options[key].process_value(self._context, value)
        except (click.BadParameter, ValueError) as error:
            raise UsageError(f"{self.path}: {key}: {error}") from None

    def _remember(self) -> None:
        if self.path is None:
            raise UsageError(
                f"--remember needs solutions that are files in one folder, for its {SETTINGS_NAME}"
            )
        keys = [key for key in self._given_keys() if key != "remember"]
        new = {key: self._to_keep(key) for key in keys if key in KEYS}
        old = read(self.path) if self.path.exists() else {}
        kept = _less_rivals(old, list(new)) | new
        # Refuse what no later run could obey.
        Options(**{key: kept[key] for key in kept.keys() & _COMPARISON_KEYS}).chosen_checker()
        write(self.path, new, removed=old.keys() - kept.keys())
        self._console.line(f"Remembered in {self.path}: {', '.join(new) or 'nothing new'}")
        others = [f"--{key.replace('_', '-')}" for key in keys if key not in KEYS]
        if others:
            self._console.line(f"Only for this run: {', '.join(others)}")

    def _to_keep(self, key: str) -> Any:
        assert self.path is not None
        folder = self.path.parent
        value = getattr(self._given, str(self._options[key].name))
        if key in PATH_KEYS:
            return _kept_path(folder, value)
        if key == "grader":
            return [_kept_path(folder, path) for path in value]
        if key in COMMAND_KEYS:
            return _moved(value, Path(), folder)
        if key == "flags":
            return shell_words(flag.replace(f"{folder.resolve()}{os.sep}", "", 1) for flag in value)
        return list(value) if key in LIST_KEYS else value


def _key(option: click.Parameter) -> str:
    return max(option.opts, key=len).removeprefix("--").replace("-", "_")


def _less_rivals(values: Values, given: Sequence[str]) -> Values:
    aside = {*given, *(rival for key in given for rival in _RIVALS.get(key, ()))}
    kept = {key: value for key, value in values.items() if key not in aside}
    if {"checker", "interactor"}.isdisjoint([*kept, *given]):
        kept.pop("checker_style", None)
    return kept


def _in(folder: Path, path: str) -> str:
    return os.path.normpath(folder / os.path.expanduser(path))


def _kept_path(folder: Path, path: Path) -> str:
    if not path.exists():
        raise UsageError(f"{path} does not exist, so nothing was remembered")
    return _from(folder, str(path))


def _from(folder: Path, path: str) -> str:
    """A path is kept relative, so that the folder can move, unless it was given whole from afar."""
    near = relative(path, folder)
    return path if os.path.isabs(path) and near.startswith("..") else near


def _moved(command: str, source: Path, target: Path) -> str:
    """Rewrite the files in a command, which are named from one folder, as from another."""
    try:
        words = [command] if os.path.exists(source / command) else system.words_of(command)
    except ValueError:
        return command
    return shell_words(
        _from(target, str(source / word))
        if os.path.isfile(source / word) and not word.isdigit()
        else word
        for word in words
    )


def _toml(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
