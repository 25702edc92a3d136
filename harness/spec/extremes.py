"""The least and the greatest value that each name can have, for a statement to print."""

import math
from decimal import Decimal
from itertools import product
from typing import Any

from harness.spec.analysis import algebra
from harness.spec.analysis.algebra import Trend
from harness.spec.analysis.blueprint import Blueprint
from harness.spec.analysis.space import FAULTS, last_good
from harness.spec.syntax.description import Variable
from harness.spec.syntax.expression import Expression

# A formula is tried with each of its names at either end.
_MAX_NAMES = 8


def constant_bounds(blueprint: Blueprint) -> dict[str, str]:
    """Return each name's least and greatest value, or length, as "n.low" and "n.high"."""
    variables = blueprint.description.variables
    extremes = _Extremes(blueprint)
    found = {}
    for name, variable in variables.items():
        ends = extremes.ends.get(variable.length if variable.pattern else name)
        if ends and not name.startswith("_"):
            found[f"{name}.low"] = _written(ends[0])
            found[f"{name}.high"] = _written(ends[1])
    return found


def _written(number: Any) -> str:
    text = format(Decimal(number), "f")
    return text.rstrip("0").rstrip(".") if "." in text else text


class _Extremes:
    """A name's limits depend only on the names before it, so one pass finds them all."""

    def __init__(self, blueprint: Blueprint) -> None:
        self._blueprint = blueprint
        self.ends: dict[str, tuple[Any, Any]] = {}
        for variable in blueprint.description.variables.values():
            self._add_positions(variable)
            if variable.choices and not variable.is_text:
                self.ends[variable.name] = min(variable.choices), max(variable.choices)
            elif not variable.is_text:
                self._add(variable)

    def _add_positions(self, variable: Variable) -> None:
        for level in variable.level.path:
            counts = self._values(level.count)
            if counts:
                self.ends[level.position] = 1, max(counts)

    def _add(self, variable: Variable) -> None:
        needs = self._blueprint.needs[variable.name]
        lows = [min(values) for low in needs.lows if (values := self._values(low.value))]
        limits = [high.value for high in needs.highs]
        if lows and max(lows) >= 0:
            limits += [
                total.limit
                for total in needs.totals
                if total.upper and total.term.name == variable.name
            ]
        highs = [max(values) for values in map(self._values, limits) if values]
        if not lows:
            return
        low = max(lows)
        high = min(highs, default=math.inf)
        if variable.is_integer:
            low = math.ceil(low)
            high = self._last_allowed(variable, low, high)
        if high != math.inf:
            self.ends[variable.name] = low, high

    def _last_allowed(self, variable: Variable, low: int, high: Any) -> Any:
        """Lower an upper limit to what rules such as `h * w <= 10^6` leave."""
        tests = [
            test
            for test, _ in self._blueprint.needs[variable.name].tests
            if self._blueprint.needs[variable.name].trend(test, variable.name) is Trend.STEADY
        ]

        def is_allowed(value: int) -> bool:
            self.ends[variable.name] = value, value
            allowed = all(any(self._values(test) or [True]) for test in tests)
            del self.ends[variable.name]
            return allowed

        top = 10**100 if high == math.inf else math.floor(high)
        if is_allowed(top) or not is_allowed(low):
            return high if high == math.inf else top
        return last_good(low, top, is_allowed)

    def _values(self, formula: Expression) -> list[Any]:
        """Return what a formula comes to at the ends of its names, if its extremes are there."""
        names = formula.names
        if len(names) > _MAX_NAMES or not set(names).issubset(self.ends):
            return []
        if any(algebra.trend(formula, name, self.ends[name][0]) is Trend.ERRATIC for name in names):
            return []
        try:
            return [formula.function(*ends) for ends in product(*map(self.ends.__getitem__, names))]
        except FAULTS:
            return []
