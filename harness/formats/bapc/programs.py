"""The programs that a generators.yaml names, with the package's constants filled in."""

import shutil
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from harness.errors import UsageError
from harness.formats.bapc.rules import GENERATORS_FILE, STEM, CaseRule, Command, Listing
from harness.formats.icpc.constants import Constants
from harness.formats.icpc.settings import Settings
from harness.model.inputs import LoadedFamily
from harness.model.tools import Program
from harness.programs.languages import of_extension


class ListedPrograms:
    def __init__(self, root: Path, listing: Listing, new_folder: Callable[[], Path]) -> None:
        self._root = root
        self._listing = listing
        self._new_folder = new_folder
        # The generators of the table, by name.
        self._gathered: dict[str, Path] = {}

    @cached_property
    def _filled_root(self) -> Path:
        constants = Constants(Settings.read(self._root / "problem.yaml"))
        return constants.filled_copy(self._root, ("generators", "submissions"), self._new_folder)

    def at(self, name: str) -> Path:
        """Return the file or folder that has this path below the package's root."""
        for path in (self._filled_root / name, self._root / name):
            if path.exists():
                return path
        raise UsageError(f"{self._root / GENERATORS_FILE} names {name}, which does not exist")

    def generator(self, command: Command) -> Program:
        name = command.generator
        if name not in self._listing.sources:
            return Program(self.at(f"generators/{name}"), arguments=command.arguments)
        if name not in self._gathered:
            self._gathered[name] = self._gather(self._listing.sources[name])
        return Program(self._gathered[name], arguments=command.arguments)

    def _gather(self, names: tuple[str, ...]) -> Path:
        """Put a generator's files side by side. A script starts at the first of them."""
        folder = self._new_folder()
        for name in names:
            path = self.at(f"generators/{name}")
            if not path.is_file() or (folder / path.name).exists():
                rule = "a generator of the table consists of files with different names"
                raise UsageError(f"{self._root / GENERATORS_FILE}: cannot use {name}, as {rule}")
            shutil.copy(path, folder)
        first = folder / Path(names[0]).name
        language = of_extension(first.suffix)
        is_script = language is not None and language.interpreted
        return first if is_script or len(names) == 1 else folder

    def seeded_families(self) -> tuple[LoadedFamily, ...]:
        """Return one for each different command with a seed. It is named for its first case."""
        families: dict[Program, LoadedFamily] = {}
        for rule in self._listing.cases:
            command = rule.command
            if command is None or not command.is_seeded or not self._uses_its_input(rule):
                continue
            program = self.generator(command)
            line = " ".join((command.generator, *command.arguments))
            family = LoadedFamily(rule.name, program, purpose=line, optional_file=f"{STEM}.in")
            families.setdefault(program, family)
        return tuple(families.values())

    def _uses_its_input(self, rule: CaseRule) -> bool:
        """Whether solutions are judged on what the case's generator makes."""
        is_copied = rule.copy and (self._root / "generators" / f"{rule.copy}.in").is_file()
        return rule.is_judged and not is_copied and ".in" not in rule.texts
