"""Inputs from a contestant's generator, alone or joined, and how a failing one is made smaller."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, islice

from harness.data.blob import MIB, ends_a_line
from harness.errors import HarnessError
from harness.judging.answers import as_saved_case, solve
from harness.judging.trial import Pending
from harness.model.case import Case
from harness.model.comparison import Comparison
from harness.model.limits import Limits
from harness.model.results import CaseResult
from harness.model.tools import Program
from harness.tools.calls import on_input
from harness.tools.toolset import Toolset
from harness.tools.validation import complaint_about
from harness.workflows.search import choices
from harness.workflows.search.budget import Budget
from harness.workflows.search.seeded import Piece, SeededGenerator
from harness.workflows.search.shrink import SHRUNK, Shrinker

_COUNT = re.compile(rb"\s*(\d{1,9})[ \t\r]*\n")
_MAX_JOINED, _JOINED_BYTES = 32, 1 << 16
_MAX_CUTS = 100


@dataclass(frozen=True, slots=True)
class JoinedCase(Case):
    pieces: tuple[Piece, ...] = ()


def tests_in(data: bytes) -> tuple[int, bytes]:
    """Return how many tests an input holds, and their text. One without a count is one test."""
    header = _COUNT.match(data)
    number = int(header[1]) if header else 1
    body = data[header.end() :] if header else data
    return number, body if ends_a_line(body) else body + b"\n"


class GeneratorInputs:
    """Fresh inputs from `--gen`. With `multi`, an input's first line is its number of tests."""

    def __init__(
        self, toolset: Toolset, generator: SeededGenerator, seed: int, multi: bool
    ) -> None:
        self._toolset = toolset
        self._generator = generator
        self._seed = seed
        self._multi = multi
        self._turns = count()
        # Set once a failure is known, and only a smaller one would be of use.
        self.shorter_than: int | None = None

    def is_new(self, case: Case) -> bool:
        return True

    def __iter__(self) -> Iterator[Pending]:
        return (partial(self._make, turn) for turn in self._turns)

    async def _make(self, turn: int) -> Case | None:
        # The number of pieces doubles from turn to turn, and each turn has seeds of its own.
        wanted = min(2 ** min(turn, 9), _MAX_JOINED) if self._multi else 1
        first_seed = self._seed + (turn * _MAX_JOINED if self._multi else turn)
        pieces: list[Piece] = []
        while len(pieces) < wanted and sum(len(piece.data) for piece in pieces) < _JOINED_BYTES:
            pieces.append(await self._generator.make(first_seed + len(pieces)))
        name = f"the input from seed {first_seed}"
        if len(pieces) > 1:
            name = f"the joined inputs from seed {first_seed} on"
        case = self._joined(name, pieces)
        if self.shorter_than is not None and len(case.input) >= self.shorter_than:
            return None
        # Joining may break a limit on the sum of the sizes.
        while complaint := await complaint_about(self._toolset, name, case.input):
            if len(case.pieces) == 1:
                where = on_input(name, case.input)
                raise self._generator.program.blame(f"the generator is wrong {where}{complaint}")
            case = self._joined(name, case.pieces[: len(case.pieces) // 2])
        return await as_saved_case(self._toolset, case)

    def _joined(self, name: str, pieces: Sequence[Piece]) -> JoinedCase:
        data = pieces[0].data
        if self._multi:
            tests = [tests_in(bytes(piece.data)) for piece in pieces]
            total = sum(number for number, _ in tests)
            data = b"%d\n" % total + b"".join(body for _, body in tests)
        return JoinedCase(name, self._toolset.runner.store.as_if_saved(data), pieces=tuple(pieces))

    async def shrink(self, shrinker: Shrinker, budget: Budget) -> bool:
        """Shrink a failure of ours. Returns whether the generator's draws could be replayed."""
        await self._drop_pieces(shrinker, _pieces(shrinker.failure), budget)
        replayed = True
        for place in range(len(_pieces(shrinker.failure))):
            replayed &= await self._shrink_piece(shrinker, place, budget)
        if self._multi:
            tests: list[Piece] = []
            for piece in _pieces(shrinker.failure):
                tests += await self._split(piece, budget)
            await self._drop_pieces(shrinker, tests, budget)
        return replayed

    async def _drop_pieces(
        self, shrinker: Shrinker, pieces: Sequence[Piece], budget: Budget
    ) -> None:
        while len(pieces) > 1:
            candidates = (partial(self._candidate, shrinker, subset) for subset in _subsets(pieces))
            if not await shrinker.try_each(budget.spend_on(candidates)):
                return
            pieces = _pieces(shrinker.failure)

    async def _shrink_piece(self, shrinker: Shrinker, place: int, budget: Budget) -> bool:
        """Try simpler draws. After a success it goes on from there, and only then starts over."""
        piece = await self._generator.recorded(_pieces(shrinker.failure)[place])
        if piece.record is None:
            return False
        seeds = count(piece.seed + 1)
        # For each seed, which of the simpler records it was run on.
        positions: dict[int, int] = {}

        async def candidate(position: int, seed: int, record: choices.Record) -> Case | None:
            made = await self._generator.replay(seed, record)
            if made is None or made.record is None:
                return None
            positions[seed] = position
            pieces = _pieces(shrinker.failure)
            return await self._candidate(shrinker, (*pieces[:place], made, *pieces[place + 1 :]))

        start = 0
        while budget.left:
            simpler = enumerate(choices.simpler(choices.parse(piece.record or b"")))
            work = (
                partial(candidate, position, next(seeds), record)
                for position, record in islice(simpler, start, None)
            )
            if await shrinker.try_each(budget.spend_on(work)):
                piece = _pieces(shrinker.failure)[place]
                start = positions[piece.seed]
            elif start:
                start = 0
            else:
                break
        return True

    async def _candidate(self, shrinker: Shrinker, pieces: Sequence[Piece]) -> Case | None:
        return await shrinker.if_smaller_and_valid(self._joined(SHRUNK, pieces))

    async def _split(self, piece: Piece, budget: Budget) -> list[Piece]:
        """Cut a piece into its tests. A cut is right if its sides' answers make up the whole."""
        number, body = tests_in(bytes(piece.data))
        reference = self._toolset.problem.solvers.reference
        if number < 2 or reference is None or len(body) > MIB:
            return [piece]
        if isinstance(reference, Program):
            # Given half a test, a solver may well loop for ever.
            reference = replace(reference, limits=Limits(1, 1024))
        answer_to = partial(solve, self._toolset, reference, "brute force", SHRUNK)
        whole = await answer_to(piece.data)
        lines = body.splitlines(keepends=True)
        # The likeliest cut gives each test as many lines.
        cuts = sorted(range(1, len(lines)), key=lambda cut: cut * number != len(lines))
        for cut in budget.spend_on(cuts[:_MAX_CUTS]):
            head = b"1\n" + b"".join(lines[:cut])
            tail = b"%d\n" % (number - 1) + b"".join(lines[cut:])
            try:
                both = bytes(await answer_to(head)) + b"\n" + bytes(await answer_to(tail))
            except HarnessError:
                continue
            if not Comparison().mismatch(whole, both):
                rest = await self._split(Piece(tail, piece.seed), budget)
                return [Piece(head, piece.seed), *rest]
        return [piece]


def _pieces(failure: CaseResult) -> tuple[Piece, ...]:
    assert isinstance(failure.case, JoinedCase)
    return failure.case.pieces


def _subsets(pieces: Sequence[Piece]) -> Iterable[Sequence[Piece]]:
    """Yield each piece alone, and then all but a run of them."""
    yield from ([piece] for piece in pieces)
    for length in choices.halvings(len(pieces) // 2):
        for start in range(0, len(pieces), length):
            yield [*pieces[:start], *pieces[start + length :]]
