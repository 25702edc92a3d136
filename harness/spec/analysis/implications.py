"""What the values that are read first must meet, so that the later ones have room.

From `x < y <= 99` follows `x <= 98`, and from `simple(u, v)` a limit on the number of edges. This
is Fourier-Motzkin elimination, from the last variable to the first.
"""

import ast
import math
from collections.abc import Iterator, Sequence

from harness.spec.analysis import algebra
from harness.spec.analysis.algebra import Trend
from harness.spec.analysis.conditions import Analysis
from harness.spec.analysis.needs import Distinct, Figure, Graph, Total, Whole
from harness.spec.syntax.description import Condition, Level, Variable
from harness.spec.syntax.expression import Expression, expression
from harness.spec.syntax.source import SourceLine

# Each step can multiply the conditions. Those past these limits are left to chance.
_MAX_ADDED = 600
_MAX_LETTERS = 600


def look_ahead(analysis: Analysis) -> None:
    most = len(analysis.known) + _MAX_ADDED
    # The second pass is for what a list implies about a count that is read after its first name.
    for variable in list(reversed(analysis.description.variables.values())) * 2:
        for test, rule in list(_Implications(analysis, variable).all()):
            if len(analysis.known) < most and len(test.source) <= _MAX_LETTERS:
                analysis.add(test, rule)


def range_of(
    analysis: Analysis, names: Sequence[str], level: Level
) -> tuple[Expression, Expression] | None:
    """Return limits on all the values that some names have within a row of a level."""
    low = _widest_limit(analysis, names, level, upper=False)
    high = _widest_limit(analysis, names, level, upper=True)
    return (low, high) if low and high else None


def _widest_limit(
    analysis: Analysis, names: Sequence[str], level: Level, upper: bool
) -> Expression | None:
    deepest = analysis.description.deepest
    found = []
    for name in names:
        limits = [limit.value for limit in analysis.needs[name].limits(upper)]
        steady = [limit for limit in limits if deepest(limit.names).encloses(level)]
        if not steady:
            continue
        tightest = algebra.combined("min" if upper else "max", steady)
        if tightest not in found:
            found.append(tightest)
    return algebra.combined("max" if upper else "min", found) if found else None


def rule_against_repeats(analysis: Analysis, graph: Graph) -> SourceLine | None:
    """Return the rule by which no edge of a graph may stand twice, if there is one."""
    if "simple" in graph.rules:
        return graph.rules["simple"]
    for end in (graph.start, graph.end):
        for tuples in analysis.needs[end.name].tuples:
            return tuples.rule
    return None


def relation(analysis: Analysis, first: str, second: str) -> str | None:
    """Return the sign that the rules put between two names, if it is one of <, <=, >, >= and !=."""
    for sign, mirrored in (("<", ">"), (">", "<"), ("!=", "!="), ("<=", ">="), (">=", "<=")):
        spellings = (f"{first} {sign} {second}", f"{second} {mirrored} {first}")
        if any(expression(spelling) in analysis.known for spelling in spellings):
            return sign
    return None


class _Implications:
    def __init__(self, analysis: Analysis, variable: Variable) -> None:
        self._analysis = analysis
        self._description = analysis.description
        self._variable = variable
        self._needs = analysis.needs[variable.name]
        self._ends = [
            algebra.combined(tightest, [limit.value for limit in limits])
            for tightest, limits in (("max", self._needs.lows), ("min", self._needs.highs))
            if limits
        ]
        if variable.choices and not variable.is_text:
            self._ends = [expression(str(end(variable.choices))) for end in (min, max)]

    def all(self) -> Iterator[Condition]:
        needs = self._needs
        name = self._variable.name
        for low in needs.lows:
            for high in needs.highs:
                if low.value is not high.value:
                    yield Condition(self._if_read(f"{low.value} <= {high.value}"), high.rule)
        for test, rule in needs.tests:
            if self._has_ends_for(test) and self._is_easiest_at_an_end(test):
                at_an_end = (str(test.replacing(name, end)) for end in self._ends)
                yield Condition(self._if_read(" or ".join(at_an_end)), rule)
        for total in needs.totals:
            yield from self._of_a_total(total)
        for distinct in needs.distinct:
            yield from self._of_distinct_values(distinct)
        for tuples in needs.tuples:
            yield from self._of_distinct_tuples(tuples)
        yield from self._of_steps()
        for product in needs.products:
            yield from self._of_a_product(product)
        if needs.graph:
            yield from self._of_a_graph(needs.graph)
        if needs.figure:
            yield from self._of_a_figure(needs.figure)
        if needs.parents:
            level = self._variable.level
            yield Condition(self._if_read(f"1 <= {level.count}", level.outer), needs.parents.rule)

    def _is_easiest_at_an_end(self, test: Expression) -> bool:
        name = self._variable.name
        if self._needs.trend(test, name) is Trend.ERRATIC:
            return False
        return not algebra.may_peak(test, name, self._needs.least)

    def _has_ends_for(self, test: Expression) -> bool:
        """Whether the end of the range at which a test is easiest to meet is known."""
        if len(self._ends) == 2:
            return True
        solved = algebra.inequalities(test, self._variable.name)
        return len(solved) == 1 and bool(self._needs.limits(not solved[0].upper))

    def _if_read(self, source: str, level: Level | None = None) -> Expression:
        """Excuse a condition where the variable has no value, such as in an empty list."""
        test = expression(source)
        own = self._description.deepest(test.names)
        excuses = [
            f"{step.count} <= 0"
            for step in (level or self._variable.level).path
            if not step.encloses(own) and not self._is_positive(step.count)
        ]
        if self._variable.when and level is None:
            excuses.append(f"not {self._variable.when}")
        return expression(" or ".join([*excuses, str(test)]))

    def _is_positive(self, count: Expression) -> bool:
        needs = self._analysis.needs.get(count.source)
        lows = [low.value for low in needs.lows] if needs else [count]
        return any(not low.names and low.function() > 0 for low in lows)

    def _of_a_total(self, total: Total) -> Iterator[Condition]:
        name = self._variable.name
        if isinstance(total.term.tree, ast.Compare):
            best = expression("0" if total.upper else "1")
        elif self._variable.pattern and not total.upper and ".count(" in total.term.source:
            best = expression(self._variable.length)
        elif self._ends and self._needs.trend(total.term, name) is Trend.STEADY:
            if len(self._ends) == 1 and total.upper != bool(self._needs.lows):
                return
            at_the_ends = [total.term.replacing(name, end) for end in self._ends]
            best = algebra.combined("min" if total.upper else "max", at_the_ends)
        else:
            return
        if self._variable.when:
            best = expression(f"{best} if {self._variable.when} else 0")
        whole = self._summed(best, self._variable.level, total.outer)
        test = f"{whole} {'<=' if total.upper else '>='} {total.limit}"
        yield Condition(self._if_read(test, total.outer), total.rule)

    def _summed(self, term: Expression, level: Level, outer: Level) -> Expression:
        """Return the sum of a term over the rows of a level, within each row of an outer one."""
        while level is not outer and self._description.deepest(term.names) is not level:
            term = expression(f"{level.count} * {term}")
            level = level.outer
        return term if level is outer else self._description.aggregate("sum", [term], outer)

    def _of_a_product(self, product: Whole) -> Iterator[Condition]:
        name = self._variable.name
        least = math.ceil(max(self._needs.least, 0))
        if least >= 1:
            yield Condition(expression(f"{name} <= {product.value}"), product.rule)
        if least >= 2:
            test = f"_power({least}, {self._count_of(name, product.outer)}) <= {product.value}"
            yield Condition(self._if_read(test, product.outer), product.rule)

    def _of_steps(self) -> Iterator[Condition]:
        """All the steps of a list together must stay within the range of its values."""
        level = self._variable.level
        span = range_of(self._analysis, [self._variable.name], level.outer)
        steps = self._needs.steps
        for sign, limits in (("", steps.lows), ("-", steps.highs)):
            for step, rule in limits:
                if span and self._description.deepest(step.names).encloses(level.outer):
                    climb = f"({level.count} - 1) * {sign}{step}"
                    test = f"{level.count} <= 1 or {climb} <= {span[1]} - {span[0]}"
                    yield Condition(self._if_read(test, level.outer), rule)

    def _count_of(self, name: str, outer: Level) -> Expression:
        variable = self._description.variables[name]
        present = expression(f"1 if {variable.when} else 0" if variable.when else "1")
        return self._summed(present, variable.level, outer)

    def _of_distinct_values(self, distinct: Distinct) -> Iterator[Condition]:
        variable = self._variable
        span = range_of(self._analysis, distinct.names, distinct.outer)
        if variable.choices and len(distinct.names) == 1:
            room = str(len(variable.choices))
        elif span and variable.decimals is None:
            room = f"max({span[1]} - {span[0]} + 1, 0)"
        else:
            return
        counts = " + ".join(str(self._count_of(name, distinct.outer)) for name in distinct.names)
        test = f"{counts} <= {room} * {distinct.times}"
        yield Condition(self._if_read(test, distinct.outer), distinct.rule)

    def _of_distinct_tuples(self, tuples: Distinct) -> Iterator[Condition]:
        room = self._different_tuples(tuples)
        if room is None:
            return
        test = f"{self._count_of(self._variable.name, tuples.outer)} <= {room}"
        yield Condition(self._if_read(test, tuples.outer), tuples.rule)

    def _different_tuples(self, tuples: Distinct) -> str | None:
        """Return a formula for how many different tuples there are, if the ranges are known."""
        names = tuples.names
        sign = self._sign_between(*names) if len(names) == 2 else None
        if sign is None:
            widths = [self._width([name], tuples.outer) for name in names]
            return " * ".join(filter(None, widths)) if all(widths) else None
        width = self._width(names, tuples.outer)
        if width is None:
            return None
        if sign == "!=":
            return f"{width} * ({width} - 1)"
        if sign in ("<=", ">="):
            return f"{width} * ({width} + 1) // 2"
        return f"{width} * ({width} - 1) // 2"

    def _sign_between(self, first: str, second: str) -> str | None:
        """A graph with no cycle has room for as many edges as one in which each edge rises."""
        graph = self._needs.graph
        is_edge = graph is not None and {first, second} == {graph.start.name, graph.end.name}
        if graph and is_edge and "acyclic" in graph.rules:
            return "<"
        return relation(self._analysis, first, second)

    def _width(self, names: Sequence[str], level: Level) -> str | None:
        span = range_of(self._analysis, names, level)
        if span is None:
            return None
        low, high = span
        return f"({high} - {low} + 1)"

    def _of_a_graph(self, graph: Graph) -> Iterator[Condition]:
        level = graph.start.level
        span = range_of(self._analysis, [graph.start.name, graph.end.name], level.outer)
        nodes = graph.nodes or (span and expression(f"{span[1]} - {span[0]} + 1"))
        if nodes is None:
            return
        edges = level.count
        tests = {
            "tree": f"{edges} == {nodes} - 1",
            "connected": f"{edges} >= {nodes} - 1",
            "simple": f"{edges} <= {nodes} * ({nodes} - 1) // 2",
            "acyclic": f"{edges} <= 0 or {nodes} >= 2",
        }
        for kind, rule in graph.rules.items():
            if not (kind in ("tree", "connected") and edges is expression(f"{nodes} - 1")):
                yield Condition(self._if_read(tests[kind], level.outer), rule)
        if "simple" in graph.rules:
            yield from self._of_two_ranges(graph)

    def _of_two_ranges(self, graph: Graph) -> Iterator[Condition]:
        """Ends with different ranges, as under `u == 1`, leave room for fewer edges."""
        level = graph.start.level
        starts = range_of(self._analysis, [graph.start.name], level.outer)
        ends = range_of(self._analysis, [graph.end.name], level.outer)
        if starts is None or ends is None or starts == ends:
            return
        pairs = f"({starts[1]} - {starts[0]} + 1) * ({ends[1]} - {ends[0]} + 1)"
        # A node that both ends may be gives a loop, and two such nodes one edge twice.
        shared = f"max(min({starts[1]}, {ends[1]}) - max({starts[0]}, {ends[0]}) + 1, 0)"
        test = f"{level.count} <= max({pairs} - {shared} * ({shared} + 1) // 2, 0)"
        yield Condition(self._if_read(test, level.outer), graph.rules["simple"])

    def _of_a_figure(self, figure: Figure) -> Iterator[Condition]:
        level = figure.x.level
        for kind, rule in figure.rules.items():
            if kind != "noncollinear":
                yield Condition(self._if_read(f"3 <= {level.count}", level.outer), rule)
        width = self._extent(figure.x)
        height = self._extent(figure.y)
        if width and height:
            test = f"_has_room({figure.strictest!r}, {level.count}, {width}, {height})"
            yield Condition(self._if_read(test, level.outer), figure.rules[figure.strictest])

    def _extent(self, axis: Variable) -> str | None:
        """Return a formula for how many units lie between the ends of a coordinate's range."""
        span = range_of(self._analysis, [axis.name], axis.level.outer)
        if span is None:
            return None
        scale = 10 ** (axis.decimals or 0)
        return f"floor({span[1]} * {scale}) - ceil({span[0]} * {scale})"
