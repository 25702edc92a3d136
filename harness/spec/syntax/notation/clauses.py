"""The grammar of a line: its rules, and the remarks that say where they hold."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence

from harness.spec.syntax.notation.cursor import Cursor
from harness.spec.syntax.notation.grammar import Parser
from harness.spec.syntax.notation.numerals import with_whole_numbers
from harness.spec.syntax.notation.symbols import RELATIONS
from harness.spec.syntax.notation.tokens import END, Kind, Token, tokenise
from harness.spec.syntax.notation.tree import (
    Clause,
    Element,
    Index,
    Letter,
    Unreadable,
    conjuncts,
    found,
    free_indices,
)
from harness.spec.syntax.notation.vocabulary import Vocabulary
from harness.spec.syntax.notation.words import Words, local_names

# Words that say nothing between a `for` and its range.
_FILLER = re.compile("all|each|every|any|valid|integers?|pairs?|of|indices|such|that|with")
_UNCLEAR_END = "where the condition ends is unclear: join its parts with `and`, and end it with `;`"


def parse_clauses(text: str, vocabulary: Vocabulary) -> list[Clause]:
    return _Line(_parser(text, vocabulary)).clauses()


def parse_value(text: str, vocabulary: Vocabulary) -> ast.expr:
    parser = _parser(text, vocabulary)
    value = parser.expression()
    if parser.cursor.peek() is not END:
        raise parser.cursor.unexpected()
    return value


def _parser(text: str, vocabulary: Vocabulary) -> Parser:
    tokens = tokenise(text)
    local = local_names(tokens)
    tokens = Words(vocabulary, local).separated(tokens)
    tokens = with_whole_numbers(tokens, vocabulary.has_reals)
    return Parser(Cursor(tokens), vocabulary, local, _running_names(tokens, vocabulary))


def _running_names(tokens: Sequence[Token], vocabulary: Vocabulary) -> set[str]:
    """Return which of `i` and `j` are subscripts here, although the layout reads them too."""
    in_subscripts: set[int] = set()
    cursor = Cursor(tokens)
    for place, token in enumerate(tokens):
        cursor.place = place
        if token.means("_"):
            is_braced = cursor.peek(1).means("{")
            count = len(list(cursor.in_this_bracket(2))) + 1 if is_braced else 1
            in_subscripts.update(range(place + 1, place + 1 + count))
    running = set()
    for letter in ("i", "j"):
        places = {place for place, token in enumerate(tokens) if token.text == letter}
        if letter in vocabulary and places & in_subscripts:
            if places - in_subscripts:
                raise Unreadable(f"{letter} is a name of the layout and a position: rename one")
            running.add(letter)
    return running


class _Line:
    def __init__(self, parser: Parser) -> None:
        self._parser = parser
        self._cursor = parser.cursor

    def clauses(self) -> list[Clause]:
        clauses: list[Clause] = []
        while not clauses or self._cursor.peek() is not END:
            clauses.append(self._clause())
            if self._cursor.peek() is not END:
                self._cursor.expect(";", ",", ".", "and")
                self._cursor.take("and")
        return clauses

    def _clause(self) -> Clause:
        if self._cursor.is_at("if", "for"):
            return self._with_premises_first()
        rules = self._rules()
        if self._cursor.take("⇒"):
            premises = rules
            rules = self._rules()
            return Clause(rules, premises + self._remarks(), premises_follow=False)
        ranges = [rule for rule in rules if self._is_a_range(rule, rules)]
        rules = [rule for rule in rules if rule not in ranges]
        return Clause(rules, ranges + self._remarks())

    def _with_premises_first(self) -> Clause:
        cursor = self._cursor
        has_then = any(token.means("then") for token in cursor.in_this_bracket())
        premises = self._premises(lists=has_then)
        while cursor.is_at_a_remark():
            premises += self._remark()
        cursor.take(",", ":")
        cursor.take("then")
        breaks = self._parser.breaks
        rules = self._rules()
        if self._parser.breaks > breaks and not has_then:
            raise Unreadable("where the condition ends is unclear: write `then` after it")
        return Clause(rules, premises + self._remarks(), premises_follow=False)

    def _rules(self) -> list[ast.expr]:
        cursor = self._cursor
        rules = self._conditions(lists=True)
        while cursor.is_at(",") and not self._is_at_a_remark(1) and cursor.peek(1) is not END:
            cursor.next()
            cursor.take("and")
            self._parser.breaks += 1
            rules += self._conditions(lists=True)
        return rules

    def _conditions(self, lists: bool) -> list[ast.expr]:
        with self._parser.within(lists=lists):
            return conjuncts(self._parser.expression())

    def _is_at_a_remark(self, ahead: int) -> bool:
        cursor = Cursor(self._cursor.tokens)
        cursor.place = self._cursor.place + ahead
        return cursor.is_at("if", "for") or cursor.is_at_a_remark()

    def _remarks(self) -> list[ast.expr]:
        cursor = self._cursor
        premises: list[ast.expr] = []
        has_a_condition = False
        while True:
            starts_a_clause = cursor.peek(1).written in ("If", "When", "For")
            if cursor.is_at(",", ".") and self._is_at_a_remark(1) and not starts_a_clause:
                cursor.next()
            if cursor.is_at("if"):
                has_a_condition = True
                breaks = self._parser.breaks
                conditions = self._premises(lists=True)
                if self._parser.breaks > breaks and not all(map(_is_about_an_index, conditions)):
                    raise Unreadable(_UNCLEAR_END)
                premises += conditions
            elif cursor.is_at("for"):
                premises += _ranges(self._premises(lists=True))
            elif cursor.is_at_a_remark():
                premises += self._remark()
            elif has_a_condition and cursor.is_at(",", "and") and cursor.peek(1) is not END:
                raise Unreadable(_UNCLEAR_END)
            else:
                return premises

    def _remark(self) -> list[ast.expr]:
        cursor = self._cursor
        cursor.expect("(")
        if cursor.is_at("if", "for"):
            premises = self._premises(lists=True)
        else:
            premises = self._conditions(lists=True)
            while cursor.take(",", ";"):
                premises += self._conditions(lists=True)
            premises = _ranges(premises)
        cursor.expect(")")
        return premises

    def _premises(self, lists: bool) -> list[ast.expr]:
        """Read `if` with its condition, or `for` with its indices and their ranges."""
        if self._cursor.next().means("if"):
            return self._conditions(lists)
        self._skip_fillers()
        indices = self._plain_indices()
        if indices and not self._skip_fillers():
            return indices
        return indices + self._conditions(lists)

    def _skip_fillers(self) -> bool:
        start = self._cursor.place
        while _FILLER.fullmatch(self._cursor.peek().text):
            self._cursor.next()
        return self._cursor.place > start

    def _plain_indices(self) -> list[ast.expr]:
        """Read the `i, j` of `for all i, j`, unless a range begins there."""
        cursor = self._cursor
        start = cursor.place
        is_bracketed = cursor.take("(")
        indices: list[ast.expr] = []
        while cursor.peek().kind is Kind.WORD and self._parser.is_index(cursor.peek().text):
            indices.append(Index(cursor.next().text))
            following = cursor.peek(1)
            if following.kind is Kind.WORD and self._parser.is_index(following.text):
                cursor.take(",")
        if cursor.is_at(*RELATIONS) or (is_bracketed and not cursor.take(")")):
            cursor.place = start
            return []
        return indices

    def _is_a_range(self, rule: ast.expr, rules: list[ast.expr]) -> bool:
        """Whether a rule is the range of the others, as the last in `A_i > 0, 1 <= i < N`."""
        if not _is_about_an_index(rule) or any(found(Element, rule)) or any(found(Letter, rule)):
            return False
        subscripted = [*found(Element, *rules), *found(Letter, *rules)]
        if not set(free_indices(rule)).issubset(free_indices(*subscripted)):
            return False
        vocabulary = self._parser.vocabulary
        has_letters = any(isinstance(node, Letter) for node in subscripted)
        return has_letters or not vocabulary.deepest(subscripted).encloses(
            vocabulary.deepest([rule])
        )


def _ranges(premises: list[ast.expr]) -> list[ast.expr]:
    if not all(map(_is_about_an_index, premises)):
        cure = "put `;` before a rule, or `if` before a condition"
        raise Unreadable(f"the remark may be another rule or a condition: {cure}")
    return premises


def _is_about_an_index(premise: ast.AST) -> bool:
    """Whether it has an index as a number, and not only as a subscript."""
    if isinstance(premise, (Element, Letter)):
        return False
    return isinstance(premise, Index) or any(map(_is_about_an_index, ast.iter_child_nodes(premise)))
