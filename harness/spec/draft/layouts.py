"""Searching for the layouts that samples have, the simplest first.

Each part has a cost, which is the higher the rarer it is in real problems.
"""

import heapq
import re
import string
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, count, islice
from typing import NamedTuple

from harness.spec.draft.parts import (
    Count,
    Cursor,
    Kinds,
    Known,
    Misfit,
    Part,
    Repetition,
    Tokens,
    Until,
    Values,
    Words,
    fixed,
)

_MAX_STEPS, _MAX_PARTS = 5000, 16
# Only the cheapest few of the ways to get as far are followed further.
_WAYS_TO_A_PLACE = 6
_CHEAPEST_PART = 1.0
_MAX_KINDS, _MAX_SINGLES, _SINGLES_BEFORE_A_LIST = 6, 8, 3
# The forms of a repetition's line are guessed from so many of its turns in each sample.
_TURNS_LOOKED_AT = 8

_Formula = tuple[float, str, Callable[..., int]]
_OF_ONE_NAME: tuple[_Formula, ...] = (
    (0.0, "{0}", lambda n: n),
    (0.3, "{0} - 1", lambda n: n - 1),
    (0.6, "{0} + 1", lambda n: n + 1),
    (0.6, "2*{0}", lambda n: 2 * n),
    (1.0, "{0} - 2", lambda n: n - 2),
    (1.0, "2*{0} - 1", lambda n: 2 * n - 1),
    (1.0, "2*{0} + 1", lambda n: 2 * n + 1),
    (1.0, "3*{0}", lambda n: 3 * n),
    (1.0, "{0}*{0}", lambda n: n * n),
    (1.0, "2^{0}", lambda n: 2 ** min(n, 30)),
)
_OF_TWO_NAMES: tuple[_Formula, ...] = (
    (1.6, "{0} + {1}", lambda n, m: n + m),
    (1.2, "{0}*{1}", lambda n, m: n * m),
)
_OF_A_TURN: tuple[_Formula, ...] = (
    (0.4, "{0} - {1}", lambda n, i: n - i),
    (0.7, "{0} - {1} + 1", lambda n, i: n - i + 1),
)


class OpenBlock(NamedTuple):
    """A repetition of several parts, of which only the first turn has been followed so far."""

    head: Count | Until
    # How many parts stand before it, and where it begins in each sample.
    first_part: int
    starts: tuple[Cursor, ...]


class Partial(NamedTuple):
    """The beginning of a layout."""

    cost: float
    parts: tuple[Part, ...]
    cursors: tuple[Cursor, ...]
    names_used: int = 0
    block: OpenBlock | None = None

    @property
    def is_whole(self) -> bool:
        return self.block is None and not any(cursor.left > 0 for cursor in self.cursors)

    @property
    def place(self) -> tuple[tuple[int, ...], ...]:
        """How far it has come in each sample, and where its open block began."""
        starts = self.block.starts if self.block else ()
        return tuple(one.at for one in self.cursors), tuple(one.at for one in starts)

    def new_names(self, number: int) -> tuple[str, ...]:
        return tuple(f"v{self.names_used + place}" for place in range(number))

    def then(self, cost: float, part: Part) -> Iterator["Partial"]:
        """Yield it with one more part, if every sample has that."""
        try:
            cursors = tuple(map(part.after, self.cursors))
        except Misfit:
            return
        numbers = re.findall(r"(?<![\w'])v(\d+)", "\n".join(part.text()))
        used = max([self.names_used, *(int(number) + 1 for number in numbers)])
        yield Partial(self.cost + cost, (*self.parts, part), cursors, used, self.block)


def layouts(samples: Sequence[Sequence[Tokens]]) -> Iterator[tuple[Part, ...]]:
    order = count()
    start = Partial(0, (), tuple(Cursor(lines, 0, {}) for lines in samples))
    queue = [(0.0, next(order), start)]
    visits: Counter[object] = Counter()
    while queue and visits.total() < _MAX_STEPS:
        _, _, partial = heapq.heappop(queue)
        visits[partial.place] += 1
        if partial.is_whole:
            yield partial.parts
        elif len(partial.parts) < _MAX_PARTS and visits[partial.place] <= _WAYS_TO_A_PLACE:
            for longer in _longer(partial):
                to_come = 0 if longer.is_whole else _CHEAPEST_PART
                heapq.heappush(queue, (longer.cost + to_come, next(order), longer))


def _longer(partial: Partial) -> Iterator[Partial]:
    yield from _opening_a_block(partial)
    for longer in (*_with_a_line(partial), *_with_a_repetition(partial)):
        yield longer
        yield from _closing_the_block(longer)


def _counts(names: Sequence[str], earlier: Sequence[Part]) -> Iterator[tuple[float, Count]]:
    """Yield the counts that these names can make. One that is a count already costs more."""
    used = "\n".join(line for part in earlier for line in part.text())
    names = names[-_MAX_SINGLES:]
    for name in names:
        uses = len(re.findall(rf"\[{name}\b|\b{name}\b[^\n\[]* times", used))
        for cost, pattern, function in _OF_ONE_NAME:
            yield cost + 0.05 * uses, Count(pattern, (name,), function)
    for one, other in combinations(names, 2):
        pair = (other, one) if one == "i" else (one, other)
        for cost, pattern, function in _OF_A_TURN if "i" in pair else _OF_TWO_NAMES:
            yield cost, Count(pattern, pair, function)


def _in_all(knowns: Sequence[Known]) -> list[str]:
    return [name for name in knowns[0] if all(name in known for known in knowns)]


def _forms(partial: Partial, cursors: Sequence[Cursor]) -> Iterator[tuple[float, Part]]:
    """Yield the forms that fit the lines at all these places."""
    lines = [cursor.line for cursor in cursors]
    widths = set(map(len, lines))
    width = min(widths)
    if widths == {0}:
        if any(cursor.left > 0 for cursor in cursors):
            yield 0.3, Values(())
    elif len(widths) > 1:
        # Any file at all is some lines of text, up to its end.
        if not (partial.block and isinstance(partial.block.head, Until)):
            yield 5.0, Words(*partial.new_names(1))
    elif width <= _MAX_SINGLES:
        mixed = sum(map(_mixes_words_and_numbers, zip(*lines, strict=True)))
        yield 0.9 + 0.15 * width + 3 * mixed, Values(partial.new_names(width))
    else:
        yield 2.2, Values(partial.new_names(1), fixed(width))
    # A list that is always as long may well be a coincidence, the more so the shorter it is.
    doubt = 0.0 if len(widths) > 1 else {0: 3.0, 1: 1.0, 2: 0.25}.get(width, 0.1)
    for singles in range(min(width, _SINGLES_BEFORE_A_LIST) + 1):
        names = partial.new_names(singles + 1)
        knowns = [cursor.knowing(names[:-1]) for cursor in cursors]
        for cost, length in _counts(_in_all(knowns), partial.parts):
            pairs = zip(knowns, lines, strict=True)
            if all(singles + length.value(known) == len(line) for known, line in pairs):
                cost += singles * (0.5 if str(length) in names else 1.2)
                yield 1 + doubt + cost, Values(names, length)


def _mixes_words_and_numbers(tokens: Sequence[str]) -> bool:
    numbers = [token for token in tokens if token.isdigit()]
    return bool(numbers) and any(set(token).isdisjoint(string.digits) for token in tokens)


def _with_a_line(partial: Partial) -> Iterator[Partial]:
    for cost, form in _forms(partial, partial.cursors):
        yield from partial.then(cost, form)


def _with_a_repetition(partial: Partial) -> Iterator[Partial]:
    cursors = partial.cursors
    counts = list(_counts(_in_all([cursor.known for cursor in cursors]), partial.parts))
    if len({cursor.left for cursor in cursors}) == 1 and cursors[0].left > 2:
        counts.append((2.2, fixed(cursors[0].left)))
    # Counts that are equal in every sample have the same lines to describe.
    bodies: dict[tuple[int, ...], list[tuple[float, Part]]] = {}
    for cost, times in counts:
        turns = tuple(times.value(cursor.known) for cursor in cursors)
        if turns not in bodies:
            bodies[turns] = list(_bodies(partial, turns))
        for its_cost, body in bodies[turns]:
            yield from partial.then(cost + its_cost, Repetition(times, (body,)))


def _bodies(partial: Partial, turns: Sequence[int]) -> Iterator[tuple[float, Part]]:
    """Yield what one line of a repetition may be, that has so many turns in each sample."""
    pairs = list(zip(partial.cursors, turns, strict=True))
    if not any(turns) or any(not 0 <= number <= one.left + 1 for one, number in pairs):
        return
    doubt = 0.2 if max(turns) > 1 else 1
    blocks = [one.lines[one.at : one.at + number] for one, number in pairs]
    doubt += 1 if _is_a_line_and_a_grid(blocks) else 0
    firsts = [at for pair in pairs for at in islice(_turns(*pair), _TURNS_LOOKED_AT)]
    for cost, form in _forms(partial, firsts):
        yield doubt + cost, form
    for kinds in _kinds(partial, [line for block in blocks for line in block]):
        yield 2 * doubt + 2, kinds


def _is_a_line_and_a_grid(blocks: Sequence[Sequence[Tokens]]) -> bool:
    """Whether all lines but the first are equally long in each sample."""
    lengths = [[len("".join(line)) for line in block] for block in blocks if len(block) > 2]
    is_a_grid = all(len(set(own[1:])) == 1 for own in lengths)
    return is_a_grid and any(own[0] != own[1] > 2 for own in lengths)


def _turns(start: Cursor, number: int) -> Iterator[Cursor]:
    for turn in range(number):
        yield Cursor(start.lines, start.at + turn, start.known | {"i": turn + 1})


def _kinds(partial: Partial, lines: Sequence[Tokens]) -> Iterator[Kinds]:
    """Yield a `one of`, if the first token of each line tells its width."""
    if not all(lines):
        return
    widths = {line[0]: len(line) for line in lines}
    if not 1 < len(widths) <= _MAX_KINDS:
        return
    if len(widths) == len(lines) and all(word.isalpha() for line in lines for word in line):
        return
    columns = zip(*lines, strict=False)
    if len(set(widths.values())) < 2 and not any(map(_mixes_words_and_numbers, columns)):
        return
    if any("'" in kind or (kind.isdigit() and len(kind) > 1) for kind in widths):
        return
    names = iter(partial.new_names(sum(widths.values())))
    yield Kinds({kind: tuple(islice(names, widths[kind] - 1)) for kind in sorted(widths)})


def _opening_a_block(partial: Partial) -> Iterator[Partial]:
    if partial.block:
        return
    cursors = partial.cursors
    heads: list[tuple[float, Count | Until]] = []
    for cost, times in _counts(_in_all([cursor.known for cursor in cursors]), ()):
        if cost == 0 and all(0 < 2 * times.value(one.known) <= one.left for one in cursors):
            heads.append((0.8, times))
    if not partial.parts:
        [name] = partial.new_names(1)
        heads.append((5.0, Until(name, [])))
        last = cursors[0].lines[-1]
        if set(last) <= {"0", "-1"} and all(cursor.lines[-1] == last for cursor in cursors):
            heads.append((0.8, Until(name, last)))
    for cost, head in heads:
        yield partial._replace(
            cost=partial.cost + cost,
            names_used=partial.names_used + isinstance(head, Until),
            block=OpenBlock(head, len(partial.parts), cursors),
        )


def _closing_the_block(partial: Partial) -> Iterator[Partial]:
    if partial.block is None:
        return
    head, first_part, starts = partial.block
    before = partial._replace(parts=partial.parts[:first_part], cursors=starts, block=None)
    yield from before.then(0, Repetition(head, partial.parts[first_part:]))
