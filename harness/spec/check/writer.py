"""Writing a table as the text of an input."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from itertools import compress, repeat
from operator import eq

from harness.spec.check.table import Column, Table
from harness.spec.syntax.description import (
    Code,
    Level,
    Line,
    List,
    Node,
    OneOf,
    Repeat,
    Token,
    Value,
)

Rows = Sequence[int]


def write(table: Table) -> bytes:
    [text] = _block(table, table.description.layout, table.description.root, [0])
    return text.encode()


def _block(table: Table, nodes: Sequence[Node], level: Level, rows: Rows) -> list[str]:
    """Return the text that these nodes have in some rows of their level."""
    texts = [_node(table, node, level, rows) for node in nodes if not isinstance(node, Code)]
    if not texts:
        return [""] * len(rows)
    return texts[0] if len(texts) == 1 else list(map("".join, zip(*texts)))


def _node(table: Table, node: Node, level: Level, rows: Rows) -> list[str]:
    if isinstance(node, Line):
        return _line(table, node, level, rows)
    if isinstance(node, OneOf):
        return _one_of(table, node, rows)
    assert isinstance(node, Repeat)
    turns = _block(table, node.body, node.level, range(table.size(node.level)))
    end = f"{node.until}\n" if node.until else ""
    groups = _at(table.groups(node.level, level), rows)
    return ["".join(turns[group.start : group.stop]) + end for group in groups]


def _line(table: Table, line: Line, level: Level, rows: Rows) -> list[str]:
    if not line.items:
        return ["\n"] * len(rows)
    parts = zip(*(_item(table, item, level, rows) for item in line.items))
    if any(isinstance(item, List) for item in line.items):
        return [" ".join(filter(None, row)) + "\n" for row in parts]
    return [" ".join(row) + "\n" for row in parts]


def _one_of(table: Table, node: OneOf, rows: Rows) -> list[str]:
    kinds = _at(table.column(node.kind.name), rows)
    texts = {}
    for kind, block in node.alternatives.items():
        own = list(compress(rows, map(eq, kinds, repeat(kind))))
        texts[kind] = iter(_block(table, block, node.kind.level, own))
    return list(map(next, map(texts.__getitem__, kinds)))


def _item(table: Table, item: Token | Value | List, level: Level, rows: Rows) -> list[str]:
    if isinstance(item, Token):
        return [item.text] * len(rows)
    column = table.column(item.variable.name)
    written = str if item.variable.decimals is None else _plain_notation
    if isinstance(item, Value):
        return list(map(written, _at(column, rows)))
    tokens = list(map(written, column))
    groups = _at(table.groups(item.variable.level, level), rows)
    return [" ".join(tokens[group.start : group.stop]) for group in groups]


def _at(column: Column, rows: Rows) -> Column:
    return column if len(rows) == len(column) else list(map(column.__getitem__, rows))


def _plain_notation(number: Decimal | int | None) -> str:
    return "" if number is None else format(Decimal(number), "f")
