"""The values of an input as a setter's code has them: by name, in lists within lists."""

from decimal import Decimal
from typing import Any

from harness.spec.check.table import Column, Table
from harness.spec.syntax.description import Description, Level, Variable


def by_name(table: Table) -> dict[str, Any]:
    description = table.description
    names = [name for name in description.variables if not name.startswith("_")]
    return {name: table.values_by_row(name, description.root)(0) for name in names}


def as_table(description: Description, values: dict[str, Any]) -> Table:
    """Raises a ValueError if a name is missing or unknown, or a list has the wrong length."""
    names = [name for name in description.variables if not name.startswith("_")]
    if set(values) != set(names):
        raise ValueError(f"give a value for each of {', '.join(names)}, and for nothing else")
    table = Table(description)
    for name in names:
        variable = description.variables[name]
        put(table, variable, flattened(table, variable, [values[name]], description.root))
    return table


def put(table: Table, variable: Variable, column: Column) -> None:
    if variable.decimals is not None:
        column = [_real(value, variable.decimals) for value in column]
    table.put(variable.name, column)
    if variable.pattern:
        table.put(variable.length, [None if text is None else len(text) for text in column])


def flattened(table: Table, variable: Variable, column: Column, outer: Level) -> Column:
    """Return a name's column, from its nested lists in each row of an outer level."""
    for level in variable.level.path[len(outer.path) :]:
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
