"""The files that one case of a generators.yaml brings: generated, copied, or written out there."""

import os
import shutil
from pathlib import Path

from harness.data.blob import Blob, chunks, digest
from harness.errors import UsageError
from harness.formats.bapc.files import Content, Link
from harness.formats.bapc.programs import ListedPrograms
from harness.formats.bapc.rules import SEED_COUNT, STEM, SUFFIXES, CaseRule, Command
from harness.formats.cases.discover import case_file
from harness.model.inputs import Seed
from harness.model.tools import Program
from harness.programs.build import BuildRequest
from harness.programs.languages import named
from harness.programs.runnable import Runnable
from harness.tools.calls import ToolCall
from harness.tools.generation import with_arguments, with_seed
from harness.tools.toolset import Toolset


async def files_of(
    toolset: Toolset, programs: ListedPrograms, rule: CaseRule
) -> dict[str, Content]:
    """Return them by their suffixes."""
    files: dict[str, Content] = {}
    if rule.command:
        generator = programs.generator(rule.command)
        files.update(await _generated(toolset, generator, rule.command, rule.name))
    if rule.copy:
        files.update(_copied(toolset, toolset.problem.root / "generators" / rule.copy, rule.name))
    files.update(rule.texts)
    for suffix, target in rule.links.items():
        files[suffix] = Link(rule.name + target)
    return files


def _copied(toolset: Toolset, stem: Path, name: str) -> dict[str, Content]:
    files: dict[str, Content] = {}
    siblings = {stem.name + suffix: suffix for suffix in SUFFIXES}
    for sibling, suffix in siblings.items():
        path = stem.parent / sibling
        target = os.readlink(path) if path.is_symlink() else ""
        if target in siblings and suffix not in (".in", ".ans"):
            files[suffix] = Link(name + siblings[target])
        elif path.is_file():
            # It may lie in data/, where it is about to be moved.
            files[suffix] = toolset.runner.store.keep(chunks(case_file(str(path))))
    if not files:
        raise UsageError(f"{name} is to be a copy of {stem}.in, which does not exist")
    return files


async def _generated(
    toolset: Toolset, generator: Program, command: Command, name: str
) -> dict[str, Blob]:
    build = await _build(toolset, generator)
    key = await toolset.cache_key(ToolCall(generator, "generator"))
    key = key and digest(key, command, build.language and build.language.name)
    files = _recalled(toolset, key) if key else None
    if files is None:
        files = await _run(toolset, generator, build, command, name)
        if key:
            for suffix, content in files.items():
                toolset.keep(digest(key, suffix), content, [])
            toolset.keep(key, " ".join(files).encode(), [])
    return files


def _recalled(toolset: Toolset, key: str) -> dict[str, Blob] | None:
    suffixes = toolset.recall(key)
    if suffixes is None:
        return None
    files = {}
    for suffix in bytes(suffixes).decode().split():
        content = toolset.recall(digest(key, suffix))
        if content is None:
            return None
        files[suffix] = content
    return files


async def _build(toolset: Toolset, generator: Program) -> Runnable:
    """BAPCtools runs Python with PyPy if it can, and there a set has another order."""
    usual = await toolset.build(generator, "generator")
    is_python = usual.language is not None and usual.language.name == "python"
    if not is_python or shutil.which("pypy3") is None:
        return usual
    request = BuildRequest(str(generator.path), named("pypy"))
    builder = toolset.isolation.builder
    once = toolset.runner.executor.loop.once
    built = await once((builder, "pypy", generator.path), lambda: builder.build(request))
    if isinstance(built, Runnable):
        return built
    toolset.runner.warn(f"PyPy cannot run {generator.path}, so BAPCtools cannot. CPython does")
    return usual


async def _run(
    toolset: Toolset, generator: Program, build: Runnable, command: Command, name: str
) -> dict[str, Blob]:
    """A generator that fails gets the next seed, unless it has passed a limit."""
    collect = [STEM + suffix for suffix in SUFFIXES]
    for attempt in range(command.tries):
        program = with_seed(generator, Seed(number=(command.seed + attempt) % SEED_COUNT))
        result = await toolset.call(ToolCall(program, "generator", collect=collect, build=build))
        assert result.run is not None
        files = {file.removeprefix(STEM): content for file, content in result.run.files.items()}
        if result.value is not None and ".in" in files:
            return files
        if result.value:
            return files | {".in": result.value}
        if result.was_stopped:
            break
    about = f"for {name}, {with_arguments(program)}"
    result.require(about)
    raise generator.blame(f"the generator printed nothing and wrote no {STEM}.in {about}")
