"""All that can be worked out about a spec before any input is made."""

from functools import cached_property
from itertools import pairwise

from harness.spec.analysis.conditions import Analysis
from harness.spec.analysis.implications import look_ahead, range_of
from harness.spec.analysis.needs import Bound, Graph, Needs
from harness.spec.analysis.patterns import Pattern, parse_pattern
from harness.spec.syntax.description import Description, Variable
from harness.spec.syntax.expression import expression
from harness.spec.syntax.notation.vocabulary import Vocabulary
from harness.spec.syntax.source import SpecError

_WIDE_RANGE = 1000
_MAX_SIZE = 10**7


class Blueprint:
    def __init__(self, description: Description) -> None:
        self.description = description
        self.analysis = analysis = Analysis(description)
        self.needs: dict[str, Needs] = analysis.needs
        self.patterns: dict[str, Pattern] = {}
        for test, rule in description.conditions:
            analysis.add(test, rule)
        for variable in description.variables.values():
            if variable.pattern:
                self._add_pattern(variable)
        self.bounds = _worth_reaching(analysis.bounds)
        for level in description.levels.values():
            if not (level.count.name and self.needs.get(level.count.source, Needs()).lows):
                analysis.add(expression(f"0 <= {level.count}"), level.line)
        look_ahead(analysis)
        for variable in description.variables.values():
            self._require_limits(variable)
        # How deep the lists and repetitions nest. A text counts as one more.
        self.depth = max([1, *map(_depth, description.variables.values())])
        # The names that decide how large an input is.
        self.sizes = self._sizes()
        # The one that counts the last list or repetition, which holds any tests or queries.
        outermost = [
            level for level in description.levels.values() if level.parent is description.root
        ]
        counts = [name for level in outermost for name in level.count.names if name in self.sizes]
        self.last_count = counts[-1] if counts else None
        # Those of them that count tests: turns that have sizes of their own.
        self.test_counts = self._test_counts()

    def _test_counts(self) -> set[str]:
        """A count that limits the values in its turns, as that of nodes does, counts no tests."""
        description = self.description
        found: set[str] = set()
        for size in self.sizes:
            variable = description.variables[size]
            if variable not in description.made and any(
                one.upper for one in self.needs[size].totals
            ):
                found.update(name for level in variable.level.path for name in level.count.names)
        for name, variable in description.variables.items():
            counts = {count for level in variable.level.path for count in level.count.names}
            for high in self.needs[name].highs:
                if high.value.source.removesuffix(" - 1") in counts:
                    found.difference_update(high.value.names)
        return found & self.sizes

    @cached_property
    def graphs(self) -> dict[str, Graph]:
        """The graphs by the name of their first end, and any two names that could be an edge's.

        Those are neighbours on a line whose range depends on another name, as in `1 <= u, v <= n`.
        """
        found = {
            needs.graph.start.name: needs.graph for needs in self.needs.values() if needs.graph
        }
        taken = {end.name for graph in found.values() for end in (graph.start, graph.end)}
        for start, end in pairwise(self.description.variables.values()):
            names = start.name, end.name
            if start.level is not end.level or not start.level.parent or taken.intersection(names):
                continue
            if self.is_index(start) and self.is_index(end):
                found[start.name] = Graph(start, end)
                taken.update(names)
        return found

    def is_index(self, variable: Variable) -> bool:
        """Whether it is free to be any integer up to some other value of the input."""
        needs = self.needs[variable.name]
        if not variable.is_integer or variable.name in self.sizes or needs.distinct or needs.order:
            return False
        if needs.figure or needs.parents or needs.cells or needs.local_limits:
            return False
        span = range_of(self.analysis, [variable.name], variable.level.outer)
        if variable.level.parent is None:
            return any(high.value.names for high in needs.highs)
        return span is not None and bool(span[1].names)

    def graph_before(self, variable: Variable) -> Graph | None:
        """Return the graph of whose edges a name could be the weight."""
        for earlier in self.description.variables.values():
            if earlier is variable:
                break
            graph = self.graphs.get(earlier.name)
            if graph and earlier.level is variable.level and graph.end is not variable:
                return graph
        return None

    def is_wide(self, variable: Variable) -> bool:
        """Whether its range has room for special numbers."""
        if variable.pattern or variable.choices:
            return False
        needs = self.needs[variable.name]
        highs = [high.value.function() for high in needs.highs if not high.value.names]
        return min(highs, default=_WIDE_RANGE) >= _WIDE_RANGE

    def behind_sizes(self) -> set[str]:
        """Return the sizes, with every name that must be drawn before they can be."""
        description = self.description
        counts = [name for level in description.levels.values() for name in level.count.names]
        found = {variable.name for variable in description.variables_in([*self.sizes, *counts])}
        for name, variable in reversed(description.variables.items()):
            if name in found:
                needs = self.needs[name]
                formulas = [limit.value for limit in (*needs.lows, *needs.highs)]
                formulas += [test for test, _ in needs.tests]
                formulas += [part for total in needs.totals for part in (total.term, total.limit)]
                formulas += [distinct.times for distinct in needs.distinct]
                names = [
                    name
                    for formula in filter(None, [*formulas, variable.when])
                    for name in formula.names
                ]
                names += [name for tuples in needs.tuples for name in tuples.names]
                found.update(other.name for other in description.variables_in(names))
        return found

    def _add_pattern(self, text: Variable) -> None:
        assert text.pattern is not None
        pattern = self.patterns[text.name] = parse_pattern(text.pattern, self.description)
        for sign, longest in ((">=", False), ("<=", True)):
            length = pattern.length(longest)
            if length:
                self.analysis.add(expression(f"{text.length} {sign} {length}"), text.pattern)

    def _require_limits(self, variable: Variable) -> None:
        needs = self.needs[variable.name]
        is_limited = variable.pattern or variable.choices or needs.tests or needs.totals
        if not (is_limited or needs.local_limits) and not (needs.lows and needs.highs):
            raise unbounded(variable, needs, upper=not needs.highs)

    def _is_shared_by_tests(self, name: str) -> bool:
        """A limit on the sum over the tests marks a size, even one that counts no list."""
        variable = self.description.variables[name]
        limits = [total.limit for total in self.needs[name].totals if total.upper]
        has_a_limit = any(not limit.names and limit.function() <= _MAX_SIZE for limit in limits)
        is_of_a_test = Vocabulary(self.description).counts_tests(variable.level)
        return has_a_limit and is_of_a_test and variable.is_integer

    def _sizes(self) -> set[str]:
        description = self.description
        pending = [name for level in description.levels.values() for name in level.count.names]
        pending += [description.variables[name].length for name in self.patterns]
        for needs in self.needs.values():
            if needs.graph and needs.graph.nodes:
                pending += needs.graph.nodes.names
        pending += [name for name in description.variables if self._is_shared_by_tests(name)]
        sizes = set()
        while pending:
            for variable in description.variables_in([pending.pop()]):
                if variable.name not in sizes and not (variable.choices or variable.is_text):
                    sizes.add(variable.name)
                    lows = self.needs[variable.name].lows
                    pending += [name for low in lows for name in low.value.names]
        return sizes


def _depth(variable: Variable) -> int:
    levels = len(variable.level.path) - 1
    return levels + 1 if variable.pattern else levels


def unbounded(variable: Variable, needs: Needs, upper: bool) -> SpecError:
    name = variable.label
    if needs.local_limits:
        cure = f"add a rule such as `{name}_{{i,i}} = 0`, or `0 <= {name} <= 100`"
        return variable.line.error(f"some cells of {name} have no bounds: {cure}")
    if not (needs.lows or needs.highs):
        cure = f"add a rule such as `1 <= {name} <= 100`, or `{name} matches [a-z]{{1,100}}`"
        return variable.line.error(f"{name} has no bounds: {cure}")
    side, example = ("upper", f"{name} <= 100") if upper else ("lower", f"0 <= {name}")
    return variable.line.error(f"{name} has no {side} bound: add a rule such as `{example}`")


def _worth_reaching(bounds: list[Bound]) -> list[Bound]:
    """Leave out the two halves of an equation, which every input reaches, and repeats."""
    by_meaning = {(bound.subject, bound.limit, bound.where, bound.upper): bound for bound in bounds}
    return [
        bound
        for bound in by_meaning.values()
        if (bound.subject, bound.limit, bound.where, not bound.upper) not in by_meaning
    ]
