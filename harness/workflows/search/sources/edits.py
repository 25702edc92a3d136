"""Edits of the stored cases that know no layout. Only a validator makes them safe."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import count, islice

from harness.authoring.rng import Rng
from harness.model.case import Case, input_size
from harness.tools.toolset import Toolset
from harness.workflows.search.answers import MAX_EDITED_BYTES
from harness.workflows.search.source import Draw, Input, Shrinking, Source
from harness.workflows.search.sources.text import by_text

Lines = list[list[str]]

_NEIGHBOURS = 20
_STEPS = (1, 1, 1, 2, 2, 3, 6)
_INTEGER = re.compile(r"-?\d{1,200}")
_PURPOSE = "A small edit of one of the cases."


class Edits(Source):
    def __init__(self, toolset: Toolset, seed: int) -> None:
        self._toolset = toolset
        self._seed = seed
        self._turns = count()
        by_size = sorted(toolset.problem.cases.cases, key=input_size)
        small = [case for case in by_size if len(case.input) <= MAX_EDITED_BYTES]
        self._cases = small or by_size[:1]

    def draw(self) -> Iterator[Draw]:
        while True:
            yield partial(self._edit, self._cases, next(self._turns))

    def neighbours(self, best: Sequence[Input]) -> Iterable[Draw]:
        originals = [each.case for each in best]
        turns = islice(self._turns, _NEIGHBOURS if originals else 0)
        return [partial(self._edit, originals, turn) for turn in turns]

    async def simpler(self, failing: Input) -> Shrinking:
        return Shrinking([by_text(self._toolset, None)])

    async def _edit(self, originals: Sequence[Case], turn: int) -> Input:
        rng = Rng(self._seed, "edits of tokens", turn)
        original = rng.choice(originals)
        data = edited(bytes(self._toolset.runner.store.tidied(original.input)), rng)
        case = Case("an edited case", data, purpose=_PURPOSE)
        return Input(case, self, "edits of tokens", edited_from=original)


def edited(data: bytes, rng: Rng) -> bytes:
    text = data.decode(errors="surrogateescape")
    lines = [line.split(" ") for line in text.splitlines()] or [[""]]
    for _ in range(rng.choice(_STEPS)):
        rng.choice(_CHANGES)(lines, rng.between(0, len(lines) - 1), rng)
    return "".join(" ".join(line) + "\n" for line in lines).encode(errors="surrogateescape")


def _change_a_token(lines: Lines, row: int, rng: Rng) -> None:
    line = lines[row]
    place = rng.between(0, len(line) - 1)
    if _INTEGER.fullmatch(line[place]):
        value = int(line[place])
        near = (value - 1, value + 1, 0, 1, -value, 2 * value, value // 2, 10 * value)
        line[place] = str(rng.choice((*near, rng.between(0, 2 * abs(value) + 2))))
        return
    letters = list(line[place])
    at = rng.between(0, len(letters))
    known = "".join(rng.choice(lines)) + line[place] or "a"
    # One letter is replaced, added or removed.
    gone, new = rng.choice(((1, 1), (1, 1), (0, 1), (1, 0)))
    letters[at : at + gone] = rng.choice(known) * new
    line[place] = "".join(letters)


def _copy_a_token(lines: Lines, row: int, rng: Rng) -> None:
    line, other = lines[row], rng.choice(lines)
    place = rng.between(0, len(line) - 1)
    line[place] = other[place] if place < len(other) and other is not line else rng.choice(other)


def _swap_tokens(lines: Lines, row: int, rng: Rng) -> None:
    line = lines[row]
    one, other = rng.between(0, len(line) - 1), rng.between(0, len(line) - 1)
    line[one], line[other] = line[other], line[one]


def _swap_lines(lines: Lines, row: int, rng: Rng) -> None:
    other = rng.choice([at for at, line in enumerate(lines) if len(line) == len(lines[row])])
    lines[row], lines[other] = lines[other], lines[row]


def _add_or_drop_a_line(lines: Lines, row: int, rng: Rng) -> None:
    if row:
        copies = rng.choice((0, 2))
        lines[row : row + 1] = [list(lines[row]) for _ in range(copies)]
        _recount(lines[:row], copies - 1, rng)


def _add_or_drop_a_token(lines: Lines, row: int, rng: Rng) -> None:
    line = lines[row]
    if row and len(line) > 1:
        copies = rng.choice((0, 2))
        place = rng.between(0, len(line) - 1)
        line[place : place + 1] = [line[place]] * copies
        _recount(lines[:row], copies - 1, rng)


def _recount(earlier: Lines, change: int, rng: Rng) -> None:
    """Change what may be a count: a number on the first line, or the last that stands alone."""
    alone = [line for line in earlier if len(line) == 1]
    line = rng.choice([earlier[0], *alone[-1:]])
    place = rng.between(0, len(line) - 1)
    if _INTEGER.fullmatch(line[place]):
        line[place] = str(int(line[place]) + change)


_CHANGES: tuple[Callable[[Lines, int, Rng], None], ...] = (
    *[_change_a_token] * 4,
    *(_copy_a_token, _copy_a_token, _swap_tokens, _swap_lines),
    *(_add_or_drop_a_line, _add_or_drop_a_line, _add_or_drop_a_token),
)
