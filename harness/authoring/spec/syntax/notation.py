"""Turning mathematics, as it is pasted from a statement, into Python."""

from __future__ import annotations

import re
from collections.abc import Collection

_QUOTED = re.compile(r"""('[^']*'|"[^"]*")""")
_NAME = r"[^\W\d]\w*"
_THOUSANDS = r"(?<!\d)\d{1,3}(?:,\d{3})+(?!\d)"
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉ᵢⱼₙₘ", "0123456789ijnm")
# The positions of a subscript that stands for every element.
_EVERY = re.compile(r"[ijk]{1,2}|[ijk](, ?[ijk])+")
_ELEMENT = r"[^\W\d_][^\W_]*_(?:\w+|\{[^{}]*\})"

# Each is applied in turn, outside quotes.
_SPELLINGS = (
    (r"^\s*(?:[•*]|-(?=\s+(?:\$|\\\()))\s*", ""),
    (r"(?<=\d)(?:\{,\}|\\[,; ]|[ \u00a0\u2009\u202f])(?=\d{3}(?!\d))", ""),
    (r"\$|\\[()]|\\(?:left|right|displaystyle|limits)(?![a-z])|[\u200b\u2061]", ""),
    (r"\\[,;:! ]|\\q?quad|\s", " "),
    (r"\\(?:mathrm|mathit|text|textit|operatorname)\{([^{}]*)\}", r"\1"),
    (r"\\le(?:qslant|qq|q)?(?![a-z])|\\leq|[≤≦⩽]", " <= "),
    (r"\\ge(?:qslant|qq|q)?(?![a-z])|\\geq|[≥≧⩾]", " >= "),
    (r"\\neq|\\ne(?![a-z])|\\not ?=|≠", " != "),
    (r"\\lt|＜", " < "),
    (r"\\gt|＞", " > "),
    (r"\\[lc]?dots[bc]?|\.\.\.|⋯", "…"),
    (r"\\times|\\cdot|[×·⋅∙∗]", "*"),
    (r"[−–]", "-"),
    (r"\\[lr]?vert|\\mid|∣", "|"),
    (r"\\in(?![a-z])|∈", " in "),
    (r"\\bmod", "%"),
    (r"\\\{|\\lbrace", "("),
    (r"\\\}|\\rbrace", ")"),
    (r"\\lfloor|⌊", " floor("),
    (r"\\lceil|⌈", " ceil("),
    (r"\\rfloor|\\rceil|[⌋⌉]", ")"),
    (r"\\(min|max|gcd)", r" \1"),
    (r"\^\s*\{([^{}]*)\}", r"^(\1)"),
    (r"\\[dt]?frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}", r"((\1)/(\2))"),
    (r"(?:\\sum|[∑Σ])(?:_\{[^{}]*\}|_\w)?(?:\^\([^()]*\)|\^\w)?\s*([^<>=]+)", r" sum(\1) "),
    (r"\s+_\s*|_\s+", "_"),
    # A remark that the rule holds at every position.
    (r"\(\s*(?:1 *<= *[ij] *(?:(?:<=?|,) *[ij] *)?<= *[\w -]+|i *!= *j)\)\s*$", ""),
    (r"\(\s*[ij] *= *1, *(?:2, *)?…, *[\w -]+\)\s*$", ""),
    (r"(?<![<>=!])(?<!\bkey)(?<!\breverse)(?<!\bdefault)=(?!=)", "=="),
    (r"(?<![\w)])\|([^|]+)\|", r"abs(\1)"),
    (r"\^", "**"),
    (r"&&", " and "),
    (r"[.,;]\s*$", ""),
)


def as_python(text: str, names: Collection[str]) -> str:
    """Rewrite a rule or a count. `names` are those of the layout."""
    pieces = _QUOTED.split(text)
    quotes = iter(pieces[1::2])
    text = "''".join(pieces[::2])
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda run: f"^({run[0].translate(_SUPERSCRIPTS)})", text)
    text = re.sub("[₀-₉ᵢⱼₙₘ]+", lambda run: f"_{{{run[0].translate(_SUBSCRIPTS)}}}", text)
    text = re.sub(rf"[(\[{{][^()\[\]{{}}]*[)\]}}]|{_THOUSANDS}", _without_thousands, text)
    for spelling, python in _SPELLINGS:
        text = re.sub(spelling, python, text)
    text = _with_whole_lists(text)
    text = re.sub(rf"({_NAME}?)_(\{{[^{{}}]*\}}|[^\W_]+)(?!\w)", lambda m: _element(m, names), text)
    text = _with_products(text, names)
    return re.sub("''", lambda _: next(quotes), text).strip()


def _without_thousands(match: re.Match[str]) -> str:
    """Inside brackets a comma separates values, as in `(100,200)`, unless a zero follows it."""
    if match[0][0].isdigit():
        return match[0].replace(",", "")
    return re.sub(
        _THOUSANDS, lambda run: run[0].replace(",", "") if ",0" in run[0] else run[0], match[0]
    )


def _with_whole_lists(text: str) -> str:
    """Rewrite what a statement says with dots, or with two positions, about a whole list."""
    pair = re.fullmatch(r"\s*(.*_\{?i\}?\)?)\s*!=\s*(.*_\{?j\}?\)?)\s*", text)
    if pair and re.sub(r"_\{?[ij]\}?|\s", "", pair[1]) == re.sub(r"_\{?[ij]\}?|\s", "", pair[2]):
        return f"distinct({pair[1]})"
    run = re.search(
        rf"({_NAME}?)_\{{?[01]\}}? *(<=?|>=?|,|\+) *(?:{_ELEMENT} *\2 *)*… *\2 *\1_", text
    )
    last = run and re.match(r"\w+|\{[^{}]*\}", text[run.end() :])
    if not run or not last:
        return text
    name, sign = run.groups()
    before, after = text[: run.start()], text[run.end() + last.end() :]
    if sign == ",":
        return _with_whole_lists(f"{before}{name}{after}")
    if sign == "+":
        return _with_whole_lists(f"{before}sum({name}){after}")
    order = {"<": "increasing", "<=": "nondecreasing", ">": "decreasing", ">=": "nonincreasing"}
    if not (before + after).strip():
        return f"{order[sign]}({name})"
    return f"({before}{name}{after}) and {order[sign]}({name})"


def _element(match: re.Match[str], names: Collection[str]) -> str:
    name, subscript = match[1], match[2].strip("{}").strip()
    for declared in (f"{name}_{subscript}", f"{name}{subscript}"):
        if declared in names:
            return declared
    if name not in names:
        return match[0]
    return name if _EVERY.fullmatch(subscript) else f"{name}[{subscript}]"


def _with_products(text: str, names: Collection[str]) -> str:
    """Put in the signs that `2N`, `HW` and `N(N-1)` leave out."""

    def is_product(word: str) -> bool:
        is_keyword = word in ("in", "if", "is", "or", "and", "not", "min", "max", "sum", "abs")
        return not is_keyword and word not in names and all(letter in names for letter in word)

    def word(match: re.Match[str]) -> str:
        number, name, bracket = match.groups()
        # Copied as plain text, a subscript is just another letter.
        if name not in names and name.endswith("i") and name[:-1] in names:
            name = name[:-1]
        if name not in names and not (is_product(name) and not name.islower()):
            return match[0]
        factors = [name] if name in names else list(name)
        return "*".join(filter(None, [number, *factors, bracket]))

    text = re.sub(rf"(?<![\w.])(\d*)({_NAME})(\(?)", word, text)
    return text if "lambda" in text else re.sub(r"((?<!\w)\d+|\)) ?\(", r"\1*(", text)
