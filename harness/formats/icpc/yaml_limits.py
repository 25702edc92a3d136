"""Parsing YAML within limits, with errors that name the key."""

from typing import Any

import yaml

from harness.data.documents import MAX_DEPTH, TOO_DEEP

_MOST_VALUES = 50_000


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
        # Arguments are words as they are written: 010 is not 8, and no is not False.
        keys = self._places.get(node, "").split(".")
        is_argument = any(key.endswith(("args", "flags")) for key in keys)
        if is_argument and isinstance(node, yaml.ScalarNode) and not node.tag.endswith(":null"):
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
