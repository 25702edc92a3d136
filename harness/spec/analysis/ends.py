"""What the rules ask of each edge alone, such as `v == i + 1`, beside the graph as a whole."""

from harness.spec.analysis import algebra
from harness.spec.analysis.blueprint import Blueprint
from harness.spec.analysis.needs import Graph, Limit
from harness.spec.analysis.space import FAR, FAULTS, RowFunction
from harness.spec.check.table import Table
from harness.spec.syntax.description import Condition
from harness.spec.syntax.expression import Expression, expression
from harness.spec.syntax.source import SourceLine

Edge = tuple[int, int]


class EndRules:
    """The table has both ends already. An edge has them in the order in which they are read."""

    def __init__(self, blueprint: Blueprint, table: Table, graph: Graph) -> None:
        self._blueprint = blueprint
        self._table = table
        self._level = graph.start.level
        ends = blueprint.description.variables_in([graph.start.name, graph.end.name])
        self.names = [end.name for end in ends]
        self._conditions = [one for name in self.names for one in self._conditions_on(name)]
        self._whole = expression(" and ".join(str(test) for test, _ in self._conditions) or "True")

    def all_hold(self) -> bool:
        try:
            return False not in self._table.evaluate(self._whole, self._level)
        except FAULTS:
            return False

    def test(self) -> RowFunction:
        """Return a function of a row and two ends."""
        return self._function(self._whole)

    def range_of(self, name: str) -> RowFunction:
        """Return a function of a row and the first end, which gives the limits on this end."""
        needs = self._blueprint.needs[name]
        low = algebra.combined("max", [*self._known(needs.lows), expression(f"-{FAR}")])
        high = algebra.combined("min", [*self._known(needs.highs), expression(str(FAR))])
        formula = expression(f"(ceil({low}), floor({high}))")
        return RowFunction(self._table, formula, self._level, self.names[:1])

    def broken_rule(self, row: int, edge: Edge) -> SourceLine | None:
        for test, rule in self._conditions:
            if not self._function(test)(row, *edge):
                return rule
        return None

    def _function(self, formula: Expression) -> RowFunction:
        return RowFunction(self._table, formula, self._level, self.names)

    def _known(self, limits: list[Limit]) -> list[Expression]:
        return [limit.value for limit in limits if self._is_known(limit.value)]

    def _is_known(self, formula: Expression) -> bool:
        """A name that stands between the two ends is not drawn yet."""
        needed = self._blueprint.description.variables_in(formula.names)
        return all(variable.name in self._table.columns for variable in needed)

    def _conditions_on(self, name: str) -> list[Condition]:
        needs = self._blueprint.needs[name]
        conditions = list(needs.tests)
        for sign, limits in ((">=", needs.lows), ("<=", needs.highs)):
            for value, rule in limits:
                conditions.append(Condition(expression(f"{name} {sign} {value}"), rule))
        return [condition for condition in conditions if self._is_known(condition.test)]
