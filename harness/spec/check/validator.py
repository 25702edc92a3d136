"""Holding an input to a spec, and saying where it fails."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from harness.authoring.reader import InvalidInput
from harness.spec.check.reader import Reading, shown
from harness.spec.check.table import Table
from harness.spec.syntax.description import Condition, Description, Level
from harness.spec.syntax.functions import Breach


class Violation(NamedTuple):
    """The first row in which a condition does not hold."""

    condition: Condition
    row: int


def validate(description: Description, data: bytes) -> Table:
    """Return the values of a valid input. Raises InvalidInput, with its line, for any other."""
    reading = Reading(description, data)
    try:
        table = Table(description, reading.read())
    except InvalidInput as fault:
        raise _earlier_fault(description, reading, fault) from None
    faults = [_fault(table, reading, violation) for violation in violations(table)]
    if faults:
        raise min(faults, key=lambda fault: fault.line)
    return table


def violations(table: Table) -> Iterator[Violation]:
    """Rules about whole lists are only tried once the values in them are in range."""
    aggregates = table.description.aggregates.keys()
    found = False
    for about_lists in (False, True):
        for condition in table.description.conditions:
            if aggregates.isdisjoint(condition.test.names) != about_lists:
                row = first_broken_row(table, condition)
                if row is not None:
                    found = True
                    yield Violation(condition, row)
        if found:
            return


def first_broken_row(table: Table, condition: Condition) -> int | None:
    test = condition.test
    function = table.function(test)
    is_optional = table.may_lack_a_value(test)
    try:
        arguments = table.arguments(test.names, table.description.deepest(test.names))
        if not arguments:
            return None if function() else 0
        try:
            if all(map(function, *arguments)):
                return None
        except (ArithmeticError, LookupError, ValueError):
            pass
        rows = enumerate(zip(*arguments))
        return next(
            (row for row, values in rows if not _holds(function, values, is_optional)), None
        )
    except (ArithmeticError, LookupError, ValueError):
        return 0
    except (TypeError, AttributeError) as error:
        hint = (
            ". The function of `holds` gets a list for each name" if "lambda" in test.source else ""
        )
        raise condition.rule.error(f"cannot work this rule out: {error}{hint}") from None


def _holds(function: Any, values: tuple[Any, ...], is_optional: bool) -> bool:
    try:
        result = function(*values)
    except (ArithmeticError, LookupError, ValueError):
        return False
    return bool(result) or (result is None and is_optional)


def _earlier_fault(description: Description, reading: Reading, fault: InvalidInput) -> InvalidInput:
    """Look for a value out of range before a fault of the layout, which it has likely caused."""
    faults = []
    for condition in description.conditions:
        names = condition.test.names
        if len(names) != 1 or names[0] not in description.variables:
            continue
        try:
            table = Table(description, {names[0]: reading.column(names[0])})
        except InvalidInput as unreadable:
            faults.append(unreadable)
            continue
        row = first_broken_row(table, condition)
        if row is not None:
            value = (
                f"{description.variables[names[0]].label} is {shown(table.column(names[0])[row])}"
            )
            message = f"{value}, which breaks the rule {condition.rule}"
            faults.append(InvalidInput(reading.line_of(names[0], row), message))
    return min([*faults, fault], key=lambda fault: fault.line)


def _fault(table: Table, reading: Reading, violation: Violation) -> InvalidInput:
    description = table.description
    condition, row = violation
    level = description.deepest(condition.test.names)
    facts = []
    lines = [1]
    for name in condition.test.names:
        source = description.level_of(name)
        own_row = next(at for at, rows in enumerate(table.groups(level, source)) if row in rows)
        try:
            value = table.column(name)[own_row]
        except (ArithmeticError, LookupError, ValueError):
            continue
        if name in description.levels:
            facts.append(f"i is {value}")
        elif name in description.variables:
            facts.append(f"{description.variables[name].label} is {shown(value)}")
            lines.append(reading.line_of(name, own_row))
        else:
            is_breach = isinstance(value, Breach)
            label = description.aggregates[name].label
            facts.append(value.reason if is_breach else f"{label or 'a list'} is {shown(value)}")
            position = value.position if is_breach else None
            lines.append(_line_in_list(table, reading, name, source, own_row, position))
    cause = f"{' and '.join(facts)}, which" if facts else "this input"
    return InvalidInput(max(lines), f"{cause} breaks the rule {condition.rule}")


def _line_in_list(
    table: Table, reading: Reading, name: str, level: Level, row: int, position: int | None
) -> int:
    """Return the line of a position among an aggregate's values, or else of the last of them."""
    description = table.description
    aggregate = description.aggregates[name]
    arguments = (
        aggregate.arguments if aggregate.function == "distinct" else aggregate.arguments[-1:]
    )
    lines = []
    for argument in arguments:
        for variable in description.variables_in(argument.names)[-1:]:
            if level.encloses(variable.level):
                column = table.column(variable.name)
                rows = table.groups(variable.level, level)[row]
                lines += [(variable.name, at) for at in rows if column[at] is not None]
    if not lines:
        return 1
    return reading.line_of(*lines[-1 if position is None else min(position, len(lines) - 1)])
