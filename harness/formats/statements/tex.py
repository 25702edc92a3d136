"""Respelling a formula, where TeX or MathJax knows a command that pandoc does not."""

import re
from collections.abc import Iterator

from harness.formats.statements.filling import latex_text

# A command, a letter, or the contents of a pair of braces.
Token = str | list["Token"]

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|%[^\n]*|.", re.DOTALL)
_VERBATIM = re.compile(r"\\verb([^a-zA-Z\s])(.*?)\1")
_SYNONYMS = {
    **dict.fromkeys((r"\mbox", r"\hbox", r"\textnormal", r"\textup", r"\textsc"), r"\text"),
    **dict.fromkeys((r"\emph", r"\textsl"), r"\textit"),
    **{rf"\{letter}": rf"\mathbb{{{letter}}}" for letter in "NZQRC"},
    **dict.fromkeys((r"\dbinom", r"\tbinom"), r"\binom"),
    r"\t": r"\texttt",
    r"\cr": "\\\\",
    r"\And": r"\mathbin{\&}",
    r"\rq": "'",
    r"\S": r"\text{§}",
    r"\textdegree": r"\text{°}",
    r"\lparen": "(",
    r"\rparen": ")",
    r"\enspace": r"\ ",
    r"\thinspace": r"\,",
    r"\space": r"\ ",
    '"': r'\text{"}',
    "@": r"\text{@}",
}
# These only change a size or a break, or how far a line reaches.
_LAYOUT = (
    *(r"\tiny", r"\scriptsize", r"\footnotesize", r"\small", r"\normalsize", r"\large", r"\Large"),
    *(r"\LARGE", r"\huge", r"\Huge", r"\allowbreak", r"\nobreak", r"\mathstrut", r"\strut"),
    *(r"\smash", r"\mathclap", r"\mathllap", r"\mathrlap", r"\ensuremath", r"\notag", r"\nonumber"),
)
_OLD_FONTS = {
    r"\rm": r"\mathrm",
    r"\bf": r"\mathbf",
    r"\it": r"\mathit",
    r"\tt": r"\mathtt",
    r"\sf": r"\mathsf",
    r"\cal": r"\mathcal",
}
_INFIXES = {r"\over": r"\frac{%s}{%s}", r"\atop": r"\substack{%s\\%s}"}
_TEXTS = (r"\text", r"\textrm", r"\texttt", r"\textbf", r"\textit", r"\textsf")
# An old font lasts to the end of its braces, or to one of these.
_ENDS_OF_A_FONT = ("&", "\\\\", r"\right", r"\end")


def respelled(formula: str) -> str:
    formula = _VERBATIM.sub(lambda code: rf"\texttt{{{latex_text(code[2])}}}", formula)
    tokens = _grouped(iter(_TOKEN.findall(formula)), is_whole=True)
    if "\\\\" in tokens and r"\begin" not in tokens:
        return rf"\begin{{gathered}}{_mathematics(tokens)}\end{{gathered}}"
    return _mathematics(tokens)


def _grouped(words: Iterator[str], is_whole: bool = False) -> list[Token]:
    tokens: list[Token] = []
    for word in words:
        if word == "}" and not is_whole:
            break
        if word == "{":
            tokens.append(_grouped(words))
        elif not word.startswith("%"):
            tokens.append(word)
    return tokens


def _mathematics(tokens: list[Token]) -> str:
    for infix, spelling in _INFIXES.items():
        if infix in tokens and r"\begin" not in tokens:
            place = tokens.index(infix)
            above, below = _mathematics(tokens[:place]), _mathematics(tokens[place + 1 :])
            return spelling % (above, below)
    parts = []
    rest = tokens[::-1]
    while rest:
        parts.append(_next_part(rest))
    return "".join(parts)


def _next_part(rest: list[Token]) -> str:
    """Take a token, and what belongs to it, from the end of a reversed list."""
    token = rest.pop()
    if token == [","]:
        # It separates digits, with no space after it.
        return r"\text{,}"
    if isinstance(token, list):
        return f"{{{_mathematics(token)}}}"
    token = _SYNONYMS.get(token, token)
    if token == r"\not" and rest[-1:] in ([r"\mid"], ["|"]):
        rest.pop()
        return r"\nmid "
    if token in _LAYOUT:
        return " "
    if token in _OLD_FONTS:
        inside = []
        while rest and rest[-1] not in _ENDS_OF_A_FONT:
            inside.append(rest.pop())
        return f"{_OLD_FONTS[token]}{{{_mathematics(inside)}}}"
    if token in _TEXTS:
        return f"{token}{{{_as_typed(_argument(rest))}}}"
    if token == r"\tag":
        # pandoc would pass over it.
        return rf"\qquad\text{{({_as_typed(_argument(rest))})}}"
    if token == r"\textcolor":
        _argument(rest)
        return " "
    return f"{token} " if token[-1].isalpha() and token.startswith("\\") else token


def _argument(rest: list[Token]) -> list[Token]:
    while rest and rest[-1] in (" ", "*"):
        rest.pop()
    token = rest.pop() if rest else []
    return token if isinstance(token, list) else [token]


def _as_typed(tokens: list[Token]) -> str:
    parts = []
    for token in tokens:
        parts.append(f"{{{_as_typed(token)}}}" if isinstance(token, list) else token)
    return "".join(parts)
