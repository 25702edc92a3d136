"""Making a valid input from a recipe, in as many attempts as it takes, up to a limit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from harness.authoring.reader import InvalidInput
from harness.authoring.rng import Rng
from harness.model.spec import NO_HINTS, Hints
from harness.spec.analysis.blueprint import Blueprint
from harness.spec.analysis.bounds import is_reached
from harness.spec.analysis.freedom import Freedom
from harness.spec.analysis.needs import Bound, Unmet
from harness.spec.check.reader import read
from harness.spec.check.table import Table
from harness.spec.check.validator import failed_assert, violations
from harness.spec.check.writer import write
from harness.spec.draw import making
from harness.spec.draw.attempt import Attempt, Overgrown
from harness.spec.draw.fitting import memory_for
from harness.spec.draw.recipe import Recipe, Split
from harness.spec.draw.turns import meeting_the_asserts
from harness.spec.syntax.description import Description, Variable
from harness.spec.syntax.source import SourceLine
from harness.spec.traits import values
from harness.spec.traits.trait import Size, Trait
from harness.spec.traits.values import Style

# Both are counted, and not timed, so that every machine makes the same inputs.
_MAX_ATTEMPTS = 400
_MAX_WASTED_VALUES = 1_500_000
# A small size can still make a large input, as in `a[2^n]`. One with more values than these is
# drawn again, a few times.
_ROOM = {Size.TINY: 300, Size.SMALL: 1000, Size.MEDIUM: 3000, Size.MIDDLING: 30_000}
_MAX_OVERGROWN = 10
# A shape leaves little to chance, so that one more attempt seldom helps: it is made in haste.
_MAX_WASTED_IN_HASTE = 50_000
_FAILURES_TO_WIDEN = 20
_TRIES_WITH_STATE = 20
# The sizes at which to try for a bound. One on a size may need the others at either end.
_SIZES_FOR_A_GOAL = (Size.SMALL, Size.MOST, Size.LEAST, Size.TINY, *[Size.LARGE] * 6)


# What to try where the rules do not let every value be at its bound.
_NEAR: dict[Style | None, Style] = {
    values.least: values.near_least,
    values.greatest: values.near_greatest,
}


class Drawn(NamedTuple):
    """A valid input: its text, and the values that are read from it."""

    data: bytes
    table: Table


class RarelyMet(ValueError):
    """No attempt at an input met all the rules."""

    def __init__(self, rule: SourceLine) -> None:
        super().__init__(f"the generator could not meet the rule {rule}")
        self.rule = rule


class _GoalMissed(Exception):
    pass


class Generator:
    def __init__(self, description: Description) -> None:
        self.blueprint = Blueprint(description)
        self._description = description

    def make(
        self, recipe: Recipe, rng: Rng, hints: Hints = NO_HINTS, *, is_hasty: bool = False
    ) -> Drawn:
        """Raises RarelyMet, with the rule that most often stood in the way, if it gives up."""
        if recipe.goal:
            reaching = self.reach(recipe.goal, rng)
            if reaching:
                return reaching
            recipe = recipe._replace(pins={recipe.goal.variable.name: recipe.goal.upper})
        obstacles: Counter[SourceLine] = Counter()
        wasted = overgrown = 0
        most_wasted = _MAX_WASTED_IN_HASTE if is_hasty or recipe.by_name else _MAX_WASTED_VALUES
        while obstacles.total() < _MAX_ATTEMPTS and wasted < most_wasted:
            room = None
            if overgrown < _MAX_OVERGROWN and not recipe.pins:
                room = _ROOM.get(recipe.size)
            attempt = Attempt(self.blueprint, recipe, rng, hints, room)
            try:
                return self._finished(attempt)
            except Overgrown:
                overgrown += 1
            except Unmet as unmet:
                obstacles[unmet.rule] += 1
                wasted += attempt.values + attempt.letters // 4 + unmet.effort
                recipe = _loosened(recipe, obstacles.total())
        [(rule, _)] = obstacles.most_common(1)
        raise RarelyMet(rule)

    def reach(self, bound: Bound, rng: Rng) -> Drawn | None:
        """Return an input that reaches a bound, or None if none was found."""
        for recipe in self._recipes_toward(bound):
            try:
                return self._finished(Attempt(self.blueprint, recipe, rng, NO_HINTS), bound)
            except (Unmet, _GoalMissed):
                continue
        return None

    def _recipes_toward(self, bound: Bound) -> Iterator[Recipe]:
        pins = {bound.variable.name: bound.upper}
        if self._description.code and bound.variable.name not in self.blueprint.sizes:
            # A value that is taken from the state is at its bound only if an earlier one was.
            at_the_end = Trait(
                "at the bound", style=values.greatest if bound.upper else values.least
            )
            yield from [Recipe(Size.SMALL, at_the_end, pins=pins)] * _TRIES_WITH_STATE
        for size in _SIZES_FOR_A_GOAL:
            yield Recipe(size, split=None if size is Size.LARGE else Split.ONE, pins=pins)

    def _finished(self, attempt: Attempt, goal: Bound | None = None) -> Drawn:
        def draw(variable: Variable) -> None:
            attempt.draw(variable)
            if goal and variable is goal.variable and not is_reached(attempt.table, goal):
                raise _GoalMissed

        making.fill(attempt.table, draw, lambda *_: making.Choices((), attempt.rng))
        table = attempt.table
        if self._description.code:
            table = self._meeting_the_asserts(attempt)
            if goal and not is_reached(table, goal):
                raise _GoalMissed
            self._require_pinned(attempt.recipe, table)
        for violation in violations(table):
            raise Unmet(violation.condition.rule)
        stopped = failed_assert(table)
        if stopped:
            raise Unmet(stopped.line(self._description.code))
        data = write(table)
        self._require_read_back(data, table)
        return Drawn(data, table)

    def _require_pinned(self, recipe: Recipe, table: Table) -> None:
        """A kind of turn that the code always refuses must not vanish without a word."""
        for name in recipe.pins:
            variable = self._description.variables[name]
            is_missing = all(value is None for value in table.columns[name])
            if is_missing and self._freedom.may_be_read(variable):
                raise Unmet(variable.line)

    def _meeting_the_asserts(self, attempt: Attempt) -> Table:
        recipe = attempt.recipe
        rng = attempt.rng

        def redraw(table: Table, variables: Sequence[Variable]) -> Table:
            other = Attempt(self.blueprint, Recipe(recipe.size, reach=recipe.reach), rng, NO_HINTS)
            for name, variable in self._description.variables.items():
                if variable not in variables:
                    other.table.put(name, list(table.columns[name]))
            for variable in variables:
                other.draw(variable)
            return other.table

        memory = memory_for(recipe, rng)
        return meeting_the_asserts(self.blueprint, self._freedom, attempt.table, memory, redraw)

    @cached_property
    def _freedom(self) -> Freedom:
        return Freedom(self.blueprint)

    def _require_read_back(self, data: bytes, table: Table) -> None:
        """The rules hold for the table, and so for its text only if that gives the same values.

        A column may have come out short, or a turn may look like the line that ends them all.
        Reading takes as long as drawing, so a whole column of plain integers is taken on trust.
        """
        variables = list(self._description.variables.values())
        is_complete = b"None" not in data
        if is_complete and all(_is_whole_and_plain(variable, table) for variable in variables):
            return
        with suppress(InvalidInput):
            if read(self._description, data) == table.columns:
                return
        ended = [one for one in variables if one.is_implied and not one.name.startswith("_")]
        raise Unmet((ended or variables)[0].line)

    @cached_property
    def most_values(self) -> int:
        """How many values and letters a largest input has. Raises a SpecError if too many."""
        most = 0
        for split in (Split.ONE, Split.MANY) if self.blueprint.test_counts else (Split.ONE,):
            with suppress(Unmet):
                attempt = self.sizes_only(Recipe(Size.MOST, split=split))
                most = max(most, attempt.values + attempt.letters)
        return most

    def sizes_only(self, recipe: Recipe) -> Attempt:
        """Draw the sizes, with what they depend on, and only count the rest. That is quick."""
        needed = self.blueprint.behind_sizes()
        attempt = Attempt(self.blueprint, recipe, Rng("most"), NO_HINTS)
        for name, variable in self._description.variables.items():
            is_single = variable.level.parent is None and not self.blueprint.sizes
            if name in needed or (is_single and recipe.by_name):
                attempt.draw(variable)
            else:
                attempt.measure(variable)
        return attempt

    def example(self) -> Table:
        """Return a small input. Raises a SpecError if the rules seem to allow none."""
        for size in (Size.SMALL, Size.TINY, Size.LARGE):
            try:
                return self.make(Recipe(size), Rng("example")).table
            except RarelyMet as failure:
                rule = failure.rule
        cure = "nothing can meet it, or it is met too rarely: loosen it, or state it as bounds"
        raise rule.error(f"no input was found that meets the rule `{rule.text}`: {cure}")


def _loosened(recipe: Recipe, failures: int) -> Recipe:
    """Give the values more room, where a recipe seems to crowd them."""
    trait = recipe.trait
    if trait.style in _NEAR and failures > 1:
        return recipe._replace(trait=trait._replace(style=_NEAR[trait.style]))
    if recipe.reach and failures % _FAILURES_TO_WIDEN == 0:
        return recipe._replace(reach=2 * recipe.reach)
    return recipe


def _is_whole_and_plain(variable: Variable, table: Table) -> bool:
    is_plain = (variable.is_integer or variable.is_kind) and not variable.is_implied
    column = table.columns[variable.name]
    return is_plain and len(column) == table.size(variable.level)
