"""The grammar of a value: numbers, names, arithmetic and calls, with Python's precedence."""

from __future__ import annotations

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from harness.spec.syntax import functions
from harness.spec.syntax.notation import numerals, series, subscripts
from harness.spec.syntax.notation.cursor import Cursor
from harness.spec.syntax.notation.dots import Row, as_series, with_runs
from harness.spec.syntax.notation.linear import integer, plus
from harness.spec.syntax.notation.tokens import END, Kind
from harness.spec.syntax.notation.tree import (
    Dots,
    Element,
    Index,
    Run,
    Unreadable,
    call,
    named,
)
from harness.spec.syntax.notation.vocabulary import Vocabulary

MAX_DEPTH = 40
TOO_DEEP = f"this nests more than {MAX_DEPTH} deep: split it into several rules"

_OPERATORS: dict[str, type[ast.operator]] = {
    "|": ast.BitOr,
    "&": ast.BitAnd,
    "<<": ast.LShift,
    ">>": ast.RShift,
    "+": ast.Add,
    "-": ast.Sub,
    "*": ast.Mult,
    "/": ast.Div,
    "//": ast.FloorDiv,
    "%": ast.Mod,
    "mod": ast.Mod,
}
_PREFIXES: dict[str, type[ast.unaryop]] = {"-": ast.USub, "+": ast.UAdd, "~": ast.Invert}
_ROUNDINGS = {"⌊": ("floor", "⌋"), "⌈": ("ceil", "⌉")}
_LARGE_OPERATORS = {"∑": "sum", "∏": "prod"}
_CONSTANTS = {"True": True, "False": False, "None": None}
_FACTOR_STARTS = ("(", r"\frac", r"\binom", *_ROUNDINGS, *_LARGE_OPERATORS)


class Context(NamedTuple):
    """What the brackets and signs around a term change in its reading."""

    depth: int = 0
    # Whether a comma goes on with the rule, and does not end an argument.
    lists: bool = False
    between_bars: bool = False
    in_subscript: bool = False
    in_congruence: bool = False
    in_call: bool = False


class TermParser(ABC):
    """`local` are the names of lambdas and loops, and `indices` letters of the layout that run."""

    def __init__(
        self, cursor: Cursor, vocabulary: Vocabulary, local: set[str], indices: set[str]
    ) -> None:
        self.cursor = cursor
        self.vocabulary = vocabulary
        self.context = Context()
        # How many products so far had only a space for their sign, and how many `mod`s there were.
        self.spaced_products = 0
        self.mods = 0
        self._local = local
        self._indices = indices

    @abstractmethod
    def expression(self) -> ast.expr:
        """Read a value or a condition."""

    @abstractmethod
    def bracket(self) -> ast.expr:
        """Read a bracket with all that it holds."""

    @abstractmethod
    def arguments(self) -> tuple[list[ast.expr], list[ast.keyword]]:
        """Read the bracket of a call."""

    @contextmanager
    def within(self, **changes: Any) -> Iterator[None]:
        outer = self.context
        self.context = outer._replace(**changes)
        if self.context.depth > MAX_DEPTH:
            raise Unreadable(TOO_DEEP)
        try:
            yield
        finally:
            self.context = outer

    def inside_brackets(self, **changes: Any) -> Any:
        fresh = Context(self.context.depth + 1, in_call=self.context.in_call)
        return self.within(**{**fresh._asdict(), **changes})

    def is_index(self, word: str) -> bool:
        if word in self._indices:
            return True
        is_free = word not in self.vocabulary and word not in self._local
        return (
            is_free and word[0].islower() and word.rstrip("0123456789") in (word[0], f"{word[0]}_")
        )

    def term(self) -> ast.expr:
        def shift() -> ast.expr:
            return self._from_the_left(self._sum, "<<", ">>")

        def bitwise_and() -> ast.expr:
            return self._from_the_left(shift, "&")

        return bitwise_and() if self.context.between_bars else self._from_the_left(bitwise_and, "|")

    def _from_the_left(self, operand: Callable[[], ast.expr], *signs: str) -> ast.expr:
        row = Row([operand()], [])
        while self.cursor.is_at(*signs):
            row.joins.append(self.cursor.next().text)
            row.terms.append(operand())
        return self._folded(row)

    def _folded(self, row: Row) -> ast.expr:
        if row.joins:
            row = with_runs(row, str(self.cursor.place))
        terms = []
        for join, term in zip(["", *row.joins], row.terms):
            if isinstance(term, Run):
                if term.join not in ("+", "*") or join not in ("", term.join):
                    raise Unreadable("dots may stand in a sum or a product: put it in brackets")
                term = as_series("sum" if term.join == "+" else "prod", term)
            terms.append(term)
        value = terms[0]
        for join, term in zip(row.joins, terms[1:]):
            value = ast.BinOp(value, _OPERATORS[join](), term)
        return value

    def _sum(self) -> ast.expr:
        starts_with_a_sigma = self.cursor.is_at("∑")
        row = Row([self._product()], [])
        while self.cursor.is_at("+", "-"):
            row.joins.append(self.cursor.next().text)
            ends_a_sigma = starts_with_a_sigma
            starts_with_a_sigma = self.cursor.is_at("∑")
            mods = self.mods
            term = self._product()
            if self.mods > mods and isinstance(term, ast.BinOp) and isinstance(term.op, ast.Mod):
                raise Unreadable("put in brackets what `mod` applies to, as in `(a + b) % m`")
            if ends_a_sigma:
                series.require_outside(row.terms[-1], term, self.vocabulary)
            row.terms.append(term)
        return self._folded(row)

    def _product(self, takes_remainders: bool = True) -> ast.expr:
        cursor = self.cursor
        signs = ["*", "/", "//"]
        if takes_remainders:
            signs += ["%"] if self.context.in_congruence else ["%", "mod"]
        row = Row([self._signed()], [])
        while True:
            if cursor.is_at(*signs):
                self.mods += cursor.is_at("mod")
                row.joins.append(cursor.next().text)
            elif self._is_at_a_factor(row):
                row.joins.append("*")
            else:
                return self._folded(row)
            row.terms.append(self._signed())

    def _is_at_a_factor(self, row: Row) -> bool:
        """Whether a product goes on without a sign, as in `2N` and `N(N - 1)`."""
        cursor = self.cursor
        token = cursor.peek()
        last = row.terms[-1]
        if isinstance(last, Dots) or (self.context.in_subscript and isinstance(last, Index)):
            return False
        if token.kind is Kind.WORD:
            is_known = token.text in self.vocabulary or token.text in functions.NAMES
            if not is_known and not self.is_index(token.text):
                return False
        elif not token.means(*_FACTOR_STARTS) or cursor.is_at_a_remark():
            return False
        if "$" in token.gap or "quad" in token.gap:
            return False
        if row.joins and row.joins[-1] != "*":
            raise Unreadable("what is divided by is unclear: write brackets, as in `a / (2 * b)`")
        if token.gap:
            self.spaced_products += 1
        elif cursor.peek(-2).means("^"):
            raise Unreadable("where the exponent ends is unclear: write brackets, or a `*`")
        return True

    def _signed(self) -> ast.expr:
        sign = self.cursor.take(*_PREFIXES)
        with self.within(depth=self.context.depth + bool(sign)):
            return ast.UnaryOp(_PREFIXES[sign](), self._signed()) if sign else self._power()

    def _power(self) -> ast.expr:
        base = self._with_suffixes(self._atom())
        if not self.cursor.take("^"):
            return base
        with self.within(depth=self.context.depth + 1):
            return ast.BinOp(base, ast.Pow(), self._signed())

    def _with_suffixes(self, value: ast.expr) -> ast.expr:
        cursor = self.cursor
        while True:
            if cursor.is_at("["):
                inside = self._inside_square_brackets()
                is_local = isinstance(value, ast.Name) and value.id in self._local
                if is_local:
                    value = ast.Subscript(value, inside, ast.Load())
                else:
                    value = subscripts.in_brackets(value, inside, self.vocabulary)
            elif cursor.is_at(".") and cursor.peek(1).kind is Kind.WORD and not cursor.peek(1).gap:
                cursor.next()
                value = ast.Attribute(value, cursor.next().text, ast.Load())
                if cursor.is_at("("):
                    value = ast.Call(value, *self.arguments())
            else:
                return value

    def _inside_square_brackets(self) -> ast.expr:
        cursor = self.cursor
        cursor.expect("[")
        with self.inside_brackets():
            parts = [None if cursor.is_at(":") else self.expression()]
            join = cursor.peek().text
            while cursor.is_at(",", ":") and cursor.take(join):
                parts.append(None if cursor.is_at(":", "]") else self.expression())
        cursor.expect("]")
        if join == ":" and len(parts) <= 3:
            return ast.Slice(*parts)
        positions = [part for part in parts if part]
        return ast.Tuple(positions, ast.Load()) if join == "," else positions[0]

    def _atom(self) -> ast.expr:
        cursor = self.cursor
        token = cursor.peek()
        if token.kind is Kind.WORD:
            return self._word()
        if token.kind is not Kind.SYMBOL:
            return numerals.value_of(cursor.next())
        if cursor.is_at("(", "[", "{", r"\{"):
            return self.bracket()
        if cursor.take("…"):
            return Dots()
        if cursor.take("|", "∣"):
            return self._between_bars()
        if cursor.take(r"\frac"):
            return self._fraction()
        if cursor.take(r"\binom"):
            return self._binomial(self._script(), self._script())
        if cursor.take(*_LARGE_OPERATORS):
            return self._large_operator(_LARGE_OPERATORS[token.text])
        function, closer = _ROUNDINGS[cursor.expect(*_ROUNDINGS)]
        with self.inside_brackets():
            value = self.term()
        cursor.expect(closer)
        return call(function, value)

    def _between_bars(self) -> ast.expr:
        with self.inside_brackets(between_bars=True):
            value = self.term()
        self.cursor.expect("|", "∣")
        name = value.id if isinstance(value, ast.Name) else ""
        name = value.name if isinstance(value, Element) else name
        return call("len" if self.vocabulary.is_text(name) else "abs", value)

    def _fraction(self) -> ast.expr:
        """Without braces each part is one digit, so that `\\frac12` is a half."""
        digits = self.cursor.peek().text
        if digits.isdecimal() and len(digits) == 2:
            self.cursor.next()
            return ast.BinOp(ast.Constant(int(digits[0])), ast.Div(), ast.Constant(int(digits[1])))
        parts = []
        for _ in range(2):
            token = self.cursor.peek()
            if token.kind is not Kind.SYMBOL and len(token.text) > 1:
                raise Unreadable(r"write both parts in braces, as in `\frac{a}{b}`")
            parts.append(self._script())
        return ast.BinOp(parts[0], ast.Div(), parts[1])

    def _binomial(self, whole: ast.expr, chosen: ast.expr) -> ast.expr:
        if integer(chosen) != 2:
            raise Unreadable("write the binomial coefficient as a product")
        return ast.BinOp(ast.BinOp(whole, ast.Mult(), plus(whole, -1)), ast.Div(), chosen)

    def _script(self) -> ast.expr:
        """Read what TeX takes as one argument: a group in braces, or a single token."""
        cursor = self.cursor
        if cursor.is_at("{", "("):
            return self.bracket()
        if cursor.peek().kind is Kind.WORD:
            word = cursor.next().text
            return Index(word) if self.is_index(word) else named(word)
        if cursor.peek().kind is not Kind.NUMBER:
            raise cursor.unexpected()
        return numerals.value_of(cursor.next())

    def _large_operator(self, function: str) -> ast.expr:
        scripts: dict[str, ast.expr] = {}
        while self.cursor.is_at(*{"_", "^"}.difference(scripts)):
            sign = self.cursor.next().text
            scripts[sign] = self._script()
        with self.within(depth=self.context.depth + 1):
            term = self._product(takes_remainders=False)
        return series.with_limits(function, term, scripts.get("_"), scripts.get("^"))

    def _word(self) -> ast.expr:
        cursor = self.cursor
        word = cursor.next().text
        is_value = word in self.vocabulary or word in self._local
        if word in ("min", "max") and not is_value and not cursor.is_at("(", "{", r"\{", ",", ")"):
            return self._large_operator(word)
        if cursor.is_at("_"):
            return self._subscripted(word)
        if self.is_index(word):
            return Index(word)
        if word in _CONSTANTS and not is_value:
            return ast.Constant(_CONSTANTS[word])
        if word in self.vocabulary and word not in self._local and not self._is_a_whole_rule(word):
            if cursor.is_at("(") and cursor.peek(2).means(")") and cursor.peek(1).text in "ij":
                raise Unreadable(f"write a position as {word}_i or {word}[i]")
            return named(word)
        if cursor.is_at("(") or (word in functions.NAMES and cursor.is_at("{", r"\{")):
            return series.of_a_call(ast.Call(named(word), *self.arguments()), self.vocabulary)
        return named(word)

    def _is_a_whole_rule(self, word: str) -> bool:
        """Tell the call in `parents(parents)` from the product in `parents (n - 1) <= 9`."""
        cursor = self.cursor
        if word not in functions.SHARED_NAMES or not cursor.is_at("("):
            return False
        # The brackets hold nothing but names.
        ahead = 1
        while cursor.peek(ahead).text in self.vocabulary or cursor.peek(ahead).means(","):
            ahead += 1
        ends = cursor.peek(-2), cursor.peek(ahead + 1)
        return cursor.peek(ahead).means(")") and all(end is END or end.means(";") for end in ends)

    def _subscripted(self, word: str) -> ast.expr:
        cursor = self.cursor
        is_measured = self.context.between_bars or cursor.peek(-3).text == "len"
        cursor.expect("_")
        if not cursor.take("{"):
            positions = [self._script()]
        else:
            label = [token.text for token in cursor.in_this_bracket()]
            joined = self.vocabulary.joined(word, "".join(label))
            if joined:
                cursor.place += len(label)
                cursor.expect("}")
                return self._subscripted(joined) if cursor.is_at("_") else named(joined)
            positions = self._positions()
        if self.is_index(word) and len(positions) == 1 and integer(positions[0]) is not None:
            return Index(f"{word}_{integer(positions[0])}")
        return subscripts.subscripted(word, positions, self.vocabulary, is_measured)

    def _positions(self) -> list[ast.expr]:
        positions: list[ast.expr] = []
        with self.inside_brackets(in_subscript=True):
            while not positions or not self.cursor.take("}"):
                positions.append(self.term())
                self.cursor.take(",")
        return positions
