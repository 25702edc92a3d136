"""Making drawn numbers meet a limit on their sum."""

import math

from harness.authoring.rng import Rng
from harness.spec.analysis.algebra import Trend
from harness.spec.analysis.needs import Total, Unmet
from harness.spec.analysis.space import Space, last_good


def narrow_to_total(space: Space, total: Total) -> None:
    """Lower each upper limit to what the sum leaves when all the other values are least."""
    if not total.upper or space.needs.trend(total.term, space.variable.name) is not Trend.STEADY:
        return
    term = space.function(total.term)
    at_low = term.over(space.values(space.lows))
    at_high = term.over(space.values(space.highs))
    limits = space.table.evaluate(total.limit, total.outer)
    found: dict[object, int] = {}
    for rows, limit in zip(space.groups(total.outer), limits, strict=True):
        spare = limit - sum(min(at_low[row], at_high[row]) for row in rows)
        for row in rows:
            most = at_low[row] + spare
            if at_low[row] <= most < at_high[row]:
                key = most, space.lows[row], space.highs[row], term.known_in(row)
                if key not in found:
                    found[key] = last_good(
                        space.lows[row],
                        space.highs[row],
                        lambda unit, at=row, most=most: term(at, space.value(unit)) <= most,
                    )
                space.highs[row] = found[key]


def meet_total(space: Space, units: list[int], total: Total, rng: Rng, evenly: bool) -> None:
    """Bring each sum that is past its limit exactly to it.

    What the limit leaves is shared out `evenly`, or else goes to whichever rows come first.
    """
    term = space.function(total.term)
    sign = 1 if total.upper else -1
    is_steady = space.needs.trend(total.term, space.variable.name) is Trend.STEADY
    is_plain = total.term.name and not space.variable.choices and space.variable.decimals is None
    costs = [sign * cost for cost in term.over(space.values(units))]

    def cost_of(row: int, unit: int) -> float:
        return sign * (unit if is_plain else term(row, space.value(unit)))

    def cheapest(row: int) -> int:
        ends = [space.lows[row], space.highs[row]]
        if not is_steady:
            near = (units[row], units[row] - 1, units[row] + 1)
            others = [*near, *space.mentioned(row, total.term, term), *ends, 0]
            ends = [unit for unit in others if space.allows(row, unit)] or ends
        return min(ends, key=lambda unit: cost_of(row, unit))

    limits = space.table.evaluate(total.limit, total.outer)
    for rows, limit in zip(space.groups(total.outer), limits, strict=True):
        excess = sum(costs[row] for row in rows) - sign * limit
        if excess <= 0:
            continue
        best = {row: cheapest(row) for row in rows}
        wishes = {row: costs[row] - cost_of(row, best[row]) for row in rows}
        wished = sum(wishes.values())
        spare = wished - excess
        if spare < 0:
            raise Unmet(total.rule)
        for row in rng.shuffled(rows):
            share = spare * wishes[row] // wished if evenly and wished else spare
            wished -= wishes[row]
            floor = costs[row] - wishes[row]
            if wishes[row] > share:
                if is_plain:
                    units[row] = best[row] + sign * math.floor(share)
                elif is_steady:
                    units[row] = last_good(
                        best[row],
                        units[row],
                        lambda unit, at=row, most=floor + share: cost_of(at, unit) <= most,
                    )
                else:
                    units[row] = best[row]
            spare -= cost_of(row, units[row]) - floor
