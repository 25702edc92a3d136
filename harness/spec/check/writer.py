"""Writing a table as the text of an input."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal

from harness.spec.check.table import Table
from harness.spec.syntax.description import (
    Level,
    Line,
    List,
    Node,
    OneOf,
    Token,
    Value,
)


def write(table: Table) -> bytes:
    [text] = _block(table, table.description.layout, table.description.root)
    return text.encode()


def _block(table: Table, nodes: Sequence[Node], level: Level) -> list[str]:
    """Return the text that these nodes have in each row of their level."""
    texts = [_node(table, node, level) for node in nodes]
    return texts[0] if len(texts) == 1 else list(map("".join, zip(*texts)))


def _node(table: Table, node: Node, level: Level) -> list[str]:
    if isinstance(node, Line) and not node.items:
        return ["\n"] * table.size(level)
    if isinstance(node, Line):
        rows = zip(*(_item(table, item, level) for item in node.items))
        if any(isinstance(item, List) for item in node.items):
            return [" ".join(filter(None, row)) + "\n" for row in rows]
        return [" ".join(row) + "\n" for row in rows]
    if isinstance(node, OneOf):
        lines = {kind: _node(table, line, level) for kind, line in node.lines.items()}
        return [lines[kind][row] for row, kind in enumerate(table.column(node.kind.name))]
    turns = _block(table, node.body, node.level)
    end = f"{node.until}\n" if node.until else ""
    groups = table.groups(node.level, level)
    return ["".join(turns[rows.start : rows.stop]) + end for rows in groups]


def _item(table: Table, item: Token | Value | List, level: Level) -> list[str]:
    if isinstance(item, Token):
        return [item.text] * table.size(level)
    column = table.column(item.variable.name)
    tokens = list(map(str if item.variable.decimals is None else _plain_notation, column))
    if isinstance(item, Value):
        return tokens
    groups = table.groups(item.variable.level, level)
    return [" ".join(tokens[rows.start : rows.stop]) for rows in groups]


def _plain_notation(number: Decimal | int | None) -> str:
    return "" if number is None else format(Decimal(number), "f")
