"""A spec's rules as a statement would put them, and as they were read."""

from __future__ import annotations

import ast
import copy
import math
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal

from harness.model.spec import RuleAsRead
from harness.model.statement import Phrase, Span, phrase_of
from harness.spec.syntax.description import Description
from harness.spec.syntax.expression import called
from harness.spec.syntax.notation.clauses import parse_clauses, parse_value
from harness.spec.syntax.notation.linear import at
from harness.spec.syntax.notation.tree import (
    Chain,
    Clause,
    Element,
    Index,
    Letter,
    Run,
    Series,
    call,
    sides,
)
from harness.spec.syntax.notation.vocabulary import Vocabulary
from harness.spec.syntax.rules import pattern_of, texts_of
from harness.spec.syntax.source import SourceLine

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
_ORDERS = {"increasing": "<", "nondecreasing": r"\le", "decreasing": ">", "nonincreasing": r"\ge"}
# By function and number of arguments. Mathematics stands between dollar signs.
_SENTENCES = {
    ("permutation", 1): "The values ${0}$ are a permutation",
    ("tree", 3): "The edges $({1}, {2})$ form a tree on ${0}$ nodes",
    ("connected", 3): "The edges $({1}, {2})$ connect all ${0}$ nodes",
    ("simple", 2): "The edges $({0}, {1})$ have no loops and no repeats",
    ("acyclic", 2): "The directed edges $({0}, {1})$ form no cycle",
    ("parents", 1): "The values ${0}$ are the parents in a tree, whose root is its own parent",
    ("convex", 2): "The points $({0}, {1})$ form a strictly convex polygon, counter-clockwise",
    ("polygon", 2): "The points $({0}, {1})$ form a simple polygon, counter-clockwise",
    ("noncollinear", 2): "No three of the points $({0}, {1})$ lie on a line",
    ("balanced", 1): "The brackets in ${0}$ are balanced",
    ("prime", 1): "${0}$ is prime",
    ("any", 1): "${0}$ at least once",
    ("all", 1): "${0}$",
}
_GOALS = {
    "same": "is the jury's",
    "minimize": "is as small as the jury's",
    "maximize": "is as large as the jury's",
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
            comment = comment_on(rule, text)
            found.append(phrase_of(comment) if comment else (Span("code", rule.text),))
    return found


def rules_of(description: Description) -> Iterator[SourceLine]:
    """Yield the rules in the order in which they are written."""
    yield from _in_order(rule for _, rule in description.conditions)


def _in_order(rules: Iterable[SourceLine]) -> list[SourceLine]:
    return sorted(dict.fromkeys(rules), key=lambda rule: rule.number or math.inf)


def comment_on(rule: SourceLine, text: str) -> str:
    line = next((line for line in text.splitlines() if line.strip().startswith(rule.text)), "")
    return line.strip().removeprefix(rule.text).strip().removeprefix("#").strip()


def _joined(word: str, phrases: Iterable[Phrase]) -> Phrase:
    whole, *others = phrases
    for phrase in others:
        whole += (Span("text", word), *phrase)
    return whole


class _Wording:
    def __init__(self, description: Description) -> None:
        self._description = description
        self._vocabulary = Vocabulary(description, has_reals=True)

    def rule(self, rule: SourceLine) -> Phrase:
        if texts_of(rule):
            return self._pattern(rule)
        clauses = parse_clauses(rule.text, self._vocabulary)
        return _joined("; ", map(self._clause, clauses))

    def _clause(self, clause: Clause) -> Phrase:
        rules = _joined(", ", map(self._statement, clause.rules))
        premises = [premise for premise in clause.premises if not isinstance(premise, Index)]
        if not premises:
            return rules
        return *rules, Span("text", " where "), *_joined(", ", map(self._statement, premises))

    def _statement(self, tree: ast.expr) -> Phrase:
        if isinstance(tree, ast.BoolOp):
            if any(isinstance(value, ast.BoolOp) for value in tree.values):
                raise _NoNotation
            word = " and " if isinstance(tree.op, ast.And) else " or "
            return _joined(word, map(self._statement, tree.values))
        if isinstance(tree, Series) and not tree.premises:
            return phrase_of(self._sentence(call(tree.function, *tree.arguments)))
        if isinstance(tree, ast.Call):
            return phrase_of(self._sentence(tree))
        left, sign, limit = sides(tree) or (tree, "", tree)
        if isinstance(left, ast.Call) and left.args and sign == "<=":
            sentence = self._limit_in_words(left, self._math(limit))
            if sentence:
                return phrase_of(sentence)
        return (Span("math", self._math(tree)),)

    def _sentence(self, node: ast.Call) -> str:
        function = called(node) or ""
        arguments = [self._math(argument) for argument in node.args]
        if function == "distinct":
            return f"All ${', '.join(arguments)}$ are different"
        if function in _ORDERS and isinstance(node.args[0], ast.Name):
            name, sign = _name(node.args[0].id), _ORDERS[function]
            return rf"${name}_1 {sign} {name}_2 {sign} \cdots$"
        if (function, len(arguments)) not in _SENTENCES:
            raise _NoNotation
        return _SENTENCES[function, len(arguments)].format(*arguments)

    def _limit_in_words(self, left: ast.Call, limit: str) -> str | None:
        inner = left.args[0]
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
            self._math(parse_value(end, self._vocabulary)) if end.strip() else ""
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
                return f"-{self._math(operand, 2)}"
            case ast.BinOp(left, ast.Pow(), right):
                return f"{self._math(left, _ATOM)}^{{{self._math(right)}}}"
            case ast.BinOp(left, ast.FloorDiv(), right):
                return rf"\lfloor {self._math(left, 2)} / {self._math(right, 3)} \rfloor"
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                sign, own = _OPERATORS[type(operator)]
                return f"{self._math(left, own)} {sign} {self._math(right, own + 1)}"
            case Chain(places, signs):
                return self._chain(places, signs)
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                return f"({', '.join(map(self._math, items))})"
            case Index(name):
                return name
            case Element(name, subscripts):
                return f"{_name(name)}_{{{self._listed(subscripts)}}}"
            case Letter(ast.Name(name), position):
                return self._math(Element(name, [position]))
            case Letter(Element(name, subscripts), position):
                return self._math(Element(name, [*subscripts, position]))
            case Run():
                return self._run(node)
            case Series():
                return self._series(node)
            case ast.Call(ast.Name(function), arguments, []):
                return self._call(function, arguments)
        raise _NoNotation

    def _listed(self, items: list[ast.expr]) -> str:
        return ", ".join(map(self._math, items))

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
        first = self._math(at(run.term, run.index.name, run.first), binding)
        last = self._math(at(run.term, run.index.name, run.last), binding)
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
        raise _NoNotation

    def _summand(self, term: ast.expr) -> str:
        is_a_remainder = isinstance(term, ast.BinOp) and isinstance(term.op, ast.Mod)
        is_a_sum_too = called(term) in ("sum", "prod") or isinstance(term, Series)
        return self._math(term, 0 if is_a_sum_too else _ATOM if is_a_remainder else 2)

    def _call(self, function: str, arguments: list[ast.expr]) -> str:
        if function in ("sum", "prod") and len(arguments) == 1:
            return rf"\{function} {self._summand(arguments[0])}"
        inside = ", ".join(map(self._math, arguments))
        if function in ("abs", "len"):
            return rf"\lvert {inside} \rvert"
        if function in ("floor", "ceil"):
            return rf"\l{function} {inside} \r{function}"
        if function in ("min", "max", "gcd"):
            return rf"\{function}({inside})"
        raise _NoNotation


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


def rules_as_read(description: Description) -> list[RuleAsRead]:
    whole = description.with_outputs or description
    readings: dict[SourceLine, list[str]] = {}
    for rule in rules_of(whole):
        readings[rule] = [f"{name} matches {pattern_of(rule)}" for name in texts_of(rule)]
        readings[rule] += map(_spelled, whole.readings.get(rule, ()))
    for goal in whole.goals:
        readings.setdefault(goal.rule, []).append(f"{goal.label} {_GOALS[goal.sense]}")
    for maker in description.makers:
        names = ", ".join(target.name for target in maker.targets)
        readings[maker.rule] = [f"{names}: made so when drawn, and checked by the other rules"]
    return [
        RuleAsRead(rule.place, rule.text, tuple(readings[rule])) for rule in _in_order(readings)
    ]


def _spelled(tree: ast.expr) -> str:
    return ast.unparse(_Powers().visit(copy.deepcopy(tree)))


class _Powers(ast.NodeTransformer):
    """Writes a power with the `^` of a spec."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if not isinstance(node.op, ast.Pow):
            return self.generic_visit(node)
        parts = []
        for part in (node.left, node.right):
            is_compound = isinstance(part, ast.BinOp | ast.UnaryOp | ast.IfExp | ast.Compare)
            parts.append(f"({_spelled(part)})" if is_compound else _spelled(part))
        return ast.Name("^".join(parts))
