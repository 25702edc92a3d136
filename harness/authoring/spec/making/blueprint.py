"""All that can be worked out about a spec before any input is made."""

from harness.authoring.spec.making.analysis import Analysis
from harness.authoring.spec.making.lookahead import look_ahead
from harness.authoring.spec.making.needs import Bound, Needs
from harness.authoring.spec.making.patterns import Pattern, parse_pattern
from harness.authoring.spec.syntax.description import Description, Variable
from harness.authoring.spec.syntax.expression import expression
from harness.authoring.spec.syntax.source import SpecError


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
        self.test_counts = {
            name
            for size in self.sizes
            for level in description.variables[size].level.path
            for name in level.count.names
            if name in self.sizes and any(total.upper for total in self.needs[size].totals)
        }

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
        if not is_limited and not (needs.lows and needs.highs):
            raise unbounded(variable, needs, upper=not needs.highs)

    def _sizes(self) -> set[str]:
        description = self.description
        pending = [name for level in description.levels.values() for name in level.count.names]
        pending += [description.variables[name].length for name in self.patterns]
        for needs in self.needs.values():
            if needs.graph and needs.graph.nodes:
                pending += needs.graph.nodes.names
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
    if not (needs.lows or needs.highs):
        cure = f"add a rule such as `1 <= {name} <= 100`, or `{name} matches [a-z]{{1,100}}`"
        return variable.line.error(f"{name} has no bounds: {cure}")
    side, example = ("upper", f"{name} <= 100") if upper else ("lower", f"0 <= {name}")
    return variable.line.error(f"{name} has no {side} bound: add a rule such as `{example}`")


def _worth_reaching(bounds: list[Bound]) -> list[Bound]:
    """Leave out the two halves of an equation, which every input reaches, and repeats."""
    by_meaning = {(bound.subject, bound.limit, bound.upper): bound for bound in bounds}
    return [
        bound
        for bound in by_meaning.values()
        if (bound.subject, bound.limit, not bound.upper) not in by_meaning
    ]
