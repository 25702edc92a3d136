"""Simpler sequences of random choices, for a generator to be run on again.

A generator's draws are kept in one list for each call site, so that removing some leaves the others
in their places. Whatever the generator then writes is an input that it could have written anyway.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from harness.data.orders import halvings


class Draw(NamedTuple):
    """A `value` from 0 up to `most`, drawn by the stack of calls that `site` stands for."""

    site: int
    most: int
    value: int


Record = list[Draw]
Lists = dict[int, list[Draw]]

# Beyond this, a draw is a raw random number, of which the generator takes a remainder.
_RAW = 1 << 30
_RETRIES = 12


def parse(text: bytes) -> Record:
    return [Draw(*map(int, line.split())) for line in text.splitlines()]


def render(record: Iterable[Draw]) -> bytes:
    return b"".join(b"%d %d %d\n" % draw for draw in record)


def simpler(record: Record) -> Iterator[Record]:
    """Yield simpler records, the boldest first. What a record lacks is drawn at random."""
    lists: Lists = defaultdict(list)
    for draw in record:
        lists[draw.site].append(draw)
    # A site that draws only once may well be a size.
    sizes = [draw for draw in record if len(lists[draw.site]) == 1]
    # With no loop to shorten, these would only count each draw down one by one.
    for size in sizes if len(sizes) < len(record) else ():
        yield from _fewer_rounds(record, lists, size)
        yield from _shorter_lists(lists, size)
    yield from _small_and_new(sizes)
    yield from _lower_values(record, lists)


def _lowered(record: Iterable[Draw], size: Draw, amount: int) -> Record:
    return [
        size._replace(value=size.value - amount) if other is size else other for other in record
    ]


def _fewer_rounds(record: Record, lists: Lists, size: Draw) -> Iterator[Record]:
    """Lower a size, and cut whole rounds of the loop that follows it, with all that they drew."""
    after = next(index for index, draw in enumerate(record) if draw is size)
    first = next((draw.site for draw in record[after + 1 :] if len(lists[draw.site]) > 1), None)
    starts = [*(index for index, draw in enumerate(record) if draw.site == first), len(record)]
    for count in halvings(min(size.value, len(starts) - 2)):
        for start in range(0, len(starts) - count, count):
            yield _lowered(record[: starts[start]] + record[starts[start + count] :], size, count)


def _shorter_lists(lists: Lists, size: Draw) -> Iterator[Record]:
    """Lower a size, and cut as many draws at one place from the lists that it may govern."""
    lengths = sorted({len(draws) for draws in lists.values()}, reverse=True)
    longest = lengths[0]
    for count in halvings(min(size.value, longest)):
        yield _lowered((draw for draws in lists.values() for draw in draws), size, count)
        groups = {
            (2, longest),
            *((max(other - 1, 2), other + 1) for other in lengths[:3] if other > 1),
        }
        for start in range(0, longest, count):
            for least, most in sorted(groups):
                kept = [
                    draw
                    for draws in lists.values()
                    for index, draw in enumerate(draws)
                    if not (least <= len(draws) <= most and start <= index < start + count)
                ]
                yield _lowered(kept, size, count)
            # Values that name the items behind the cut, as the ends of edges do, move up with them.
            for source in (kept, [draw for draws in lists.values() for draw in draws]):
                yield _lowered(
                    (_renumbered(other, lists, start, count) for other in source), size, count
                )


def _renumbered(draw: Draw, lists: Lists, start: int, count: int) -> Draw:
    names_an_item = len(lists[draw.site]) > 1 and start + count <= draw.value and draw.most < _RAW
    return draw._replace(value=draw.value - count) if names_an_item else draw


def _small_and_new(sizes: Record) -> Iterator[Record]:
    """Yield small sizes, with all else drawn anew. A failure may be stuck otherwise."""
    for most in (0, 1, 2, 3, 5, 8):
        if any(size.value > most for size in sizes):
            yield from [[size._replace(value=min(size.value, most)) for size in sizes]] * _RETRIES
    for size in sizes:
        if size.value:
            yield from [_lowered(sizes, size, 1)] * _RETRIES


def _lower_values(record: Record, lists: Lists) -> Iterator[Record]:
    for draws in lists.values():
        for count in halvings(len(draws)):
            for start in range(0, len(draws), count):
                chosen = set(map(id, draws[start : start + count]))
                for value in _targets(draws[start], single=count == 1):
                    yield [
                        other._replace(value=min(value, other.most))
                        if id(other) in chosen
                        else other
                        for other in record
                    ]
        # Equal values may have to stay equal.
        for draw in (other for other, times in Counter(draws).items() if times > 1):
            for value in _targets(draw, single=True):
                yield [other._replace(value=value) if other == draw else other for other in record]
        if len(draws) == 1:
            yield from (
                _lowered(record, draws[0], amount) for amount in halvings(min(draws[0].value, 64))
            )


def _targets(draw: Draw, single: bool) -> list[int]:
    """List simpler values for a draw. The middle of a range may be one, as 0 is of -100 to 100."""
    values = [0, draw.most // 2]
    if single:
        values += [
            1,
            2,
            draw.most // 2 - 1,
            draw.most // 2 + 1,
            draw.value // 10,
        ]
        # A raw number's remainder does not get smaller with it.
        steps = halvings(draw.value // 2) if draw.most < _RAW else [draw.value // 2, 1]
        values += [draw.value - step for step in steps]
    return [
        value
        for value in dict.fromkeys(values)
        if 0 <= value <= draw.most and not (single and value == draw.value)
    ]
