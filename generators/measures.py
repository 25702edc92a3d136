"""What makes a board hard, in numbers. Searches call these many thousands of times."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from reference.board import FINISH, START

# The end of each jump by its start, in the order of the input's lines.
Jumps = dict[int, int]


def rolls(jumps: Jumps, start: int = START, finish: int = FINISH) -> int:
    """The answer, or 0 if there is none. Sets of cells are bits, so a roll is a few shifts."""
    starts = sum([1 << cell for cell in jumps])
    unseen, resting, count = (2 << max(finish, FINISH)) - 1, 1 << start, 0
    while resting:
        count += 1
        pair = resting << 1 | resting << 2
        landings = (pair | pair << 2 | pair << 4) & unseen
        if landings >> finish & 1:
            return count
        unseen ^= landings
        riding = landings & starts
        resting = landings ^ riding
        while riding:
            cell = riding.bit_length() - 1
            riding ^= 1 << cell
            resting |= 1 << jumps[cell]
    return 0


def without(jumps: Jumps, start: int) -> Jumps:
    return {cell: end for cell, end in jumps.items() if cell != start}


def deciding(jumps: Jumps, among: Iterable[int] | None = None) -> list[int]:
    """The starts of the jumps that a solution cannot overlook and still be right."""
    answer = rolls(jumps)
    return [start for start in among or jumps if rolls(without(jumps, start)) != answer]


def landings(cell: int) -> range:
    return range(cell + 1, min(cell + 6, FINISH) + 1)


def _shortest_steps(jumps: Jumps) -> Iterator[tuple[int, int, int]]:
    """Each roll that reaches a cell as early as possible: from, landing and end, in order."""
    seen, level = {START}, [START]
    while level and FINISH not in seen:
        reached = {}
        for cell in level:
            for landing in landings(cell):
                end = jumps.get(landing, landing)
                if end not in seen:
                    reached[end] = True
                    yield cell, landing, end
        level = list(reached)
        seen.update(level)


def _fewest_rides(jumps: Jumps, counts: Callable[[int, int], bool]) -> int:
    fewest = {START: 0}
    for cell, landing, end in _shortest_steps(jumps):
        rides = fewest[cell] + counts(landing, end)
        if rides < fewest.get(end, FINISH):
            fewest[end] = rides
    return fewest.get(FINISH, 0)


def snakes_ridden(jumps: Jumps) -> int:
    """Every shortest route rides at least this many snakes."""
    return _fewest_rides(jumps, lambda landing, end: end < landing)


def ladders_ridden(jumps: Jumps) -> int:
    return _fewest_rides(jumps, lambda landing, end: end > landing)


def tied_routes(jumps: Jumps) -> int:
    """The number of shortest routes, each of which a search that queues every tie will walk."""
    routes = Counter({START: 1})
    for cell, _, end in _shortest_steps(jumps):
        routes[end] += routes[cell]
    return routes[FINISH]


def requeued(jumps: Jumps) -> int:
    """What a search queues before it sees the finish, if it marks plain cells but never a jump."""
    seen, level, total = {START}, Counter({START: 1}), 0
    for _ in range(rolls(jumps) - 1):
        following: Counter[int] = Counter()
        for cell, copies in level.items():
            for landing in landings(cell):
                if landing in jumps:
                    following[jumps[landing]] += copies
                elif landing not in seen:
                    seen.add(landing)
                    following[landing] += 1
        level = following
        total += sum(level.values())
    return total


def stranded(jumps: Jumps) -> list[int]:
    """The cells, other than starts, no token can ever rest on."""
    seen = [START]
    for cell in seen:
        seen += {jumps.get(landing, landing) for landing in landings(cell)}.difference(seen)
    return sorted(set(range(START, FINISH)).difference(jumps, seen))
