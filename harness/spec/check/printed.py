"""Reading what a solution has printed, token by token."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cache
from string import ascii_letters
from typing import Any, NoReturn

from harness.authoring.reader import InvalidInput
from harness.spec.check.gathered import Gathered, shown
from harness.spec.check.scanner import Scanner, wanted
from harness.spec.check.table import Column
from harness.spec.check.validator import holds
from harness.spec.syntax.description import (
    ANY_OTHER,
    Condition,
    Level,
    Line,
    List,
    OneOf,
    Output,
    Token,
    Variable,
    read_in,
)
from harness.spec.syntax.rules import PATTERN_PART, pattern_of

MAX_TOKENS = 10**7
# An output may be huge and wrong from its first token, so it is split a piece at a time.
_PIECE_BYTES = 1 << 18
_FAR = 10**40
_SPACE = re.compile(rb"\s")


class WrongOutput(InvalidInput):
    """Its `line` is the number of a token."""


class OutputScanner(Scanner):
    def __init__(self, gathered: Gathered, data: bytes, ignores_case: bool) -> None:
        super().__init__(gathered)
        self._data = data
        self._ignores_case = ignores_case
        # The tokens that have been split off, how many of those are read, and where the rest begin.
        self._ahead: list[str] = []
        self._used = 0
        self._offset = 0
        # For each `output:` so far: the number of its first token, and the test that it is in.
        self._starts: list[int] = []
        self._tests: list[tuple[Level, int] | None] = []
        self._plain_rules: dict[tuple[Variable, Level], list[Condition]] = {}

    def output(self, node: Output) -> None:
        self._starts.append(self.done + 1)
        outermost = node.level.path[1:2]
        self._tests.append((outermost[0], self.gathered.row[outermost[0]]) if outermost else None)
        self.block(node.body)

    def test_at(self, token: int) -> tuple[Level, int] | None:
        """Return the outermost repetition of the input, and its turn, for which a token is read."""
        place = bisect_right(self._starts, token) - 1
        return self._tests[place] if place >= 0 else None

    def require_end(self) -> None:
        for token in self._peek(1):
            self._starts.append(self.done + 1)
            self._tests.append(None)
            self._fail(f"the output should end, but goes on with {shown(token)}")

    def _fail(self, message: str) -> NoReturn:
        raise WrongOutput(self.done + 1, message)

    def _most_turns(self) -> int:
        return len(self._data)

    def _peek(self, count: int) -> list[str]:
        while len(self._ahead) - self._used < count and self._offset < len(self._data):
            space = _SPACE.search(self._data, self._offset + _PIECE_BYTES)
            end = space.end() if space else len(self._data)
            del self._ahead[: self._used]
            piece = self._data[self._offset : end]
            self._ahead += [token.decode(errors="replace") for token in piece.split()]
            self._used = 0
            self._offset = end
        return self._ahead[self._used : self._used + count]

    def _skip(self, count: int) -> None:
        self._used += count
        self.done += count

    def _is(self, token: str, word: str) -> bool:
        return token == word or (self._ignores_case and token.lower() == word.lower())

    def _is_past(self, until: str) -> bool:
        words = until.split()
        if not words:
            return not self._peek(1)
        tokens = self._peek(len(words))
        if not tokens:
            self._fail(f"expected {until!r}, but the output ended")
        if len(tokens) < len(words) or not all(map(self._is, tokens, words)):
            return False
        self._skip(len(words))
        return True

    def _kind(self, node: OneOf) -> Any:
        tokens = self._peek(1)
        for kind in node.alternatives:
            if tokens and self._is(tokens[0], str(kind)):
                self._require_one_meaning(node, tokens[0])
                return kind
        if ANY_OTHER not in node.alternatives:
            found = f"found {shown(tokens[0])}" if tokens else "the output ended"
            self._fail(f"expected {' or '.join(map(shown, node.alternatives))}, but {found}")
        return ANY_OTHER

    def _require_one_meaning(self, node: OneOf, token: str) -> None:
        """Where the rules say that a list may begin with -1, that cannot stand for no list too."""
        block = node.alternatives.get(ANY_OTHER)
        if block is None:
            return
        variables = read_in(block)
        if not (variables and variables[0].is_integer and re.fullmatch(r"-?[0-9]{1,18}", token)):
            return
        if len(variables) == 1 and variables[0].level is node.kind.level:
            # The token is all that there is, whichever it means.
            return
        first = variables[0]

        def allows(value: int) -> bool:
            return not self._broken_rule(first, node.kind.level, {first.name: value})

        if allows(int(token)) and not allows(-_FAR):
            cure = "rule that out, or read the tokens up to the end and tell the two apart in code"
            raise first.line.error(f"{first.name} may be {token}, which is an answer too: {cure}")

    def _count(self, level: Level) -> int:
        """A printed count is held to its rules first, so that no huge list is read in vain."""
        description = self.gathered.description
        for name in level.count.names:
            variable = description.variables.get(name)
            if variable and variable.is_printed and variable.is_integer:
                broken = self._broken_rule(variable, level.outer, {})
                if broken:
                    raise WrongOutput(self.done, broken)
        return super()._count(level)

    def _broken_rule(self, variable: Variable, level: Level, given: dict[str, int]) -> str | None:
        """Try the rules on a name that need only the single integers which are known by now."""
        if (variable, level) not in self._plain_rules:
            self._plain_rules[variable, level] = self._rules_on(variable, level)
        for test, rule in self._plain_rules[variable, level]:
            values = [
                given[name] if name in given else self.gathered.current(name) for name in test.names
            ]
            if None not in values and not holds(test.function, values):
                facts = (f"{name} is {shown(value)}" for name, value in zip(test.names, values))
                return f"{' and '.join(facts)}, which breaks the rule {rule}"
        return None

    def _rules_on(self, variable: Variable, level: Level) -> list[Condition]:
        description = self.gathered.description
        known = {variable.name}
        for name, other in description.variables.items():
            if other.is_integer and other.level.encloses(level):
                known.add(name)
        return [
            condition
            for condition in description.conditions
            if variable.name in condition.test.names and known.issuperset(condition.test.names)
        ]

    def _line(self, line: Line) -> None:
        gathered = self.gathered
        for item in line.items:
            count = self._count(item.variable.level) if isinstance(item, List) else 1
            if self.done + min(count, len(self._data)) > MAX_TOKENS:
                self._fail(f"the output has over {MAX_TOKENS:,} tokens, too many to check")
            taken = self._peek(count)
            if len(taken) < count:
                self._skip(len(taken))
                if isinstance(item, List) and taken:
                    name = item.variable.name
                    self._fail(f"expected {count} values of {name}, but found {len(taken)}")
                self._fail(f"expected {wanted(item)}, but the output ended")
            if isinstance(item, Token):
                if not self._is(taken[0], item.text):
                    self._fail(f"expected {wanted(item)}, but found {shown(taken[0])}")
            else:
                level = item.variable.level
                is_a_list = isinstance(item, List)
                row = gathered.add_rows(level, count) if is_a_list else gathered.row[level]
                words = self._as_spelled(item.variable, taken)
                gathered.keep(item.variable.name, row, words, self.done + 1, step=1)
            self._skip(count)

    def _as_spelled(self, variable: Variable, tokens: list[str]) -> Column:
        """Where letter case does not count, a word is taken as the rules spell it."""
        if not (self._ignores_case and variable.is_text):
            return tokens
        if variable.pattern:
            table = _to_its_case(pattern_of(variable.pattern))
            return [token.translate(table) for token in tokens]
        spellings = {word.lower(): word for word in variable.choices}
        return [
            token if token in variable.choices else spellings.get(token.lower(), token)
            for token in tokens
        ]


@cache
def _to_its_case(pattern: str) -> dict[int, str]:
    """Return how to change each letter that a pattern only has in the other case."""
    allowed = set()
    for part in PATTERN_PART.finditer(pattern):
        if part["count"] is None and part[0] not in "()|?*+":
            allowed.update(re.findall(part[0], ascii_letters))
    return {
        ord(letter.swapcase()): letter for letter in allowed if letter.swapcase() not in allowed
    }
