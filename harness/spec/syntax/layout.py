"""Parsing the lines above `where`."""

from __future__ import annotations

import ast
import keyword
import re
from collections.abc import Mapping, Sequence
from typing import Any

from harness.spec.syntax import functions
from harness.spec.syntax.description import (
    Description,
    Level,
    Line,
    List,
    Node,
    OneOf,
    Repeat,
    Token,
    Value,
    Variable,
)
from harness.spec.syntax.expression import Expression, expression
from harness.spec.syntax.lowering import lower
from harness.spec.syntax.notation.reading import plain_value
from harness.spec.syntax.notation.vocabulary import Vocabulary
from harness.spec.syntax.source import SourceLine

MAX_NAMES, MAX_NESTING = 200, 8
# The word for an empty line.
BLANK = "blank"

_REPETITION = re.compile(
    r"(?P<count>[^']+?)\s+times(?P<one_of>\s+one\s+of)?(?:\s+until\s+(?P<until>[^:]+?))?\s*:"
    r"\s*(?P<line>.*)",
    re.IGNORECASE,
)
_ITEM = re.compile(
    r"""\s*(?:(?P<name>[^\W\d_]\w*)(?:\[(?P<count>[^\[\]]+)\])?"""
    r"""|(?P<number>-?\d+)|'(?P<single>[^'\s]+)'|"(?P<double>[^"\s]+)")(?=\s|$)"""
)
_FORMS = "a name, a list such as a[n], a token such as 1 or 'add', or `n times: …`"


class LayoutParser:
    """Fills in a description. `patterns` has the pattern of each name that is a text."""

    def __init__(self, description: Description, patterns: Mapping[str, SourceLine]) -> None:
        self._description = description
        self._variables = description.variables
        self._patterns = patterns

    def block(self, lines: Sequence[SourceLine], level: Level) -> tuple[Node, ...]:
        nodes = []
        start = 0
        while start < len(lines):
            head = lines[start]
            if head.indent != lines[0].indent:
                raise head.error("this line is not indented as those before it")
            end = start + 1
            while end < len(lines) and lines[end].indent > head.indent:
                end += 1
            nodes.append(self._node(head, lines[start + 1 : end], level))
            start = end
        return tuple(nodes)

    def _node(self, head: SourceLine, below: Sequence[SourceLine], level: Level) -> Node:
        match = _REPETITION.fullmatch(head.text)
        if match is None:
            line = Line(()) if head.text == BLANK else self._line(head, level)
            if below:
                raise below[0].error("only the lines under `COUNT times:` are indented")
            return line
        if not match["line"] and not below:
            raise head.error(
                "nothing is repeated: put a line after the colon, or indent some below"
            )
        until = match["until"]
        if until is not None:
            self._declare(match["count"], level, head).is_implied = True
            is_end = until.lower() in ("end", "eof", "the end")
            until = "" if is_end else " ".join(word.strip("'\"") for word in until.split())
        inner = self._level(match["count"], level, head)
        if match["one_of"]:
            if match["line"]:
                raise head.error("put each line of `one of` below it, indented")
            return Repeat(inner, (self._one_of(below, inner, head),), until)
        if match["line"]:
            return Repeat(
                inner, (self._node(head._replace(text=match["line"]), below, inner),), until
            )
        return Repeat(inner, self.block(below, inner), until)

    def _one_of(self, lines: Sequence[SourceLine], level: Level, head: SourceLine) -> OneOf:
        name = "kind"
        while name in self._variables:
            name += "2"
        kind = self._declare(name, level, head)
        kind.is_kind = True
        earlier = set(self._variables)
        firsts = [line.text.split()[0] for line in lines]
        are_numbers = all(re.fullmatch(r"0|-?[1-9]\d*", first) for first in firsts)
        kind.choices = tuple(int(first) if are_numbers else first.strip("'\"") for first in firsts)
        parsed: dict[Any, Line] = {}
        kinds_of: dict[Variable, list[Any]] = {}
        for choice, line in zip(kind.choices, lines):
            shared = set(self._variables) - earlier
            parsed[choice] = self._line(line, level, f"{name} == {choice!r}", shared)
            if not isinstance(parsed[choice].items[0], Token) or kind.choices.count(choice) > 1:
                raise line.error("begin each line of `one of` with its own token, as 1 or 'add'")
            for item in parsed[choice].items:
                if isinstance(item, Value):
                    kinds_of.setdefault(item.variable, []).append(choice)
        for variable, kinds in kinds_of.items():
            variable.when = expression(f"{name} in {tuple(kinds)!r}")
            if variable.pattern:
                self._variables[variable.length].when = variable.when
        return OneOf(kind, parsed)

    def _line(
        self, line: SourceLine, level: Level, when: str = "", shared: set[str] | None = None
    ) -> Line:
        """Under `one of`, `when` says which turns it is, and `shared` names may be read again."""
        items: list[Token | Value | List] = []
        at = 0
        while at < len(line.text):
            match = _ITEM.match(line.text, at)
            if match is None or match["name"] == "times":
                rest = line.text[at:].strip()[:40]
                is_rule = re.search("[<>≤≥=]|matches|\\\\le", line.text)
                cure = "put a line `where` above the rules" if is_rule else f"expected {_FORMS}"
                raise line.error(f"cannot read `{rest}`: {cure}")
            at = match.end()
            name = match["name"]
            if name is None:
                items.append(Token(match["number"] or match["single"] or match["double"]))
            elif match["count"]:
                inner = self._level(match["count"], level, line, when)
                items.append(List(self._declare(name, inner, line)))
            elif shared and name in shared and self._variables[name].level is level:
                shared.remove(name)
                items.append(Value(self._variables[name]))
            else:
                items.append(Value(self._declare(name, level, line)))
        return Line(tuple(items))

    def _declare(self, name: str, level: Level, line: SourceLine) -> Variable:
        if name in self._variables:
            first = self._variables[name].line.place
            raise line.error(f"{name} is read already, at {first}: choose another name")
        if not name.isidentifier() or name.startswith("_"):
            raise line.error("with `until`, the count is a new name, as in `t times until 0 0:`")
        if keyword.iskeyword(name) or name in functions.RESERVED_NAMES:
            raise line.error(f"`{name}` is a word of the rules: choose another name")
        if len(self._variables) >= MAX_NAMES:
            raise line.error(f"a spec may have {MAX_NAMES} names")
        variable = Variable(name, level, line, name, self._patterns.get(name))
        if variable.pattern:
            length = Variable(variable.length, level, line, f"len({name})", is_implied=True)
            self._variables[length.name] = length
        self._variables[name] = variable
        return variable

    def _level(self, text: str, parent: Level, line: SourceLine, when: str = "") -> Level:
        if len(parent.path) > MAX_NESTING:
            raise line.error(f"lists and repetitions may nest {MAX_NESTING} deep")
        written = plain_value(text, line, Vocabulary(self._description))
        count = self._count(written, text, parent, line)
        if when:
            count = expression(f"{count} if {when} else 0")
        levels = self._description.levels
        for level in levels.values():
            if level.parent is parent and level.count is count:
                return level
        position = f"_i{len(levels)}"
        levels[position] = Level(parent, count, line, position, written)
        return levels[position]

    def _count(self, tree: ast.expr, text: str, parent: Level, line: SourceLine) -> Expression:
        for name in expression(tree).names:
            if name not in self._variables and name != "i":
                raise line.error(f"the count {name} is used before it is read: read it further up")
        count = lower(tree, line, self._description, parent)
        for name in count.names:
            variable = self._variables.get(name)
            is_single = self._description.level_of(name).encloses(parent)
            if name in self._description.aggregates or not is_single:
                raise line.error(f"the count `{text}` must be made of single values, not of lists")
            if variable and variable.is_text and count.name:
                raise line.error(f"{name} is text, and so no count: write len({name})")
        return count
