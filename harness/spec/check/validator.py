"""Holding an input to a spec, and saying where it fails."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import compress, repeat
from operator import is_not
from typing import Any, NamedTuple

from harness.authoring.reader import InvalidInput
from harness.spec.check.gathered import Gathered, shown
from harness.spec.check.reader import InputScanner
from harness.spec.check.running import Stopped
from harness.spec.check.table import Column, Table
from harness.spec.check.walk import Walk
from harness.spec.syntax.description import Condition, Description, Level, common_level
from harness.spec.syntax.functions import Breach

# It gives the place of a name's value in a row.
PlaceOf = Callable[[str, int], int]


class Violation(NamedTuple):
    """The first row in which a condition does not hold."""

    condition: Condition
    row: int


def validate(description: Description, data: bytes) -> Table:
    """Return the values of a valid input. Raises InvalidInput, with its line, for any other."""
    gathered = Gathered(description)
    try:
        InputScanner(gathered, data).scan()
        table = Table(description, gathered.columns())
    except InvalidInput as fault:
        raise _earlier_fault(gathered, fault) from None
    faults = [fault_of(table, gathered.place_of, violation) for violation in violations(table)]
    if faults:
        raise min(faults, key=lambda fault: fault.line)
    stopped = failed_assert(table)
    if stopped:
        line = place_before(table, gathered.place_of, stopped)
        raise InvalidInput(line, stopped.explanation(description.code))
    return table


def failed_assert(table: Table) -> Stopped | None:
    """Run the code on values that meet the rules. Raises a SpecError if it has a mistake."""
    try:
        Walk(table).run()
    except Stopped as stopped:
        if not stopped.is_an_assert:
            raise stopped.mistake(table.description.code) from None
        return stopped
    return None


def place_before(table: Table, place_of: PlaceOf, stopped: Stopped) -> int:
    """Return where the last value stands that was read before some code."""
    variable = stopped.code.after
    if variable is None:
        return 1
    level = common_level([variable.level, stopped.code.level])
    row = table.row_around(stopped.code.level, stopped.row, level)
    return place_of(variable.name, max(table.groups(variable.level, level)[row].stop - 1, 0))


def violations(table: Table, conditions: Sequence[Condition] | None = None) -> Iterator[Violation]:
    """Rules about whole lists are only tried once the values in them are in range."""
    aggregates = table.description.aggregates.keys()
    found = False
    for about_lists in (False, True):
        for condition in table.description.conditions if conditions is None else conditions:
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
            if is_optional and all(map(test.function, *_where_present(arguments))):
                return None
            if all(map(function, *arguments)):
                return None
        except (ArithmeticError, LookupError, ValueError):
            pass
        rows = enumerate(zip(*arguments))
        return next((row for row, values in rows if not holds(function, values, is_optional)), None)
    except (ArithmeticError, LookupError, ValueError):
        return 0
    except (TypeError, AttributeError) as error:
        hint = (
            ". The function of `holds` gets a list for each name" if "lambda" in test.source else ""
        )
        raise condition.rule.error(f"cannot work this rule out: {error}{hint}") from None


def _where_present(columns: list[Column]) -> list[Column]:
    """Leave out the rows in which some column has no value."""
    for place in range(len(columns)):
        present = list(map(is_not, columns[place], repeat(None)))
        columns = [list(compress(column, present)) for column in columns]
    return columns


def holds(function: Any, values: Sequence[Any], is_optional: bool = False) -> bool:
    try:
        result = function(*values)
    except (ArithmeticError, LookupError, ValueError):
        return False
    return bool(result) or (result is None and is_optional)


def _earlier_fault(gathered: Gathered, fault: InvalidInput) -> InvalidInput:
    """Look for a value out of range before a fault of the layout, which it has likely caused."""
    description = gathered.description
    faults: list[InvalidInput] = []
    for condition in description.conditions:
        names = condition.test.names
        if len(names) != 1 or names[0] not in description.variables:
            continue
        try:
            table = Table(description, {names[0]: gathered.column(names[0])})
        except InvalidInput as unreadable:
            faults.append(unreadable)
            continue
        row = first_broken_row(table, condition)
        if row is not None:
            value = (
                f"{description.variables[names[0]].label} is {shown(table.column(names[0])[row])}"
            )
            message = f"{value}, which breaks the rule {condition.rule}"
            faults.append(InvalidInput(gathered.place_of(names[0], row), message))
    return min([*faults, fault], key=lambda fault: fault.line)


def fault_of(table: Table, place_of: PlaceOf, violation: Violation) -> InvalidInput:
    description = table.description
    condition, row = violation
    level = description.deepest(condition.test.names)
    facts = []
    lines = [1]
    for name in condition.test.names:
        source = description.level_of(name)
        own_row = table.row_around(level, row, source)
        try:
            value = table.column(name)[own_row]
        except (ArithmeticError, LookupError, ValueError):
            continue
        if name in description.levels:
            facts.append(f"i is {value}")
        elif name in description.variables:
            facts.append(f"{description.variables[name].label} is {shown(value)}")
            lines.append(place_of(name, own_row))
        else:
            is_breach = isinstance(value, Breach)
            label = description.aggregates[name].label
            if label in description.variables:
                label = f"the whole list {label}"
            facts.append(value.reason if is_breach else f"{label or 'a list'} is {shown(value)}")
            position = value.position if is_breach else None
            lines.append(_line_in_list(table, place_of, name, source, own_row, position))
    cause = f"{' and '.join(facts)}, which" if facts else "this input"
    return InvalidInput(max(lines), f"{cause} breaks the rule {condition.rule}")


def _line_in_list(
    table: Table, place_of: PlaceOf, name: str, level: Level, row: int, position: int | None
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
    return place_of(*lines[-1 if position is None else min(position, len(lines) - 1)])
