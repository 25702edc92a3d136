"""The values and comparisons of a rule, as LaTeX."""

from __future__ import annotations

import ast
import re
from decimal import Decimal

from harness.spec.subscripts import Subscripts
from harness.spec.syntax.description import Description
from harness.spec.syntax.expression import called
from harness.spec.syntax.notation.linear import at
from harness.spec.syntax.notation.tree import Chain, Element, Index, Letter, Run, Series

_SIGNS = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne", "in": r"\in", "not in": r"\notin"}
# Each with how tightly it binds.
_OPERATORS: dict[type, tuple[str, int]] = {
    ast.Add: ("+", 1),
    ast.Sub: ("-", 1),
    ast.Mult: (r"\cdot", 2),
    ast.Div: ("/", 2),
    ast.Mod: (r"\bmod", 2),
}
_ATOM = 4
# From so many digits on, a number is set in groups of three.
_GROUPED_DIGITS = 5


class NoNotation(Exception):
    """A statement has no usual way to say this."""


class Mathematics:
    def __init__(self, description: Description, subscripts: Subscripts) -> None:
        self._variables = description.variables
        self._subscripts = subscripts

    def _variable(self, name: str, more: tuple[str, ...] = ()) -> str:
        variable = self._variables.get(name)
        if variable is None:
            return symbol(name)
        letters = [*self._subscripts.letters(variable.level), *more]
        return _subscripted("type" if variable.is_kind else name, ", ".join(letters))

    def of(self, node: ast.expr, binding: int = 0) -> str:
        """Write a value, in brackets if it binds less tightly than what stands around it."""
        text = self._unbracketed(node)
        return f"({text})" if _binding(node) < binding else text

    def _unbracketed(self, node: ast.expr) -> str:
        match node:
            case ast.Name(name):
                return self._variable(name)
            case ast.Constant(str(text)) if re.fullmatch(r"[A-Za-z0-9 .,:;!?()+*/<=>-]*", text):
                return rf"\texttt{{{text}}}"
            case ast.Constant(int(number) | float(number)):
                return _number(number)
            case ast.UnaryOp(ast.USub(), operand):
                return f"-{self.of(operand, 2)}"
            case ast.BinOp(left, ast.Pow(), right):
                return f"{self.of(left, _ATOM)}^{{{self.of(right)}}}"
            case ast.BinOp(left, ast.FloorDiv(), right):
                return rf"\lfloor {self.of(left, 2)} / {self.of(right, 3)} \rfloor"
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                sign, own = _OPERATORS[type(operator)]
                return f"{self.of(left, own)} {sign} {self.of(right, own + 1)}"
            case Chain(places, signs):
                return self._chain(places, signs)
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                return f"({', '.join(map(self.of, items))})"
            case Index(name):
                return self._subscripts.position if name == "i" else name
            case Element(name, subscripts):
                return _subscripted(name, self._listed(subscripts))
            case ast.Subscript(ast.Name(name), ast.Constant(int(place))) if place >= 0:
                # A rule counts the letters of a text from 0, and a statement from 1.
                return self._variable(name, (str(place + 1),))
            case ast.Subscript(ast.Name() as text, ast.UnaryOp(ast.USub(), ast.Constant(1))):
                return self._variable(text.id, (self._call("len", [text]),))
            case Letter(ast.Name(name), position):
                return self.of(Element(name, [position]))
            case Letter(Element(name, subscripts), position):
                return self.of(Element(name, [*subscripts, position]))
            case Run():
                return self._run(node)
            case Series():
                return self._series(node)
            case ast.Call(ast.Name(function), arguments, []):
                return self._call(function, arguments)
        raise NoNotation

    def _listed(self, items: list[ast.expr]) -> str:
        return ", ".join(map(self.of, items))

    def _chain(self, places: list[ast.Tuple], signs: list[str]) -> str:
        text = self._listed(places[0].elts)
        for sign, place in zip(signs, places[1:], strict=True):
            side = self._listed(place.elts)
            if sign in ("in", "not in") and isinstance(place.elts[0], ast.Tuple | ast.List):
                side = rf"\{{{side[1:-1]}\}}"
            text += f" {_SIGNS.get(sign, sign)} {side}"
        return text

    def _run(self, run: Run) -> str:
        binding = 2 if run.join == "*" else 0
        first = self.of(at(run.term, run.index.name, run.first), binding)
        last = self.of(at(run.term, run.index.name, run.last), binding)
        join = {"*": r"\cdot", **_SIGNS}.get(run.join, run.join)
        return rf"{first} {join} \dots {join} {last}"

    def _series(self, series: Series) -> str:
        match series:
            case Series(function, arguments, _, []):
                return self._call(function, arguments)
            case Series("sum" | "prod", [term], [index], [Chain([first, _, last], ["<=", "<="])]):
                join = "+" if series.function == "sum" else "*"
                return self._run(Run(term, Index(index), first.elts[0], last.elts[0], join))
            case Series("sum" | "prod", [term], _, premises):
                return rf"\{series.function}_{{{self._listed(premises)}}} {self._summand(term)}"
        raise NoNotation

    def _summand(self, term: ast.expr) -> str:
        is_a_remainder = isinstance(term, ast.BinOp) and isinstance(term.op, ast.Mod)
        is_a_sum_too = called(term) in ("sum", "prod") or isinstance(term, Series)
        return self.of(term, 0 if is_a_sum_too else _ATOM if is_a_remainder else 2)

    def _call(self, function: str, arguments: list[ast.expr]) -> str:
        if function in ("sum", "prod") and len(arguments) == 1:
            return self._total(function, arguments[0])
        inside = ", ".join(map(self.of, arguments))
        if function in ("abs", "len"):
            return rf"\lvert {inside} \rvert"
        if function in ("floor", "ceil"):
            return rf"\l{function} {inside} \r{function}"
        if function in ("min", "max", "gcd"):
            over = self._over(arguments[0], 1) if len(arguments) == 1 else ""
            return rf"\{function}{over}({inside})"
        raise NoNotation

    def _total(self, function: str, term: ast.expr) -> str:
        term, depth = innermost(function, term)
        if isinstance(term, Chain | ast.BoolOp):
            raise NoNotation
        return rf"\{function}{self._over(term, depth)} {self._summand(term)}"

    def _over(self, term: ast.expr, depth: int) -> str:
        """Name the indices that a sum runs over, if there are others that it does not."""
        level = self._subscripts.deepest(term)
        spanned = level.path[-depth:]
        letters = self._subscripts.letters(level)
        count = sum(one in spanned for one in self._subscripts.indexed(level))
        if self._subscripts.tests in spanned and letters:
            return rf"_{{\text{{tests}}, {', '.join(letters)}}}"
        return f"_{{{', '.join(letters[-count:])}}}" if 0 < count < len(letters) else ""


def innermost(function: str, term: ast.expr) -> tuple[ast.expr, int]:
    """Return the term of a sum of sums, and how many levels they span together."""
    depth = 1
    while isinstance(term, ast.Call) and called(term) == function and len(term.args) == 1:
        term = term.args[0]
        depth += 1
    return term, depth


def _binding(node: ast.expr) -> int:
    match node:
        case ast.BinOp(_, ast.Pow(), _):
            return 3
        case ast.BinOp(_, operator, _) if type(operator) in _OPERATORS:
            return _OPERATORS[type(operator)][1]
        case ast.UnaryOp() | Series("sum" | "prod") | ast.Call(ast.Name("sum" | "prod")):
            return 1
        case ast.Constant(float(number)) if "^" in _number(number):
            return 2
        case Chain():
            return 0
    return _ATOM


def symbol(name: str) -> str:
    return name if len(name) == 1 else r"\mathit{" + name.replace("_", r"\_") + "}"


def _subscripted(name: str, subscript: str) -> str:
    if not subscript:
        return symbol(name)
    return f"{symbol(name)}_{subscript if len(subscript) == 1 else f'{{{subscript}}}'}"


def _number(number: float) -> str:
    """Write `2e5` as a power, as it was written, and any other number in its digits."""
    exact = Decimal(str(number))
    _, digits, exponent = exact.normalize().as_tuple()
    if isinstance(number, float) and len(digits) == 1 and int(exponent) >= 3:
        power = f"10^{{{exponent}}}"
        return power if digits == (1,) else rf"{digits[0]} \cdot {power}"
    if isinstance(number, int) and len(str(number)) >= _GROUPED_DIGITS:
        return f"{number:,}".replace(",", r"\,")
    return format(exact, "f")
