"""The values of an input as a setter's code has them: by name, in lists within lists."""

from decimal import Decimal
from typing import Any

from harness.spec.check.table import Column, Table
from harness.spec.syntax.description import Description, Variable


def by_name(table: Table) -> dict[str, Any]:
    values = {}
    for name, variable in table.description.variables.items():
        if name.startswith("_"):
            continue
        nested = table.columns[name]
        if variable.decimals is not None:
            nested = [None if value is None else float(value) for value in nested]
        for level in reversed(variable.level.path[1:]):
            nested = [nested[rows.start : rows.stop] for rows in table.groups(level, level.outer)]
        [values[name]] = nested
    return values


def as_table(description: Description, values: dict[str, Any]) -> Table:
    """Raises a ValueError if a name is missing or unknown, or a list has the wrong length."""
    names = [name for name in description.variables if not name.startswith("_")]
    if set(values) != set(names):
        raise ValueError(f"give a value for each of {', '.join(names)}, and for nothing else")
    table = Table(description)
    for name in names:
        variable = description.variables[name]
        column = _flattened(table, variable, values[name])
        if variable.decimals is not None:
            column = [_real(value, variable.decimals) for value in column]
        table.put(name, column)
        if variable.pattern:
            table.put(variable.length, [None if text is None else len(text) for text in column])
    return table


def _flattened(table: Table, variable: Variable, nested: Any) -> Column:
    column = [nested]
    for level in variable.level.path[1:]:
        lists = [list(items) for items in column]
        for items, count in zip(lists, table.counts(level), strict=True):
            if len(items) != count:
                raise ValueError(
                    f"{variable.name} has {len(items)} values, but its count is {count}"
                )
        column = [item for items in lists for item in items]
    return column


def _real(value: float | None, decimals: int) -> Decimal | None:
    return None if value is None else Decimal(f"{value:.{decimals}f}")
