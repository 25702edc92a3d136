"""Moving a drawn number until it meets the conditions on it alone."""

from collections.abc import Iterator

from harness.authoring.rng import Rng
from harness.spec.analysis.needs import Unmet
from harness.spec.analysis.space import RowFunction, Space
from harness.spec.syntax.expression import Expression
from harness.spec.traits import values

MAX_STEPS = 1100
_NEAR = 3
_RANDOM_TRIES = 30


def meet_tests(space: Space, units: list[int], rng: Rng) -> None:
    """Replace each value that fails a condition of its own, such as `u != v`."""
    if not space.tests:
        return
    [rows] = space.groups(space.table.description.root)
    for (formula, _), (test, rule) in zip(space.needs.tests, space.tests, strict=True):
        choices = space.variable.choices
        if choices and rows and len(formula.names) == 1 and all(test(0, one) for one in choices):
            continue
        results = test.over(space.values(units))
        if all(results):
            continue
        for row in rows:
            if results[row]:
                continue
            for unit in _candidates(space, row, units[row], formula, test, rng):
                if space.allows(row, unit):
                    units[row] = unit
                    break
            else:
                raise Unmet(rule)


def _candidates(
    space: Space, row: int, unit: int, formula: Expression, test: RowFunction, rng: Rng
) -> Iterator[int]:
    low, high = space.lows[row], space.highs[row]
    members = test.members_in(row)
    for _ in range(_NEAR if members else 0):
        yield space.unit(rng.choice(members)) or 0
    sign = rng.choice((1, -1))
    for distance in range(1, _NEAR + 1):
        yield from (unit + sign * distance, unit - sign * distance)
    mentioned = space.mentioned(row, formula, test)
    yield from (unit - unit % other for other in mentioned if other)
    yield from rng.shuffled([*mentioned, low, high])
    spread = values.magnitudes(values.Context(rng, low, high))
    for _ in range(_RANDOM_TRIES):
        yield from (rng.between(low, high), spread(low, high))
    for distance in range(_NEAR + 1, min(MAX_STEPS, high - low + 1)):
        yield from (unit + distance, unit - distance)
