"""What each value of an input must meet, given those that are read before it."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from harness.spec.analysis import algebra
from harness.spec.syntax.description import Condition, Level, Variable
from harness.spec.syntax.expression import Expression
from harness.spec.syntax.source import SourceLine


class Unmet(Exception):
    """One attempt at an input has come to a rule that it cannot meet."""

    def __init__(self, rule: SourceLine) -> None:
        self.rule = rule


class Limit(NamedTuple):
    """The least or the greatest value allowed."""

    value: Expression
    rule: SourceLine


class Total(NamedTuple):
    """A limit on the sum of a term, within each row of `outer`."""

    term: Expression
    outer: Level
    upper: bool
    limit: Expression
    rule: SourceLine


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
    # Conditions on a single value, which are no plain limits.
    tests: list[Condition] = field(default_factory=list)
    totals: list[Total] = field(default_factory=list)
    distinct: list[Distinct] = field(default_factory=list)
    # The names, of which this is the last, whose values must differ when taken together.
    tuples: list[Distinct] = field(default_factory=list)
    # "nondecreasing" or "nonincreasing".
    order: str | None = None
    graph: Graph | None = None
    figure: Figure | None = None
    parents: Parents | None = None

    @property
    def is_built_whole(self) -> bool:
        """Whether a structure decides its values, so that they take no style and no order."""
        return bool(self.graph or self.figure or self.parents)

    @property
    def is_fixed(self) -> bool:
        """Whether the earlier values leave it only one."""
        return any(low.value == high.value for low in self.lows for high in self.highs)

    def limits(self, upper: bool) -> list[Limit]:
        return self.highs if upper else self.lows

    def trend(self, formula: Expression, name: str) -> algebra.Trend:
        """Return how a formula follows the name whose needs these are."""
        lows = [low.value.function() for low in self.lows if not low.value.names]
        return algebra.trend(formula, name, max(lows, default=-math.inf))


class Bound(NamedTuple):
    """A limit that the spec states, and that some case should reach."""

    variable: Variable
    # The variable itself, or a sum over it.
    subject: Expression
    limit: Expression
    upper: bool
    rule: SourceLine
