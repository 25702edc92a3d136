"""What a trait is: one way in which the values of a name can be special."""

from enum import Enum, Flag, auto
from typing import NamedTuple

from harness.spec.traits.collisions import Attack
from harness.spec.traits.curves import Curve
from harness.spec.traits.listings import Listing, Weights
from harness.spec.traits.orders import Order
from harness.spec.traits.recalls import Recall
from harness.spec.traits.values import Style


class Role(Flag):
    """What a name is to its input. A name may have several roles, and a trait suits some."""

    NONE = 0
    SIZE = auto()
    # One number, and a list of numbers.
    NUMBER = auto()
    NUMBERS = auto()
    TEXT = auto()
    # One of a few given values, and a list of those.
    CHOICE = auto()
    CHOICES = auto()
    # A list of any sort, or a text. Then one that no rule sorts, and one whose values may repeat.
    LIST = auto()
    UNSORTED = auto()
    REPEATING = auto()
    # The last two again, for numbers only.
    UNSORTED_NUMBERS = auto()
    REPEATING_NUMBERS = auto()
    # Its range has room for special numbers.
    WIDE = auto()
    WIDE_INTEGER = auto()
    # A list of wide integers, and one in which they may repeat.
    KEYS = auto()
    REPEATING_KEYS = auto()
    # The first end of the edges: of any graph, of one that need not be a tree, or be connected.
    START = auto()
    START_OF_NO_TREE = auto()
    START_OF_PARTS = auto()
    END = auto()
    # The single number that the ends of the edges go up to.
    NODES = auto()
    WEIGHT = auto()
    # The second of two wide integers that pair up, as in a point `x y` or a line `a b`.
    ORDINATE = auto()
    # A coordinate of a polygon or the like, and a list of the parents in a tree.
    FIGURE = auto()
    PARENTS = auto()
    # A list whose values are at most their positions, as parents and earlier versions are.
    EARLIER = auto()
    # It is taken from a collection that the spec's code keeps.
    MEMBER = auto()
    # It comes from a function of the spec, and so takes no trait.
    MADE = auto()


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


class Showcase(NamedTuple):
    """The family in which every name has a trait. `gen` makes it, and `stress` tries it."""

    name: str
    size: Size
    # A spec gets the family if one of its names has one of these roles.
    needs: Role
    # What a contestant reads who fails on it. By default the docstring of the trait's function.
    purpose: str = ""


class Reserved(NamedTuple):
    """The room that a program reserves in a hash table: so many times a size or a constant."""

    size: str | int
    times: int
    # The buckets that it keeps for each key, which are 4 after `max_load_factor(0.25)`.
    per_key: int


class Trait(NamedTuple):
    """Whatever it leaves open is left to chance."""

    # As in "a descending".
    words: str
    # The names on which `slowest` tries it.
    suits: Role = Role.NONE
    showcase: Showcase | None = None

    style: Style | None = None
    order: Order | None = None
    attack: Attack | None = None
    reserved: Reserved | None = None
    curve: Curve | None = None
    # The letters of a text. One that stands several times is drawn more often.
    letters: str = ""
    # The form of a graph, how its edges are listed, and what they weigh.
    form: str | None = None
    listing: Listing | None = None
    weights: Weights | None = None
    # The form of a tree that is given by its parents.
    tree: str | None = None
    # Which members of the code's collections are taken, and how often one of them comes back.
    recall: Recall | None = None
    comeback: float = 0


ANY = Trait("left to chance")
