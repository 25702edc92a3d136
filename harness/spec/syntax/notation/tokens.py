"""Cutting a rule into tokens, each with one spelling."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from harness.spec.syntax.notation import symbols
from harness.spec.syntax.notation.tree import Unreadable


class Kind(Enum):
    NUMBER = "number"
    WORD = "word"
    TEXT = "text"
    SYMBOL = "symbol"


class Token(NamedTuple):
    kind: Kind
    text: str
    # As it stands in the rule, and the spaces and dollar signs before it.
    written: str = ""
    gap: str = ""

    def means(self, *texts: str) -> bool:
        return self.kind is Kind.SYMBOL and self.text in texts


END = Token(Kind.SYMBOL, "the end")

_SCRIPTS = "".join([*symbols.SUPERSCRIPTS, *symbols.SUBSCRIPTS])
_LONG_SYMBOLS = [symbol for symbol in symbols.SYMBOLS if not symbol.startswith("\\")]
_LEXEME = re.compile(
    rf"""
      (?P<gap>[\s$\u200b\u2061]|\\\s|\\color\{{\w+\}})
    | (?P<text>'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")
    | \\(?:texttt|mathtt)\s*\{{(?P<typed>[^{{}}\\]*)\}}
    | (?P<superscript>[{"".join(symbols.SUPERSCRIPTS)}]+)
    | (?P<subscript>[{"".join(symbols.SUBSCRIPTS)}]+)
    | (?P<symbol>\\not\s*(?:=|\\in\b|\\equiv)|\\[A-Za-z]+|\\.|\.\s\.\s\.|\{{,\}}
        |{"|".join(map(re.escape, sorted(_LONG_SYMBOLS, key=len, reverse=True)))})
    | (?P<number>0[xob][0-9a-fA-F]+|[0-9]+(?:_[0-9]+)*(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?)
    """,
    re.VERBOSE,
)
_WORD = re.compile(rf"(?![Σ{_SCRIPTS}])(?:[^\W\d_]|(?<=\.)_)(?:(?![{_SCRIPTS}])\w)*")
_FRACTION = re.compile(r"(?<![\w.)])\.[0-9]+")
_QUOTED_OR_WIDE = re.compile(r"""('[^']*'|"[^"]*")|[！-～ℎ\U0001d400-\U0001d7ff]""")
_BULLET = re.compile(r"[•*・]\s*|-\s+(?=\$|\\\()")


def tokenise(rule: str) -> list[Token]:
    bullet = _BULLET.match(rule)
    if bullet:
        rule = rule[bullet.end() :]
    elif rule.startswith("- "):
        raise Unreadable("its dash may be a bullet or a minus: remove it, or the space after it")
    return list(_without_fonts(_scanned(_QUOTED_OR_WIDE.sub(_narrowed, rule))))


def symbol(text: str) -> Token:
    return Token(Kind.SYMBOL, text, text)


def _narrowed(match: re.Match[str]) -> str:
    """Return the usual form of a full-width sign or of a mathematical letter."""
    return match[1] or unicodedata.normalize("NFKC", match[0])


def _scanned(rule: str) -> Iterator[Token]:
    gap = ""
    start = 0
    while start < len(rule):
        match = _WORD.match(rule, start) or _FRACTION.match(rule, start)
        match = match or _LEXEME.match(rule, start)
        if match is None:
            raise Unreadable(f"the sign {rule[start]} is unknown")
        start = match.end()
        is_tie = match[0] == "~" and "\\" in rule
        if match.lastgroup == "gap" or match[0] in symbols.GAPS or is_tie:
            gap += match[0]
            continue
        first, *others = _tokens_of(match)
        yield first._replace(gap=gap)
        yield from others
        gap = ""


def _tokens_of(match: re.Match[str]) -> list[Token]:
    written = match[0]
    if match.re is _WORD:
        return [Token(Kind.WORD, written, written)]
    if match.re is _FRACTION or match.lastgroup == "number":
        return [Token(Kind.NUMBER, written, written)]
    if match.lastgroup == "text":
        return [Token(Kind.TEXT, written, written)]
    if match.lastgroup == "typed":
        return [Token(Kind.TEXT, repr(match["typed"].strip()), written)]
    if match.lastgroup == "superscript":
        return _script("^", "".join(symbols.SUPERSCRIPTS[letter] for letter in written))
    if match.lastgroup == "subscript":
        return _script("_", "".join(symbols.SUBSCRIPTS[letter] for letter in written))
    spelling = "".join(written.split())
    if spelling in symbols.FUNCTIONS:
        return [Token(Kind.WORD, symbols.FUNCTIONS[spelling], written)]
    if spelling == "{,}":
        return [Token(Kind.SYMBOL, ",", written)]
    if spelling in symbols.FONTS or spelling in symbols.SWITCHES:
        return [symbol(spelling)]
    if spelling not in symbols.SYMBOLS:
        raise Unreadable(f"{written} is unknown")
    return [Token(Kind.SYMBOL, symbols.SYMBOLS[spelling], written)]


def _script(sign: str, text: str) -> list[Token]:
    return [symbol(sign), symbol("{"), *_scanned(text), symbol("}")]


def _without_fonts(scanned: Iterator[Token]) -> Iterator[Token]:
    r"""Leave out `\mathrm{…}` and `{\rm …}`, with their braces unless those hold an argument."""
    tokens = list(scanned)
    # For each brace that is open: whether it was left out.
    left_out: list[bool] = []
    last = END
    gap = ""
    for before, token, after in zip([END, *tokens], tokens, [*tokens[1:], END]):
        is_dropped = token.means(*symbols.FONTS, *symbols.SWITCHES)
        if token.means("{"):
            is_font = before.means(*symbols.FONTS, *symbols.SWITCHES)
            is_font = is_font or after.means(*symbols.SWITCHES)
            is_dropped = is_font and not last.means("^", "_", r"\frac", "}")
            left_out.append(is_dropped)
        elif token.means("}") and left_out:
            is_dropped = left_out.pop()
        gap += token.gap
        if not is_dropped:
            last = token._replace(gap=gap)
            gap = ""
            yield last
