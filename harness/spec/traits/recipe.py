"""What kind of input to make."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from harness.spec.analysis.needs import Bound
from harness.spec.traits.collisions import Attack
from harness.spec.traits.listings import Listing, Weights
from harness.spec.traits.orders import Order
from harness.spec.traits.values import Style

# Each of the first tests gets a style of its own. The later ones share them.
STYLED_GROUPS = 50


class Size(Enum):
    LEAST = auto()
    TINY = auto()
    SMALL = auto()
    MEDIUM = auto()
    MIDDLING = auto()
    # There are hundreds of tests or queries, and all else is small.
    PACKED = auto()
    # Each size is drawn from its whole range, most often at the top.
    LARGE = auto()
    MOST = auto()


class Split(Enum):
    """How a limit on the sum of the sizes is shared among the tests."""

    ONE = auto()
    MANY = auto()
    UNEVEN = auto()


@dataclass(frozen=True)
class Recipe:
    """Whatever it leaves open is drawn anew for each name."""

    size: Size
    # How far from zero, or from its nearest limit, a value that is no size may be.
    reach: int | None = None
    style: Style | None = None
    order: Order | None = None
    shape: str | None = None
    # Whether a graph keeps the labels and the order that it was built with.
    in_order: bool | None = None
    # How the edges of a graph that is `in_order` are listed, and what they weigh.
    listing: Listing | None = None
    weights: Weights | None = None
    # The letters of a text. One that stands several times is drawn more often.
    letters: str = ""
    split: Split | None = None
    attack: Attack | None = None
    # Names to put at an end of their range: True for the upper one.
    pins: Mapping[str, bool] = field(default_factory=dict)
    # Attempts go on until this is reached, or seems out of reach.
    goal: Bound | None = None
    # Recipes for single names, in place of this one.
    by_name: Mapping[str, Recipe] = field(default_factory=dict)
    # What those names may be at most, unless their rules need more.
    caps: Mapping[str, int] = field(default_factory=dict)

    def of(self, name: str) -> Recipe:
        return self.by_name.get(name, self)


class Hints(NamedTuple):
    """What the source of the solution under test mentions."""

    numbers: Sequence[int] = ()
    words: Sequence[str] = ()
