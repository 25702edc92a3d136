"""The YAML files of a package, read within limits and with errors that name the file and key."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from harness.data.documents import MAX_DEPTH, TOO_DEEP, read_settings
from harness.errors import UsageError

_MOST_VALUES = 50_000
# Under these, a value is the words that were typed: 010 is not 8, and no is not False.
_TEXT_KEY = re.compile(
    r".*(?:args|flags)|(?:short[-_]|formal_)?name|title|id|label|letter|order|rgb|color"
    r"|constants|uuid|hint|description|require_pass|author|credits|source"
)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn what goes wrong in reading a YAML file into an error that names it."""
    try:
        yield
    except yaml.YAMLError as error:
        raise UsageError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    except ValueError as error:
        raise UsageError(f"cannot read {path}: {error}") from None


@dataclass(frozen=True)
class Settings:
    path: Path
    values: dict[Any, Any] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path, fill: Callable[[bytes], bytes] = bytes) -> Settings:
        """Read a file. One that is absent or empty has no keys."""
        with reading(path):
            content = read_settings(path) if path.is_file() else b""
        return cls.parse(path, fill(content))

    @classmethod
    def parse(cls, path: Path, content: bytes) -> Settings:
        with reading(path):
            values = parse_yaml(content)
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


class _Loader(yaml.SafeLoader):
    """Counts an alias as all that it stands for, since ten aliases of ten aliases soon add up."""

    def __init__(self, text: bytes | str) -> None:
        super().__init__(text)
        self._keys: list[str] = []
        self._values = 0
        self._weights: dict[yaml.Node, int] = {}
        self._places: dict[yaml.Node, str] = {}

    def compose_node(self, parent: yaml.Node | None, index: Any) -> yaml.Node:
        self._keys.append(index.value if isinstance(index, yaml.ScalarNode) else "")
        if len(self._keys) > MAX_DEPTH + 1:
            raise ValueError(TOO_DEEP)
        before = self._values
        is_alias = self.check_event(yaml.AliasEvent)
        node = super().compose_node(parent, index)
        # An alias inside its own anchor has no weight yet, and no end.
        self._values += self._weights.get(node, _MOST_VALUES) if is_alias else 1
        if self._values > _MOST_VALUES:
            raise ValueError(f"with its aliases it has over {_MOST_VALUES:,} values, the limit")
        self._weights.setdefault(node, self._values - before)
        self._places.setdefault(node, ".".join(filter(None, self._keys)))
        self._keys.pop()
        return node

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        keys = self._places.get(node, "").split(".")
        is_text = any(map(_TEXT_KEY.fullmatch, keys))
        if is_text and isinstance(node, yaml.ScalarNode) and not node.tag.endswith(":null"):
            return node.value
        try:
            return super().construct_object(node, deep)
        except (ValueError, LookupError, AttributeError, OverflowError) as error:
            if not isinstance(node, yaml.ScalarNode):
                raise
            where = f"line {node.start_mark.line + 1}, {self._places[node] or 'a key'}"
            raise ValueError(f"{where}: {node.value[:40]!r} is invalid ({error})") from None


def parse_yaml(text: bytes) -> Any:
    return yaml.load(text, _Loader)


def compose_yaml(text: str) -> yaml.Node | None:
    """Return the nodes of a document, which know their places and their text as it was typed."""
    return _Loader(text).get_single_node()


class _Dumper(yaml.SafeDumper):
    """Quotes all text that begins like a number. Other readers take more for one, such as 1e5."""

    def represent_str(self, data: str) -> yaml.ScalarNode:
        style = "'" if re.match(r"[-+.]?\d", data) else None
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


_Dumper.add_representer(str, _Dumper.represent_str)


def as_yaml(values: object) -> bytes:
    return yaml.dump(values, Dumper=_Dumper, sort_keys=False, allow_unicode=True).encode()
