"""Taking values from the spec's own functions, as `a from chain(rng, n)` asks."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NoReturn

from harness.authoring.rng import Rng
from harness.spec import nested
from harness.spec.analysis.needs import Unmet
from harness.spec.check.running import Stopped, deep_recursion, new_names, run
from harness.spec.check.table import Column, Table
from harness.spec.check.validator import violations
from harness.spec.syntax.description import Level, Maker, Variable
from harness.spec.syntax.makers import MADE


class Choices(Rng):
    """It repeats some earlier choices, goes on with new ones, and records them all."""

    def __init__(self, earlier: Sequence[float], source: Rng) -> None:
        self.made: list[float] = []
        pending = iter(earlier)

        def fraction() -> float:
            choice = next(pending, None)
            self.made.append(source.fraction() if choice is None else choice)
            return self.made[-1]

        self._fraction = fraction

    def __getattr__(self, name: str) -> NoReturn:
        methods = ", ".join(each for each in vars(Rng) if not each.startswith("_"))
        raise AttributeError(f"rng has no {name}, but {methods}")


def fill(
    table: Table, draw: Callable[[Variable], None], choices: Callable[[Maker, int], Choices]
) -> None:
    """Fill in a table. `draw` must leave a column alone that is there already.

    A maker runs as soon as it has its arguments. If it comes later than its names, it replaces
    what has been drawn for them.
    """
    description = table.description
    for variable in description.variables.values():
        due = [maker for maker in description.makers if maker.due is variable]
        for maker in due:
            if variable in maker.targets:
                _make(table, maker, choices)
        draw(variable)
        for maker in due:
            if variable not in maker.targets:
                _make(table, maker, choices)


def _make(table: Table, maker: Maker, choices: Callable[[Maker, int], Choices]) -> None:
    _require_rules_so_far(table, maker)
    call = _Call(table, maker)
    results: list[Sequence[Any]] = []
    level = maker.level
    table.choices[maker] = []
    try:
        with deep_recursion():
            run(maker.definitions, call.names)
            for row in range(table.size(maker.level)):
                rng = choices(maker, row)
                level, made = call.results_in(row, rng)
                results += made
                table.choices[maker].append(rng.made)
    except Stopped as stopped:
        if stopped.is_an_assert:
            raise Unmet(maker.rule) from None
        raise stopped.mistake(table.description.code) from None
    # A list's count, or its kind, may be among the names.
    order = list(table.description.variables.values())
    for place, target in sorted(enumerate(maker.targets), key=lambda each: order.index(each[1])):
        try:
            _put(table, target, [values[place] for values in results], level)
        except (ValueError, TypeError) as error:
            raise maker.rule.error(f"what this gives does not fit: {error}") from None


def _require_rules_so_far(table: Table, maker: Maker) -> None:
    """The function may count on its arguments being valid, such as on an even n."""
    description = table.description
    unsettled = description.made.difference(maker.arguments)
    conditions = []
    for condition in description.conditions:
        variables = description.variables_in(condition.test.names)
        is_known = all(one.name in table.columns and one not in unsettled for one in variables)
        if is_known and not maker.arguments.keys().isdisjoint(variables):
            conditions.append(condition)
    for violation in violations(table, conditions):
        raise Unmet(violation.condition.rule)


def _put(table: Table, target: Variable, values: Column, level: Level) -> None:
    column = nested.flattened(table, target, values, level)
    present = table.presence(target) or [True] * len(column)
    column = [value if here else None for value, here in zip(column, present, strict=True)]
    types = (str,) if target.is_text else (int,) if target.decimals is None else (int, float)
    for value, is_here in zip(column, present, strict=True):
        if is_here and type(value) not in types:
            wanted = " or ".join(each.__name__ for each in types)
            raise TypeError(
                f"a value of {target.name} must be {wanted}, not {type(value).__name__}"
            )
    nested.put(table, target, column)


class _Call:
    def __init__(self, table: Table, maker: Maker) -> None:
        self.names = new_names()
        self._table = table
        self._maker = maker
        self._arguments = {
            variable.name: _by_call(table, maker, variable, level)
            for variable, level in maker.arguments.items()
        }
        self._positions = table.column(maker.level.position) if maker.level.parent else None
        self._level: Level | None = None
        self._groups: list[range] = []

    def results_in(self, row: int, rng: Rng) -> tuple[Level, list[Sequence[Any]]]:
        """Call the function once, or for each value or list if it gives no more than that."""
        if self._positions:
            self.names["i"] = self._positions[row]
        if self._maker.uses_random:
            random.seed(rng.fraction())
        first = self._result(row, rng)
        if self._level is None:
            self._level = self._level_of(first)
            self._groups = self._table.groups(self._level, self._maker.level)
        count = len(self._groups[row])
        return self._level, [first, *(self._result(row, rng) for _ in range(count - 1))][:count]

    def _result(self, row: int, rng: Rng) -> Sequence[Any]:
        """Return something for each of the maker's names."""
        maker = self._maker
        self.names["rng"] = rng
        for name, value_in in self._arguments.items():
            self.names[name] = value_in(row)
        run(maker.call, self.names)
        made: Sequence[Any] = self.names[MADE]
        # That is what `zip(*edges)` gives for no edges.
        if not made:
            return [[]] * len(maker.targets)
        if len(made) != len(maker.targets):
            cure = "for a list of pairs, write `zip(*pairs)`"
            names = len(maker.targets)
            raise maker.rule.error(f"this gives {len(made)} things for {names} names: {cure}")
        return made

    def _level_of(self, result: Sequence[Any]) -> Level:
        """Return the level for each row of which the function gives something."""
        targets = self._maker.targets
        level = targets[0].level
        value = result[0]
        while isinstance(value, list | tuple | range) and level is not self._maker.level:
            level = level.outer
            value = value[0] if value else []
        if not all(level.encloses(target.level) for target in targets):
            raise self._maker.rule.error(f"this must give a list for {targets[0].name}")
        return level


def require_unchanged(old: Table, new: Table) -> None:
    """Raise a ValueError if an edit has touched what a `from` has made, or what that was given.

    No rule checks what it guarantees. So only whole tests can go, unless it is called again.
    """
    for maker in old.description.makers:
        if not set(_calls(new, maker)) <= set(_calls(old, maker)):
            raise ValueError("only the function can change what it has made")


def _calls(table: Table, maker: Maker) -> Iterator[str]:
    seen = {**maker.arguments, **dict.fromkeys(maker.targets, maker.level)}
    values = [_by_call(table, maker, variable, level) for variable, level in seen.items()]
    for row in range(table.size(maker.level)):
        yield repr([value_in(row) for value_in in values])


def _by_call(table: Table, maker: Maker, variable: Variable, level: Level) -> Callable[[int], Any]:
    """Return what gives the value of a name, as seen from a level, for each call of a maker."""
    value_in = table.values_by_row(variable.name, level)
    rows = table.spread(list(range(table.size(level))), level, maker.level)
    return lambda row: value_in(rows[row])
