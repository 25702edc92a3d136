"""Searching for the layouts that samples could have, the simplest first.

Names are numbered here: `v0`, `v1` and so on. Only the first turn of a block is followed, so each
layout must still be tried on the whole samples.
"""

import heapq
import re
from collections.abc import Iterator, Sequence
from itertools import combinations, count
from typing import NamedTuple

from harness.spec.syntax.layout import BLANK

Tokens = list[str]
# The integers that have been read so far, by name.
Known = dict[str, int]

_MAX_STEPS, _MAX_LINES = 4000, 16
_MAX_KINDS, _MAX_SINGLES = 6, 8
_SMALL_NUMBER = re.compile(r"\d{1,7}")
_MOST_PLACES = 2
_ON_ONE_LINE = re.compile(r"(?m)^( *)(.* times[^:]*:) +(.+)$")


class Cursor(NamedTuple):
    """A place in one sample."""

    lines: Sequence[Tokens]
    at: int
    known: Known

    @property
    def line(self) -> Tokens:
        return self.lines[self.at] if self.at < len(self.lines) else []

    @property
    def left(self) -> int:
        return len(self.lines) - self.at


class Count(NamedTuple):
    cost: float
    text: str
    # In each of the places that it was made for.
    values: list[int]


class Form(NamedTuple):
    """A line of a layout, with `{}` for each new name."""

    cost: float
    text: str
    # How many single values it begins with.
    singles: int = 0


class Partial(NamedTuple):
    """The beginning of a layout."""

    cost: float
    lines: tuple[str, ...]
    cursors: tuple[Cursor, ...]
    names: int = 0
    # Set inside a block, which goes on to the end of the layout.
    indent: str = ""

    def then(self, cost: float, text: str, cursors: Sequence[Cursor]) -> "Partial":
        numbers = count(self.names)
        text = re.sub(r"\{\}", lambda _: f"v{next(numbers)}", text)
        lines = (*self.lines, *(self.indent + line for line in text.split("\n")))
        return Partial(self.cost + cost, lines, tuple(cursors), next(numbers), self.indent)


def layouts(samples: Sequence[Sequence[Tokens]]) -> Iterator[str]:
    order = count()
    queue = [(0.0, next(order), Partial(0, (), tuple(Cursor(lines, 0, {}) for lines in samples)))]
    for _ in range(_MAX_STEPS):
        if not queue:
            return
        _, _, partial = heapq.heappop(queue)
        is_done = not any(cursor.left > 0 for cursor in partial.cursors)
        if (is_done or partial.indent) and partial.lines and not partial.lines[-1].endswith(":"):
            yield "\n".join(partial.lines) + "\n"
        if not is_done and len(partial.lines) < _MAX_LINES:
            for longer in (
                *_with_a_line(partial),
                *_with_a_repetition(partial),
                *_with_a_block(partial),
            ):
                heapq.heappush(queue, (longer.cost, next(order), longer))


def _counts(knowns: Sequence[Known], used: str) -> Iterator[Count]:
    """Yield the counts that the names so far can make. A name that is `used` already costs more."""
    names = [name for name in knowns[0] if all(name in known for known in knowns)][-_MAX_SINGLES:]
    for name in names:
        values = [known[name] for known in knowns]
        cost = 0.05 * len(re.findall(rf"\[{name}\b|\b{name}[^\n\[]* times", used))
        yield Count(cost, name, values)
        yield Count(cost + 0.3, f"{name} - 1", [value - 1 for value in values])
        yield Count(cost + 0.6, f"{name} + 1", [value + 1 for value in values])
        yield Count(cost + 0.6, f"2*{name}", [2 * value for value in values])
        for cost, text, function in (
            (1.0, "2*{0} - 1", lambda value: 2 * value - 1),
            (1.0, "3*{0}", lambda value: 3 * value),
            (1.0, "{0}*{0}", lambda value: value * value),
            (1.0, "2^{0}", lambda value: 2 ** min(value, 30)),
        ):
            yield Count(cost, text.format(name), list(map(function, values)))
    for one, other in combinations(names, 2):
        pairs = [(known[one], known[other]) for known in knowns]
        if "i" in (one, other):
            yield Count(0.4, f"{one} - i", [size - turn for size, turn in pairs])
            yield Count(0.7, f"{one} - i + 1", [size - turn + 1 for size, turn in pairs])
        else:
            yield Count(1.2, f"{one} + {other}", [first + second for first, second in pairs])
            yield Count(1.2, f"{one}*{other}", [first * second for first, second in pairs])


def _forms(lines: Sequence[Tokens], knowns: Sequence[Known], partial: Partial) -> Iterator[Form]:
    """Yield the forms that fit all of some lines."""
    widths = [len(line) for line in lines]
    if len(set(widths)) == 1 and widths[0]:
        if widths[0] <= _MAX_SINGLES:
            mixed = sum(map(_mixes_words_and_numbers, zip(*lines, strict=True)))
            yield Form(0.9 + 0.15 * widths[0] + 3 * mixed, " ".join(["{}"] * widths[0]), widths[0])
        else:
            yield Form(2.2, f"{{}}[{widths[0]}]")
    # A list that is always as long may well be a coincidence, the more so the shorter it is.
    doubt = 0.0 if len(set(widths)) > 1 else {1: 1.0, 2: 0.25}.get(widths[0], 0.1)
    for singles in range(min(*widths, 2) + 1):
        names = [f"v{partial.names + place}" for place in range(singles)]
        extended = [_learn(known, names, line) for known, line in zip(knowns, lines, strict=True)]
        for cost, text, values in _counts(extended, "\n".join(partial.lines)):
            if values == [width - singles for width in widths] and any(values):
                cost += 1 + doubt + singles * (0.5 if text in names else 1.2)
                yield Form(cost, " ".join([*["{}"] * singles, f"{{}}[{text}]"]), singles)


def _mixes_words_and_numbers(tokens: Sequence[str]) -> bool:
    return any(map(str.isdigit, tokens)) and any(map(str.isalpha, tokens))


def _learn(known: Known, names: Sequence[str], line: Tokens) -> Known:
    pairs = zip(names, line, strict=False)
    return known | {name: int(token) for name, token in pairs if _SMALL_NUMBER.fullmatch(token)}


def _with_a_line(partial: Partial) -> Iterator[Partial]:
    cursors = partial.cursors
    for form in _forms([one.line for one in cursors], [one.known for one in cursors], partial):
        names = [f"v{partial.names + place}" for place in range(form.singles)]
        moved = [
            Cursor(one.lines, one.at + 1, _learn(one.known, names, one.line)) for one in cursors
        ]
        yield partial.then(form.cost, form.text, moved)


def _with_a_repetition(partial: Partial) -> Iterator[Partial]:
    cursors = partial.cursors
    counts = list(_counts([cursor.known for cursor in cursors], "\n".join(partial.lines)))
    if len({cursor.left for cursor in cursors}) == 1 and cursors[0].left > 2:
        counts.append(Count(2.2, str(cursors[0].left), [cursor.left for cursor in cursors]))
    for cost, text, values in counts:
        turns = list(zip(cursors, values, strict=True))
        if not any(values) or any(not 0 <= times <= max(cursor.left, 0) for cursor, times in turns):
            continue
        lines = [one.lines[one.at + turn] for one, times in turns for turn in range(times)]
        knowns = [one.known | {"i": turn + 1} for one, times in turns for turn in range(times)]
        moved = [cursor._replace(at=cursor.at + times) for cursor, times in turns]
        cost += 0.2 if max(values) > 1 else 1
        for form in _forms(lines, knowns, partial):
            yield partial.then(cost + form.cost, f"{text} times: {form.text}", moved)
        choices = _one_of(lines)
        if choices:
            yield partial.then(2 * cost + 2, f"{text} times one of:\n{choices}", moved)


def _one_of(lines: Sequence[Tokens]) -> str | None:
    """Return the lines of a `one of`, if the first token of each line tells its width."""
    if not all(lines):
        return None
    kinds = sorted({(line[0], len(line)) for line in lines})
    firsts = {first for first, _ in kinds}
    if not 1 < len(firsts) == len(kinds) <= _MAX_KINDS:
        return None
    columns = zip(*lines, strict=False)
    if len({width for _, width in kinds}) < 2 and not any(map(_mixes_words_and_numbers, columns)):
        return None
    if any(
        "'" in first or "{" in first or (first.isdigit() and int(first) > 9) for first in firsts
    ):
        return None
    rows = [
        [first if first.isdigit() else f"'{first}'", *["{}"] * (width - 1)]
        for first, width in kinds
    ]
    return "\n".join(f"    {' '.join(row)}" for row in rows)


def _with_a_block(partial: Partial) -> Iterator[Partial]:
    if partial.indent:
        return
    cursors = partial.cursors
    heads = []
    if partial.lines:
        for cost, text, values in _counts([cursor.known for cursor in cursors], ""):
            if cost < 0.1 and all(
                0 < 2 * times <= one.left for one, times in zip(cursors, values, strict=True)
            ):
                heads.append((0.8, f"{text} times:"))
    else:
        heads.append((5.0, "{} times until end:"))
        last = cursors[0].lines[-1]
        if set(last) <= {"0", "-1"} and all(cursor.lines[-1] == last for cursor in cursors):
            heads.append((0.8, f"{{}} times until {' '.join(last)}:"))
    for cost, head in heads:
        yield partial.then(cost, head, cursors)._replace(indent="    ")


def with_blanks(layout: str) -> Iterator[str]:
    """Yield the layout with a `blank` before one of its lines, and then before two."""
    for spelled in (layout, _ON_ONE_LINE.sub(r"\1\2\n\1    \3", layout)):
        lines = spelled.splitlines(keepends=True)
        for blanks in range(1, _MOST_PLACES + 1):
            for places in combinations(range(1, len(lines)), blanks):
                changed = list(lines)
                for place in places:
                    indent = lines[place].removesuffix(lines[place].lstrip())
                    changed[place] = f"{indent}{BLANK}\n{lines[place]}"
                yield "".join(changed)
