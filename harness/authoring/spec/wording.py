"""A spec's rules as a statement would put them."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from decimal import Decimal

from harness.authoring.spec.making.blueprint import Blueprint
from harness.authoring.spec.syntax.description import Description
from harness.authoring.spec.syntax.expression import called
from harness.authoring.spec.syntax.lowering import parse_python
from harness.authoring.spec.syntax.rules import pattern_of, texts_of
from harness.authoring.spec.syntax.source import SourceLine
from harness.model.statement import Phrase, Span, phrase_of

_SIGNS: dict[type, str] = {
    ast.Lt: "<",
    ast.LtE: r"\le",
    ast.Gt: ">",
    ast.GtE: r"\ge",
    ast.Eq: "=",
    ast.NotEq: r"\ne",
    ast.In: r"\in",
    ast.NotIn: r"\notin",
}
# Each with how tightly it binds.
_OPERATORS: dict[type, tuple[str, int]] = {
    ast.Add: ("+", 1),
    ast.Sub: ("-", 1),
    ast.Mult: (r"\cdot", 2),
    ast.Div: ("/", 2),
    ast.Mod: (r"\bmod", 2),
}
_ORDERS = {"increasing": "<", "nondecreasing": r"\le", "decreasing": ">", "nonincreasing": r"\ge"}
# By function and number of arguments. Mathematics stands between dollar signs.
_SENTENCES = {
    ("permutation", 1): "The values ${0}$ are a permutation",
    ("tree", 3): "The edges $({1}, {2})$ form a tree on ${0}$ nodes",
    ("connected", 3): "The edges $({1}, {2})$ connect all ${0}$ nodes",
    ("simple", 2): "The edges $({0}, {1})$ have no loops and no repeats",
    ("acyclic", 2): "The directed edges $({0}, {1})$ form no cycle",
    ("balanced", 1): "The brackets in ${0}$ are balanced",
    ("prime", 1): "${0}$ is prime",
    ("any", 1): "${0}$ at least once",
    ("all", 1): "${0}$",
}
_PLAIN_PATTERN = re.compile(r"\[(?P<letters>[^]^\\]+)\](?:\{(?P<count>[^{}]+)\}|[+*])?")


class _NoNotation(Exception):
    pass


def phrases(description: Description, text: str, rules: Iterator[SourceLine]) -> list[Phrase]:
    """Put rules into words. `text` is the spec's, where a comment may say what a rule cannot."""
    wording = _Wording(description)
    found = []
    for rule in rules:
        try:
            found.append(wording.rule(rule))
        except _NoNotation:
            comment = _comment_on(rule, text)
            found.append(phrase_of(comment) if comment else (Span("code", rule.text),))
    return found


def rules_of(description: Description) -> Iterator[SourceLine]:
    """Yield the rules in the order in which they are written."""

    def line_number(rule: SourceLine) -> float:
        number = rule.place.rpartition(":")[2]
        return int(number) if number.isdigit() else float("inf")

    yield from sorted(dict.fromkeys(rule for _, rule in description.conditions), key=line_number)


def constant_bounds(blueprint: Blueprint) -> dict[str, str]:
    """Return each name's least and greatest value, or length, as "n.low" and "n.high"."""
    found: dict[str, str] = {}
    for name, variable in blueprint.description.variables.items():
        number = variable.length if variable.pattern else name
        for end, upper, tightest in (("low", False, max), ("high", True, min)):
            limits = blueprint.needs[number].limits(upper)
            stated = [
                bound.limit
                for bound in blueprint.bounds
                if bound.subject.name == number and bound.upper == upper
            ]
            for formulas in (stated, [limit.value for limit in limits]):
                values = [formula.function() for formula in formulas if not formula.names]
                # As in `k <= n`, it is as large as another name can be.
                others = (f"{formula.name}.{end}" for formula in formulas if formula.name)
                values += [Decimal(found[other]) for other in others if other in found]
                if values and not variable.is_implied:
                    found.setdefault(f"{name}.{end}", format(Decimal(str(tightest(values))), "f"))
    return found


def _comment_on(rule: SourceLine, text: str) -> str:
    line = next((line for line in text.splitlines() if line.strip().startswith(rule.text)), "")
    return line.strip().removeprefix(rule.text).strip().removeprefix("#").strip()


class _Wording:
    def __init__(self, description: Description) -> None:
        self._description = description
        self._names = list(description.variables)

    def rule(self, rule: SourceLine) -> Phrase:
        if texts_of(rule):
            return self._pattern(rule)
        return self._statement(parse_python(rule.text, rule, self._names))

    def _statement(self, tree: ast.expr) -> Phrase:
        if isinstance(tree, ast.BoolOp):
            word = Span("text", " and " if isinstance(tree.op, ast.And) else " or ")
            if any(isinstance(value, ast.BoolOp) for value in tree.values):
                raise _NoNotation
            phrase, *others = map(self._statement, tree.values)
            for other in others:
                phrase += (word, *other)
            return phrase
        if isinstance(tree, ast.Call):
            return phrase_of(self._sentence(tree))
        if isinstance(tree, ast.Compare) and isinstance(tree.left, ast.Call):
            sentence = self._comparison_in_words(tree, tree.left)
            if sentence:
                return phrase_of(sentence)
        parts = tree.elts if isinstance(tree, ast.Tuple) else [tree]
        return (Span("math", ", ".join(map(self._math, parts))),)

    def _sentence(self, call: ast.Call) -> str:
        function = called(call) or ""
        arguments = [self._math(argument) for argument in call.args]
        if function == "distinct":
            return f"All ${', '.join(arguments)}$ are different"
        if function in _ORDERS and isinstance(call.args[0], ast.Name):
            name, sign = _name(call.args[0].id), _ORDERS[function]
            return rf"${name}_1 {sign} {name}_2 {sign} \cdots$"
        if (function, len(arguments)) not in _SENTENCES:
            raise _NoNotation
        return _SENTENCES[function, len(arguments)].format(*arguments)

    def _comparison_in_words(self, tree: ast.Compare, left: ast.Call) -> str | None:
        if len(tree.ops) > 1 or not isinstance(tree.ops[0], ast.LtE) or not left.args:
            return None
        [inner, *_], limit = left.args, self._math(tree.comparators[0])
        if called(left) == "decimals":
            names = ", ".join(map(self._math, left.args))
            return f"${names}$ has at most ${limit}$ digits after the decimal point"
        if called(left) == "max" and isinstance(inner, ast.Call) and called(inner) == "counts":
            return (
                f"No value occurs more than ${limit}$ times among the ${self._math(inner.args[0])}$"
            )
        return None

    def _pattern(self, rule: SourceLine) -> Phrase:
        names = [self._variable(name) for name in texts_of(rule)]
        plain = _PLAIN_PATTERN.fullmatch(pattern_of(rule))
        subject = Span("math", ", ".join(names))
        if plain is None:
            return subject, Span("text", " has the form "), Span("code", pattern_of(rule))
        phrase = (
            subject,
            Span("text", " consists of the characters "),
            Span("code", plain["letters"]),
        )
        if not plain["count"]:
            return phrase
        ends = [
            self._math(parse_python(end, rule, self._names)) if end.strip() else ""
            for end in plain["count"].split(",")
        ]
        lengths = ", ".join(rf"\lvert {name} \rvert" for name in names)
        chain = [ends[0], lengths, ends[-1]]
        length = f"{lengths} = {ends[0]}" if len(ends) == 1 else r" \le ".join(filter(None, chain))
        return *phrase, Span("text", ", and "), Span("math", length)

    def _variable(self, name: str) -> str:
        """A value of a list gets a subscript, but not one that there is once in each test."""
        variable = self._description.variables.get(name)
        if variable is None or variable.level.parent is None:
            return _name(name)
        is_a_test = any(
            level.parent is variable.level for level in self._description.levels.values()
        )
        return _name(name) if is_a_test else f"{_name(name)}_i"

    def _math(self, node: ast.expr, binding: int = 0) -> str:
        match node:
            case ast.Name(name):
                return self._variable(name)
            case ast.Constant(str(text)) if re.fullmatch(r"[A-Za-z0-9 .,:;!?()+*/<=>-]*", text):
                return rf"\texttt{{{text}}}"
            case ast.Constant(int(number) | float(number)):
                return _number(number)
            case ast.UnaryOp(ast.USub(), operand):
                return f"-{self._math(operand, 2)}"
            case ast.BinOp(left, ast.Pow(), right):
                return f"{self._math(left, 3)}^{{{self._math(right)}}}"
            case ast.BinOp(left, ast.FloorDiv(), right):
                return rf"\lfloor {self._math(left, 2)} / {self._math(right, 3)} \rfloor"
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                sign, own = _OPERATORS[type(operator)]
                text = f"{self._math(left, own)} {sign} {self._math(right, own + 1)}"
                return f"({text})" if own < binding else text
            case ast.Compare(left, signs, rights) if all(type(sign) in _SIGNS for sign in signs):
                return self._chain(left, signs, rights)
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                return f"({', '.join(map(self._math, items))})"
            case ast.Subscript(ast.Name(name), place) if self._is_a_list(name):
                return f"{_name(name)}_{{{self._math(place)}}}"
            case ast.Call(ast.Name(function), arguments, []):
                return self._call(function, arguments)
        raise _NoNotation

    def _is_a_list(self, name: str) -> bool:
        variable = self._description.variables.get(name)
        return variable is not None and not variable.is_text

    def _chain(self, left: ast.expr, signs: list[ast.cmpop], rights: list[ast.expr]) -> str:
        text = self._math(left)
        for sign, right in zip(signs, rights, strict=True):
            side = self._math(right)
            if isinstance(sign, ast.In | ast.NotIn) and side.startswith("("):
                side = rf"\{{{side[1:-1]}\}}"
            text += f" {_SIGNS[type(sign)]} {side}"
        return text

    def _call(self, function: str, arguments: list[ast.expr]) -> str:
        if function in ("sum", "prod") and len(arguments) == 1:
            return rf"\{function} {self._math(arguments[0], 2)}"
        inside = ", ".join(map(self._math, arguments))
        if function in ("abs", "len"):
            return rf"\lvert {inside} \rvert"
        if function in ("min", "max", "gcd"):
            return rf"\{function}({inside})"
        raise _NoNotation


def _name(name: str) -> str:
    return name if len(name) == 1 else r"\mathit{" + name.replace("_", r"\_") + "}"


def _number(number: float) -> str:
    """Write `2e5` as a power, as it was written, and any other number in its digits."""
    exact = Decimal(str(number))
    _, digits, exponent = exact.normalize().as_tuple()
    if isinstance(number, float) and len(digits) == 1 and int(exponent) >= 3:
        power = f"10^{{{exponent}}}"
        return power if digits == (1,) else rf"{digits[0]} \cdot {power}"
    return format(exact, "f")
