"""Inserting a `copy` case into the text of a generators.yaml, and leaving the rest as it is."""

import json

import yaml
from yaml import CollectionNode, MappingNode, Node, SequenceNode

from harness.formats.bapc.document import Document, is_empty

# The tokens with which an entry can end. Comments are no tokens.
_ENDINGS = (
    yaml.ScalarToken,
    yaml.AliasToken,
    yaml.ValueToken,
    yaml.FlowMappingEndToken,
    yaml.FlowSequenceEndToken,
)
_STEP = 2


def with_entry(document: Document, text: str, group: Node, key: str, copy: str) -> str:
    """Return the text with one more case at the end of a group."""
    entry = f"{json.dumps(key)}: {{copy: {json.dumps(copy)}}}"
    _require_block(document, group)
    data = document.table(group, "a group").get("data")
    indent = " " * group.start_mark.column
    deeper = indent + " " * _STEP
    if data is None:
        return _with_lines(text, _end_of(text, group), f"{indent}data:", f"{deeper}- {entry}")
    if is_empty(data) or not data.value:
        start, end = data.start_mark.index, data.end_mark.index
        before = text[:start].rstrip(" ")
        dash = "" if isinstance(data, MappingNode) else "- "
        return _with_lines(before + text[end:], len(before), f"{deeper}{dash}{entry}")
    _require_block(document, data)
    dash = "- " if isinstance(data, SequenceNode) else ""
    return _with_lines(text, _end_of(text, data), " " * data.start_mark.column + dash + entry)


def _require_block(document: Document, node: Node) -> None:
    if isinstance(node, CollectionNode) and node.flow_style:
        raise document.error(node, "no case can be added between brackets: write one on each line")


def _end_of(text: str, node: Node) -> int:
    """Return where a node's last value ends. Its own end lies past the comments that follow."""
    ends = []
    for token in yaml.scan(text, yaml.SafeLoader):
        assert token.start_mark is not None
        assert token.end_mark is not None
        if token.start_mark.index < node.end_mark.index and isinstance(token, _ENDINGS):
            ends.append(token.end_mark.index)
    return max(ends)


def _with_lines(text: str, place: int, *lines: str) -> str:
    """Insert lines after the one that holds the character before this place."""
    newline = "\r\n" if "\r\n" in text else "\n"
    if not text.endswith("\n"):
        text += newline
    start = text.index("\n", place - 1) + 1
    return text[:start] + "".join(line + newline for line in lines) + text[start:]
