"""Making all that a generators.yaml lists: first the inputs, which are validated, then answers."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from harness.data.blob import Blob
from harness.data.files import visible
from harness.errors import HarnessError, UsageError
from harness.formats.bapc.files import Content, DataFiles, Link, bytes_of
from harness.formats.bapc.folder import DataFolder
from harness.formats.bapc.listing import read_listing
from harness.formats.bapc.programs import ListedPrograms
from harness.formats.bapc.rules import (
    GENERATORS_FILE,
    JUDGED_FOLDERS,
    OLD_SUFFIXES,
    SUFFIXES,
    CaseRule,
    top_folder,
)
from harness.formats.icpc.load import IcpcPackage
from harness.judging.answers import solve
from harness.model.events import Stage, Steps
from harness.model.tools import Program
from harness.programs.toolchain import UnsupportedError
from harness.tools.toolset import Caching, Toolset
from harness.tools.validation import validate
from harness.workflows.testset.bapc_inputs import files_of

_ANSWERED_FOLDERS = (*JUDGED_FOLDERS, "fuzz")
# What the cases in the other folders must bring themselves, besides an input.
_NEEDED = {
    "invalid_answer": (".ans",),
    "invalid_output": (".ans", ".out"),
    "valid_output": (".ans", ".out"),
}


@contextmanager
def package_with(toolset: Toolset, files: DataFiles) -> Iterator[IcpcPackage]:
    """Read the package as if these files had been written. They lie where no program sees them."""
    root = toolset.problem.root
    workspace = toolset.runner.workspace
    copy = workspace.hidden_folder() / "data"
    DataFolder(root, files).copy_as_after_gen(copy)
    try:
        yield IcpcPackage(root, workspace.readable_folder, copy)
    except UsageError as error:
        raise UsageError(str(error).replace(str(copy), str(root / "data"))) from None


class CaseMaker:
    def __init__(self, toolset: Toolset) -> None:
        if toolset.caching is Caching.OFF:
            toolset = replace(toolset, caching=Caching.ON)
        self._toolset = toolset
        self._runner = toolset.runner
        self._root = root = toolset.problem.root
        self._listing = read_listing(root)
        self._programs = ListedPrograms(root, self._listing, self._runner.workspace.readable_folder)
        self._files: dict[str, Content] = dict(self._listing.group_files)

    async def make_all(self) -> DataFiles:
        gather = self._runner.executor.gather
        rules = self._listing.cases
        for warning in self._listing.warnings:
            self._runner.warn(warning)
        self._runner.emit(Stage("inputs", len(rules)))
        await gather(map(self._add_own_files, rules))
        self._add_linked_cases()

        names = [*(rule.name for rule in rules), *self._listing.links]
        names = [name for name in names if f"{name}.in" in self._files]
        settings = {file: self._files[file] for file in self._files if file.endswith(".yaml")}
        with package_with(self._toolset, settings) as package:
            validators = {name: package.validators_of(name) for name in names}
            arguments = {name: package.arguments_of(name) for name in names}
        self._runner.emit(Stage("inputs validated", len(names)))
        await gather(self._validate(name, validators[name]) for name in names)

        with_inputs = [rule for rule in rules if rule.name in arguments]
        self._runner.emit(Stage("answers", len(with_inputs)))
        await gather(self._add_answer(rule, arguments[rule.name]) for rule in with_inputs)
        self._add_linked_cases()
        self._require_complete(names)
        for rule in rules:
            self._look_for_patterns(rule)
        return self._files

    def left_out(self) -> Iterator[str]:
        """Say what BAPCtools would have done besides."""
        if visible(self._root / "input_visualizer") or visible(self._root / "output_visualizer"):
            yield "No pictures were drawn: gen runs no visualizer"
        if not self._toolset.problem.protocol.is_batch:
            yield "No .interaction files were made: gen only writes those that are given"

    def _error(self, message: str) -> UsageError:
        return UsageError(f"{self._root / GENERATORS_FILE}: {message}")

    async def _add_own_files(self, rule: CaseRule) -> None:
        files = await files_of(self._toolset, self._programs, rule)
        is_only_shown = top_folder(rule.name) == "sample" and ".in.download" in files
        if ".in" not in files and not is_only_shown:
            raise self._error(f"{rule.name} has no input: give it generate, copy or in")
        for suffix, content in files.items():
            self._files[rule.name + suffix] = content
        self._runner.emit(Steps())

    def _add_linked_cases(self) -> None:
        """Link to each file that the original has so far."""
        for name, origin in self._listing.links.items():
            for suffix in (*SUFFIXES, *OLD_SUFFIXES):
                content = self._files.get(origin + suffix)
                if content is not None:
                    link = content if isinstance(content, Link) else Link(origin + suffix)
                    self._files[name + suffix] = link

    async def _validate(self, name: str, validators: tuple[Program, ...]) -> None:
        self._runner.emit(Steps())
        if _kind(name) == "testing_tool_test":
            return
        if not validators:
            self._runner.warn("there is no input validator")
        usable = [validator for validator in validators if await self._is_usable(validator)]
        data = bytes_of(self._files, f"{name}.in")
        complaint = (await validate(self._toolset, name, data, usable)).complaint
        place = self._root / GENERATORS_FILE
        if _kind(name) != "invalid_input":
            if complaint:
                raise HarnessError(f"{place}: an invalid input came from {name}{complaint}")
        elif validators and len(usable) == len(validators) and not complaint:
            raise HarnessError(f"{place}: {name} is meant to be invalid, but no validator says so")

    async def _is_usable(self, validator: Program) -> bool:
        try:
            await self._toolset.build(validator, "validator")
        except UnsupportedError as error:
            self._runner.warn(f"{Path(validator.path).name} was not run: {error.cause}")
            return False
        return True

    async def _add_answer(self, rule: CaseRule, arguments: tuple[str, ...]) -> None:
        file = f"{rule.name}.ans"
        if file not in self._files and _kind(rule.name) in _ANSWERED_FOLDERS:
            self._files[file] = await self._answer(rule, arguments)
        self._runner.emit(Steps())

    async def _answer(self, rule: CaseRule, arguments: tuple[str, ...]) -> Blob:
        if not self._toolset.problem.protocol.is_batch:
            return b""
        solution = Program(self._solution_of(rule), arguments=arguments)
        data = bytes_of(self._files, f"{rule.name}.in")
        return await solve(self._toolset, solution, "solution", rule.name, data)

    def _solution_of(self, rule: CaseRule) -> Path:
        if rule.solution and rule.solution.path:
            return self._programs.at(rule.solution.path)
        accepted = [known for known in self._toolset.problem.solutions if known.accepted]
        if rule.solution or not accepted:
            raise self._error(f"{rule.name} has no answer: give it ans, or a solution")
        first = accepted[0]
        self._runner.warn(f"{GENERATORS_FILE} names no solution, so {first.name} gives the answers")
        return first.path

    def _require_complete(self, names: list[str]) -> None:
        for name in names:
            needed = (".ans",) if _kind(name) in _ANSWERED_FOLDERS else _NEEDED.get(_kind(name), ())
            for suffix in needed:
                if name + suffix not in self._files:
                    raise self._error(f"{name} has no {suffix[1:]}, which a case there needs")
        for name, content in self._files.items():
            if not isinstance(content, Link):
                continue
            target = self._files.get(content.target)
            if target is None or isinstance(target, Link):
                raise self._error(f"{name} is a link to {content.target}, which is not a file")

    def _look_for_patterns(self, rule: CaseRule) -> None:
        for suffix, patterns in rule.patterns.items():
            file = rule.name + suffix
            if file not in self._files:
                raise self._error(f"there is no {file} for its match")
            text = bytes(bytes_of(self._files, file)).decode(errors="replace")
            for pattern in patterns:
                if not re.search(pattern, text, re.MULTILINE | re.DOTALL):
                    self._runner.warn(f"{file} has no match for {pattern!r}")


def _kind(name: str) -> str:
    """Return the folder of data/ that holds a case. Older versions had some in the plural."""
    return top_folder(name).removesuffix("s")
