"""Making one input from any source."""

from dataclasses import replace
from typing import NamedTuple

from harness.authoring.rng import Rng
from harness.data.blob import Blob, digest
from harness.errors import HarnessError
from harness.model.inputs import LoadedFamily, Seed
from harness.model.tools import Function, Program
from harness.tools.calls import Complaint, ToolCall
from harness.tools.toolset import Toolset
from harness.tools.validation import complaint_about

TOO_COSTLY = "that took too long, or too much memory"


class MadeInput(NamedTuple):
    data: Blob
    # Making it changed something that later inputs from the same process can see.
    stateful: bool = False
    ran_a_program: bool = False
    # Why an optional source could make no input.
    obstacle: str | None = None


async def make_input(
    toolset: Toolset, source: LoadedFamily, seed: Seed, *, repeat: bool = False
) -> MadeInput:
    """Make an input. With `repeat` it is made a second time, to see whether it is the same."""
    maker = source.maker
    if isinstance(maker, tuple):
        return MadeInput(maker[seed.place % len(maker)])
    if isinstance(maker, Function):
        call = ToolCall(maker, "generator", arguments=seed[:2], cached=True, repeat=repeat)
        result = await toolset.call(call._replace(limits=source.limits))
        if source.limits and result.was_stopped:
            return MadeInput(b"", obstacle=TOO_COSTLY)
        if source.optional and result.complaint:
            return MadeInput(b"", obstacle=result.complaint.message)
        data = result.require(f"while making {source.name}-{seed.place + 1}")
        return MadeInput(data, result.stateful)
    if source.variants:
        maker = replace(maker, arguments=source.variants[seed.place % len(source.variants)])
    program = with_seed(maker, seed)
    if source.file:
        return MadeInput(await _from_file(toolset, source, program, source.file))
    if source.optional_file:
        data = await _written_or_printed(toolset, program, source.optional_file, repeat)
        return MadeInput(data, ran_a_program=True)
    result = await toolset.call(ToolCall(program, "generator", cached=True, repeat=repeat))
    return MadeInput(result.require(with_arguments(program)), ran_a_program=result.run is not None)


def with_seed(program: Program, seed: Seed) -> Program:
    """Fill in {seed} and {index} in a generator's arguments."""
    number = Rng(*seed.names).between(1, 10**9) if seed.number is None else seed.number
    arguments = (
        word.replace("{seed}", str(number)).replace("{index}", str(seed.place))
        for word in program.arguments
    )
    return replace(program, arguments=tuple(arguments))


def with_arguments(program: Program) -> str:
    return f"with the arguments '{' '.join(program.arguments)}'"


async def _written_or_printed(toolset: Toolset, program: Program, file: str, repeat: bool) -> Blob:
    result = await toolset.call(ToolCall(program, "generator", may_write=file, repeat=repeat))
    data: Blob = result.require(with_arguments(program))
    return data


async def _from_file(toolset: Toolset, source: LoadedFamily, program: Program, file: str) -> Blob:
    """One run of such a generator writes several tests, so it is shared among them."""
    names = [name for written in source.files_written for name in _spellings(written)]
    call = ToolCall(program, "generator", collect=names)
    whole_key = await toolset.cache_key(call)
    key = whole_key and digest(whole_key, file)
    known = toolset.recall(key) if key else None
    if known is not None:
        return known
    loop = toolset.runner.executor.loop
    result = await loop.once((toolset.isolation, program), lambda: toolset.call(call))
    result.require(with_arguments(program))
    assert result.run is not None
    for name in _spellings(file):
        if name in result.run.files:
            if key:
                toolset.keep(key, result.run.files[name], [])
            return result.run.files[name]
    raise program.blame(f"the generator wrote no file named {file}")


def _spellings(file: str) -> list[str]:
    return [file, f"0{file}", f"00{file}"]


async def require_valid(toolset: Toolset, source: LoadedFamily, name: str, data: Blob) -> None:
    """Blame a source's tool if this input of its making is invalid."""
    if isinstance(source.maker, tuple):
        return
    complaint = await complaint_about(toolset, name, data)
    if complaint:
        raise blame_for_invalid(source, name, complaint)


def blame_for_invalid(source: LoadedFamily, name: str, complaint: Complaint) -> HarnessError:
    assert not isinstance(source.maker, tuple)
    return source.maker.blame(f"an invalid input came from {name}{complaint}")
