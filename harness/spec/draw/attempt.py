"""One attempt at an input. It is drawn a column at a time, in the order in which it is read."""

from collections.abc import Iterable, Sequence
from functools import partial

from harness.authoring.rng import Rng
from harness.spec.analysis.blueprint import Blueprint, unbounded
from harness.spec.analysis.space import FAR, Space
from harness.spec.check.table import Table
from harness.spec.draw import sizes, totals
from harness.spec.draw.candidates import meet_tests
from harness.spec.draw.distinct import make_distinct, make_tuples_distinct
from harness.spec.draw.edges import draw_edges
from harness.spec.draw.letters import Bags
from harness.spec.draw.texts import Texts
from harness.spec.syntax.description import Variable
from harness.spec.traits import collisions, orders, values
from harness.spec.traits.recipe import STYLED_GROUPS, Hints, Recipe, Size, Split
from harness.spec.traits.values import Context, Picker

MAX_VALUES, MAX_LETTERS = 10**7, 5 * 10**7
_SHORT_RANGE = 12


class Overgrown(Exception):
    """An input would have more values than it was given room for."""


class Drawing:
    def __init__(
        self, blueprint: Blueprint, recipe: Recipe, rng: Rng, hints: Hints, room: int | None = None
    ) -> None:
        self._room = room
        self.table = Table(blueprint.description)
        # How many values and letters the input has so far.
        self.values = self.letters = 0
        self._blueprint = blueprint
        self._recipe = recipe
        self._rng = rng
        self._hints = hints
        self._split = recipe.split or rng.choice(list(Split))
        self._spaces: dict[str, Space] = {}
        # Some values of each column so far, and its first list, for later ones to echo.
        self._others: list[int] = []
        self._lists: list[list[int]] = []
        # For each of the first tests: the letters that its texts use, which they mostly share.
        self._bags: dict[int, Bags] = {}
        # Often all the names take one style, and so have values that go together.
        self._shared_style = rng.choice(values.STYLES) if rng.fraction() < 0.4 else None

    def draw(self, variable: Variable) -> None:
        """Add a variable's column. Raises Unmet if the earlier ones leave no way to."""
        self.measure(variable)
        if self._room and self.values > self._room:
            raise Overgrown
        graph = self._blueprint.needs[variable.name].graph
        if variable.name in self._recipe.by_name and self._recipe.of(variable.name).shape:
            graph = self._blueprint.graphs[variable.name]
        if graph:
            draw_edges(self._blueprint, self.table, graph, self._recipe, self._rng)
        if variable.name in self.table.columns:
            return
        if variable.pattern:
            texts = Texts(self._blueprint, self.table, variable, self._rng, self._hints)
            column = texts.draw(self._recipe.of(variable.name), self._bags)
            self.table.put(variable.name, column)
            self.table.put(
                variable.length, [None if text is None else len(text) for text in column]
            )
        else:
            self._draw_numbers(variable)

    def measure(self, variable: Variable) -> None:
        """Count a variable's values, before they are drawn, and refuse too many."""
        for level in variable.level.path:
            if self.values + self.table.size(level) > MAX_VALUES:
                cure = "lower a bound, or limit a sum, as in `sum(n) <= 2*10^5`"
                raise level.line.error(f"an input could have over {MAX_VALUES:,} values: {cure}")
        self.values += self.table.size(variable.level)
        if variable.pattern:
            self.letters += sum(filter(None, self.table.columns[variable.length]))
            if self.letters > MAX_LETTERS:
                cure = f"lower a bound, or limit a sum, as in `sum(len({variable.name})) <= 10^6`"
                raise variable.pattern.error(
                    f"an input could have over {MAX_LETTERS:,} letters: {cure}"
                )

    def _draw_numbers(self, variable: Variable) -> None:
        rng = self._rng
        needs = self._blueprint.needs[variable.name]
        space = self._spaces[variable.name] = Space(self.table, variable, needs)
        for total in needs.totals:
            totals.narrow_to_total(space, total)
        if FAR in space.highs or -FAR in space.lows:
            raise unbounded(variable, needs, upper=FAR in space.highs)
        groups = space.groups(variable.level.outer)
        order = self._order(variable)
        units = self._picked(space, groups, order)
        meet_tests(space, units, rng)
        for distinct in needs.distinct:
            make_distinct(space, units, distinct)
        for total in needs.totals:
            totals.meet_total(space, units, total, rng, evenly=self._split is not Split.UNEVEN)
        if needs.order:
            order = orders.ascending if needs.order == "nondecreasing" else orders.descending
        if needs.order or (
            needs.distinct and order in orders.KEEPING_THE_VALUES and _is_uniform(space)
        ):
            for rows in filter(None, groups):
                _put(units, rows, order(rng, _at(units, rows)))
        self.table.put(variable.name, space.column(units))
        for tuples in needs.tuples:
            make_tuples_distinct(
                self.table, [self._spaces[name] for name in tuples.names], tuples, rng
            )
        if units and not variable.choices:
            self._others += [rng.choice(units) for _ in units[:3]]
            if len(groups[0]) > 1:
                self._lists.append(_at(units, groups[0]))

    def _order(self, variable: Variable) -> orders.Order:
        recipe = self._recipe.of(variable.name)
        if variable.name in self._blueprint.sizes or variable.name in recipe.pins:
            return orders.as_drawn
        if recipe.style or recipe.attack:
            return recipe.order or orders.as_drawn
        return recipe.order or self._rng.choice(orders.ORDERS)

    def _picked(self, space: Space, groups: list[Sequence[int]], order: orders.Order) -> list[int]:
        """Pick a unit for each row, within its limits."""
        name = space.variable.name
        rng, recipe = self._rng, self._recipe.of(name)
        if name in self._recipe.caps:
            space.cap(self._recipe.caps[name])
        is_value = name not in self._blueprint.sizes
        is_open = is_value and not (recipe.style or recipe.order or recipe.attack)
        units = list(space.lows)
        pickers: list[Picker] = []
        for place, rows in enumerate(filter(None, groups)):
            lows, highs = _at(space.lows, rows), _at(space.highs, rows)
            if place < STYLED_GROUPS:
                pickers.append(self._picker(space.variable, min(lows), max(highs)))
            picked = []
            if recipe.attack and is_value and recipe.attack in collisions.attacks_on(space.needs):
                picked = recipe.attack(len(rows), max(lows), min(highs))
            if recipe.weights:
                spans = self._spans(space.variable, rows)
                picked = list(map(partial(recipe.weights, rng), spans, lows, highs))
            picked = picked or list(map(pickers[place % STYLED_GROUPS], lows, highs))
            if len(rows) > 1:
                picked = order(rng, picked)
                if is_open and self._lists and place == 0 and rng.fraction() < 0.12:
                    picked = orders.edited(rng, rng.choice(self._lists), picked)
            if name in recipe.pins:
                ends = highs if recipe.pins[name] else lows
                for row in {0, -1, *(rng.between(0, len(rows) - 1) for _ in rows[::3])}:
                    picked[row] = ends[row]
            if min(picked) < max(lows) or max(picked) > min(highs):
                picked = list(map(min, map(max, picked, lows), highs))
            _put(units, rows, picked)
        return units

    def _spans(self, weight: Variable, rows: Sequence[int]) -> list[int]:
        """Return how far apart the two ends are, of the edge in each of these rows."""
        graph = self._blueprint.graph_before(weight)
        assert graph is not None
        starts, ends = (self.table.columns[end.name] for end in (graph.start, graph.end))
        return [abs((starts[row] or 0) - (ends[row] or 0)) for row in rows]

    def _picker(self, variable: Variable, low: int, high: int) -> Picker:
        rng, recipe, blueprint = self._rng, self._recipe, self._blueprint
        context = Context(rng, low, high, self._others, self._hints.numbers)
        own = recipe.by_name.get(variable.name)
        if own and own.style:
            return own.style(context)
        if variable.name in blueprint.test_counts and recipe.size in (Size.LARGE, Size.MOST):
            return sizes.tests_picker(context, self._split)
        if recipe.size is Size.PACKED and variable.name == blueprint.last_count:
            return sizes.packed
        if variable.name in blueprint.sizes:
            return sizes.size_picker(context, recipe.size, blueprint.depth)
        if variable.choices:
            context = context._replace(others=(), constants=())
        reach = recipe.reach
        if reach is not None and not variable.choices:
            # An index may go as far as the sizes do.
            levels = variable.level.path[: 1 if recipe.size is Size.PACKED else None]
            counts = (count for level in levels for count in self.table.counts(level)[:9])
            reach = max(reach, *counts) * rng.choice((1, 10 ** (variable.decimals or 0)))
            low, high = values.window(low, high, reach)
        is_short = high - low < _SHORT_RANGE
        usual = rng.choice(values.STYLES_FOR_SHORT_RANGES if is_short else values.STYLES)
        if variable.choices and recipe.size is not Size.LEAST:
            return usual(context)
        if recipe.size is Size.PACKED and not is_short and len(variable.level.path) == 2:
            usual = values.varied
        may_share = not is_short and recipe.size is not Size.PACKED
        style = recipe.style or (self._shared_style if may_share else None) or usual
        pick = style(context._replace(low=low, high=high))
        if reach is None or variable.choices:
            return pick
        return _within_reach(pick, reach)


def _within_reach(pick: Picker, reach: int) -> Picker:
    def pick_near(low: int, high: int) -> int:
        low, high = values.window(low, high, reach)
        return min(max(pick(low, high), low), high)

    return pick_near


def _is_uniform(space: Space) -> bool:
    """Whether the values of a list may change places, as every row has the same rules."""
    deepest = space.table.description.deepest
    limits = [*space.needs.lows, *space.needs.highs]
    by_row = any(deepest(limit.value.names) is space.variable.level for limit in limits)
    return not (by_row or space.tests)


def _at(column: list[int], rows: Sequence[int]) -> list[int]:
    if isinstance(rows, range):
        return column[rows.start : rows.stop]
    return [column[row] for row in rows]


def _put(column: list[int], rows: Sequence[int], units: Iterable[int]) -> None:
    if isinstance(rows, range):
        column[rows.start : rows.stop] = units
        return
    for row, unit in zip(rows, units, strict=True):
        column[row] = unit
