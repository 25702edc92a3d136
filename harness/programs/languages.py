"""Languages as rows of data: the built-in table, and the user's changes to it."""

import math
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from harness import system
from harness.data import documents
from harness.errors import UsageError
from harness.model.limits import Limits
from harness.programs import places

FORMAT_VERSION = 1
_SYSTEMS = ("linux", "macos", "windows")
_RELEASE = re.compile(r"-O\w*|-static")


@dataclass(frozen=True)
class Language:
    """One row of the table. docs/languages.md explains the fields."""

    name: str
    title: str = ""
    extensions: tuple[str, ...] = ()
    package_codes: tuple[str, ...] = ()
    shebang: str = ""
    copy_as: str = ""
    any_encoding: bool = False
    ascii_paths: bool = False
    flags: tuple[str, ...] = ()
    optional_flags: Mapping[str, str] = field(default_factory=dict)
    fallback_flags: Mapping[str, str] = field(default_factory=dict)
    alternatives: tuple[str, ...] = ()
    debug_flags: tuple[str, ...] = ()
    debug_environment: Mapping[str, str] = field(default_factory=dict)
    compile: tuple[str, ...] = ()
    link_flags: tuple[str, ...] = ()
    run: tuple[str, ...] = ()
    tools: Mapping[str, str] = field(default_factory=dict)
    locate: tuple[str, ...] = ()
    version: tuple[str, ...] = ("--version",)
    header: str = ""
    precompile: tuple[str, ...] = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    time: tuple[float, float] = (1, 0)
    memory: tuple[float, float] = (1, 0)
    out_of_memory: str = ""
    reads: tuple[str, ...] = ()
    driver: str = ""
    scout: str = ""

    @property
    def interpreted(self) -> bool:
        """Whether the source itself is read on every run."""
        return any("{main}" in word or "{source}" in word for word in self.run)

    @property
    def codes(self) -> tuple[str, ...]:
        """The names by which a package may know it, the closest first."""
        return self.name, *self.package_codes

    @property
    def has_sanitizers(self) -> bool:
        return _sanitizes(self.debug_flags)

    @property
    def is_sanitized(self) -> bool:
        return _sanitizes(self.flags)

    def allow(self, limits: Limits) -> Limits:
        """Add this language's allowance to the limits, if the problem grants allowances."""
        if not limits.allowance:
            return limits
        return replace(
            limits,
            seconds=limits.seconds * self.time[0] + self.time[1],
            memory_mib=int(limits.memory_mib * self.memory[0] + self.memory[1]),
        )


Tune = Callable[[Language], Language]


class Tuning(NamedTuple):
    """What the user has changed about the way that solutions are built."""

    flags: tuple[str, ...] = ()
    # With checks that catch a fault where it happens.
    checked: bool = False
    # With the macros of the user's own machine.
    local: bool = False

    def apply(self, row: Language) -> Language:
        if self.checked:
            row = _with_checks(row)
        if self.local:
            row = _as_local(row)
        if self.flags and not row.interpreted:
            row = _with_flags(row, self.flags)
        return row


def _sanitizes(flags: Iterable[str]) -> bool:
    return any(flag.startswith("-fsanitize") for flag in flags)


def _with_checks(row: Language) -> Language:
    row = replace(row, environment={**row.environment, **row.debug_environment})
    if row.debug_flags:
        kept = (flag for flag in row.flags if not _RELEASE.fullmatch(flag))
        row = replace(row, flags=(*kept, *row.debug_flags))
    if row.has_sanitizers:
        row = replace(row, time=(3, 2), memory=(2, 256))
    return row


def _as_local(row: Language) -> Language:
    flags = tuple(flag.replace("ONLINE_JUDGE", "LOCAL") for flag in row.flags if "BOJ" not in flag)
    environment = {**row.environment, "ONLINE_JUDGE": "", "LOCAL": "1"}
    return replace(row, flags=flags, environment=environment)


def _with_flags(row: Language, flags: tuple[str, ...]) -> Language:
    if _sanitizes(flags):
        # A sanitizer cannot be linked statically, nor look for leaks in a sandbox.
        dynamic = tuple(flag for flag in row.flags if flag != "-static")
        row = replace(row, flags=dynamic, environment={**row.environment, **row.debug_environment})
    if "{flags}" not in row.compile:
        return replace(row, compile=(*row.compile, *flags))
    # A static library must come after the code that uses it.
    libraries = [flag for flag in flags if flag.startswith("-l") or flag.endswith(".a")]
    others = [flag for flag in flags if flag not in libraries]
    return replace(row, flags=(*row.flags, *others), compile=(*row.compile, *libraries))


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError("expected a string")
    return value


def _switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError("expected true or false")
    return value


def _pattern(value: object) -> str:
    return re.compile(_text(value)).pattern


def _words(value: object) -> tuple[str, ...]:
    return tuple(map(_text, value) if isinstance(value, list) else system.words_of(_text(value)))


def _extensions(value: object) -> tuple[str, ...]:
    return tuple("." + word.removeprefix(".") for word in _words(value))


def _table(parse: Callable[[object], str]) -> Callable[[object], dict[str, str]]:
    def parse_table(value: object) -> dict[str, str]:
        if not isinstance(value, dict):
            raise ValueError("expected a table of strings")
        return {key: parse(text) for key, text in value.items()}

    return parse_table


def _allowance(value: object) -> tuple[float, float]:
    match value:
        case [int() | float() as factor, int() | float() as extra]:
            if 1 <= factor < math.inf and 0 <= extra < math.inf:
                return factor, extra
    raise ValueError("expected [factor, extra] with a factor of 1 or more, such as [2, 1]")


_KEYS: dict[str, Callable[[object], Any]] = {
    **dict.fromkeys(("title", "copy_as", "header", "like", "driver", "scout"), _text),
    **dict.fromkeys(("shebang", "out_of_memory"), _pattern),
    **dict.fromkeys(
        ("flags", "debug_flags", "link_flags", "compile", "run", "locate", "version", "precompile"),
        _words,
    ),
    **dict.fromkeys(("tools", "environment", "debug_environment"), _table(_text)),
    **dict.fromkeys(("time", "memory"), _allowance),
    **dict.fromkeys(("optional_flags", "fallback_flags"), _table(_pattern)),
    **dict.fromkeys(("alternatives", "package_codes", "reads"), _words),
    **dict.fromkeys(("any_encoding", "ascii_paths"), _switch),
    "extensions": _extensions,
}


@cache
def languages() -> dict[str, Language]:
    """Return every row by name. The user's come last, and so win a disputed extension."""
    table: dict[str, Language] = {}
    _merge(table, Path(__file__).with_suffix(".toml"))
    users = places.languages_file()
    if os.path.exists(users) or "HARNESS_LANGUAGES" in os.environ:
        _merge(table, users)
    return table


def _merge(table: dict[str, Language], path: Path) -> None:
    try:
        rows = documents.read_toml(path)
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot read the languages in {path}: {error}") from None
    if rows.pop("format_version", FORMAT_VERSION) != FORMAT_VERSION:
        raise UsageError(f"{path} has an unknown format_version: upgrade harness")
    for name, row in rows.items():
        try:
            language = _parse_row(table, name, row)
        except ValueError as error:
            raise UsageError(f"{path}: [{name}] {error}") from None
        if "extensions" in row:
            table.pop(name, None)
        table[name] = language


def _parse_row(table: dict[str, Language], name: str, row: object) -> Language:
    if not isinstance(row, dict):
        raise ValueError("must be a table, such as [cpp]")
    values = {}
    for key, value in _on_this_system(row).items():
        if key not in _KEYS:
            raise ValueError(f"has the unknown key {key!r}: choose from {', '.join(sorted(_KEYS))}")
        try:
            values[key] = _KEYS[key](value)
        except (ValueError, re.error) as error:
            raise ValueError(f"{key}: {error}") from None
    base = table.get(name, Language(name, title=name))
    like = values.pop("like", None)
    if like:
        if like not in table:
            raise ValueError(f"is like {like!r}, which is not defined before it")
        base = replace(
            table[like], name=name, title=name, extensions=(), shebang="", alternatives=()
        )
    language = replace(base, **values)
    if not language.run:
        raise ValueError("needs a run command")
    return language


def _on_this_system(row: dict[str, object]) -> dict[str, object]:
    """A table such as [cpp.windows] changes some keys there, and nothing elsewhere."""
    own = row.get(system.NAME, {})
    if not isinstance(own, dict):
        raise ValueError(f"{system.NAME}: expected a table of the row's keys")
    return {key: value for key, value in row.items() if key not in _SYSTEMS} | own


def named(name: str) -> Language:
    for language in languages().values():
        if name.lower() in (language.name.lower(), language.title.lower()):
            return language
    by_extension = of_extension("." + name)
    if by_extension:
        return by_extension
    raise UsageError(f"unknown language {name!r}: choose from {', '.join(languages())}")


def of_extension(extension: str) -> Language | None:
    # The exact spelling comes first, because .C is C++ and .c is C.
    for spelling in (extension, extension.lower()):
        for language in reversed(languages().values()):
            if spelling in language.extensions:
                return language
    return None


def of_shebang(line: str) -> Language | None:
    rows = reversed(languages().values())
    return next((row for row in rows if row.shebang and re.search(row.shebang, line)), None)


def of_package_code(code: str) -> Language | None:
    """Return the row of this name, or else the first that packages know by this code."""
    rows = languages()
    return rows.get(code) or next((row for row in rows.values() if code in row.codes), None)
