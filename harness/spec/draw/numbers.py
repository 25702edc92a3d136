"""Drawing a column of numbers or of choices: pick freely, then repair what breaks a rule."""

from collections.abc import Iterable, Sequence

from harness.authoring.rng import Rng
from harness.model.spec import Hints
from harness.spec.analysis.blueprint import Blueprint, unbounded
from harness.spec.analysis.space import FAR, Space
from harness.spec.check.table import Table
from harness.spec.draw import totals
from harness.spec.draw.arithmetic import meet_arithmetic
from harness.spec.draw.candidates import meet_tests
from harness.spec.draw.distinct import make_distinct, make_tuples_distinct
from harness.spec.draw.grids import fitted_numbers
from harness.spec.draw.pickers import Pickers
from harness.spec.draw.recipe import STYLED_GROUPS, Recipe, Split
from harness.spec.draw.steps import meet_steps
from harness.spec.syntax.description import Variable
from harness.spec.traits import collisions, curves, orders
from harness.spec.traits.listings import Edge, Weights
from harness.spec.traits.orders import Order
from harness.spec.traits.roles import abscissa_of
from harness.spec.traits.values import Picker

# How often a list that is left to chance is a small edit of an earlier one.
_COPIED_SHARE = 0.12


class Numbers:
    def __init__(
        self, blueprint: Blueprint, table: Table, recipe: Recipe, rng: Rng, hints: Hints
    ) -> None:
        self._blueprint = blueprint
        self._table = table
        self._recipe = recipe
        self._rng = rng
        self._pickers = Pickers(blueprint, table, recipe, rng, hints)
        self._spaces: dict[str, Space] = {}
        # The first list of each column so far, for later ones to copy.
        self._lists: list[list[int]] = []

    def draw(self, variable: Variable) -> None:
        space = self._space(variable)
        groups = space.groups(variable.level.outer)
        order = self._order(variable)
        units = self._pick(space, groups, order)
        self._repair(space, units)
        self._rearrange(space, units, groups, order)
        meet_steps(space, units, self._rng)
        column = space.column(units)
        if space.needs.cells:
            column = fitted_numbers(space, column, self._rng)
        self._table.put(variable.name, column)
        for tuples in space.needs.tuples:
            variables = self._blueprint.description.variables
            spaces = [self._space(variables[name]) for name in tuples.names]
            make_tuples_distinct(self._table, spaces, tuples, self._rng)
        if units and not variable.choices:
            self._pickers.remember(units)
            if len(groups[0]) > 1:
                self._lists.append(_at(units, groups[0]))

    def _space(self, variable: Variable) -> Space:
        name = variable.name
        if name in self._spaces:
            return self._spaces[name]
        needs = self._blueprint.needs[name]
        space = Space(self._table, variable, needs)
        for total in needs.totals:
            totals.narrow_to_total(space, total)
        if FAR in space.highs or -FAR in space.lows:
            raise unbounded(variable, needs, upper=FAR in space.highs)
        if name in self._recipe.caps:
            space.cap(self._recipe.caps[name])
        self._spaces[name] = space
        return space

    def _order(self, variable: Variable) -> Order:
        if variable.name in self._blueprint.sizes or variable.name in self._recipe.pins:
            return orders.as_drawn
        trait = self._recipe.trait_of(variable.name)
        if trait.order:
            return trait.order
        if trait.style:
            return orders.as_drawn
        return self._rng.choice(orders.ORDERS)

    def _pick(self, space: Space, groups: list[Sequence[int]], order: Order) -> list[int]:
        """Pick a unit for each row, within its limits, one list at a time."""
        variable = space.variable
        units = list(space.lows)
        pickers: list[Picker] = []
        for place, rows in enumerate(filter(None, groups)):
            lows = _at(space.lows, rows)
            highs = _at(space.highs, rows)
            if place < STYLED_GROUPS:
                pickers.append(self._pickers.choose(variable, min(lows), max(highs)))
            picked = self._aimed(space, rows, lows, highs)
            if not picked:
                picked = list(map(pickers[place % STYLED_GROUPS], lows, highs))
            if len(rows) > 1:
                picked = order(self._rng, picked)
                if place == 0:
                    picked = self._perhaps_copied(variable, picked)
            if variable.name in self._recipe.pins:
                self._pin(picked, highs if self._recipe.pins[variable.name] else lows)
            _put(units, rows, _clamped(picked, lows, highs))
        return units

    def _aimed(
        self, space: Space, rows: Sequence[int], lows: list[int], highs: list[int]
    ) -> list[int]:
        """Return the list that a trait builds as a whole, or nothing if it builds none."""
        variable = space.variable
        trait = self._recipe.trait_of(variable.name)
        if trait.weights:
            return self._weighed(variable, trait.weights, rows, lows, highs)
        if variable.name in self._blueprint.sizes:
            return []
        if trait.curve and (abscissa := abscissa_of(self._blueprint, variable)):
            xs = _at(self._table.columns[abscissa.name], rows)
            return curves.along(trait.curve, xs, min(lows), max(highs))
        if trait.attack and trait.attack in collisions.attacks_on(space.needs):
            return trait.attack(len(rows), max(lows), min(highs))
        return []

    def _weighed(
        self,
        variable: Variable,
        weights: Weights,
        rows: Sequence[int],
        lows: list[int],
        highs: list[int],
    ) -> list[int]:
        graph = self._blueprint.graph_before(variable)
        assert graph is not None
        starts = self._table.columns[graph.start.name]
        ends = self._table.columns[graph.end.name]
        pairs = [(starts[row] or 0, ends[row] or 0) for row in rows]
        first = min(map(min, pairs))
        picked = []
        for (start, end), low, high in zip(pairs, lows, highs, strict=True):
            edge = Edge(abs(start - end), first in (start, end))
            picked.append(weights(self._rng, edge, low, high))
        return picked

    def _perhaps_copied(self, variable: Variable, picked: list[int]) -> list[int]:
        trait = self._recipe.trait_of(variable.name)
        if variable.name in self._blueprint.sizes or trait.style or trait.order:
            return picked
        if self._lists and self._rng.fraction() < _COPIED_SHARE:
            return orders.edited(self._rng, self._rng.choice(self._lists), picked)
        return picked

    def _pin(self, picked: list[int], ends: list[int]) -> None:
        """Put the first value, the last, and about a third of the others at their ends."""
        picked[0] = ends[0]
        picked[-1] = ends[-1]
        for _ in range(0, len(picked), 3):
            row = self._rng.between(0, len(picked) - 1)
            picked[row] = ends[row]

    def _repair(self, space: Space, units: list[int]) -> None:
        meet_tests(space, units, self._rng)
        for distinct in space.needs.distinct:
            make_distinct(space, units, distinct)
        evenly = self._pickers.split is not Split.UNEVEN
        for total in space.needs.totals:
            totals.meet_total(space, units, total, self._rng, evenly)
        meet_arithmetic(space, units, self._rng)

    def _rearrange(
        self, space: Space, units: list[int], groups: list[Sequence[int]], order: Order
    ) -> None:
        """Give each list the order that its rules ask for, or the one that the repair upset."""
        needs = space.needs
        if needs.order:
            order = orders.ascending if needs.order == "nondecreasing" else orders.descending
        elif not (needs.distinct and order in orders.KEEPING_THE_VALUES and _is_uniform(space)):
            return
        for rows in filter(None, groups):
            _put(units, rows, order(self._rng, _at(units, rows)))


def _is_uniform(space: Space) -> bool:
    """Whether the values of a list may change places, as every row has the same rules."""
    deepest = space.table.description.deepest
    for limit in (*space.needs.lows, *space.needs.highs):
        if deepest(limit.value.names) is space.variable.level:
            return False
    return not (space.tests or space.needs.local_limits)


def _clamped(units: list[int], lows: list[int], highs: list[int]) -> list[int]:
    if max(lows) <= min(units) and max(units) <= min(highs):
        return units
    raised = map(max, units, lows)
    return list(map(min, raised, highs))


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
