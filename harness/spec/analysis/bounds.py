"""The bounds of a spec: whether an input reaches one, and inputs that go just past them."""

import ast
from collections.abc import Iterator
from decimal import Decimal

from harness.spec.analysis.blueprint import Blueprint
from harness.spec.analysis.breaking import broken_structures
from harness.spec.analysis.needs import Bound
from harness.spec.analysis.space import FAULTS
from harness.spec.check.table import Table
from harness.spec.check.writer import write
from harness.spec.syntax.description import Description
from harness.spec.syntax.expression import Expression, called, expression


def _step(bound: Bound) -> int | Decimal:
    decimals = bound.variable.decimals
    return 1 if decimals is None else Decimal(f"1e-{decimals}")


def is_reached(table: Table, bound: Bound) -> bool:
    gap = expression(f"abs({bound.subject} - {bound.limit})")
    if bound.where:
        gap = expression(f"{gap} if {bound.where} else None")
    try:
        gaps = table.evaluate(gap, table.description.deepest(gap.names))
    except FAULTS:
        return False
    step = _step(bound)
    return any(gap is not None and gap < step for gap in gaps)


def label_of(description: Description, bound: Bound) -> str:
    """Return a bound as its author would write it, such as "n = 200000"."""
    label = f"{_readable(description, bound.subject)} = {_readable(description, bound.limit)}"
    if bound.where is None or not bound.where.names:
        return label
    in_a_grid = bound.where.replacing(bound.variable.level.position, expression("j"))
    return f"{label} where {_readable(description, in_a_grid)}"


def _readable(description: Description, formula: Expression) -> str:
    if not formula.names:
        return str(formula.function())

    class Readable(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            known = description.variables.get(node.id) or description.aggregates.get(node.id)
            return ast.Name(
                "i" if node.id in description.levels else known.label if known else node.id
            )

        def visit_Call(self, node: ast.Call) -> ast.AST:
            self.generic_visit(node)
            operators = {"_power": ast.Pow(), "_divide": ast.Div()}
            operator = operators.get(called(node) or "")
            return ast.BinOp(node.args[0], operator, node.args[1]) if operator else node

    return ast.unparse(Readable().visit(ast.parse(formula.source))).replace(" ** ", "^")


def malformed(blueprint: Blueprint, example: Table) -> Iterator[tuple[str, bytes]]:
    """Yield invalid inputs, each with its fault. They are a valid one with one thing changed."""
    description = example.description
    data = write(example)
    if data:
        yield "no newline at the end", data[:-1]
        yield "a CR at the end of a line", data.replace(b"\n", b"\r\n", 1)

    def changed(name: str, row: int, value: object) -> bytes:
        column = list(example.columns[name])
        column[row] = value
        return write(example.with_column(name, column))

    for bound in blueprint.bounds:
        variable = bound.variable
        if bound.subject.name != variable.name or variable.is_implied:
            continue
        local = f"{bound.limit} if {bound.where} else None"
        limits = example.evaluate(expression(local) if bound.where else bound.limit, variable.level)
        for row, (value, limit) in enumerate(
            zip(example.columns[variable.name], limits, strict=True)
        ):
            if value is not None and isinstance(limit, int | Decimal):
                past = limit + _step(bound) if bound.upper else limit - _step(bound)
                side = "above" if bound.upper else "below"
                fault = f"{variable.name} {side} {_readable(description, bound.limit)}"
                yield fault, changed(variable.name, row, past)
                break
    for name, needs in blueprint.needs.items():
        level = description.variables[name].level
        if any(distinct.times.source == "1" for distinct in needs.distinct):
            column = example.columns[name]
            for rows in example.groups(level, level.outer):
                if len(rows) > 1 and None not in column:
                    yield f"a value of {name} twice", changed(name, rows[1], column[rows[0]])
                    break
        graph = needs.graph
        if (
            graph
            and name == graph.end.name
            and example.columns[name]
            and graph.rules.keys() != {"connected"}
        ):
            yield "an edge that is a loop", changed(name, 0, example.columns[graph.start.name][0])
    for fault, table in broken_structures(blueprint, example):
        yield fault, write(table)
