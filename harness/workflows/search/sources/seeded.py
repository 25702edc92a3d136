"""A contestant's generator: a program that is given a seed, and whose draws can be replayed."""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from harness import programs
from harness.data.blob import Blob, sha256
from harness.model.inputs import LoadedFamily, Seed
from harness.model.tools import Program
from harness.process.job import ForkPlan
from harness.programs.build import BuildRequest
from harness.programs.languages import Language, of_extension
from harness.programs.runnable import Runnable
from harness.tools.calls import ToolCall, ToolResult
from harness.tools.generation import make_input, with_arguments, with_seed
from harness.tools.toolset import Toolset
from harness.workflows.search.sources import choices

_RECORDERS = Path(programs.__file__).with_name("recorders")
_RECORDER_MODULES = ("collections", "os", "random", "time", "zlib")
_SEEDS_TO_VARY = 50
# Choices that no seed would give may send a generator into a long loop, so a replay gets only a
# multiple of the time that a recorded run has taken.
_REPLAY_SLOWDOWN, _MIN_REPLAY_SECONDS = 10, 0.1


class Piece(NamedTuple):
    """One output of the generator. `record` is None if its draws are not known."""

    data: Blob
    seed: int
    record: bytes | None = None


class SeededGenerator:
    def __init__(
        self, toolset: Toolset, program: Program, recording: Runnable | None, always: bool
    ) -> None:
        """`recording` is a build that records its draws. With `always`, there is no other."""
        self.program = program
        self._toolset = toolset
        self._recording = recording
        self._has_plain_build = not always
        # Set if a seed does not say what the generator will write.
        self._ignores_seed = False
        self._slowest_seconds = 0.0

    @classmethod
    async def prepare(cls, toolset: Toolset, program: Program, seed: int) -> "SeededGenerator":
        """Build the generator, and find out whether it goes by its seed."""
        compiled = await _recording_cpp(toolset, program)
        recording = compiled or await _recording_python(toolset, program)
        generator = cls(toolset, program, recording, always=compiled is not None)
        first = await generator.make(seed)
        # The recorder shifts the clock, so this also shows up a generator that reads it.
        again = await generator.replay(seed, []) or await generator.make(seed)
        if sha256(first.data) == sha256(again.data) and await generator._varies(first):
            return generator
        generator._ignores_seed = True
        if not await generator._varies(await generator.make(seed)):
            cure = "seed its random numbers with its argument"
            raise program.blame(f"the generator always writes the same input: {cure}")
        return generator

    async def _varies(self, first: Piece) -> bool:
        for seed in range(first.seed + 1, first.seed + _SEEDS_TO_VARY):
            other = await self.make(seed)
            if sha256(other.data) != sha256(first.data):
                return True
        return False

    async def make(self, seed: int) -> Piece:
        """Recording is slower, so it waits for a failure, unless that could not be repeated."""
        if self._recording is None or (self._has_plain_build and not self._ignores_seed):
            source = LoadedFamily("the generator", self.program)
            made = await make_input(self._toolset, source, Seed(number=seed))
            return Piece(made.data, seed)
        call = self._call(seed, [] if self._ignores_seed else None)
        result = await self._toolset.call(call)
        result.require(with_arguments(with_seed(self.program, Seed(number=seed))))
        return _piece(result, seed)

    async def recorded(self, piece: Piece) -> Piece:
        """Return the piece with its draws, if running the generator again gives the same."""
        again = await self.replay(piece.seed, []) if piece.record is None else None
        return again if again and sha256(again.data) == sha256(piece.data) else piece

    async def replay(self, seed: int, record: choices.Record) -> Piece | None:
        if self._recording is None:
            return None
        call = self._call(seed, record)
        if record:
            limits = self.program.limits or self._toolset.problem.tool_limits
            seconds = max(_MIN_REPLAY_SECONDS, _REPLAY_SLOWDOWN * self._slowest_seconds)
            call = call._replace(limits=replace(limits, seconds=seconds))
        result = await self._toolset.call(call)
        if result.value is None or result.run is None:
            return None
        if not record:
            self._slowest_seconds = max(self._slowest_seconds, result.run.cpu_seconds)
        return _piece(result, seed)

    def _call(self, seed: int, record: choices.Record | None) -> ToolCall:
        call = ToolCall(
            with_seed(self.program, Seed(number=seed)), "generator", build=self._recording
        )
        if record is None:
            return call
        replayed = b"%d\n%b" % (abs(seed), choices.render(record))
        return call._replace(files={"choices": replayed}, collect=["record"])


def _piece(result: ToolResult, seed: int) -> Piece:
    record = result.run.files.get("record") if result.run else None
    return Piece(result.value, seed, bytes(record) if record else None)


async def _recording_cpp(toolset: Toolset, program: Program) -> Runnable | None:
    def with_recorder(row: Language) -> Language:
        # Optimising would give one call in the source several addresses. The header comes first,
        # so a precompiled one could not be used.
        flags = (*row.flags, "-O0", "-include", str(_RECORDERS / "record.h"))
        return replace(row, flags=flags, precompile=(), alternatives=())

    row = of_extension(Path(program.path).suffix)
    if row is None or "c++" not in row.compile:
        return None
    built = await toolset.isolation.builder.build(
        BuildRequest(str(program.path), tune=with_recorder)
    )
    return built if isinstance(built, Runnable) else None


async def _recording_python(toolset: Toolset, program: Program) -> Runnable | None:
    plain = await toolset.build(program, "generator")
    if not (plain.entry and plain.entry.endswith((".py", ".py3")) and plain.entry in plain.argv):
        return None
    script = plain.argv.index(plain.entry)
    argv = (*plain.argv[:script], os.fspath(_RECORDERS / "record.py"), *plain.argv[script:])
    fork = ForkPlan(script, (*_RECORDER_MODULES, *plain.fork.modules)) if plain.fork else None
    return replace(plain, argv=argv, fork=fork)
