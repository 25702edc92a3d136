"""The YAML files of a package, with errors that name the file and the key."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from harness.data.documents import read_settings
from harness.errors import UsageError
from harness.formats.icpc.yaml_limits import parse_yaml


@dataclass(frozen=True)
class Settings:
    path: Path
    values: dict[Any, Any] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path, fill: Callable[[bytes], bytes] = bytes) -> Settings:
        """Read a file. One that is absent or empty has no keys."""
        try:
            values = parse_yaml(fill(read_settings(path))) if path.is_file() else None
        except yaml.YAMLError as error:
            raise UsageError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
        except ValueError as error:
            raise UsageError(f"cannot read {path}: {error}") from None
        if not isinstance(values, dict | None):
            raise UsageError(f"{path} must hold keys and values")
        return cls(path, values or {})

    def error(self, message: str) -> UsageError:
        return UsageError(f"{self.path}: {message}")

    def over(self, inherited: Settings) -> Settings:
        return Settings(self.path, inherited.values | self.values) if self.values else inherited

    def table(self, key: str) -> Settings:
        values = self.values.get(key) or {}
        if not isinstance(values, dict):
            raise self.error(f"{key} must hold keys and values")
        return Settings(self.path, values)

    def number(self, key: str, default: float) -> float:
        value = self.values.get(key)
        if value is None:
            return default
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value < 1e9:
            raise self.error(f"{key} must be a positive number, not {value!r}")
        return value

    def score(self, key: str, default: float) -> float:
        try:
            value = float(str(self.values.get(key, default)))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise self.error(f"{key} must be a number, not {self.values[key]!r}")
        return value

    def choice(self, key: str, allowed: tuple[str, ...]) -> str:
        """Return one of the allowed words. The first is the default."""
        value = self.values.get(key) or allowed[0]
        if value not in allowed:
            raise self.error(f"{key} is {' or '.join(dict.fromkeys(allowed))}, not {value!r}")
        return str(value)

    def words(self, *keys: str, program: str | None = None) -> tuple[str, ...]:
        """Return the words under the first key present, or a `program`'s share of a map there."""
        value = self._first(keys)
        if isinstance(value, dict) and program:
            by_program = self._by_program(keys)
            value = by_program.get(program, by_program.get(Path(program).stem))
        elif isinstance(value, dict):
            value = value.get("flags")
        if isinstance(value, list):
            return tuple(map(str, value))
        return () if value is None else tuple(str(value).split())

    def programs_named(self, *keys: str) -> list[str]:
        """List the programs that are given words of their own."""
        return list(self._by_program(keys))

    def _first(self, keys: tuple[str, ...]) -> Any:
        return next((self.values[key] for key in keys if key in self.values), None)

    def _by_program(self, keys: tuple[str, ...]) -> dict[str, Any]:
        value = self._first(keys)
        if not isinstance(value, dict):
            return {}
        # The legacy format names one program, and gives its flags.
        if "name" in value:
            return {str(value["name"]): value.get("flags")}
        return {str(name): words for name, words in value.items()}
