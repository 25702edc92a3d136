"""Asking validators about an input."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from harness.data.blob import Blob, on_disk
from harness.errors import HarnessError
from harness.model.tools import Function, Program, Tool, ValidatorOfGroups
from harness.tools.calls import Complaint, ToolCall, last_words, on_input
from harness.tools.toolset import Toolset

ICPC_ACCEPTS, ICPC_REJECTS = 42, 43
_ACCEPTING_EXITS = {"icpc": (ICPC_ACCEPTS,), "testlib": (0,), "either": (0, ICPC_ACCEPTS)}
_LINE = re.compile(r"\(stdin, line (\d+)\)|^line (\d+):")


_LOG = "overview.log"
_TAKES_OPTIONS = re.compile(rb"registerValidation\s*\(\s*\w+\s*,")


class ValidatorFailed(HarnessError):
    """It has passed a limit or could not be started, and so has said nothing about an input."""


class Validation(NamedTuple):
    complaint: Complaint | None
    # For each name that was read: whether it had its least value, and whether its greatest.
    bounds_reached: Mapping[str, Sequence[bool]] = {}


async def validate(
    toolset: Toolset,
    name: str,
    data: Blob,
    validators: Sequence[Tool] | None = None,
    files: Mapping[str, Blob] | None = None,
) -> Validation:
    """Ask each validator in turn, until one complains. By default they are the problem's."""
    reached: dict[str, Sequence[bool]] = {}
    for validator in toolset.problem.validators if validators is None else validators:
        if isinstance(validator, Program):
            validation = await _ask_for_any_group(toolset, validator, name, data, files or {})
        else:
            validation = await _ask_function(toolset, validator, name, data)
        if validation.complaint:
            return validation
        reached.update(validation.bounds_reached)
    return Validation(None, reached)


async def complaint_about(toolset: Toolset, name: str, data: Blob) -> Complaint | None:
    return (await validate(toolset, name, data)).complaint


async def _ask_function(toolset: Toolset, validator: Function, name: str, data: Blob) -> Validation:
    result = await toolset.call(ToolCall(validator, "validator", data, cached=True))
    if result.complaint:
        return Validation(result.complaint)
    return Validation(None, result.require_on(name))


async def _ask_for_any_group(
    toolset: Toolset, validator: Program, name: str, data: Blob, files: Mapping[str, Blob]
) -> Validation:
    first = await _ask_program(toolset, validator, name, data, files)
    if first.complaint and isinstance(validator, ValidatorOfGroups):
        for arguments in validator.other_arguments:
            of_the_group = replace(validator, arguments=arguments)
            other = await _ask_program(toolset, of_the_group, name, data, files)
            if other.complaint is None:
                return other
    return first


async def _ask_program(
    toolset: Toolset, validator: Program, name: str, data: Blob, files: Mapping[str, Blob]
) -> Validation:
    path = Path(validator.path)
    # One that is a folder runs among its own files.
    own = {
        file.relative_to(path).as_posix(): on_disk(file)
        for file in path.rglob("*")
        if file.is_file()
    }
    is_testlib = validator.style == "testlib" and not path.is_dir()
    has_log = is_testlib and (await toolset.build(validator, "validator")).mentions(_TAKES_OPTIONS)
    call = ToolCall(
        validator,
        "validator",
        data,
        arguments=("--testOverviewLogFileName", _LOG) if has_log else (),
        may_write=_LOG if has_log else "",
        files={**own, **files},
        good_exits=_ACCEPTING_EXITS[validator.style],
        cached=True,
    )
    result = await toolset.call(call)
    run = result.run
    if run is None or result.value is not None:
        return Validation(None, _bounds_in_log(bytes(result.value)) if has_log else {})
    if run.stopped or run.error:
        raise ValidatorFailed(str(result.error(on_input(name, data))))
    said = last_words(run.stdout[-300:] + run.stderr)
    match = _LINE.search(said)
    line = int(match[1] or match[2]) if match else 0
    return Validation(Complaint(line, f"{path.name} {run.ending}. {said}".strip()))


def _bounds_in_log(log: bytes) -> dict[str, Sequence[bool]]:
    """Read testlib's overview of a test. A name is followed by its bounds, where they are known."""
    text = log.decode(errors="replace")
    stated = {
        name: f" ({low} to {high})"
        for name, low, high in re.findall(
            r'(?m)^constant-bounds "(.*)": ([^?\s]+) ([^?\s]+)$', text
        )
    }
    return {
        name + stated.get(name, ""): ("min-value-hit" in hits, "max-value-hit" in hits)
        for name, hits in re.findall(r'(?m)^"(.*)":(.*)$', text)
    }
