"""One entry of a generators.yaml that stands for a case, or with `count` for several."""

import hashlib
import re
import shlex
from collections.abc import Callable
from typing import NamedTuple

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from harness.data.text import did_you_mean
from harness.formats.bapc.document import Document, Table, as_file, is_empty
from harness.formats.bapc.rules import (
    OLD_SUFFIXES,
    SEED,
    SEED_COUNT,
    SHOWN_SUFFIXES,
    STEM,
    TEXT_SUFFIXES,
    CaseRule,
    Command,
    Solution,
)

INHERITED_KEYS = ("solution", "random_salt", "retries", "visualizer")
_FILE_KEYS = tuple(suffix[1:] for suffix in (*TEXT_SUFFIXES, *OLD_SUFFIXES))
CASE_KEYS = ("generate", "copy", "count", "match", *_FILE_KEYS)
_MAX_COUNT = 100
_RANGE = re.compile(r"(-?[0-9]{1,100})\.\.=(-?[0-9]{1,100})")


class Inherited(NamedTuple):
    """What a case takes from the groups around it, unless it says otherwise."""

    solution: Solution | None = None
    salt: str = ""
    tries: int = 1

    def under(self, document: Document, table: Table) -> "Inherited":
        solution, salt, tries = self
        if "solution" in table:
            solution = _solution(document, table["solution"])
        if "random_salt" in table and not is_empty(table["random_salt"]):
            salt = document.strict_text(table["random_salt"], "random_salt")
        if "retries" in table:
            tries = document.integer(table["retries"], "retries")
            if tries < 1:
                raise document.error(table["retries"], "retries must be 1 or more")
        return Inherited(solution, salt, tries)


def _solution(document: Document, node: Node) -> Solution:
    if is_empty(node):
        return Solution(None)
    words = _words(document, node, document.text(node, "solution"))
    if len(words) != 1 or not words[0].startswith("/"):
        example = "/submissions/accepted/sol.py"
        raise document.error(node, f"solution must be a path such as {example}, and no more")
    return Solution(words[0].lstrip("/"))


def _words(document: Document, node: Node, line: str) -> list[str]:
    try:
        return shlex.split(line)
    except ValueError as error:
        raise document.error(node, f"the command cannot be split into words: {error}") from None


def is_case(document: Document, node: Node) -> bool:
    """Whether an entry is a case, and not a group."""
    if isinstance(node, ScalarNode):
        return True
    return not document.table(node, "a case or a group").keys().isdisjoint(CASE_KEYS)


class CaseEntry:
    def __init__(self, document: Document, node: Node) -> None:
        self._document = document
        self._node = node
        self._table = self._as_a_table()
        known = (*CASE_KEYS, *INHERITED_KEYS)
        for key, value in self._table.items():
            if key not in known:
                raise document.error(value, f"a case has no key {key}{did_you_mean(key, known)}")
        # The values of {count}, one for each case.
        self.counts = self._counts(self._table["count"]) if self._has("count") else [1]

    def _has(self, key: str) -> bool:
        return key in self._table and not is_empty(self._table[key])

    def _as_a_table(self) -> Table:
        node = self._node
        if is_empty(node):
            raise self._document.error(node, "this case is empty: give it generate, copy or in")
        if not isinstance(node, ScalarNode):
            return self._document.table(node, "a case")
        if node.value.endswith(".in"):
            stem = node.value.removesuffix(".in")
            return {"copy": ScalarNode(node.tag, stem, node.start_mark, node.end_mark)}
        return {"generate": node}

    def _counts(self, node: Node) -> list[int]:
        document = self._document
        if isinstance(node, SequenceNode):
            counts = [document.integer(item, "an item of count") for item in node.value]
        else:
            ends = _RANGE.fullmatch(document.text(node, "count"))
            first, last = map(int, ends.groups()) if ends else (1, document.integer(node, "count"))
            counts = list(range(first, last + 1)[: _MAX_COUNT + 1])
        if not 1 <= len(counts) <= _MAX_COUNT or len(set(counts)) < len(counts):
            raise document.error(node, f"count must give 1 to {_MAX_COUNT} different numbers")
        return counts

    def name_ending(self, count: int) -> str:
        """Only numbers that leave no gap are padded to one width."""
        if not self._has("count"):
            return ""
        has_gaps = max(self.counts) - min(self.counts) >= len(self.counts)
        width = 1 if has_gaps else max(len(str(other)) for other in self.counts)
        return f"-{count:0{width}}"

    @property
    def are_all_equal(self) -> bool:
        """Whether `count` only repeats one case."""
        line = self._text("generate") or ""
        return "{count}" not in line and not SEED.search(line)

    def rule(
        self, name: str, count: int, inherited: Inherited, fill: Callable[[bytes], bytes]
    ) -> CaseRule:
        """Return one of its cases. `fill` puts in the package's constants."""
        inherited = inherited.under(self._document, self._table)
        command = self._command(count, inherited, fill)
        texts, links = self._files()
        return CaseRule(
            name, command, self._text("copy"), texts, links, self._patterns(), inherited.solution
        )

    def _text(self, key: str) -> str | None:
        return self._document.text(self._table[key], key) if self._has(key) else None

    def _command(
        self, count: int, inherited: Inherited, fill: Callable[[bytes], bytes]
    ) -> Command | None:
        line = self._text("generate")
        if line is None:
            return None
        document = self._document
        node = self._table["generate"]
        line = fill(line.encode()).decode()
        if self._has("count"):
            line = line.replace("{count}", str(count))
        elif "{count}" in line:
            raise document.error(node, "the command has {count}, but the case has no count")
        if len(SEED.findall(line)) > 1:
            raise document.error(node, "a command can have {seed} only once")
        words = _words(document, node, line)
        if not words or words[0].startswith("/"):
            raise document.error(node, "a command must begin with a path below generators/")
        arguments = tuple(SEED.sub("{seed}", word).replace("{name}", STEM) for word in words[1:])
        return Command(words[0], arguments, _seed(line, inherited.salt, count), inherited.tries)

    def _files(self) -> tuple[dict[str, bytes], dict[str, str]]:
        texts = {}
        links = {}
        for key in filter(self._has, _FILE_KEYS):
            node = self._table[key]
            suffix = f".{key}"
            if isinstance(node, MappingNode) and suffix == ".yaml":
                texts[suffix] = as_file(node)
            elif isinstance(node, MappingNode) and suffix in SHOWN_SUFFIXES:
                links[suffix] = self._link(node)
            else:
                text = self._document.text(node, key)
                is_complete = not text or text.endswith("\n")
                texts[suffix] = (text if is_complete else text + "\n").encode()
        return texts, links

    def _link(self, node: Node) -> str:
        table = self._document.table(node, "a link")
        if list(table) != ["link"]:
            raise self._document.error(node, "this must be text, or a link such as {link: in}")
        return "." + self._document.text(table["link"], "link")

    def _patterns(self) -> dict[str, tuple[str, ...]]:
        if not self._has("match"):
            return {}
        document = self._document
        node = self._table["match"]
        table = document.table(node, "match") if isinstance(node, MappingNode) else {"in": node}
        patterns = {}
        for key, listed in table.items():
            if key not in ("in", "ans"):
                raise document.error(listed, f"match has the keys in and ans, and no {key}")
            patterns[f".{key}"] = document.texts(listed, "a pattern")
            for pattern in patterns[f".{key}"]:
                try:
                    re.compile(pattern)
                except re.error as error:
                    raise document.error(listed, f"{pattern!r} is no pattern: {error}") from None
        return patterns


def _seed(line: str, salt: str, count: int) -> int:
    """Hash the command as it was typed, so that even the spaces in it count."""
    turn = "" if count == 1 else f":{count - 1}"
    digest = hashlib.sha512((salt + turn + line.strip()).encode()).digest()
    return int.from_bytes(digest) % SEED_COUNT
