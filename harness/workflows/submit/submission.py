"""What a user has named to be judged, and building it."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from harness.errors import UsageError
from harness.judging.reruns import is_killed_by_a_signal, with_faulty_line
from harness.judging.trial import Trial
from harness.model.events import Reads, Steps
from harness.model.results import CaseResult
from harness.process.workspace import BuildArea
from harness.programs import languages
from harness.programs.build import BuildRequest
from harness.programs.failure import FailedBuild
from harness.programs.languages import Language, Tuning
from harness.programs.runnable import Runnable, command_words, in_place
from harness.programs.source import read_source
from harness.tools.toolset import Toolset


class Submission(NamedTuple):
    """The path of a solution; or a command line; or a name for its `source` or its `files`."""

    name: str
    language: str | Language | None = None
    is_command: bool = False
    source: bytes | None = None
    # The entry point comes first.
    files: tuple[Path, ...] = ()
    # Where it is built, if it is to see nothing of the other solutions.
    area: BuildArea | None = None
    # What it is to find in its folder, by name.
    data: Mapping[str, bytes] = {}


async def build_all(
    toolset: Toolset, submissions: Sequence[Submission], others: Collection[Path] = ()
) -> list[Runnable | FailedBuild]:
    """Build submissions side by side. `others` are solutions that are being judged too."""
    runner = toolset.runner
    rivals = {*others, *(Path(submission.name).absolute() for submission in submissions)}

    async def build_one(submission: Submission) -> Runnable | FailedBuild:
        built = await _build(toolset, submission, runner.options.tuning, rivals)
        if isinstance(built, Runnable):
            runner.emit(Reads(tuple(built.files)))
            _warn_about(toolset, submission, built)
        runner.emit(Steps())
        return built

    return await runner.executor.gather(map(build_one, submissions))


def _warn_about(toolset: Toolset, submission: Submission, built: Runnable) -> None:
    runner = toolset.runner
    is_compiled = built.build_key and built.language and not built.language.interpreted
    if runner.options.tuning.flags and not is_compiled and not submission.area:
        runner.warn(f"--flags does nothing for {built.name}, which is not compiled here")
    if toolset.problem.code.adds_code and not built.build_key:
        runner.warn(f"{built.name} is not built here, so it runs without a grader or a driver")
    if toolset.problem.code.languages and not built.build_key:
        allowed = ", ".join(toolset.problem.code.languages)
        runner.warn(f"this problem allows only {allowed}, and {built.name} may be in any language")


def _language(submission: Submission) -> Language | None:
    given = submission.language or None
    return languages.named(given) if isinstance(given, str) else given


def _files(toolset: Toolset, submission: Submission) -> tuple[Path, ...]:
    if submission.source is None:
        return submission.files
    language = _language(submission)
    if language is None:
        raise UsageError("a solution on standard input needs --lang")
    suffix = language.extensions[0] if language.extensions else ""
    path = toolset.runner.workspace.readable_folder() / f"solution{suffix}"
    path.write_bytes(submission.source)
    return (path,)


def locate(toolset: Toolset, submission: Submission) -> tuple[Language | None, list[Path]]:
    """Return its language, unless it is an executable, and its source files. Nothing is built."""
    language = _language(submission)
    source = read_source(submission.name, language, files=_files(toolset, submission))
    if source is None:
        return language, [Path(submission.name)]
    return source.language, [file.path for file in source.files]


async def _build(
    toolset: Toolset, submission: Submission, tuning: Tuning, rivals: Collection[Path] = ()
) -> Runnable | FailedBuild:
    name = submission.name
    language = _language(submission)
    if submission.is_command:
        return in_place(
            name, command_words(name), language, toolset.runner.workspace.readable_folder
        )
    builder = toolset.isolation.builder
    if submission.area:
        row = None
        # The build says so if it cannot be read.
        with suppress(UsageError, OSError):
            row, _ = locate(toolset, submission)
        builder = await toolset.isolation.private_builder(
            submission.area, row and tuning.apply(row)
        )
    request = BuildRequest(
        name,
        language,
        _files(toolset, submission),
        tune=tuning.apply,
        rivals=rivals,
        rules=toolset.problem.code,
    )
    built = await builder.build(request)
    if submission.data and isinstance(built, Runnable):
        return replace(built, data=submission.data, local_file=None)
    return built


async def diagnosed(
    toolset: Toolset, submission: Submission, built: Runnable | FailedBuild, result: CaseResult
) -> CaseResult:
    """Add to the crash of a C or C++ program the line at which a build with checks stops."""
    trial = await with_checks(toolset, submission, built) if is_killed_by_a_signal(result) else None
    return with_faulty_line(result, await trial.judge(result.case)) if trial else result


async def with_checks(
    toolset: Toolset, submission: Submission, built: Runnable | FailedBuild
) -> Trial | None:
    """Build a C or C++ program anew with sanitizers, unless it has them."""
    row = built.language if isinstance(built, Runnable) else None
    if not (row and row.has_sanitizers and "-g" not in row.flags):
        return None
    tuning = toolset.runner.options.tuning._replace(checked=True)
    checked = await _build(toolset, submission, tuning)
    if isinstance(checked, FailedBuild) or checked.language in (row, None):
        return None
    assert checked.language is not None
    return Trial(toolset, checked, checked.language.allow(toolset.problem.limits))
