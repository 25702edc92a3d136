"""Small random edits of a valid input, which give another valid one."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from harness.authoring.reader import InvalidInput
from harness.authoring.rng import Rng
from harness.model.spec import Hints
from harness.spec.analysis.blueprint import Blueprint
from harness.spec.analysis.needs import Unmet
from harness.spec.analysis.space import FAULTS, Space
from harness.spec.check.table import Table
from harness.spec.check.validator import validate
from harness.spec.check.writer import write
from harness.spec.draw.generator import Drawn
from harness.spec.edit.edits import Edit, refitted
from harness.spec.edit.growing import grown
from harness.spec.edit.ties import Ties, free_integers
from harness.spec.syntax.description import Variable
from harness.spec.traits import orders, values
from harness.spec.traits.values import Context

# It gets a table, and a name with one of its rows. What it returns may be invalid.
Change = Callable[[Table, Variable, int], Table]

_TRIES, _TRIES_TO_TIE = 30, 5
_STEPS = (1, 1, 1, 2, 2, 3)


class Editor:
    def __init__(self, blueprint: Blueprint, rng: Rng, hints: Hints) -> None:
        self._blueprint = blueprint
        self._rng = rng
        self._hints = hints
        # The kind of a turn only changes with all the rest of it.
        variables = blueprint.description.variables.values()
        self._variables = [variable for variable in variables if not variable.is_kind]
        self._integers = free_integers(blueprint)

    def edited(self, table: Table) -> Drawn | None:
        """Return another valid input that is a step or a few away, if one is found."""

        def edit() -> Table:
            changed = table
            for _ in range(self._rng.choice(_STEPS)):
                variable, row = self._place(changed, self._variables)
                changed = self._rng.choice(self._changes(variable))(changed, variable, row)
            return changed

        return self._first_valid(edit, table, _TRIES)

    def tied(self, table: Table) -> Drawn | None:
        """Return the input with some of its values tied together, if the rules allow that."""

        def edit() -> Table:
            return self._tie(table, *self._place(table, self._integers))

        return self._first_valid(edit, table, _TRIES_TO_TIE)

    def _first_valid(self, edit: Callable[[], Table], old: Table, tries: int) -> Drawn | None:
        unchanged = write(old)
        for _ in range(tries):
            with suppress(Unmet, InvalidInput, *FAULTS):
                data = write(edit())
                if data != unchanged:
                    return Drawn(data, validate(self._blueprint.description, data))
        return None

    def _place(self, table: Table, variables: Sequence[Variable]) -> tuple[Variable, int]:
        """Choose a value of one of these names. Raises a ValueError if the name has none."""
        variable = self._rng.choice(variables)
        column = table.columns[variable.name]
        rows = [row for row, value in enumerate(column) if value is not None]
        return variable, self._rng.choice(rows)

    def _changes(self, variable: Variable) -> list[Change]:
        """Return those that suit a name. One that stands several times is drawn more often."""
        # A real number that limits a size is among the sizes, but counts nothing.
        if variable.name in self._blueprint.sizes and variable.decimals is None:
            return [self._grow, self._grow, self._shrink]
        changes: list[Change] = [self._respell if variable.pattern else self._repick] * 4
        if variable.level.parent:
            changes += [self._swap, self._copy, self._rename]
        if variable in self._integers:
            changes += [self._tie, self._scale]
        if variable in self._integers and variable.level.parent:
            changes.append(self._restyle)
        return changes

    def _refitted(self, table: Table, variable: Variable, column: list[object]) -> Table:
        return refitted(self._blueprint, table, Edit({variable.name: column}))

    def _space(self, table: Table, variable: Variable) -> Space:
        return Space(table, variable, self._blueprint.needs[variable.name])

    def _context(self, table: Table, low: int, high: int) -> Context:
        others = []
        for variable in self._variables:
            column = table.columns[variable.name]
            if variable.is_integer and column:
                others += [self._rng.choice(column) or 0 for _ in range(2)]
        return Context(self._rng, low, high, others, self._hints.numbers)

    def _grow(self, table: Table, size: Variable, row: int) -> Table:
        column = list(table.columns[size.name])
        column[row] += self._rng.choice((1, 1, 1, 2, column[row]))
        return grown(self._blueprint, table, size, column, self._rng)

    def _shrink(self, table: Table, size: Variable, row: int) -> Table:
        column = list(table.columns[size.name])
        column[row] -= 1
        edit = Edit({size.name: column}, cut_at=self._rng.between(0, column[row]))
        return refitted(self._blueprint, table, edit)

    def _repick(self, table: Table, variable: Variable, row: int) -> Table:
        """Move one number a little, or draw it anew."""
        rng = self._rng
        space = self._space(table, variable)
        column = list(table.columns[variable.name])
        low, high = space.lows[row], space.highs[row]
        unit = space.unit(column[row]) or 0
        if variable.choices:
            unit = rng.between(low, high)
        elif rng.fraction() < 0.5:
            unit += rng.choice((1, -1, 1, -1, 2, -2, unit, -unit // 2, -2 * unit))
        else:
            style = rng.choice((values.echoes, values.constants, values.extremes, values.mixed))
            unit = style(self._context(table, low, high))(low, high)
        column[row] = space.value(min(max(unit, low), high))
        return self._refitted(table, variable, column)

    def _respell(self, table: Table, variable: Variable, row: int) -> Table:
        """Change a text, but not its length."""
        rng = self._rng
        column = list(table.columns[variable.name])
        letters = list(column[row])
        alphabet = self._blueprint.patterns[variable.name].letters()
        place = rng.between(0, len(letters) - 1)
        if rng.fraction() < 0.6:
            mentioned = [letter for letter in "".join(self._hints.words) if letter in alphabet]
            letters[place] = rng.choice(rng.choice((alphabet, column[row], mentioned or alphabet)))
        else:
            texts = [one for one in self._variables if one.pattern]
            other, other_row = self._place(table, texts)
            letters = orders.edited(rng, list(table.columns[other.name][other_row]), letters)
        column[row] = "".join(letters)
        return self._refitted(table, variable, column)

    def _beside(self, table: Table, variable: Variable, row: int) -> int:
        """Choose a row of the same list."""
        groups = table.groups(variable.level, variable.level.outer)
        return self._rng.choice(next(rows for rows in groups if row in rows))

    def _columns_of(self, variable: Variable) -> list[str]:
        return [variable.name, variable.length] if variable.pattern else [variable.name]

    def _swap(self, table: Table, variable: Variable, row: int) -> Table:
        """Let two values of a list change places, or two whole lines."""
        other = self._beside(table, variable, row)
        names = self._columns_of(variable)
        if variable.when or self._rng.fraction() < 0.5:
            variables = self._blueprint.description.variables
            names = [name for name, one in variables.items() if one.level is variable.level]
        columns = dict(table.columns)
        for name in names:
            column = columns[name] = list(columns[name])
            column[row], column[other] = column[other], column[row]
        if any(level.parent is variable.level for level in table.description.levels.values()):
            # The lists within the two lines stay where they are, so their counts must too.
            columns.update({name: table.columns[name] for name in self._blueprint.sizes})
        return Table(table.description, columns)

    def _copy(self, table: Table, variable: Variable, row: int) -> Table:
        """Let another value of the list be equal to this one."""
        return self._spread(table, variable, row, [self._beside(table, variable, row)])

    def _rename(self, table: Table, variable: Variable, row: int) -> Table:
        """Let every occurrence of another value be equal to this one."""
        column = table.columns[variable.name]
        replaced = column[self._beside(table, variable, row)]
        rows = [at for at, value in enumerate(column) if value == replaced]
        return self._spread(table, variable, row, rows)

    def _spread(self, table: Table, variable: Variable, row: int, rows: list[int]) -> Table:
        columns = dict(table.columns)
        for name in self._columns_of(variable):
            column = columns[name] = list(columns[name])
            for other in rows:
                if column[other] is not None:
                    column[other] = column[row]
        return Table(table.description, columns)

    def _tie(self, table: Table, variable: Variable, row: int) -> Table:
        ties = Ties(self._blueprint, table, self._rng, self._hints)
        ties.tie(variable, row)
        return refitted(self._blueprint, table, Edit(ties.columns))

    def _scale(self, table: Table, variable: Variable, row: int) -> Table:
        """Take a name, or all those like it, far up its range. Their order stays as it is."""
        rng = self._rng
        scaled = [variable]
        if rng.fraction() < 0.6:
            scaled += [one for one in self._integers if self._is_a_quantity(one)]
        factors, shifts = [], []
        for one in scaled:
            high = max(self._space(table, one).highs, default=0)
            largest = max(map(abs, filter(None, table.columns[one.name])), default=1)
            factors.append(high // largest)
            shifts.append(high - largest)
        factor, shift = rng.choice(((min(factors), 0), (1, min(shifts))))
        if factor > 2 and rng.fraction() < 0.5:
            factor = Context(rng, 2, factor).magnitude()
        columns = {}
        for one in scaled:
            column = table.columns[one.name]
            columns[one.name] = [None if old is None else old * factor + shift for old in column]
        return refitted(self._blueprint, table, Edit(columns))

    def _is_a_quantity(self, variable: Variable) -> bool:
        highs = self._blueprint.needs[variable.name].highs
        is_position = any(self._blueprint.sizes.intersection(high.value.names) for high in highs)
        return self._blueprint.is_wide(variable) and not is_position

    def _restyle(self, table: Table, variable: Variable, row: int) -> Table:
        """Draw all the values of a name anew, and leave the others."""
        space = self._space(table, variable)
        context = self._context(table, min(space.lows), max(space.highs))
        pick = self._rng.choice(values.STYLES)(context)
        column = space.column(list(map(pick, space.lows, space.highs)))
        return self._refitted(table, variable, column)
