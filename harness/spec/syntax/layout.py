"""Parsing the lines above `where`."""

from __future__ import annotations

import ast
import keyword
import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from harness.spec.syntax import functions
from harness.spec.syntax.code import parse_code
from harness.spec.syntax.description import (
    ANSWER,
    ANY_OTHER,
    Code,
    Description,
    Level,
    Line,
    List,
    Node,
    OneOf,
    Output,
    Repeat,
    Token,
    Value,
    Variable,
    read_in,
)
from harness.spec.syntax.expression import Expression, expression
from harness.spec.syntax.lowering import lower
from harness.spec.syntax.notation.reading import plain_value
from harness.spec.syntax.notation.vocabulary import Vocabulary
from harness.spec.syntax.source import SourceLine

MAX_NAMES, MAX_NESTING = 200, 8
# The word for an empty line.
BLANK = "blank"
_OF_A_LIST = ("sum", "prod", "min", "max")

_REPETITION = re.compile(
    r"(?P<count>[^']+?)\s+times(?P<one_of>\s+one\s+of)?(?:\s+until\s+(?P<until>[^:]+?))?\s*:"
    r"\s*(?P<line>.*)",
    re.IGNORECASE,
)
_OUTPUT = re.compile(r"output(?P<one_of>\s+one\s+of)?\s*:\s*(?P<line>.*)", re.IGNORECASE)
_ONE_OF = re.compile(r"one\s+of\s*:\s*(?P<line>.*)", re.IGNORECASE)
_ITEM = re.compile(
    r"""\s*(?:(?P<name>[^\W\d_]\w*)(?:\[(?P<count>[^\[\]]+)\])?"""
    r"""|(?P<number>-?\d+)|'(?P<single>[^'\s]+)'|"(?P<double>[^"\s]+)")(?=\s|$)"""
)
_FORMS = "a name, a list such as a[n], a token such as 1 or 'add', or `n times: …`"


class _Part(NamedTuple):
    """A line, with those that are indented below it."""

    head: SourceLine
    below: list[SourceLine]


class _Place(NamedTuple):
    """Where in the layout a line stands."""

    level: Level
    is_printed: bool = False
    # Under `one of`: the test for this alternative, and the names of the earlier ones that it may
    # read again.
    when: str = ""
    shared: frozenset[str] = frozenset()


class LayoutParser:
    """Fills in a description. `patterns` has the pattern of each name that is a text."""

    def __init__(self, description: Description, patterns: Mapping[str, SourceLine]) -> None:
        self._description = description
        self._variables = description.variables
        self._patterns = patterns
        self._last_read: Variable | None = None
        self._read_again: set[tuple[str, str]] = set()

    def layout(self, lines: Sequence[SourceLine]) -> tuple[Node, ...]:
        return self._block(lines, _Place(self._description.root))

    def _block(self, lines: Sequence[SourceLine], place: _Place) -> tuple[Node, ...]:
        nodes: list[Node] = []
        for is_code, parts in groupby(_parts(lines), key=lambda part: part.head.is_code):
            if is_code:
                nodes.append(self._code(list(parts), place))
                continue
            for part in parts:
                nodes += self._nodes(part, place)
        return tuple(nodes)

    def _code(self, parts: Sequence[_Part], place: _Place) -> Code:
        for part in parts:
            if part.below:
                raise part.below[0].error("keep each `>` under the last, and indent after it")
        return parse_code([part.head for part in parts], place.level, self._last_read)

    def _nodes(self, part: _Part, place: _Place) -> tuple[Node, ...]:
        head, below = part
        if match := _OUTPUT.fullmatch(head.text):
            return (self._output(match, part, place),)
        if match := _ONE_OF.fullmatch(head.text):
            return (self._one_of(match, part, place),)
        if match := _REPETITION.fullmatch(head.text):
            return (self._repeat(match, part, place),)
        line = Line(()) if head.text == BLANK else self._line(head, place)
        may_go_on = place.is_printed or place.when
        if below and not (may_go_on or below[0].is_code or _OUTPUT.fullmatch(below[0].text)):
            raise below[0].error("only the lines under `COUNT times:` are indented")
        return (line, *self._block(below, place))

    def _body(self, match: re.Match[str], part: _Part, place: _Place) -> tuple[Node, ...]:
        """Parse what follows a colon: the rest of its line, and the lines below."""
        if not match["line"]:
            return self._block(part.below, place)
        rest = part.head._replace(text=match["line"])
        if rest.is_code:
            raise rest.error("put the code on a line of its own, below")
        return self._nodes(_Part(rest, part.below), place)

    def _output(self, match: re.Match[str], part: _Part, place: _Place) -> Output:
        if place.is_printed:
            raise part.head.error("this is within an output already: leave out `output`")
        if not match["line"] and not part.below:
            raise part.head.error("say what is printed: after the colon, or indented below")
        place = place._replace(is_printed=True)
        if match["one_of"]:
            return Output(place.level, (self._one_of(match, part, place),))
        return Output(place.level, self._body(match, part, place))

    def _repeat(self, match: re.Match[str], part: _Part, place: _Place) -> Repeat:
        head = part.head
        if not match["line"] and not part.below:
            raise head.error(
                "nothing is repeated: put a line after the colon, or indent some below"
            )
        until = match["until"]
        if until is not None:
            if place.when:
                raise head.error("right under `one of`, a repetition needs a count, not `until`")
            self._declare(match["count"], place, head).is_implied = True
            is_end = until.lower() in ("end", "eof", "the end")
            until = "" if is_end else " ".join(word.strip("'\"") for word in until.split())
        inner = _Place(self._level(match["count"], place, head), place.is_printed)
        if match["one_of"]:
            return Repeat(inner.level, (self._one_of(match, part, inner),), until)
        return Repeat(inner.level, self._body(match, part, inner), until)

    def _one_of(self, match: re.Match[str], part: _Part, place: _Place) -> OneOf:
        if match["line"] or not part.below:
            raise part.head.error("put each line of `one of` below it, indented")
        kind = self._declare_kind(part.head, place, is_named=match.re is not _OUTPUT)
        parts = _parts(part.below)
        kind.choices = _kinds([each.head for each in parts], place.is_printed)
        alternatives: dict[Any, tuple[Node, ...]] = {}
        for choice, each in zip(kind.choices, parts):
            earlier = [one for block in alternatives.values() for one in read_in(block)]
            shared = frozenset(one.name for one in earlier if not (one.when or one.is_kind))
            self._last_read = kind
            inner = place._replace(when=f"{kind.name} == {choice!r}", shared=shared)
            alternatives[choice] = self._nodes(each, inner)
        self._last_read = kind
        node = OneOf(kind, alternatives)
        self._note_absences(node)
        return node

    def _declare_kind(self, head: SourceLine, place: _Place, is_named: bool) -> Variable:
        name = "kind" if is_named else ANSWER
        while name in self._variables:
            name += "2"
        kind = Variable(name, place.level, head, name, is_kind=True, is_printed=place.is_printed)
        self._variables[name] = kind
        return kind

    def _note_absences(self, node: OneOf) -> None:
        """Tell each name under `one of` in which turns it has a value."""
        kinds_of: dict[Variable, list[Any]] = {}
        for choice, block in node.alternatives.items():
            for variable in read_in(block):
                kinds_of.setdefault(variable, []).append(choice)
        for variable, kinds in kinds_of.items():
            test = expression(f"{node.kind.name} in {tuple(kinds)!r}")
            length = [self._variables[variable.length]] if variable.pattern else []
            for one in (variable, *length):
                if one.is_printed:
                    one.guards += (test,)
                if one.is_printed or one.level is node.kind.level:
                    one.when = one.when or test

    def _line(self, line: SourceLine, place: _Place) -> Line:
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
                continue
            if match["count"]:
                inner = place._replace(level=self._level(match["count"], place, line))
                self._last_read = self._declare(name, inner, line)
                items.append(List(self._last_read))
            else:
                self._last_read = self._shared(name, place) or self._declare(name, place, line)
                items.append(Value(self._last_read))
        return Line(tuple(items))

    def _shared(self, name: str, place: _Place) -> Variable | None:
        """Return the variable of an earlier alternative, if this one may read it once too."""
        if name not in place.shared or (place.when, name) in self._read_again:
            return None
        variable = self._variables[name]
        if variable.level is not place.level or variable.is_printed != place.is_printed:
            return None
        self._read_again.add((place.when, name))
        return variable

    def _declare(self, name: str, place: _Place, line: SourceLine) -> Variable:
        if name in self._variables:
            first = self._variables[name].line.place
            raise line.error(f"{name} is read already, at {first}: choose another name")
        if not name.isidentifier() or name.startswith("_"):
            raise line.error("with `until`, the count is a new name, as in `t times until 0 0:`")
        if keyword.iskeyword(name) or name in functions.RESERVED_NAMES:
            raise line.error(f"`{name}` is a word of the rules: choose another name")
        if len(self._variables) >= MAX_NAMES:
            raise line.error(f"a spec may have {MAX_NAMES} names")
        level = place.level
        variable = Variable(name, level, line, name, self._patterns.get(name))
        variable.is_printed = place.is_printed
        if variable.pattern:
            length = Variable(variable.length, level, line, f"len({name})", is_implied=True)
            length.is_printed = place.is_printed
            self._variables[length.name] = length
        self._variables[name] = variable
        return variable

    def _level(self, text: str, place: _Place, line: SourceLine) -> Level:
        parent = place.level
        if len(parent.path) > MAX_NESTING:
            raise line.error(f"lists and repetitions may nest {MAX_NESTING} deep")
        written = plain_value(text, line, Vocabulary(self._description))
        count = self._count(written, text, place, line)
        # What is printed pairs up with an earlier list, even where only one alternative has it.
        if place.when and not (place.is_printed and self._known_level(parent, count)):
            count = expression(f"{count} if {place.when} else 0")
        level = self._known_level(parent, count)
        if level is None:
            position = f"_i{len(self._description.levels)}"
            level = Level(parent, count, line, position, written)
            self._description.levels[position] = level
        return level

    def _known_level(self, parent: Level, count: Expression) -> Level | None:
        for level in self._description.levels.values():
            if level.parent is parent and level.count is count:
                return level
        return None

    def _count(self, tree: ast.expr, text: str, place: _Place, line: SourceLine) -> Expression:
        parent = place.level
        for name in expression(tree).names:
            if name not in self._variables and name != "i":
                raise line.error(f"the count {name} is used before it is read: read it further up")
        count = lower(tree, line, self._description, parent)
        for name in count.names:
            variable = self._variables.get(name)
            is_single = self._description.level_of(name).encloses(parent)
            if not is_single or not self._is_known_by_now(name, place):
                cure = "or of the sum, prod, min or max of an earlier list"
                raise line.error(f"the count `{text}` must be made of single values, {cure}")
            if variable and variable.is_text and count.name:
                raise line.error(f"{name} is text, and so no count: write len({name})")
            if variable and variable.is_printed and not place.is_printed:
                raise line.error(f"{name} is printed, and so cannot be a count in the input")
        return count

    def _is_known_by_now(self, name: str, place: _Place) -> bool:
        """An aggregate must be of a plain list that has been read to its end."""
        aggregate = self._description.aggregates.get(name)
        if aggregate is None:
            return True
        variable = self._variables.get(aggregate.arguments[0].source)
        if aggregate.function not in _OF_A_LIST or variable is None or variable.is_text:
            return False
        if variable.is_printed and not place.is_printed:
            return False
        return not variable.level.encloses(place.level) and not variable.when


def _parts(lines: Sequence[SourceLine]) -> list[_Part]:
    parts: list[_Part] = []
    for line in lines:
        if parts and line.indent > lines[0].indent:
            parts[-1].below.append(line)
        elif line.indent == lines[0].indent:
            parts.append(_Part(line, []))
        else:
            raise line.error("this line is not indented as those before it")
    return parts


def _kinds(heads: Sequence[SourceLine], is_printed: bool) -> tuple[Any, ...]:
    """Return the token that each alternative begins with. They are numbers, if all are."""
    firsts: list[str] = []
    for head in heads:
        if head.is_code:
            raise head.error("indent this code below the line of `one of` that it belongs to")
        match = _ITEM.match(head.text)
        is_a_token = match and not match["name"] and not _REPETITION.fullmatch(head.text)
        first = head.text.split()[0].strip("'\"") if is_a_token else ANY_OTHER
        if first in firsts or not (is_a_token or is_printed):
            but = ". Only one may begin with a name" if is_printed else ""
            raise head.error(f"begin each line of `one of` with its own token, as 1 or 'add'{but}")
        firsts.append(first)
    if all(re.fullmatch(r"0|-?[1-9]\d*", first) for first in firsts):
        return tuple(map(int, firsts))
    return tuple(firsts)
