"""Inputs in which a structure has one of the faults that a careless validator lets pass."""

from collections.abc import Iterator, Sequence
from typing import Any

from harness.spec.analysis.blueprint import Blueprint
from harness.spec.analysis.needs import Figure
from harness.spec.check.table import Table
from harness.spec.check.validator import violations
from harness.spec.syntax.description import Variable

Broken = Iterator[tuple[str, Table]]


def broken_structures(blueprint: Blueprint, example: Table) -> Broken:
    """Yield each fault with its input. A change that happens to break no rule is left out."""
    for name, needs in blueprint.needs.items():
        variable = blueprint.description.variables[name]
        changed: list[tuple[str, Table]] = []
        if needs.figure and variable is needs.figure.x:
            changed += _figures(example, needs.figure)
        if needs.parents:
            changed += _trees(example, variable, needs.parents.first)
        if needs.cells and variable.is_integer:
            changed += _grids(example, variable)
        for fault, table in changed:
            if any(violations(table)):
                yield fault, table


def _longest_list(example: Table, variable: Variable) -> range:
    return max(example.groups(variable.level, variable.level.outer), key=len, default=range(0))


def _with(example: Table, variable: Variable, rows: range, values: Sequence[Any]) -> Table:
    column = list(example.columns[variable.name])
    column[rows.start : rows.stop] = values
    return example.with_column(variable.name, column)


def _figures(example: Table, figure: Figure) -> Broken:
    rows = _longest_list(example, figure.x)
    xs = example.columns[figure.x.name]
    ys = example.columns[figure.y.name]
    points = [(xs[row], ys[row]) for row in rows]
    if len(points) < 3:
        return
    changed = {
        "a point twice": [points[0], points[0], *points[2:]],
        "all points on a line": [(x, points[0][1]) for x, _ in points],
    }
    if figure.is_polygon:
        changed["a polygon that runs clockwise"] = points[::-1]
    if "convex" in figure.rules and len(points) > 3:
        changed["a polygon that crosses itself"] = [points[1], points[0], *points[2:]]
    if "convex" in figure.rules and len(points) > 4:
        changed["a polygon that goes round twice"] = points[::2] + points[1::2]
    for fault, others in changed.items():
        table = _with(example, figure.x, rows, [x for x, _ in others])
        yield fault, _with(table, figure.y, rows, [y for _, y in others])


def _trees(example: Table, variable: Variable, first: int) -> Broken:
    rows = _longest_list(example, variable)
    if len(rows) < 2:
        return
    nodes = list(range(first, first + len(rows)))
    two_roots = [first, *nodes[1:2] * (len(rows) - 1)]
    yield f"two roots in {variable.name}", _with(example, variable, rows, two_roots)
    yield f"no root in {variable.name}", _with(example, variable, rows, [*nodes[1:], first])
    if len(rows) > 2:
        apart = [first, first + 2, *[first + 1] * (len(rows) - 2)]
        yield f"a cycle beside the root in {variable.name}", _with(example, variable, rows, apart)


def _grids(example: Table, variable: Variable) -> Broken:
    rows = _longest_list(example, variable)
    if len(rows) < 2:
        return
    value = example.columns[variable.name][rows[1]]
    # One step toward zero is the likeliest to stay within the bounds.
    other = value - 1 if value > 1 else value + 1
    fault = f"a cell of {variable.name} at odds with the one across the diagonal"
    yield fault, _with(example, variable, rows[1:2], [other])
