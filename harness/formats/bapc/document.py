"""The nodes of a generators.yaml. A scalar stays the text that was typed, so `01` is not 1."""

import re
import sys
from pathlib import Path

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from harness.errors import UsageError
from harness.formats.icpc.settings import compose_yaml, reading

Table = dict[str, Node]

# What YAML 1.2 takes for a number or a truth value, unless it is quoted.
_NOT_TEXT = re.compile(
    r"true|True|TRUE|false|False|FALSE|[-+]?(?:0x[0-9a-fA-F_]+|0o[0-7_]+|0b[01_]+)"
    r"|[-+]?(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:[eE][-+]?\d+)?|\d{4}-\d\d-\d\d"
)


def is_empty(node: Node) -> bool:
    return isinstance(node, ScalarNode) and node.tag.endswith(":null")


class Document:
    """Takes nodes apart, with errors that name the line."""

    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        with reading(path):
            self.root = compose_yaml(text)

    def about(self, node: Node, message: str) -> str:
        return f"{self.path}:{node.start_mark.line + 1}: {message}"

    def error(self, node: Node, message: str) -> UsageError:
        return UsageError(self.about(node, message))

    def table(self, node: Node | None, what: str) -> Table:
        if node is None or is_empty(node):
            return {}
        if not isinstance(node, MappingNode):
            raise self.error(node, f"{what} must hold keys and values")
        merged: Table = {}
        own: Table = {}
        for key, value in node.value:
            if key.tag.endswith(":merge"):
                for other in self.items(value):
                    merged = self.table(other, "what << merges") | merged
                continue
            name = "" if is_empty(key) else self.text(key, "a key")
            if name in own:
                raise self.error(key, f"the key {name!r} is there twice")
            own[name] = value
        return merged | own

    def items(self, node: Node | None) -> list[Node]:
        """Return the items of a list. Any other value stands for a list of one."""
        if node is None or is_empty(node):
            return []
        return list(node.value) if isinstance(node, SequenceNode) else [node]

    def text(self, node: Node, what: str) -> str:
        if not isinstance(node, ScalarNode) or is_empty(node):
            raise self.error(node, f"{what} must be text")
        return str(node.value)

    def texts(self, node: Node | None, what: str) -> tuple[str, ...]:
        return tuple(self.text(item, what) for item in self.items(node))

    def strict_text(self, node: Node, what: str) -> str:
        """Return a value that BAPCtools would pass over if it looked like a number."""
        text = self.text(node, what)
        if isinstance(node, ScalarNode) and not node.style and _NOT_TEXT.fullmatch(text):
            raise self.error(node, f"{what} must be text: put {text} in quotes")
        return text

    def integer(self, node: Node, what: str) -> int:
        text = self.text(node, what)
        if not re.fullmatch(r"[-+]?[0-9]{1,100}", text):
            raise self.error(node, f"{what} must be a whole number, not {text!r}")
        return int(text)


class _Indenting(yaml.SafeDumper):
    """Indents a list under its key, as BAPCtools does."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def as_file(node: Node) -> bytes:
    """Write a part of the document as a file of its own, in the style in which it was typed."""
    return yaml.serialize(node, Dumper=_Indenting, width=sys.maxsize, allow_unicode=True).encode()
