"""What the loader of a package learns from its generators.yaml, without running anything."""

from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

from harness.data.text import counted, first_few
from harness.errors import UsageError
from harness.formats.bapc.listing import read_listing
from harness.formats.bapc.programs import ListedPrograms
from harness.formats.bapc.rules import GENERATORS_FILE, JUDGED_FOLDERS, top_folder
from harness.model.inputs import LoadedFamily


class Description:
    """`present` names the cases that data/ holds. Raises UsageError if the file is broken."""

    def __init__(self, root: Path, present: Collection[str]) -> None:
        self._root = root
        self._listing = listing = read_listing(root)
        self.group_files = listing.group_files
        rules = {rule.name: rule for rule in listing.cases}
        rules |= {name: rules[origin] for name, origin in listing.links.items()}
        self._lacking = []
        for name, rule in rules.items():
            has_an_input = rule.command or rule.copy or ".in" in rule.texts
            if has_an_input and top_folder(name) in JUDGED_FOLDERS and name not in present:
                self._lacking.append(name)
        # Samples and cases that were written by hand are often committed, and prove nothing.
        by_hand = {name for name, rule in rules.items() if rule.command is None}
        secret = {name for name in present if top_folder(name) == "secret"}
        self.was_never_run = bool(self._lacking) and secret <= by_hand

    @property
    def warnings(self) -> list[str]:
        if self.was_never_run or not self._lacking:
            return []
        lacking = f"{counted(len(self._lacking), 'case')} of {GENERATORS_FILE}"
        return [f"data/ lacks {lacking} ({first_few(self._lacking)}): run `harness gen`"]

    def families(self, new_folder: Callable[[], Path]) -> tuple[LoadedFamily, ...]:
        """There are none if one cannot be found, which is for `gen` to report."""
        with suppress(UsageError):
            return ListedPrograms(self._root, self._listing, new_folder).seeded_families()
        return ()
