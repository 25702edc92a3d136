"""What a spec says, once it has been parsed."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from types import CodeType
from typing import Any, NamedTuple, Union

from harness.spec.syntax.expression import Expression, expression
from harness.spec.syntax.source import SourceLine

ANSWER = "_answer"


@dataclass(frozen=True, eq=False)
class Level:
    """A list or a repetition. Each of its turns, anywhere in an input, is one of its rows.

    Those with the same parent and the same count are one level, so `a[n]` and `b[n]` pair up.
    """

    parent: Level | None
    count: Expression
    line: SourceLine
    # The name that stands for `i` at this level.
    position: str
    # The count as a rule would write it.
    written_count: ast.expr

    @cached_property
    def path(self) -> tuple[Level, ...]:
        """The levels from the whole input down to this one."""
        return (*self.parent.path, self) if self.parent else (self,)

    @property
    def outer(self) -> Level:
        return self.parent or self

    def encloses(self, other: Level) -> bool:
        return self in other.path


def common_level(levels: Iterable[Level]) -> Level:
    """Return the deepest level that encloses them all."""
    first, *others = levels
    return [level for level in first.path if all(map(level.encloses, others))][-1]


@dataclass(eq=False)
class Variable:
    """A name of the layout, or one that the input implies, such as the length of a text."""

    name: str
    level: Level
    line: SourceLine
    # What a message calls it.
    label: str
    # The pattern of a text, as it was written.
    pattern: SourceLine | None = None
    # The only values that it may have.
    choices: tuple[Any, ...] = ()
    # For a real number: the most digits after the point.
    decimals: int | None = None
    # Under `one of`: the turns that have it. In the others its value is None.
    when: Expression | None = None
    is_implied: bool = False
    # Whether it is the first token of a `one of`, and so decides what else a turn has.
    is_kind: bool = False
    # Whether a solution prints it. If so, the test for each `one of` that it lies under.
    is_printed: bool = False
    guards: tuple[Expression, ...] = ()
    # Whether it is a name of the code, which a goal compares.
    is_computed: bool = False

    @property
    def is_an_answer(self) -> bool:
        """Whether it is the kind of an `output one of`, and so must be the jury's."""
        return self.name.startswith(ANSWER)

    @property
    def is_text(self) -> bool:
        return self.pattern is not None or any(isinstance(value, str) for value in self.choices)

    @property
    def is_integer(self) -> bool:
        """Whether it may be any integer within its bounds."""
        return not (self.pattern or self.choices) and self.decimals is None

    @property
    def length(self) -> str:
        """The name of the variable that holds its length, if it has a pattern."""
        return f"_len_{self.name}"


class Aggregate(NamedTuple):
    """A function of all the values that its arguments have within each row of `level`."""

    function: str
    arguments: tuple[Expression, ...]
    level: Level
    label: str


class Token(NamedTuple):
    text: str


class Value(NamedTuple):
    variable: Variable


class List(NamedTuple):
    variable: Variable


class Line(NamedTuple):
    items: tuple[Token | Value | List, ...]


class Repeat(NamedTuple):
    level: Level
    body: tuple[Node, ...]
    # If the count is not in the input: the line that follows the last turn, or "" for none.
    until: str | None = None


class OneOf(NamedTuple):
    """One of several blocks. `kind` holds the token that each begins with."""

    kind: Variable
    alternatives: dict[Any, tuple[Node, ...]]


# The kind of the one alternative of an output that may begin with a name.
ANY_OTHER = ""


class Output(NamedTuple):
    """What a solution prints at this point of the input."""

    level: Level
    body: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class Code:
    """Neighbouring lines of Python. They keep the numbers that they have in the spec."""

    lines: dict[int, SourceLine]
    tree: ast.Module
    compiled: CodeType
    level: Level
    # The name that is read last before it.
    after: Variable | None


Node = Union[Line, Repeat, OneOf, Output, Code]


def blocks_of(node: Node) -> Iterable[tuple[Node, ...]]:
    if isinstance(node, OneOf):
        return node.alternatives.values()
    return [node.body] if isinstance(node, (Repeat, Output)) else []


def nodes_in(nodes: Iterable[Node]) -> Iterator[Node]:
    """Yield these nodes and all that lie within them, in the order in which they are written."""
    for node in nodes:
        yield node
        for block in blocks_of(node):
            yield from nodes_in(block)


def read_in(nodes: Iterable[Node]) -> list[Variable]:
    """Return the names that these nodes read, each once."""
    found = []
    for node in nodes_in(nodes):
        if isinstance(node, Line):
            found += [item.variable for item in node.items if not isinstance(item, Token)]
        elif isinstance(node, OneOf):
            found.append(node.kind)
    return list(dict.fromkeys(found))


def code_in(nodes: Iterable[Node]) -> list[Code]:
    return [node for node in nodes_in(nodes) if isinstance(node, Code)]


class Condition(NamedTuple):
    """A part of a rule. It must hold in every row of its names."""

    test: Expression
    rule: SourceLine


class Goal(NamedTuple):
    """A value that is held against the jury's."""

    # "minimize", "maximize" or "same".
    sense: str
    value: Expression
    label: str
    rule: SourceLine


@dataclass(frozen=True, eq=False)
class Maker:
    """A rule such as `a from chain(rng, n)`."""

    targets: tuple[Variable, ...]
    # The names of the layout that it reads, each with the level in whose rows it sees them.
    arguments: dict[Variable, Level]
    # It is called for each row of this level, once this variable has had its turn.
    level: Level
    due: Variable
    # Those statements of the spec's code that the call needs.
    definitions: Code
    call: Code
    rule: SourceLine
    # Whether it imports Python's `random`, which must then be seeded.
    uses_random: bool


@dataclass
class Description:
    root: Level
    layout: tuple[Node, ...] = ()
    # In the order in which they are read.
    variables: dict[str, Variable] = field(default_factory=dict)
    # These two go by names that the parser makes up.
    aggregates: dict[str, Aggregate] = field(default_factory=dict)
    levels: dict[str, Level] = field(default_factory=dict)
    conditions: list[Condition] = field(default_factory=list)
    # Each rule, with the conditions that it was read as, in plain Python.
    readings: dict[SourceLine, list[ast.expr]] = field(default_factory=dict)
    makers: list[Maker] = field(default_factory=list)
    goals: list[Goal] = field(default_factory=list)
    # That of an input has none of what is printed. If there is any, this one has both.
    with_outputs: Description | None = None

    @cached_property
    def code(self) -> list[Code]:
        return code_in(self.layout)

    @property
    def made(self) -> set[Variable]:
        """The names whose values come `from` a function."""
        return {target for maker in self.makers for target in maker.targets}

    def level_of(self, name: str) -> Level:
        if name in self.levels:
            return self.levels[name]
        return (self.variables.get(name) or self.aggregates[name]).level

    def deepest(self, names: Iterable[str]) -> Level:
        levels = map(self.level_of, names)
        return max(levels, key=lambda level: len(level.path), default=self.root)

    def line_up(self, names: Iterable[str]) -> bool:
        """Whether each row of the deepest name has one value of every other."""
        names = list(names)
        deepest = self.deepest(names)
        return all(self.level_of(name).encloses(deepest) for name in names)

    def may_be_absent(self, names: Iterable[str]) -> bool:
        for name in names:
            variable = self.variables.get(name)
            if variable and (variable.when or variable.is_computed):
                return True
            if self.guards_of(name):
                return True
        return False

    def guards_of(self, name: str) -> list[Expression]:
        """Return what must be true for an aggregate to have a value: its list was printed."""
        if name not in self.aggregates:
            return []
        level = self.aggregates[name].level
        guards = [guard for one in self.variables_in([name]) for guard in one.guards]
        return [guard for guard in guards if self.deepest(guard.names).encloses(level)]

    def variables_in(self, names: Iterable[str]) -> list[Variable]:
        """Return the variables that these names depend on, in the order in which they are read."""
        found = set()
        pending = list(names)
        while pending:
            name = pending.pop()
            found.add(name)
            if name in self.levels:
                pending += [
                    used
                    for level in self.levels[name].path
                    for used in level.count.names
                    if used not in found
                ]
            if name in self.aggregates:
                for argument in self.aggregates[name].arguments:
                    pending += argument.names
        return [variable for name, variable in self.variables.items() if name in found]

    def aggregate(
        self, function: str, arguments: Iterable[Expression], level: Level, label: str = ""
    ) -> Expression:
        """Return the name of an aggregate, which is added if it is new."""
        wanted = Aggregate(function, tuple(arguments), level, label)
        for name, known in self.aggregates.items():
            if known._replace(label=label) == wanted:
                return expression(name)
        name = f"_{function}{len(self.aggregates)}"
        while name in self.aggregates:
            name += "0"
        self.aggregates[name] = wanted
        return expression(name)
