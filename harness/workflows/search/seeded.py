"""A contestant's generator: a program that is given a seed, and whose draws can be replayed."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from harness import programs
from harness.data.blob import Blob, sha256
from harness.judging import tools
from harness.judging.engine import Engine
from harness.model.limits import Limits
from harness.model.tools import Program
from harness.process.job import Run
from harness.programs.languages import Language, of_extension
from harness.programs.runnable import Runnable
from harness.workflows.search import choices

_RECORDERS = Path(programs.__file__).with_name("recorders")
_RECORDER_MODULES = ("collections", "os", "random", "time", "zlib")
_SEEDS_TO_VARY = 50
# Choices that no seed would give may send a generator into a long loop.
_REPLAY_SECONDS = 1


class Piece(NamedTuple):
    """One output of the generator. `record` is None if its draws are not known."""

    data: Blob
    seed: int
    record: bytes | None = None


class Seeded:
    def __init__(
        self, engine: Engine, program: Program, plain: Runnable, recording: Runnable | None
    ) -> None:
        self._engine, self._program = engine, program
        self._limits = program.limits or engine.project.tool_limits
        self._plain, self._recording = plain, recording
        # Set if a seed does not say what the generator will write.
        self.wayward = False

    @classmethod
    async def prepare(cls, engine: Engine, program: Program, seed: int) -> "Seeded":
        plain, recording = await _build(engine, program)
        seeded = cls(engine, program, plain, recording)
        first = sha256((await seeded.make(seed)).data)
        # The recorder shifts the clock, so this also shows up a generator that reads it.
        again = await seeded.replay(seed, []) or await seeded.make(seed)
        seeded.wayward = first != sha256(again.data) or not await seeded._varies(seed, first)
        if seeded.wayward and not await seeded._varies(
            seed, sha256((await seeded.make(seed)).data)
        ):
            cure = "seed its random numbers with its argument"
            raise program.blame(f"the generator always writes the same input: {cure}")
        return seeded

    async def _varies(self, seed: int, digest: str) -> bool:
        for other in range(seed + 1, seed + _SEEDS_TO_VARY):
            if sha256((await self.make(other)).data) != digest:
                return True
        return False

    def words(self, seed: int) -> list[str]:
        return [word.replace("{seed}", str(seed)) for word in self._program.arguments]

    async def make(self, seed: int) -> Piece:
        """Recording is slower, so it waits for a failure, unless that could not be repeated."""
        recording = self._recording if self.wayward else None
        run = await self._run(
            recording or self._plain, self._limits, seed, b"" if recording else None
        )
        if not run.succeeded:
            raise tools.generator_failed(self._program, self.words(seed), run)
        return _piece(run, seed)

    async def recorded(self, piece: Piece) -> Piece:
        if piece.record is None and (again := await self.replay(piece.seed, [])):
            return again if sha256(again.data) == sha256(piece.data) else piece
        return piece

    async def replay(self, seed: int, record: choices.Record) -> Piece | None:
        if self._recording is None:
            return None
        limits = replace(self._limits, seconds=_REPLAY_SECONDS) if record else self._limits
        run = await self._run(self._recording, limits, seed, choices.render(record))
        return _piece(run, seed) if run.succeeded else None

    async def _run(
        self, runnable: Runnable, limits: Limits, seed: int, replayed: bytes | None
    ) -> Run:
        job: dict[str, Any] = {}
        if replayed is not None:
            job = {"files": {"choices": b"%d\n%b" % (abs(seed), replayed)}, "collect": ["record"]}
        return await self._engine.run_quickly(
            runnable, limits, self.words(seed), lambda run: run.succeeded, **job
        )


def _piece(run: Run, seed: int) -> Piece:
    record = run.files.get("record")
    return Piece(run.stdout, seed, bytes(record) if record else None)


async def _build(engine: Engine, program: Program) -> tuple[Runnable, Runnable | None]:
    """The generator as it is, and as it records its draws, if there is a way to make it."""
    recorder = _RECORDERS / "record.h"

    def with_recorder(row: Language) -> Language:
        # Optimising would give one call in the source several addresses. The header comes first,
        # so a precompiled one could not be used.
        flags = (*row.flags, "-O0", "-include", str(recorder))
        return replace(row, flags=flags, precompile=(), alternatives=())

    row = of_extension(Path(program.path).suffix)
    if row and "c++" in row.compile:
        built = await engine.builder.build(str(program.path), None, (), with_recorder)
        if isinstance(built, Runnable):
            return built, built
    plain = await engine.builder.tool(program.path, "generator")
    if not (plain.entry.endswith((".py", ".py3")) and plain.entry in plain.argv):
        return plain, None
    at = plain.argv.index(plain.entry)
    argv = (*plain.argv[:at], os.fspath(_RECORDERS / "record.py"), *plain.argv[at:])
    fork = plain.fork and (at, (*_RECORDER_MODULES, *plain.fork[1]))
    return plain, replace(plain, argv=argv, fork=fork)
