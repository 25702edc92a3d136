"""Inputs from a contestant's generator, alone or joined, and simpler ones that it could write."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count, islice

from harness.data.blob import MIB, ends_a_line
from harness.data.orders import halvings
from harness.errors import HarnessError
from harness.judging.answers import solve
from harness.model.case import Case
from harness.model.comparison import Comparison
from harness.model.limits import Limits
from harness.model.tools import Program
from harness.tools.calls import Complaint, on_input
from harness.tools.toolset import Toolset
from harness.tools.validation import complaint_about
from harness.workflows.search.source import Draw, Input, Obstacle, Shrinking, Source, ready
from harness.workflows.search.sources import choices
from harness.workflows.search.sources.seeded import Piece, SeededGenerator
from harness.workflows.search.sources.text import SHRUNK, by_text

_COUNT = re.compile(rb"\s*(\d{1,9})[ \t\r]*\n")
_MAX_JOINED, _JOINED_BYTES = 32, 1 << 16
_MAX_CUTS = 100
# How many seeds a generator whose draws cannot be replayed gets, to write a smaller input.
_OTHER_SEEDS = 1000

Steps = Iterable[tuple[int, Draw]]


def tests_in(data: bytes) -> tuple[int, bytes]:
    """Return how many tests an input holds, and their text. One without a count is one test."""
    header = _COUNT.match(data)
    number = int(header[1]) if header else 1
    body = data[header.end() :] if header else data
    return number, body if ends_a_line(body) else body + b"\n"


class Generated(Source):
    """The origin of an input is its pieces. With `multi`, its first line is its number of tests."""

    def __init__(
        self, toolset: Toolset, generator: SeededGenerator, seed: int, multi: bool
    ) -> None:
        self._toolset = toolset
        self._generator = generator
        self._seed = seed
        self._multi = multi
        self._tests: dict[Piece, list[Piece]] = {}

    def draw(self) -> Iterator[Draw]:
        return (partial(self._make, turn) for turn in count())

    async def _make(self, turn: int) -> Input:
        # The number of pieces doubles from turn to turn, and each turn has seeds of its own.
        wanted = min(2 ** min(turn, 9), _MAX_JOINED) if self._multi else 1
        first_seed = self._seed + (turn * _MAX_JOINED if self._multi else turn)
        pieces: list[Piece] = []
        while len(pieces) < wanted and sum(len(piece.data) for piece in pieces) < _JOINED_BYTES:
            pieces.append(await self._generator.make(first_seed + len(pieces)))
        name = f"the joined inputs from seed {first_seed} on"
        # Joining may break a limit on the sum of the sizes.
        while len(pieces) > 1:
            joined = self._joined(name, pieces)
            if not await complaint_about(self._toolset, name, joined.case.input):
                return joined._replace(passed=self._toolset.problem.validators)
            del pieces[len(pieces) // 2 :]
        return self._joined(f"the input from seed {first_seed}", pieces)

    def _joined(self, name: str, pieces: Sequence[Piece]) -> Input:
        data = pieces[0].data
        if self._multi:
            tests = [tests_in(bytes(piece.data)) for piece in pieces]
            total = sum(number for number, _ in tests)
            data = b"%d\n" % total + b"".join(body for _, body in tests)
        case = Case(name, self._toolset.runner.store.as_if_saved(data))
        return Input(case, self, origin=tuple(pieces))

    def refused(self, invalid: Input, complaint: Complaint) -> Obstacle:
        where = on_input(invalid.case.name, invalid.case.input)
        raise self._generator.program.blame(f"the generator is wrong {where}{complaint}")

    async def simpler(self, failing: Input) -> Shrinking:
        passes = [self._fewer_pieces, self._simpler_draws]
        if self._multi:
            passes.append(self._fewer_tests)
        if self._toolset.problem.validators:
            return Shrinking([*passes, by_text(self._toolset, None)])
        if (await self._generator.recorded(failing.origin[0])).record:
            return Shrinking(passes)
        hindrance = "this is the smallest that the generator wrote. --validator can do more"
        return Shrinking([*passes, self._other_seeds], hindrance)

    async def _fewer_pieces(self, failing: Input, start: int) -> Steps:
        return self._subsets(failing.origin or (), start)

    async def _fewer_tests(self, failing: Input, start: int) -> Steps:
        tests = []
        for piece in failing.origin or ():
            if piece not in self._tests:
                self._tests[piece] = await self._split(piece)
            tests += self._tests[piece]
        return self._subsets(tests, start)

    def _subsets(self, pieces: Sequence[Piece], start: int) -> Steps:
        for position, subset in islice(enumerate(_subsets(pieces)), start, None):
            yield position, ready(self._joined(SHRUNK, subset))

    async def _simpler_draws(self, failing: Input, start: int) -> Steps:
        pieces = [await self._generator.recorded(piece) for piece in failing.origin or ()]

        async def replayed(place: int, seed: int, record: choices.Record) -> Input | Obstacle:
            made = await self._generator.replay(seed, record)
            if made is None or made.record is None:
                return Obstacle("the generator cannot go on from these draws")
            return self._joined(SHRUNK, (*pieces[:place], made, *pieces[place + 1 :]))

        def draws() -> Iterator[Draw]:
            for place, piece in enumerate(pieces):
                records = choices.simpler(choices.parse(piece.record or b""))
                for seed, record in enumerate(records, piece.seed + 1):
                    yield partial(replayed, place, seed, record)

        return islice(enumerate(draws()), start, None)

    async def _other_seeds(self, failing: Input, start: int) -> Steps:
        return islice(enumerate(self.draw()), start, _OTHER_SEEDS)

    async def _split(self, piece: Piece) -> list[Piece]:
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
        for cut in cuts[:_MAX_CUTS]:
            head = b"1\n" + b"".join(lines[:cut])
            tail = b"%d\n" % (number - 1) + b"".join(lines[cut:])
            try:
                both = bytes(await answer_to(head)) + b"\n" + bytes(await answer_to(tail))
            except HarnessError:
                continue
            if not Comparison().mismatch(whole, both):
                rest = await self._split(Piece(tail, piece.seed))
                return [Piece(head, piece.seed), *rest]
        return [piece]


def _subsets(pieces: Sequence[Piece]) -> Iterable[Sequence[Piece]]:
    """Yield each piece alone, and then all but a run of them."""
    yield from ([piece] for piece in pieces)
    for length in halvings(len(pieces) // 2):
        for start in range(0, len(pieces), length):
            yield [*pieces[:start], *pieces[start + length :]]
