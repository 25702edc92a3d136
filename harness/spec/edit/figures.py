"""Edits that move all the points of a figure at once, since one alone can seldom move far."""

from collections.abc import Iterator
from functools import partial

from harness.authoring.rng import Rng
from harness.spec.analysis.blueprint import Blueprint
from harness.spec.analysis.needs import Figure
from harness.spec.check.table import Table
from harness.spec.draw.figures import draw_figures
from harness.spec.draw.recipe import Recipe
from harness.spec.edit.edits import Edit, PendingEdit
from harness.spec.traits.trait import Size

_REACHES = (1, 1, 2, 2, 2, 4, 4, 4, 12, 12)


def simpler_figures(blueprint: Blueprint, table: Table, figure: Figure) -> Iterator[PendingEdit]:
    for seed, reach in enumerate(_REACHES):
        yield partial(_redrawn, blueprint, table, figure, reach, Rng("simpler", seed))
    for axis in (figure.x, figure.y):
        if table.columns[axis.name]:
            yield partial(_from_zero, table, axis.name)


def _redrawn(blueprint: Blueprint, table: Table, figure: Figure, reach: int, rng: Rng) -> Edit:
    """Put another figure of as many points in its place, near zero."""
    names = figure.x.name, figure.y.name
    others = {name: column for name, column in table.columns.items() if name not in names}
    redrawn = Table(table.description, others)
    draw_figures(blueprint, redrawn, figure, Recipe(Size.TINY, reach=reach), rng)
    return Edit({name: redrawn.columns[name] for name in names})


def _from_zero(table: Table, name: str) -> Edit:
    least = min(table.columns[name])
    return Edit({name: [value - least for value in table.columns[name]]})
