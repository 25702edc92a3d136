"""How many points of a figure a box has room for, and the crowded figures that show it.

A box has the points from (0, 0) to (width, height). The limit on a figure's count is a condition
like any other, and so it must be a function that a rule can call.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, islice

from harness.spec.syntax.geometry import Point
from harness.spec.syntax.primes import is_prime

# Squares with two points in each column and no three on a line, by the number of columns. Each
# letter is the row of a point. They come from a search, as no formula is known.
_FULL_SQUARES = {
    2: "abab",
    3: "abacbc",
    4: "bcadadbc",
    5: "abbdaececd",
    6: "bccfefabadde",
    7: "dgbeabcefgcfad",
    8: "efefababghghcdcd",
    9: "chcehidfaidfabegbg",
    10: "dhdhabijefefabijcgcg",
    11: "dfgiadgjacbjikbehkcefh",
    12: "gjeiafbhdkajclbiekgldhcf",
    13: "egajaehjhlckblckbfdfimdmgi",
    14: "djcjhminabdgciflhkmnafbgelek",
    15: "aejnejhndmcialgidogmclbhfkbfko",
    16: "lmdgfhaoakenhojncgbiclfpbpikjmde",
    17: "dgbjjleqlnceiqbcgkopaimodfamfhhpkn",
    18: "emhjemjlpracdhlqbdoqbgkopracgifnikfn",
    19: "filociegbpgsnpbjqshlacjrdfamdrmokqehkn",
    20: "eolqjnbeqtalchknbfhrcmosgjmritadpsgkdifp",
    21: "fmlnfmdqdjsuhkboacbqgoetsugtknaclreriphjip",
    22: "fgknqrhkcncvmvmsbeghsubdoprudjajatitloefilpq",
    23: "fkbokoefjttwhjlqbcqsuwhpaceguvglnpaddnrsimivmr",
    24: "msnshpgoglabtuivcqdkboatexjwnuhvcpdewxmrjriqfkfl",
}
# So many unused steps are tried in pairs, for the odd corner of a convex polygon.
_SPARE_STEPS = 160
# What a step's width may cost against its height. In a low box, 1 to 1 is often not the best.
_PRICES = ((1, 1), (4, 5), (5, 4), (2, 3), (3, 2), (1, 2), (2, 1))
_LOW_BOX = 2000


def has_room(figure: str, count: int, width: int, height: int) -> bool:
    """Whether a "convex", "polygon" or "noncollinear" figure of so many points can be built."""
    if count <= 2:
        return True
    if width < 1 or height < 1:
        return False
    if figure == "polygon":
        return count <= (width + 1) * (height + 1)
    if figure == "noncollinear" and count <= _most_in_a_square(min(width, height) + 1):
        return True
    # A roomy box has about 3.5 * (width * height)^(1/3) corners. Only near that are they counted.
    if count <= min(width, height) and count**3 <= 27 * width * height:
        return True
    if count**3 > 64 * (width + 1) * (height + 1) or count > 2 * min(width, height) + 2:
        return False
    return count <= len(most_convex_steps(width, height))


def convex_steps(count: int, width: int, height: int) -> list[Point]:
    """Return at least `count` short edges of a convex polygon in a box, if it has room for them."""
    half = list(islice(_short_steps(width, height, _PRICES[0]), (count + 1) // 2))
    if 2 * len(half) >= count:
        return _both_ways(half)
    return list(most_convex_steps(width, height))


@lru_cache(maxsize=8)
def most_convex_steps(width: int, height: int) -> tuple[Point, ...]:
    """The edges of a convex polygon are any steps in different directions that add up to zero."""
    is_low = width != height and min(width, height) <= _LOW_BOX
    found = []
    for prices in _PRICES if is_low else _PRICES[:1]:
        found.append(_both_ways(list(_short_steps(width, height, prices))))
    most = max(map(len, found))
    for steps in found:
        if len(steps) == most and _split_a_step(steps, width, height):
            return tuple(steps)
    longest = max(found, key=len)
    return tuple(longest)


def _both_ways(steps: list[Point]) -> list[Point]:
    return steps + [(-dx, -dy) for dx, dy in steps]


def _short_steps(width: int, height: int, prices: tuple[int, int]) -> Iterator[Point]:
    """Yield upward steps in different directions, the shortest first, until they fill a box."""

    def entry(dx: int, dy: int) -> tuple[int, int, bool, int, int]:
        across = abs(dx) * height * prices[0]
        up = dy * width * prices[1]
        # Of equally long steps, the diagonal ones are the likeliest to fit at the end.
        return across + up, -abs(across - up), dx < 0, dx, dy

    yield 1, 0
    yield 0, 1
    spare_width = width - 1
    spare_height = height - 1
    waiting = [entry(1, 1)]
    while waiting:
        *_, dx, dy = heapq.heappop(waiting)
        if abs(dx) > spare_width or dy > spare_height:
            continue
        is_new_direction = math.gcd(dx, dy) == 1
        if is_new_direction:
            yield dx, dy
            spare_width -= abs(dx)
            spare_height -= dy
        if dx > 0:
            heapq.heappush(waiting, entry(dx + 1, dy))
        if dx > 0 and is_new_direction:
            heapq.heappush(waiting, entry(-dx, dy))
        if dx == 1:
            heapq.heappush(waiting, entry(1, dy + 1))


def _split_a_step(steps: list[Point], width: int, height: int) -> bool:
    """Gain a corner, if two unused steps add up to a used one and the box has room for that."""
    used = set(steps)
    spare_width = 2 * width - sum(abs(dx) for dx, _ in steps)
    spare_height = 2 * height - sum(abs(dy) for _, dy in steps)
    longer = _short_steps(4 * width, 4 * height, _PRICES[0])
    unused = list(islice((step for step in longer if step not in used), _SPARE_STEPS))
    for one, other in combinations(_both_ways(unused), 2):
        whole = one[0] + other[0], one[1] + other[1]
        if whole not in used:
            continue
        wider = abs(one[0]) + abs(other[0]) - abs(whole[0])
        higher = abs(one[1]) + abs(other[1]) - abs(whole[1])
        if wider <= spare_width and higher <= spare_height:
            steps.remove(whole)
            steps += [one, other]
            return True
    return False


def prime_up_to(number: int) -> int:
    """Return the greatest prime that is no greater than a number of at least 2."""
    return next(filter(is_prime, range(number, 1, -1)))


def _most_in_a_square(side: int) -> int:
    if side in _FULL_SQUARES:
        return 2 * side
    # No input has this many points, and a huge prime takes long to find.
    prime = prime_up_to(min(side, 10**9) // 2)
    return max(3 * (prime - 1), 2 * max(_FULL_SQUARES))


def scattered(count: int, side: int) -> list[Point]:
    """Return at least `count` points, no three on a line, in a square of `side` columns.

    There are fewer if the square has no room for them.
    """
    columns = max((count + 1) // 2, 2)
    if min(columns, side) in _FULL_SQUARES:
        rows = _FULL_SQUARES[min(columns, side)]
        return [(place // 2, ord(row) - ord("a")) for place, row in enumerate(rows)]
    return _hyperbola(prime_up_to(min(side // 2, count)))


def _hyperbola(prime: int) -> list[Point]:
    """After Hall, Jackson, Sudbery and Wild: x * y = 1 modulo a prime, but for the middle."""
    half = prime // 2
    points = []
    for x in range(-half, 2 * prime - half):
        if x % prime == 0:
            continue
        lowest = pow(x, -1, prime)
        for y in (lowest, lowest + prime):
            if not (0 < x < prime and half < y <= half + prime):
                points.append((x + half, y))
    return points
