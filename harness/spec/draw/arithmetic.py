"""Making drawn integers meet a rule on their product, their divisor or their sum's remainder."""

import math
from collections.abc import Sequence

from harness.authoring.rng import Rng
from harness.spec.analysis.needs import Remainder, Unmet, Whole
from harness.spec.analysis.space import Space

# So many values are tried for a common divisor, each with so many of its neighbours.
_ROWS_TRIED = 5
_NEIGHBOURS = 30


def meet_arithmetic(space: Space, units: list[int], rng: Rng) -> None:
    for product in space.needs.products:
        for rows, most in _lists(space, product):
            _lower_the_product(space, units, rows, math.floor(most), rng)
    for divisor in space.needs.divisors:
        for rows, wanted in _lists(space, divisor):
            if not _meet_the_divisor(space, units, rows, wanted, rng):
                raise Unmet(divisor.rule)
    for remainder in space.needs.remainders:
        _meet_the_remainders(space, units, remainder, rng)


def _lists(space: Space, whole: Whole) -> list[tuple[Sequence[int], int]]:
    values = space.table.evaluate(whole.value, whole.outer)
    pairs = zip(space.groups(whole.outer), values, strict=True)
    return [(rows, value) for rows, value in pairs if value is not None]


def _lower_the_product(
    space: Space, units: list[int], rows: Sequence[int], most: int, rng: Rng
) -> None:
    """Let the values stay, in a random order, for as long as the limit leaves room for them."""
    if any(units[row] <= 0 for row in rows):
        return
    product = 1
    for row in rows:
        product *= max(space.lows[row], 1)
        if product > most:
            return
    # Otherwise the first value would mostly take all the room, and leave the rest at their least.
    is_shared = not _is_within(units, rows, most) and rng.fraction() < 0.5
    for row in rng.shuffled(rows):
        least = max(space.lows[row], 1)
        product //= least
        room = most // product
        if is_shared:
            room = min(room, least + rng.between(1, 1 << rng.between(0, 4)))
        units[row] = min(units[row], room)
        product *= units[row]


def _is_within(units: list[int], rows: Sequence[int], most: int) -> bool:
    product = 1
    for row in rows:
        product *= units[row]
        if product > most:
            return False
    return True


def _meet_the_divisor(
    space: Space, units: list[int], rows: Sequence[int], wanted: int, rng: Rng
) -> bool:
    """The values are multiples of the divisor already, so it is enough to move one of them."""
    if math.gcd(*(units[row] for row in rows)) == wanted:
        return True
    for row in rng.sample(rows, min(len(rows), _ROWS_TRIED)):
        others = {units[other] for other in rows if other != row}
        common = math.gcd(*others)
        near = []
        for distance in range(1, _NEIGHBOURS):
            near += [units[row] - distance * wanted, units[row] + distance * wanted]
        for unit in (*near, wanted, -wanted):
            is_free = not space.needs.distinct or unit not in others
            if is_free and math.gcd(common, unit) == wanted and space.allows(row, unit):
                units[row] = unit
                return True
    return False


def _meet_the_remainders(space: Space, units: list[int], remainder: Remainder, rng: Rng) -> None:
    moduli = space.table.evaluate(remainder.modulus, remainder.outer)
    wanted = space.table.evaluate(remainder.remainder, remainder.outer)
    for rows, modulus, left in zip(space.groups(remainder.outer), moduli, wanted, strict=True):
        if not (isinstance(modulus, int) and isinstance(left, int) and modulus > 0):
            continue
        missing = (left - sum(units[row] for row in rows)) % modulus
        if (missing == 0) == remainder.is_wanted:
            continue
        changes = [missing - modulus, missing] if remainder.is_wanted else [-1, 1]
        # A sum may be at its limit by now, and must then move away from it.
        totals = space.needs.totals
        if not any(total.upper for total in totals) and (totals or rng.fraction() < 0.5):
            changes.reverse()
        if not any(_change_the_sum(space, units, rows, change, rng) for change in changes):
            raise Unmet(remainder.rule)


def _change_the_sum(
    space: Space, units: list[int], rows: Sequence[int], change: int, rng: Rng
) -> bool:
    """Move as few values as it takes, or none at all if they have too little room."""
    taken = {units[row] for row in rows} if space.needs.distinct else set()
    moved = {}
    for row in rng.shuffled(rows):
        unit = min(max(units[row] + change, space.lows[row]), space.highs[row])
        if unit in taken or not space.allows(row, unit):
            continue
        if space.needs.distinct:
            taken.add(unit)
        moved[row] = unit
        change -= unit - units[row]
        if change == 0:
            break
    if change != 0:
        return False
    for row, unit in moved.items():
        units[row] = unit
    return True
