"""Inputs from a contestant's generator, alone or joined, and how a failing one is made smaller."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, islice

from harness.data.blob import MIB
from harness.errors import HarnessError
from harness.judging import tools
from harness.judging.answers import answered_if_possible
from harness.judging.engine import Engine
from harness.judging.trial import Pending
from harness.model.case import Case
from harness.model.comparison import Comparison
from harness.model.limits import Limits
from harness.model.results import CaseResult
from harness.model.tools import Program, Tool
from harness.workflows.search import choices
from harness.workflows.search.budget import Budget
from harness.workflows.search.seeded import Piece, Seeded
from harness.workflows.search.shrink import SHRUNK, Shrinker

_COUNT = re.compile(rb"\s*(\d{1,9})[ \t\r]*\n")
_MOST_JOINED, _JOINED_BYTES = 32, 1 << 16
_MOST_CUTS = 100


@dataclass(frozen=True, slots=True)
class Joined(Case):
    pieces: tuple[Piece, ...] = ()


def tests_in(data: bytes) -> tuple[int, bytes]:
    """How many tests an input holds, and their text. One without a count is a single test."""
    header = _COUNT.match(data)
    number, body = (int(header[1]), data[header.end() :]) if header else (1, data)
    return number, body if body.endswith(b"\n") or not body else body + b"\n"


class Generated:
    """With `multi`, the first line of an input is its number of tests."""

    def __init__(
        self, engine: Engine, program: Program, seeded: Seeded, seed: int, multi: bool
    ) -> None:
        self._engine, self._program, self.seeded = engine, program, seeded
        self._seed, self._multi = seed, multi
        # Set once a failure is known, and only a smaller one would be news.
        self.shorter_than: int | None = None
        self._turns = count()

    def is_news(self, case: Case) -> bool:
        return True

    def __iter__(self) -> Iterator[Pending]:
        return (partial(self._fresh, turn) for turn in self._turns)

    async def _fresh(self, turn: int) -> Case | None:
        wanted = min(1 << min(turn, 9), _MOST_JOINED) if self._multi else 1
        first = self._seed + turn * (_MOST_JOINED if self._multi else 1)
        pieces: list[Piece] = []
        while len(pieces) < wanted and sum(len(each.data) for each in pieces) < _JOINED_BYTES:
            pieces.append(await self.seeded.make(first + len(pieces)))
        name = (
            f"the input from seed {first}"
            if not pieces[1:]
            else f"the joined inputs from seed {first} on"
        )
        case = self._joined(name, pieces)
        if self.shorter_than is not None and len(case.input) >= self.shorter_than:
            return None
        # Joining may break a limit on the sum of the sizes.
        while complaint := await tools.complaint(self._engine, name, case.input):
            if not case.pieces[1:]:
                raise self._program.blame(
                    f"the generator is wrong {tools.on(name, case.input)}{complaint}"
                )
            case = self._joined(name, case.pieces[: len(case.pieces) // 2])
        return await answered_if_possible(self._engine, case)

    def _joined(self, name: str, pieces: Sequence[Piece]) -> Joined:
        data = pieces[0].data
        if self._multi:
            tests = [tests_in(bytes(each.data)) for each in pieces]
            data = b"%d\n" % sum(number for number, _ in tests) + b"".join(
                body for _, body in tests
            )
        return Joined(name, data, pieces=tuple(pieces))

    async def shrink(self, shrinker: Shrinker, budget: Budget) -> bool:
        """False if the generator's draws could not be replayed."""
        await self._drop_pieces(shrinker, budget)
        replayed = [
            await self._shrink_piece(shrinker, at, budget)
            for at in range(len(_pieces(shrinker.failure)))
        ]
        if self._multi:
            pieces = [
                part
                for each in _pieces(shrinker.failure)
                for part in await self._split(each, budget)
            ]
            await self._drop_pieces(shrinker, budget, pieces)
        return all(replayed)

    async def _drop_pieces(
        self, shrinker: Shrinker, budget: Budget, pieces: Sequence[Piece] = ()
    ) -> None:
        pieces = pieces or _pieces(shrinker.failure)
        while pieces[1:]:
            candidates = (partial(self._candidate, shrinker, each) for each in _subsets(pieces))
            if not await shrinker.try_each(budget.spend_on(candidates)):
                return
            pieces = _pieces(shrinker.failure)

    async def _shrink_piece(self, shrinker: Shrinker, at: int, budget: Budget) -> bool:
        """After a success it goes on from the same place, and only then starts over."""
        piece = await self.seeded.recorded(_pieces(shrinker.failure)[at])
        if piece.record is None:
            return False
        seeds, position = count(piece.seed + 1), 0
        places: dict[int, int] = {}

        async def candidate(index: int, seed: int, record: choices.Record) -> Case | None:
            if (made := await self.seeded.replay(seed, record)) is None or made.record is None:
                return None
            places[seed], pieces = index, _pieces(shrinker.failure)
            return await self._candidate(shrinker, (*pieces[:at], made, *pieces[at + 1 :]))

        while budget.left:
            records = islice(
                enumerate(choices.simpler(choices.parse(piece.record or b""))), position, None
            )
            work = (partial(candidate, index, next(seeds), record) for index, record in records)
            if await shrinker.try_each(budget.spend_on(work)):
                piece = _pieces(shrinker.failure)[at]
                position = places[piece.seed]
            elif position:
                position = 0
            else:
                break
        return True

    async def _candidate(self, shrinker: Shrinker, pieces: Sequence[Piece]) -> Case | None:
        return await shrinker.if_smaller_and_valid(self._joined(SHRUNK, pieces))

    async def _split(self, piece: Piece, budget: Budget) -> list[Piece]:
        """Its single tests. A cut is right if the answers to its sides make up the whole one."""
        number, body = tests_in(bytes(piece.data))
        reference = self._engine.project.reference
        if number < 2 or reference is None or len(body) > MIB:
            return [piece]
        solve = partial(tools.solve, self._engine, _impatient(reference), "brute force", SHRUNK)
        lines, whole = body.splitlines(keepends=True), await solve(piece.data)
        cuts = sorted(range(1, len(lines)), key=lambda cut: cut * number != len(lines))
        for cut in budget.spend_on(cuts[:_MOST_CUTS]):
            head, tail = (
                b"1\n" + b"".join(lines[:cut]),
                b"%d\n" % (number - 1) + b"".join(lines[cut:]),
            )
            try:
                both = bytes(await solve(head)) + b"\n" + bytes(await solve(tail))
            except HarnessError:
                continue
            if not Comparison().mismatch(whole, both):
                return [
                    Piece(head, piece.seed),
                    *await self._split(Piece(tail, piece.seed), budget),
                ]
        return [piece]


def _impatient(tool: Tool) -> Tool:
    """Given half a test, a solver may well loop for ever."""
    return replace(tool, limits=Limits(1, 1024)) if isinstance(tool, Program) else tool


def _pieces(failure: CaseResult) -> tuple[Piece, ...]:
    assert isinstance(failure.case, Joined)
    return failure.case.pieces


def _subsets(pieces: Sequence[Piece]) -> Iterable[Sequence[Piece]]:
    """Each alone, and then all but a run of them."""
    yield from ([each] for each in pieces)
    length = len(pieces)
    while length := length // 2:
        for start in range(0, len(pieces), length):
            yield [*pieces[:start], *pieces[start + length :]]
