"""Reading a generators.yaml: its groups, the numbers in the names, and what is included where."""

import posixpath
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from yaml import Node, SequenceNode

from harness.data.documents import read_settings
from harness.data.text import did_you_mean
from harness.formats.bapc.document import Document, Table, as_file, is_empty
from harness.formats.bapc.entries import CASE_KEYS, INHERITED_KEYS, CaseEntry, Inherited, is_case
from harness.formats.bapc.rules import GENERATORS_FILE, Listing
from harness.formats.icpc.constants import Constants
from harness.formats.icpc.groups import GROUP_FILES
from harness.formats.icpc.settings import Settings, reading
from harness.formats.icpc.slips import is_allowed_name

# Cases are numbered through all of these, in this order. Older versions had the plurals.
_TOP_FOLDERS = (
    *("sample", "secret", "invalid_output", "invalid_outputs", "invalid_answer", "invalid_answers"),
    *("invalid_input", "invalid_inputs", "valid_output", "valid_outputs"),
    *("testing_tool_test", "fuzz"),
)
_GROUP_KEYS = ("data", "include", "type", *GROUP_FILES, *INHERITED_KEYS)
_ROOT_KEYS = (*_GROUP_KEYS, "generators", "version", "parallel", "gitignore_generated")


def read_listing(root: Path) -> Listing:
    path = root / GENERATORS_FILE
    with reading(path):
        text = read_settings(path).decode()
    return ListingReader(root, text).listing


class _Child(NamedTuple):
    key: str
    node: Node
    is_numbered: bool


class ListingReader:
    """Reads the text of the generators.yaml of the package at `root`."""

    def __init__(self, root: Path, text: str) -> None:
        self.document = document = Document(root / GENERATORS_FILE, text)
        self.listing = Listing([], {}, {}, {}, [])
        # The node of each group, by its name.
        self.groups: dict[str, Node] = {}
        self._fill = Constants(Settings.read(root / "problem.yaml")).fill
        # For each case so far: the case that holds its files, which may be itself.
        self._origins: dict[str, str] = {}
        # For each key so far: the cases and the groups that have it.
        self._names_by_key: defaultdict[str, list[str]] = defaultdict(list)
        self._last_number = 0
        if document.root is None:
            return
        table = document.table(document.root, "the file")
        for name, files in document.table(table.get("generators"), "generators").items():
            self.listing.sources[name] = document.texts(files, "a generator's file")
            if not self.listing.sources[name]:
                raise document.error(files, f"the generator {name} has no files")
        self._numbered_cases = self._count_numbered(table)
        self._read_group("", document.root, Inherited())

    def _children(self, group: Table) -> list[_Child]:
        """A list is numbered, and keeps its order. A table goes by the alphabet."""
        document = self.document
        data = group.get("data")
        if not isinstance(data, SequenceNode):
            table = document.table(data, "data")
            return [_Child(key, table[key], False) for key in sorted(table)]
        children = []
        for item in data.value:
            table = document.table(item, "an item of data")
            if len(table) != 1:
                cure = "indent what belongs to it further"
                raise document.error(item, f"an item of data must have exactly one key: {cure}")
            [(key, node)] = table.items()
            children.append(_Child(key, node, True))
        return children

    def _top_folders(self, root: Table) -> list[_Child]:
        children = self._children(root)
        for key, node, is_numbered in children:
            if is_numbered:
                raise self.document.error(node, "the outermost data must be a table, not a list")
            if key not in _TOP_FOLDERS:
                guess = did_you_mean(key, _TOP_FOLDERS)
                raise self.document.error(node, f"data/ can have no folder {key}{guess}")
            if is_case(self.document, node):
                raise self.document.error(node, f"{key} must be a group, with a key data")
        return sorted(children, key=lambda child: _TOP_FOLDERS.index(child.key))

    def _count_numbered(self, group: Table) -> int:
        total = 0
        for child in self._children(group):
            if not is_case(self.document, child.node):
                total += self._count_numbered(self.document.table(child.node, "a group"))
            elif child.is_numbered:
                total += len(CaseEntry(self.document, child.node).counts)
        return total

    def _read_group(self, name: str, node: Node, inherited: Inherited) -> None:
        document = self.document
        table = document.table(node, "a group")
        self.groups[name] = node
        self._look_over_keys(table, _GROUP_KEYS if name else _ROOT_KEYS)
        inherited = inherited.under(document, table)
        for file in GROUP_FILES:
            if document.table(table.get(file), file):
                self.listing.group_files[posixpath.join(name, file)] = as_file(table[file])
        # Only what comes before the group can be included in it.
        includes = document.items(table.get("include"))
        included = [(item, self._included_by(item, name)) for item in includes]
        self._read_children(
            name, self._children(table) if name else self._top_folders(table), inherited
        )
        for item, origins in included:
            for origin in origins:
                self._include(item, name, origin)

    def _look_over_keys(self, table: Table, known: tuple[str, ...]) -> None:
        """The format leaves a group's other keys to other tools. A likely slip is refused."""
        warn = self.listing.warnings.append
        for key, value in table.items():
            if key == "visualizer" and not is_empty(value):
                warn(self.document.about(value, "the visualizer is not run"))
            if key in known:
                continue
            guess = did_you_mean(key, (*known, *CASE_KEYS))
            if guess:
                raise self.document.error(value, f"a group has no key {key}{guess}")
            warn(self.document.about(value, f"the unknown key {key} is ignored"))

    def _read_children(self, group: str, children: list[_Child], inherited: Inherited) -> None:
        group_count = sum(not is_case(self.document, child.node) for child in children)
        group_number = 0
        for child in children:
            if is_case(self.document, child.node):
                self._read_cases(group, child, inherited)
                continue
            group_number += 1
            own_name = _own_name(child, group_number, group_count)
            self._read_group(self._new_name(group, own_name, child), child.node, inherited)

    def _read_cases(self, group: str, child: _Child, inherited: Inherited) -> None:
        entry = CaseEntry(self.document, child.node)
        first = None
        for count in entry.counts:
            if child.is_numbered:
                self._last_number += 1
            own_name = _own_name(child, self._last_number, self._numbered_cases)
            name = self._new_name(group, own_name + entry.name_ending(count), child)
            if first and entry.are_all_equal:
                self.listing.links[name] = first
            else:
                self.listing.cases.append(entry.rule(name, count, inherited, self._fill))
            self._origins[name] = name
            first = first or name

    def _new_name(self, group: str, own_name: str, child: _Child) -> str:
        name = posixpath.join(group, own_name)
        is_reserved = own_name.endswith(".in") or f"{own_name}.yaml" in GROUP_FILES
        if is_reserved or not is_allowed_name(own_name):
            raise self.document.error(child.node, f"no case or group can be named {own_name!r}")
        if name in self._origins or name in self.groups:
            raise self.document.error(child.node, f"two entries are named {name}")
        self._names_by_key[child.key].append(name)
        return name

    def _included_by(self, item: Node, group: str) -> list[str]:
        """List the cases that one item of a group's `include` stands for."""
        key = self.document.text(item, "an item of include")
        names = self._names_by_key[key]
        if len(names) != 1:
            how_many = "more than one" if names else "no"
            raise self.document.error(item, f"{how_many} earlier case or group has the key {key}")
        [name] = names
        if _is_within(group, name):
            raise self.document.error(item, f"{group} cannot include {key}, which it is part of")
        return [origin for case, origin in self._origins.items() if _is_within(case, name)]

    def _include(self, item: Node, group: str, origin: str) -> None:
        name = posixpath.join(group, posixpath.basename(origin))
        if self._origins.setdefault(name, origin) != origin:
            raise self.document.error(item, f"{origin} cannot be included, as there is a {name}")
        self.listing.links[name] = self.listing.links.get(origin, origin)


def _own_name(child: _Child, number: int, last_number: int) -> str:
    if not child.is_numbered:
        return child.key
    padded = str(number).zfill(len(str(last_number)))
    return f"{padded}-{child.key}" if child.key else padded


def _is_within(name: str, other: str) -> bool:
    return name == other or name.startswith(f"{other}/")
