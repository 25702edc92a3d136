"""The grammar of a condition: chains of comparisons, the words that join them, and brackets."""

from __future__ import annotations

import ast

from harness.spec.syntax import functions
from harness.spec.syntax.expression import called
from harness.spec.syntax.notation import relations
from harness.spec.syntax.notation.commas import chains_of
from harness.spec.syntax.notation.dots import Row, as_series, is_count, with_runs
from harness.spec.syntax.notation.symbols import RELATIONS
from harness.spec.syntax.notation.terms import TermParser
from harness.spec.syntax.notation.tokens import END, Kind
from harness.spec.syntax.notation.tree import (
    Chain,
    Dots,
    Index,
    Run,
    Unreadable,
    all_of,
    any_of,
    is_constant,
    link,
    listed,
    negation,
    same,
    sides,
)

_CLOSER = {"(": ")", "[": "]", "{": "}", r"\{": r"\}"}
_MEMBERSHIPS = ("∈", "∉", "in", "not in")
_AFTER_A_RULE = ("if", "then", "for", "either", "not", "and", "or", ")", ";", ".")


class Parser(TermParser):
    # How many commas so far have ended a rule, outside brackets.
    breaks = 0

    def expression(self) -> ast.expr:
        cursor = self.cursor
        if cursor.take("lambda"):
            return self._lambda()
        value = self.alternatives()
        if not cursor.is_at("if") or not any(t.means("else") for t in cursor.in_this_bracket()):
            return value
        cursor.next()
        test = self.alternatives()
        cursor.expect("else")
        with self.within(depth=self.context.depth + 1):
            return ast.IfExp(test, value, self.expression())

    def _lambda(self) -> ast.expr:
        names = [] if self.cursor.is_at(":") else self._names()
        self.cursor.expect(":")
        arguments = ast.arguments([], [ast.arg(name) for name in names], None, [], [], None, [])
        with self.inside_brackets(in_call=True):
            return ast.Lambda(arguments, self.expression())

    def _names(self) -> list[str]:
        names: list[str] = []
        while not names or self.cursor.take(","):
            if self.cursor.peek().kind is not Kind.WORD:
                raise self.cursor.unexpected()
            names.append(self.cursor.next().text)
        return names

    def alternatives(self) -> ast.expr:
        breaks = self.breaks
        self.cursor.take("either")
        options = [self._conjunction()]
        while self.cursor.take("or"):
            options.append(self._conjunction())
        if len(options) > 1 and self.breaks > breaks:
            raise Unreadable("with `or`, commas are unclear: write `and` with brackets, or `;`")
        return _one_of_some_values(options) or any_of(options)

    def _conjunction(self) -> ast.expr:
        parts = [self._negation()]
        while self.cursor.is_at("and") and not self.cursor.peek(1).means("if", "for"):
            self.cursor.next()
            parts.append(self._negation())
        return all_of(parts)

    def _negation(self) -> ast.expr:
        if not self.cursor.take("not"):
            return self._comparisons()
        with self.within(depth=self.context.depth + 1, lists=False):
            return negation(self._negation())

    def _comparisons(self) -> ast.expr:
        restated: list[ast.expr] = []
        row = Row([self.term()], [])
        while self._goes_on(row):
            self._add_operand(row)
            if self.cursor.is_at("(") and self.cursor.peek(1).means("="):
                restated.append(link(row.terms[-1], "=", self._restatement()))
        if not row.joins:
            return row.terms[0]
        if set(row.joins) == {","}:
            raise Unreadable("it states no condition: write one such as `1 <= a, b <= 100`")
        *earlier, last = chains_of(with_runs(row, str(self.cursor.place)), self.vocabulary)
        self.breaks += len(earlier)
        modulus = self._modulus()
        ending = relations.congruence(last, modulus) if modulus else relations.comparisons(last)
        return all_of([*map(relations.comparisons, earlier), ending, *restated])

    def _goes_on(self, row: Row) -> bool:
        cursor = self.cursor
        if cursor.is_at(*RELATIONS):
            return True
        if cursor.is_at("…") or isinstance(row.terms[-1], Dots):
            return bool(row.joins) and cursor.peek() is not END
        if not cursor.is_at(","):
            return False
        if not self.context.lists:
            # In `For i = 1, 2, …, N, …`, the commas up to the last number are those of a range.
            is_a_range = isinstance(row.terms[0], Index) and row.joins[:1] == ["="]
            has_ended = any(isinstance(term, Dots) for term in row.terms)
            dots_follow = cursor.peek(1).means("…") or cursor.peek(3).means("…")
            return is_a_range and dots_follow and not has_ended
        if not row.joins and called(row.terms[0]) in functions.CONDITIONS:
            return False
        cursor.place += 1
        token = cursor.peek()
        is_a_function = token.text in functions.CONDITIONS and token.text not in self.vocabulary
        is_a_rule = is_a_function and cursor.peek(1).means("(")
        ends = is_a_rule or token is END or token.means(*_AFTER_A_RULE) or cursor.is_at_a_remark()
        cursor.place -= 1
        return not ends

    def _add_operand(self, row: Row) -> None:
        # As in `i = 1..N`, dots need no commas.
        join = self.cursor.take(",", *RELATIONS) or ","
        products, mods = self.spaced_products, self.mods
        with self.within(in_congruence=join in ("≡", "≢")):
            operand = self._collection(join) if join in _MEMBERSHIPS else self.term()
        if self.spaced_products > products and self.cursor.is_at(*RELATIONS):
            follows_a_bound = len(row.terms) == 1 and is_constant(row.terms[0])
            if not follows_a_bound or _has_a_number_first(operand):
                raise Unreadable("a space may end a rule or mean a product: write `;` or `*`")
        is_a_congruence = join in ("=", "!=") and self.mods > mods and _is_remainder(operand)
        if is_a_congruence and not _is_remainder(row.terms[-1]):
            raise Unreadable("write a congruence as `a % m == 1`, and a remainder with `%`")
        row.joins.append(join)
        row.terms.append(operand)

    def _restatement(self) -> ast.expr:
        """Read the bracket in `N <= 131072 (= 2^17)`."""
        self.cursor.expect("(")
        self.cursor.expect("=")
        with self.inside_brackets():
            value = self.term()
        self.cursor.expect(")")
        return value

    def _modulus(self) -> ast.expr | None:
        cursor = self.cursor
        if cursor.take(r"\pmod", "mod"):
            return self.term()
        if not (cursor.is_at("(") and cursor.peek(1).means("mod")):
            return None
        cursor.place += 2
        with self.inside_brackets():
            modulus = self.term()
        cursor.expect(")")
        return modulus

    def _collection(self, sign: str) -> ast.expr:
        """After ∈ two ends make an interval. After `in` they do if Python has no such brackets."""
        cursor = self.cursor
        start = cursor.place
        opener = cursor.take(*_CLOSER)
        if opener is None or any(token.means("for", ":") for token in cursor.in_this_bracket()):
            cursor.place = start
            return self.term()
        with self.inside_brackets():
            items = self._items()
        closer = cursor.expect(*_CLOSER.values())
        is_paired = closer == _CLOSER[opener]
        if is_paired and len(items) == 1 and isinstance(items[0], Run):
            return items[0] if is_count(items[0]) else as_series("set", items[0])
        if len(items) == 1 and _is_a_difference_of_numbers(items[0]):
            raise Unreadable("the dash may mean a range: write it as `1 <= x <= 9`")
        is_python = sign in ("in", "not in")
        if is_paired and (
            opener in ("{", r"\{") or (is_python and opener == "[" and len(items) == 1)
        ):
            return listed(*items)
        if len(items) == 2 and closer in (")", "]") and not (is_python and is_paired):
            signs = ["<=" if opener == "[" else "<", "<=" if closer == "]" else "<"]
            return relations.Interval(items[0], items[1], signs)
        if not is_python and len(items) < 2:
            raise Unreadable("write an interval as `1 <= x <= n`, and a set as `x in (1, 2)`")
        cursor.place = start
        return self.term()

    def bracket(self) -> ast.expr:
        cursor = self.cursor
        opener = cursor.next().text
        inside = list(cursor.in_this_bracket())
        has_rules = any(token.means(*RELATIONS) for token in inside) and opener != "["
        is_code = self.context.in_call or any(token.means("for", "else") for token in inside)
        breaks = self.breaks
        with self.inside_brackets(lists=has_rules and not is_code):
            value = self._contents(opener)
        self.breaks = breaks
        cursor.expect(_CLOSER[opener])
        return value

    def _contents(self, opener: str) -> ast.expr:
        cursor = self.cursor
        inside = list(cursor.in_this_bracket())
        if opener == "{" and any(token.means(":") for token in inside):
            return self._dictionary()
        items = self._items()
        if cursor.is_at("for") and len(items) == 1:
            kinds = {"(": ast.GeneratorExp, "[": ast.ListComp}
            return kinds.get(opener, ast.SetComp)(items[0], self._loops())
        if len(items) == 1 and is_count(items[0]):
            return items[0]
        if opener == "[" and len(items) == 1 and not self.context.in_call:
            raise Unreadable("the square brackets are unclear: write `floor(x)`, or round ones")
        if opener == "[":
            return ast.List(items, ast.Load())
        if self.context.lists:
            return all_of(items)
        if len(items) == 1 and opener != r"\{" and not cursor.peek(-1).means(","):
            return items[0]
        return listed(*items) if opener == "(" else ast.Set(items)

    def _items(self) -> list[ast.expr]:
        """Read values with commas between them, up to what cannot begin one."""
        cursor = self.cursor
        items: list[ast.expr] = []
        while not cursor.is_at(*_CLOSER.values()) and not self._is_at_a_keyword():
            if cursor.take("*"):
                items.append(ast.Starred(self.term(), ast.Load()))
            else:
                items.append(self.expression())
            has_dots = cursor.is_at("…") or isinstance(items[-1], Dots)
            ends_a_rule = self.context.lists and cursor.take(";")
            if not (ends_a_rule or cursor.take(",") or has_dots):
                break
        return with_runs(Row(items, [","] * (len(items) - 1)), str(cursor.place)).terms

    def _is_at_a_keyword(self) -> bool:
        word = self.cursor.peek().text
        is_ours = word in ("key", "reverse", "default", "start") and word not in self.vocabulary
        return is_ours and self.cursor.peek(1).written == "="

    def _dictionary(self) -> ast.expr:
        dictionary = ast.Dict([], [])
        while not dictionary.keys or self.cursor.take(","):
            dictionary.keys.append(self.expression())
            self.cursor.expect(":")
            dictionary.values.append(self.expression())
        return dictionary

    def _loops(self) -> list[ast.comprehension]:
        loops = []
        while self.cursor.take("for"):
            target = self._target()
            self.cursor.expect("in")
            loop = ast.comprehension(target, self.alternatives(), [], 0)
            while self.cursor.take("if"):
                loop.ifs.append(self.alternatives())
            loops.append(loop)
        return loops

    def _target(self) -> ast.expr:
        targets = [self.term()]
        while self.cursor.take(","):
            targets.append(self.term())
        return targets[0] if len(targets) == 1 else listed(*targets)

    def arguments(self) -> tuple[list[ast.expr], list[ast.keyword]]:
        cursor = self.cursor
        opener = cursor.next().text
        keywords = []
        with self.inside_brackets(in_call=True):
            values = self._items()
            if cursor.is_at("for") and len(values) == 1:
                values = [ast.GeneratorExp(values[0], self._loops())]
            while self._is_at_a_keyword():
                name = cursor.next().text
                cursor.next()
                keywords.append(ast.keyword(name, self.expression()))
                cursor.take(",")
        cursor.expect(_CLOSER[opener])
        if opener == "{" and len(values) == 1 and isinstance(values[0], ast.Tuple):
            values = values[0].elts
        return values, keywords


def _one_of_some_values(options: list[ast.expr]) -> ast.expr | None:
    """Read `x = 0 or 1` and `c = 'o' or c = 'x'` as lists of the values that are allowed."""
    first, *others = options
    name, sign, value = sides(first) or (first, "", first)
    if sign != "=" or not others:
        return None
    values = [value]
    for other in others:
        left, sign, right = sides(other) or (other, "", other)
        is_a_word = isinstance(right, ast.Constant) and isinstance(right.value, str)
        is_about_it = sign == "=" and same(left, name) and is_a_word
        if not is_about_it and (isinstance(other, Chain) or not is_constant(other)):
            return None
        values.append(right)
    return link(name, "in", listed(*values))


def _is_a_difference_of_numbers(item: ast.expr) -> bool:
    return isinstance(item, ast.BinOp) and isinstance(item.op, ast.Sub) and is_constant(item.left)


def _is_remainder(operand: ast.expr) -> bool:
    return isinstance(operand, ast.BinOp) and isinstance(operand.op, ast.Mod)


def _has_a_number_first(operand: ast.expr) -> bool:
    while isinstance(operand, ast.BinOp):
        operand = operand.left
    return is_constant(operand)
