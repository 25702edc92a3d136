"""Parsing YAML within limits, with errors that name the key, and writing it."""

import re
from typing import Any

import yaml

from harness.data.documents import MAX_DEPTH, TOO_DEEP

_MOST_VALUES = 50_000
# Under these, a value is the words that were typed: 010 is not 8, and no is not False.
_TEXT_KEY = re.compile(
    r".*(?:args|flags)|(?:short[-_]|formal_)?name|title|id|label|letter|order|rgb|color"
    r"|constants|uuid|hint|description|require_pass|author|credits|source"
)


class _Loader(yaml.SafeLoader):
    """Counts an alias as all that it stands for, since ten aliases of ten aliases soon add up."""

    def __init__(self, text: bytes) -> None:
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


class _Dumper(yaml.SafeDumper):
    """Quotes all text that begins like a number. Other readers take more for one, such as 1e5."""

    def represent_str(self, data: str) -> yaml.ScalarNode:
        style = "'" if re.match(r"[-+.]?\d", data) else None
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


_Dumper.add_representer(str, _Dumper.represent_str)


def as_yaml(values: object) -> bytes:
    return yaml.dump(values, Dumper=_Dumper, sort_keys=False, allow_unicode=True).encode()
