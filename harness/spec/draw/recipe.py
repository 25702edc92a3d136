"""What kind of input to make."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from harness.spec.analysis.needs import Bound
from harness.spec.traits.trait import ANY, Size, Trait

# Each of the first tests gets a style of its own. The later ones share them.
STYLED_GROUPS = 50


class Split(Enum):
    """How a limit on the sum of the sizes is shared among the tests."""

    ONE = auto()
    MANY = auto()
    UNEVEN = auto()


class Recipe(NamedTuple):
    """A size and some traits. Whatever it leaves open is drawn anew for each name."""

    size: Size
    # The trait of every name that is no size, and those that single names have in its place.
    trait: Trait = ANY
    by_name: Mapping[str, Trait] = {}
    split: Split | None = None
    # How far from zero, or from its nearest limit, a value that is no size may be.
    reach: int | None = None
    # What some names may be at most, unless their rules need more.
    caps: Mapping[str, int] = {}
    # Names to put at an end of their range: True for the upper one.
    pins: Mapping[str, bool] = {}
    # Attempts go on until this is reached, or seems out of reach.
    goal: Bound | None = None

    def trait_of(self, name: str) -> Trait:
        return self.by_name.get(name, self.trait)
