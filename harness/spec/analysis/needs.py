"""What each value of an input must meet, given those that are read before it."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from harness.spec.analysis import algebra
from harness.spec.syntax.description import Condition, Level, Variable
from harness.spec.syntax.expression import Expression
from harness.spec.syntax.source import SourceLine

# In a rule about a grid: a cell's value, that across the diagonal, and its place, from 1.
CELL, ACROSS, ROW, COLUMN = "_cell", "_across", "_row", "_column"
# In a rule about neighbours: the value that follows.
NEXT = "_next"


class Unmet(Exception):
    """One attempt at an input has come to a rule that it cannot meet."""

    def __init__(self, rule: SourceLine, effort: int = 0) -> None:
        self.rule = rule
        # What a long search for a way has cost, as a number of values that take as long to draw.
        self.effort = effort


class Limit(NamedTuple):
    """The least or the greatest value allowed."""

    value: Expression
    rule: SourceLine


class LocalLimit(NamedTuple):
    """A limit that holds only in the rows where a condition does, such as off a diagonal."""

    limit: Limit
    upper: bool
    where: Expression


class CellRule(NamedTuple):
    """A condition on each cell of a grid, in the names CELL, ACROSS, ROW and COLUMN."""

    test: Expression
    # What ACROSS is, if the rule is an equation for it.
    image: Expression | None
    rule: SourceLine


class Total(NamedTuple):
    """A limit on the sum of a term, within each row of `outer`."""

    term: Expression
    outer: Level
    upper: bool
    limit: Expression
    rule: SourceLine


class Remainder(NamedTuple):
    """What the sum of the values leaves, or must not leave, within each row of `outer`."""

    outer: Level
    modulus: Expression
    remainder: Expression
    is_wanted: bool
    rule: SourceLine


class Whole(NamedTuple):
    """A number that all the values within each row of `outer` answer to together."""

    outer: Level
    value: Expression
    rule: SourceLine


@dataclass
class Steps:
    """What is asked of the step from each value of a list to the next."""

    # Limits on the next value less this one.
    lows: list[Limit] = field(default_factory=list)
    highs: list[Limit] = field(default_factory=list)
    # Other conditions, on the variable and NEXT.
    tests: list[Condition] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.lows or self.highs or self.tests)


class Distinct(NamedTuple):
    """Within each row of `outer`, no value of these names occurs more than so many `times`."""

    names: tuple[str, ...]
    outer: Level
    times: Expression
    rule: SourceLine


@dataclass
class Graph:
    """The edges from `start` to `end`, and the rule for each of "tree", "simple" and the like."""

    start: Variable
    end: Variable
    nodes: Expression | None = None
    rules: dict[str, SourceLine] = field(default_factory=dict)

    @property
    def is_connected(self) -> bool:
        return self.nodes is not None


@dataclass
class Figure:
    """The points `x` `y`, and the rule for each of "convex", "polygon" and "noncollinear"."""

    x: Variable
    y: Variable
    rules: dict[str, SourceLine] = field(default_factory=dict)

    @property
    def strictest(self) -> str:
        """The rule that leaves room for the fewest points."""
        return next(kind for kind in ("convex", "noncollinear", "polygon") if kind in self.rules)

    @property
    def is_polygon(self) -> bool:
        return "convex" in self.rules or "polygon" in self.rules


class Parents(NamedTuple):
    """Each list is a rooted tree, whose nodes count from `first`."""

    first: int
    rule: SourceLine


@dataclass
class Needs:
    """What is not listed here is left to chance, and checked once the input is whole."""

    lows: list[Limit] = field(default_factory=list)
    highs: list[Limit] = field(default_factory=list)
    local_limits: list[LocalLimit] = field(default_factory=list)
    # Conditions on a single value, which are no plain limits.
    tests: list[Condition] = field(default_factory=list)
    totals: list[Total] = field(default_factory=list)
    remainders: list[Remainder] = field(default_factory=list)
    # The most that the product may be, and what the greatest common divisor must be.
    products: list[Whole] = field(default_factory=list)
    divisors: list[Whole] = field(default_factory=list)
    steps: Steps = field(default_factory=Steps)
    distinct: list[Distinct] = field(default_factory=list)
    # The names, of which this is the last, whose values must differ when taken together.
    tuples: list[Distinct] = field(default_factory=list)
    # "nondecreasing" or "nonincreasing".
    order: str | None = None
    # The rules that tie a grid's cells across its diagonal. For texts, those on one letter too.
    cells: list[CellRule] = field(default_factory=list)
    graph: Graph | None = None
    figure: Figure | None = None
    parents: Parents | None = None

    @property
    def is_fixed(self) -> bool:
        """Whether the earlier values leave it only one."""
        return any(low.value == high.value for low in self.lows for high in self.highs)

    @property
    def least(self) -> float:
        """What it is known to be at least, whatever the other values are."""
        lows: list[float] = [low.value.function() for low in self.lows if not low.value.names]
        return max(lows, default=-math.inf)

    def limits(self, upper: bool) -> list[Limit]:
        return self.highs if upper else self.lows

    def trend(self, formula: Expression, name: str) -> algebra.Trend:
        """Return how a formula follows the name whose needs these are."""
        return algebra.trend(formula, name, self.least)


class Bound(NamedTuple):
    """A limit that the spec states, and that some case should reach."""

    variable: Variable
    # The variable itself, or a sum over it.
    subject: Expression
    limit: Expression
    upper: bool
    rule: SourceLine
    # The rows in which it holds, if not in all.
    where: Expression | None = None
