"""Choosing the style in which the numbers of one list are picked."""

from harness.authoring.rng import Rng
from harness.model.spec import Hints
from harness.spec.analysis.blueprint import Blueprint
from harness.spec.check.table import Table
from harness.spec.draw import sizes
from harness.spec.draw.recipe import Recipe, Split
from harness.spec.syntax.description import Variable
from harness.spec.traits import buckets, collisions, values
from harness.spec.traits.trait import Reserved, Size
from harness.spec.traits.values import Context, Picker, Style

_SHORT_RANGE = 12
# How often all the names take one style, and so have values that go together.
_ALIKE_SHARE = 0.4


class Pickers:
    def __init__(
        self, blueprint: Blueprint, table: Table, recipe: Recipe, rng: Rng, hints: Hints
    ) -> None:
        self._blueprint = blueprint
        self._table = table
        self._recipe = recipe
        self._rng = rng
        self._hints = hints
        self.split = recipe.split or rng.choice(list(Split))
        self._shared_style: Style | None = None
        if rng.fraction() < _ALIKE_SHARE:
            self._shared_style = rng.choice(values.STYLES)
        self._others: list[int] = []

    def remember(self, units: list[int]) -> None:
        """Keep some values of a column, for later ones to echo."""
        for _ in units[:3]:
            self._others.append(self._rng.choice(units))

    def choose(self, variable: Variable, low: int, high: int) -> Picker:
        context = Context(self._rng, low, high, self._others, self._hints.numbers)
        own = self._recipe.by_name.get(variable.name)
        if own and own.reserved:
            return self._colliding(variable, own.reserved, context)
        if own and own.style:
            return own.style(context)
        if variable.name in self._blueprint.sizes:
            return self._for_a_size(variable, context)
        if variable.choices:
            return self._for_a_choice(variable, Context(self._rng, low, high))
        if self._recipe.reach is None:
            return self._style(variable, context)(context)
        return self._near_zero(variable, context, self._recipe.reach)

    def _colliding(self, variable: Variable, reserved: Reserved, context: Context) -> Picker:
        size = reserved.size
        if isinstance(size, str):
            size = max(filter(None, self._table.columns[size]), default=0)
        length = max(self._table.counts(variable.level))
        counts = buckets.after_reserving(size * reserved.times)
        keys = collisions.in_one_bucket(counts, reserved.per_key, length, context.low, context.high)
        if self._blueprint.needs[variable.name].distinct:
            keys = list(dict.fromkeys(keys))
        left = iter(keys)
        return lambda low, high: next(left, self._rng.between(low, high))

    def _for_a_size(self, variable: Variable, context: Context) -> Picker:
        size = self._recipe.size
        if variable.name in self._blueprint.test_counts and size in (Size.LARGE, Size.MOST):
            return sizes.tests_picker(context, self.split)
        if variable.name == self._blueprint.last_count and size is Size.PACKED:
            return sizes.packed
        return sizes.size_picker(context, size, self._blueprint.depth)

    def _for_a_choice(self, variable: Variable, context: Context) -> Picker:
        """Kinds of query and words have no order of size, so only a random style suits them."""
        style = self._recipe.trait.style
        is_a_number = not (variable.is_kind or variable.is_text)
        if self._recipe.size is Size.LEAST or style is values.uniform or (style and is_a_number):
            return self._style(variable, context)(context)
        return self._any_style(context)(context)

    def _near_zero(self, variable: Variable, context: Context, reach: int) -> Picker:
        # An index may go as far as the sizes do.
        levels = variable.level.path
        if self._recipe.size is Size.PACKED:
            levels = levels[:1]
        for level in levels:
            reach = max([reach, *self._table.counts(level)[:9]])
        # A real number is within reach either in its last digits, or in its whole part.
        reach *= self._rng.choice((1, 10 ** (variable.decimals or 0)))
        least, most = values.window(context.low, context.high, reach)
        context = context._replace(low=least, high=most)
        pick = self._style(variable, context)(context)

        def pick_near(low: int, high: int) -> int:
            low, high = values.window(low, high, reach)
            return min(max(pick(low, high), low), high)

        return pick_near

    def _style(self, variable: Variable, context: Context) -> Style:
        by_chance = self._any_style(context)
        if self._recipe.trait.style:
            return self._recipe.trait.style
        if _is_short(context):
            return by_chance
        if self._recipe.size is Size.PACKED:
            # One list holds a value for each of hundreds of tests, so it gets some of every style.
            return values.varied if len(variable.level.path) == 2 else by_chance
        return self._shared_style or by_chance

    def _any_style(self, context: Context) -> Style:
        styles = values.STYLES_FOR_SHORT_RANGES if _is_short(context) else values.STYLES
        return self._rng.choice(styles)


def _is_short(context: Context) -> bool:
    return context.high - context.low < _SHORT_RANGE
