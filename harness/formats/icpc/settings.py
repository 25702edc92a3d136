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
        """A file that is absent or empty has no keys."""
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
        if not isinstance(values := self.values.get(key) or {}, dict):
            raise self.error(f"{key} must hold keys and values")
        return Settings(self.path, values)

    def number(self, key: str, default: float) -> float:
        if (value := self.values.get(key)) is None:
            return default
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value < 1e9:
            raise self.error(f"{key} must be a positive number, not {value!r}")
        return value

    def score(self, key: str, default: float) -> float:
        try:
            if math.isfinite(value := float(str(self.values.get(key, default)))):
                return value
        except ValueError:
            pass
        raise self.error(f"{key} must be a number, not {self.values[key]!r}")

    def choice(self, key: str, allowed: tuple[str, ...]) -> str:
        """The first is the default."""
        if (value := self.values.get(key) or allowed[0]) not in allowed:
            raise self.error(f"{key} is {' or '.join(dict.fromkeys(allowed))}, not {value!r}")
        return str(value)

    def words(self, *keys: str, program: str = "") -> tuple[str, ...]:
        """A string or a list under the first key present, or that `program`'s share of a map."""
        value = next((self.values[key] for key in keys if key in self.values), None)
        if isinstance(value, dict):
            legacy = {str(value["name"]): value.get("flags")} if "name" in value else value
            value = (
                value.get("flags")
                if not program
                else legacy.get(program, legacy.get(Path(program).stem))
            )
        if isinstance(value, list):
            return tuple(map(str, value))
        return () if value is None else tuple(str(value).split())
