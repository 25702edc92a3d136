"""Drawing the column of a rooted tree's parents."""

from collections.abc import Sequence

from harness.authoring.rng import Rng
from harness.spec.analysis.blueprint import Blueprint
from harness.spec.analysis.needs import Parents, Unmet
from harness.spec.analysis.space import Space
from harness.spec.check.table import Table
from harness.spec.draw.recipe import Recipe
from harness.spec.draw.rooting import rooted
from harness.spec.syntax.description import Variable
from harness.spec.syntax.functions import Components
from harness.spec.traits import graphs, values

_FORMS = (*graphs.TREES, "uniform", "uniform", "path")
# The only tree whose parents are all equal is a star.
_STAR_STYLES = (values.equal, values.least, values.greatest)
_TRIES_PER_NODE = 60


def draw_parents(
    blueprint: Blueprint, table: Table, variable: Variable, recipe: Recipe, rng: Rng
) -> None:
    needs = blueprint.needs[variable.name]
    assert needs.parents is not None
    space = Space(table, variable, needs)
    column: list[int] = []
    for rows in filter(None, space.groups(variable.level.outer)):
        tree = _Tree(space, rows, needs.parents, rng)
        column += [needs.parents.first + parent for parent in tree.draw(recipe)]
    table.put(variable.name, column)


class _Tree:
    """One list of parents. In here, the nodes count from 0."""

    def __init__(self, space: Space, rows: Sequence[int], parents: Parents, rng: Rng) -> None:
        self._space = space
        self._rows = rows
        self._first, self._rule = parents
        self._rng = rng
        self._size = len(rows)

    def draw(self, recipe: Recipe) -> list[int]:
        rng = self._rng
        trait = recipe.trait_of(self._space.variable.name)
        form = "star" if trait.style in _STAR_STYLES else trait.tree or rng.choice(_FORMS)
        edges = graphs.edges_of(rng, form, self._size, self._size - 1, connected=True, simple=True)
        in_order = [0, *(parent for parent, _ in rooted(rng, edges))]
        labellings = self._labellings(recipe)
        # Other rules, such as `p <= i`, may suit only some of them.
        for labels in labellings:
            parents = _relabelled(in_order, labels)
            misfit = self._first_misfit(parents)
            if misfit is not None and self._allows(misfit, misfit):
                # A rule may name the root, as `p[2] == 2` does.
                labels[labels.index(misfit)] = labels[0]
                labels[0] = misfit
                parents = _relabelled(in_order, labels)
                misfit = self._first_misfit(parents)
            if misfit is None:
                return parents
        return self._repaired(_relabelled(in_order, labellings[0]))

    def _labellings(self, recipe: Recipe) -> list[list[int]]:
        """Return ways to label the nodes from the root on, the most wanted first."""
        name = self._space.variable.name
        trait = recipe.trait_of(name)
        rising = list(range(self._size))
        falling = rising[::-1]
        if recipe.pins.get(name, trait.style is values.greatest):
            return [falling, rising]
        if name in recipe.pins or trait.style is values.least:
            return [rising, falling]
        plain = self._rng.shuffled([rising, falling])
        return plain if self._rng.fraction() < 0.2 else [self._rng.shuffled(rising), *plain]

    def _first_misfit(self, parents: list[int]) -> int | None:
        for node, parent in enumerate(parents):
            if not self._allows(node, parent):
                return node
        return None

    def _allows(self, node: int, parent: int) -> bool:
        space = self._space
        row = self._rows[node]
        if space.tests:
            return space.allows(row, self._first + parent)
        return space.lows[row] <= self._first + parent <= space.highs[row]

    def _range(self, node: int) -> tuple[int, int]:
        row = self._rows[node]
        return self._space.lows[row] - self._first, self._space.highs[row] - self._first

    def _repaired(self, parents: list[int]) -> list[int]:
        """Give new parents to the nodes that need them, first to those with the least choice."""
        roots = [node for node in range(self._size) if self._allows(node, node)]
        forced = [node for node in roots if self._range(node) == (node, node)]
        if not roots:
            raise Unmet(self._rule)
        root = self._rng.choice(forced or roots)
        parents[root] = root
        components = Components()
        for node in sorted(range(self._size), key=self._choices):
            if node != root:
                parents[node] = self._joined(node, parents[node], root, components)
        return parents

    def _choices(self, node: int) -> int:
        low, high = self._range(node)
        return high - low

    def _joined(self, node: int, parent: int, root: int, components: Components) -> int:
        low, high = self._range(node)
        for _ in range(_TRIES_PER_NODE):
            if self._allows(node, parent) and components.join(node, parent):
                return parent
            parent = self._rng.between(low, high)
        if self._allows(node, root) and components.join(node, root):
            return root
        raise Unmet(self._rule)


def _relabelled(parents: list[int], labels: list[int]) -> list[int]:
    relabelled = [0] * len(parents)
    for node, parent in enumerate(parents):
        relabelled[labels[node]] = labels[parent]
    return relabelled
