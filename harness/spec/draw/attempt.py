"""One attempt at an input. It is drawn a column at a time, in the order in which it is read."""

from harness.authoring.rng import Rng
from harness.model.spec import Hints
from harness.spec.analysis.blueprint import Blueprint
from harness.spec.check.table import Table
from harness.spec.draw.edges import draw_edges
from harness.spec.draw.figures import draw_figures, require_checkable
from harness.spec.draw.grids import fitted_texts
from harness.spec.draw.letters import Bags
from harness.spec.draw.numbers import Numbers
from harness.spec.draw.parents import draw_parents
from harness.spec.draw.recipe import Recipe
from harness.spec.draw.texts import Texts
from harness.spec.syntax.description import Variable

MAX_VALUES = 10**7
MAX_LETTERS = 5 * 10**7


class Overgrown(Exception):
    """An input would have more values than it was given room for."""


class Attempt:
    def __init__(
        self, blueprint: Blueprint, recipe: Recipe, rng: Rng, hints: Hints, room: int | None = None
    ) -> None:
        self.table = Table(blueprint.description)
        # How many values and letters the input has so far.
        self.values = 0
        self.letters = 0
        self._blueprint = blueprint
        self.recipe = recipe
        self.rng = rng
        self._hints = hints
        self._room = room
        self._numbers = Numbers(blueprint, self.table, recipe, rng, hints)
        # For each of the first tests: the letters that its texts use, which they mostly share.
        self._bags: dict[int, Bags] = {}

    def draw(self, variable: Variable) -> None:
        """Add a variable's column. Raises Unmet if the earlier ones leave no way to."""
        name = variable.name
        self.measure(variable)
        if self._room and self.values > self._room:
            raise Overgrown
        needs = self._blueprint.needs[name]
        graph = needs.graph
        if name in self.recipe.by_name and self.recipe.by_name[name].form:
            graph = self._blueprint.graphs[name]
        if graph:
            draw_edges(self._blueprint, self.table, graph, self.recipe, self.rng)
        if needs.figure:
            draw_figures(self._blueprint, self.table, needs.figure, self.recipe, self.rng)
        if needs.parents:
            draw_parents(self._blueprint, self.table, variable, self.recipe, self.rng)
        if name in self.table.columns:
            return
        if variable.pattern:
            texts = Texts(self._blueprint, self.table, variable, self.rng, self._hints)
            column = texts.draw(self.recipe.trait_of(name), self._bags)
            if needs.cells:
                column = fitted_texts(self._blueprint, self.table, variable, column, self.rng)
            lengths = [None if text is None else len(text) for text in column]
            self.table.put(name, column)
            self.table.put(variable.length, lengths)
        else:
            self._numbers.draw(variable)

    def measure(self, variable: Variable) -> None:
        """Count a variable's values, before they are drawn, and refuse too many."""
        for level in variable.level.path:
            if self.values + self.table.size(level) > MAX_VALUES:
                cure = "lower a bound, or limit a sum, as in `sum(n) <= 2*10^5`"
                raise level.line.error(f"an input could have over {MAX_VALUES:,} values: {cure}")
        self.values += self.table.size(variable.level)
        require_checkable(self.table, self._blueprint.needs[variable.name].figure)
        if variable.pattern:
            self.letters += sum(filter(None, self.table.columns[variable.length]))
            if self.letters > MAX_LETTERS:
                fault = f"an input could have over {MAX_LETTERS:,} letters"
                cure = f"lower a bound, or limit a sum, as in `sum(len({variable.name})) <= 10^6`"
                raise variable.pattern.error(f"{fault}: {cure}")
