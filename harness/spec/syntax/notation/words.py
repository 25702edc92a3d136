"""Telling a rule's words apart: keywords, names, and letters that run together as in `HW`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from harness.spec.syntax import functions
from harness.spec.syntax.notation.symbols import CLOSERS, OPENERS
from harness.spec.syntax.notation.tokens import END, Kind, Token, symbol
from harness.spec.syntax.notation.vocabulary import USUAL_INDICES, Vocabulary

_KEYWORDS = {
    **{word: word for word in ("and", "or", "not", "in", "if", "else", "for", "lambda")},
    **{word: word for word in ("mod", "then", "either")},
    "when": "if",
    "whenever": "if",
    "implies": "⇒",
}
_INDEX_LETTERS = re.compile(f"[{USUAL_INDICES}]+")


def local_names(tokens: Sequence[Token]) -> set[str]:
    """Return the names that the lambdas and comprehensions of a rule bring in."""
    names = set()
    depth = 0
    is_naming = False
    for before, token in zip([END, *tokens], tokens):
        depth += token.means(*OPENERS) - token.means(*CLOSERS)
        is_loop = token.written == "for" and depth > 0 and not before.means(*OPENERS)
        if is_loop or token.written == "lambda":
            is_naming = any(later.written in ("in", ":") for later in tokens)
        elif token.written in ("in", ":"):
            is_naming = False
        elif is_naming and (token.kind is Kind.WORD or token.means("_")):
            names.add(token.text)
    return names


class Words:
    def __init__(self, vocabulary: Vocabulary, local: set[str]) -> None:
        self._vocabulary = vocabulary
        self._local = local

    def separated(self, tokens: Sequence[Token]) -> list[Token]:
        """Return the tokens with each keyword as a symbol, and each name as a word of its own."""
        result: list[Token] = []
        for token in tokens:
            if token.means("_") and "_" in self._local:
                token = token._replace(kind=Kind.WORD)
            is_method = bool(result) and result[-1].means(".") and not token.gap
            if token.kind is not Kind.WORD or is_method:
                result.append(token)
                continue
            first, *others = self._parts(token, result)
            if first.means("in") and result and result[-1].means("not"):
                first = result.pop()._replace(text="not in")
            result += [first._replace(gap=token.gap), *others]
        return result

    def _is_known(self, word: str) -> bool:
        return word in self._vocabulary or word in self._local or word in functions.NAMES

    def _parts(self, token: Token, earlier: Sequence[Token]) -> list[Token]:
        word = token.text
        if self._is_known(word):
            return [token]
        if word.lower() in _KEYWORDS:
            return [token._replace(kind=Kind.SYMBOL, text=_KEYWORDS[word.lower()])]
        if [before.text for before in earlier[-2:]] == ["_", "{"]:
            return self._in_a_subscript(word)
        # After a value and a space, a word in small letters is English and no product.
        is_prose = bool(earlier and token.gap) and word.islower() and _ends_a_value(earlier[-1])
        if is_prose and "_" not in word:
            return [token]
        return self._names(word)

    def _names(self, word: str) -> list[Token]:
        if not word or self._is_known(word):
            return [_word(word)] if word else []
        if "_" in word:
            return self._with_subscript(word)
        vocabulary = self._vocabulary
        for length in range(len(word) - 1, 0, -1):
            head, tail = word[:length], word[length:]
            joined = vocabulary.joined(head, tail)
            if joined:
                return [_word(joined)]
            # Copied as plain text, a subscript is just another letter.
            has_positions = vocabulary.is_list(head) or vocabulary.is_text(head)
            if has_positions and _INDEX_LETTERS.fullmatch(tail) and tail not in vocabulary:
                return [_word(head), *_subscript(list(map(_word, tail)))]
        return list(map(_word, word)) if self._is_product(word) else [_word(word)]

    def _is_product(self, word: str) -> bool:
        """`HW` is one. `AN` is not, if A is a list: that may be its last value."""
        if len(set(word)) < len(word) or not all(letter in self._vocabulary for letter in word):
            return False
        depths = [len(self._vocabulary.level(letter).path) for letter in word]
        return depths == sorted(depths)

    def _with_subscript(self, word: str) -> list[Token]:
        cuts = [place for place, letter in enumerate(word) if letter == "_"]
        cut = max((place for place in cuts if self._is_known(word[:place])), default=cuts[0])
        head, rest = word[:cut], word[cut + 1 :]
        if not rest:
            return [*self._names(head), symbol("_")]
        subscript = rest.partition("_")[0]
        is_whole = self._is_known(subscript) or self._vocabulary.joined(head, subscript)
        if not is_whole:
            # As in TeX, `x_iy_i` is a product.
            start = re.match(rf"[0-9]+|{_INDEX_LETTERS.pattern}|.", rest)
            assert start is not None
            subscript = start[0]
        inside = [_word(subscript)] if is_whole else self._in_a_subscript(subscript)
        return [*self._names(head), *_subscript(inside), *self._names(rest[len(subscript) :])]

    def _in_a_subscript(self, word: str) -> list[Token]:
        if word[0] in USUAL_INDICES and word[1:2] not in ("", "_"):
            return [_word(word[0]), *self._in_a_subscript(word[1:])]
        return self._names(word)


def _word(text: str) -> Token:
    return Token(Kind.NUMBER if text.isdecimal() else Kind.WORD, text, text)


def _subscript(tokens: list[Token]) -> list[Token]:
    return [symbol("_"), symbol("{"), *tokens, symbol("}")]


def _ends_a_value(token: Token) -> bool:
    return token.kind is not Kind.SYMBOL or token.means(*CLOSERS)
