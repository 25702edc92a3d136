"""A call such as `scale(a, k)`, whose arguments are names of a spec."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any

from harness.data.text import did_you_mean
from harness.errors import UsageError
from harness.model.call import (
    Argument,
    Field,
    Formula,
    FunctionCall,
    InputLine,
    Slot,
    Step,
    Turns,
    ValueType,
)
from harness.spec.check.table import Table
from harness.spec.samples import read_sample
from harness.spec.syntax import description as layout
from harness.spec.syntax.description import Description, Level, Variable
from harness.spec.syntax.rules import takes_spaces

_MAX_LENGTH = 1000
_SIGNS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*"}


def call_of(description: Description, text: str) -> FunctionCall:
    """Raises UsageError."""
    function, arguments = _parsed(text)
    planner = _Planner(description)
    steps = tuple(planner.steps(description.layout))
    slots = tuple(planner.slots.values())
    return FunctionCall(text, function, tuple(map(planner.argument, arguments)), slots, steps)


def arguments_in(description: Description, text: str, data: bytes) -> list[Any]:
    """Return the values that a function gets. Raises InvalidInput if they cannot be read."""
    table = Table(description, read_sample(description, data))
    values = []
    for names in _parsed(text)[1]:
        columns = [table.values_by_row(name, description.root)(0) for name in names]
        values.append(_side_by_side(columns) if len(names) > 1 else columns[0])
    return values


def _side_by_side(values: Sequence[Any]) -> list[Any]:
    if not isinstance(values[0], list):
        return list(values)
    return [_side_by_side(row) for row in zip(*values, strict=True)]


def _parsed(text: str) -> tuple[str, list[list[str]]]:
    """Return the function, and the names in each argument."""
    refusal = UsageError(
        f"--call takes a function and names of the spec, as in 'scale(a, k)', not {text[:80]!r}"
    )
    try:
        tree = ast.parse(text.strip().removesuffix(";")) if len(text) <= _MAX_LENGTH else None
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise refusal from None
    match tree:
        case ast.Module([ast.Expr(ast.Call(ast.Name(function), arguments, []))]):
            pass
        case _:
            raise refusal
    names = []
    for argument in arguments:
        items = argument.elts if isinstance(argument, ast.List | ast.Tuple) else [argument]
        own = [item.id for item in items if isinstance(item, ast.Name)]
        if not own or len(own) < len(items):
            raise refusal
        names.append(own)
    return function, names


class _Planner:
    def __init__(self, description: Description) -> None:
        self._description = description
        self.slots: dict[str, Slot] = {}
        for number, variable in enumerate(layout.read_in(description.layout)):
            self.slots[variable.name] = Slot(number, _depth(variable.level), _type_of(variable))

    def argument(self, names: Sequence[str]) -> Argument:
        for name in names:
            if name not in self.slots:
                meant = did_you_mean(name, self.slots) or f": it has {', '.join(self.slots)}"
                raise UsageError(f"--call has {name}, which the spec does not read{meant}")
        label = f"[{', '.join(names)}]" if len(names) > 1 else names[0]
        if len(set(map(self._description.level_of, names))) > 1:
            raise UsageError(f"--call has {label}, but those lists differ in their counts")
        return Argument(label, tuple(self.slots[name] for name in names))

    def steps(self, nodes: Sequence[layout.Node]) -> Iterator[Step]:
        for node in nodes:
            if isinstance(node, layout.Line):
                yield InputLine(tuple(self._field(item, node) for item in node.items))
            elif isinstance(node, layout.OneOf):
                raise _unreadable("`one of`", node.kind.line)
            elif isinstance(node, layout.Repeat):
                if node.until is not None:
                    raise _unreadable("`until`", node.level.line)
                slots = tuple(self.slots[one.name] for one in layout.read_in(node.body))
                body = tuple(self.steps(node.body))
                yield Turns(self._count(node.level), _depth(node.level), slots, body)

    def _field(self, item: layout.Token | layout.Value | layout.List, line: layout.Line) -> Field:
        if isinstance(item, layout.Token):
            return Field(None)
        variable = item.variable
        slot = self.slots[variable.name]
        if isinstance(item, layout.List):
            return Field(slot, self._count(variable.level))
        is_last = item is line.items[-1]
        return Field(slot, None, bool(is_last and variable.pattern and takes_spaces(variable)))

    def _count(self, level: Level) -> Formula:
        slots: list[Slot] = []

        def written(node: ast.expr) -> str:
            match node:
                case ast.Constant(int(number)):
                    return str(number)
                case ast.Name(name) if name in self.slots:
                    slots.append(self.slots[name])
                    return f"{{{len(slots) - 1}}}"
                case ast.Name(name) if name in self._description.levels:
                    return f"(i{_depth(self._description.levels[name])} + 1)"
                case ast.BinOp(left, ast.FloorDiv(), right):
                    return f"quotient({written(left)}, {written(right)})"
                case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
                    return f"({written(left)} {_SIGNS[type(sign)]} {written(right)})"
                case ast.Call(ast.Name("_power"), [base, exponent]):
                    return f"power({written(base)}, {written(exponent)})"
            raise _unreadable("a count that needs more than +, -, *, // and ^", level.line)

        return Formula(written(level.count.tree), tuple(slots))


def _unreadable(what: str, line: object) -> UsageError:
    return UsageError(f"--call cannot read {what}, as in {line}: write a --grader")


def _depth(level: Level) -> int:
    return len(level.path) - 1


def _type_of(variable: Variable) -> ValueType:
    if variable.is_text:
        return ValueType.TEXT
    return ValueType.INTEGER if variable.decimals is None else ValueType.REAL
