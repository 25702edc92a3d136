"""Writing a formula's MathML in Typst's notation.

pandoc can write Typst by itself, but it drops some signs, and calls others by names that change
from one Typst to the next. Here each symbol is its code point, and what is unknown is refused.
"""

import unicodedata
from xml.etree.ElementTree import Element

from harness.formats.statements.pandoc import PandocError

# Invisible signs, for applying a function, multiplying, separating and adding.
_INVISIBLE = dict.fromkeys(range(0x2061, 0x2065))
_APPLICATION = "\u2061"
_ROWS = ("math", "mrow", "mtd", "mpadded")
_OVER = {"¯": "overline", "⏞": "overbrace", "⎴": "overbracket", "⏜": "overparen"}
_UNDER = {"_": "underline", "⏟": "underbrace", "⎵": "underbracket", "⏝": "underparen"}
_ENCLOSURES = {
    "box": "#box(stroke: 0.5pt, inset: (x: 3pt), outset: (y: 3pt), ${}$)",
    "updiagonalstrike": "cancel({})",
    "downdiagonalstrike": "cancel({}, inverted: #true)",
    "updiagonalstrike downdiagonalstrike": "cancel({}, cross: #true)",
}
_PRIMES = "\u2032\u2033\u2034\u2057"


def as_typst(formula: Element) -> str:
    """Spaces beside the dollars put a formula on a line of its own. There are no others."""
    inside = _written(formula) or '""'
    return f"$ {inside} $" if formula.get("display") == "block" else f"${inside}$"


def _written(element: Element) -> str:
    kind = _kind(element)
    if kind == "semantics":
        return _written(element[0]) if _kind(element[0]) != "annotation" else ""
    if kind in _ROWS:
        return _row(element)
    if kind in ("mi", "mn", "mo", "mtext"):
        return _token(element)
    if kind == "mspace":
        return f"#h({float(element.get('width', '0').removesuffix('em')):f}em);"
    if kind in ("msub", "msup", "msubsup", "munder", "mover", "munderover"):
        return _with_scripts(element)
    if kind == "mtable":
        return _table(element)
    return _structure(element)


def _kind(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _argument(element: Element) -> str:
    return _written(element) or '""'


def _structure(element: Element) -> str:
    kind = _kind(element)
    if kind == "mfrac":
        above, below = map(_argument, element)
        if element.get("linethickness") == "0":
            return f"vec(delim: #none, {above}, {below})"
        return f"frac({above}, {below})"
    if kind == "mroot":
        base, index = map(_argument, element)
        return f"root({index}, {base})"
    inside = _row(element) or '""'
    if kind == "msqrt":
        return f"sqrt({inside})"
    if kind == "mphantom":
        return f"#hide(${inside}$);"
    if kind == "mstyle":
        style = {"true": "display", "false": "inline"}.get(element.get("displaystyle", ""))
        return f"{style}({inside})" if style else inside
    if kind == "menclose" and element.get("notation") in _ENCLOSURES:
        return _ENCLOSURES[element.attrib["notation"]].format(inside)
    raise PandocError(f"its {kind} cannot be set in a PDF")


def _row(row: Element) -> str:
    if len(row) == 2 and row[1].text == _APPLICATION:
        return f"op({_argument(row[0])})"
    if len(row) > 1 and all(map(_is_an_italic_letter, row)):
        # Set one by one, the letters of a name would stand apart like a product.
        name = unicodedata.normalize("NFKC", "".join(letter.text or "" for letter in row))
        return f'#text(font: "Libertinus Serif", style: "italic", "{_escaped(name)}");'
    inside = "".join(map(_written, row))
    fences = [child for child in row if _stretches(child)]
    return f"lr({inside})" if fences and len(row) > 1 else inside


def _is_an_italic_letter(element: Element) -> bool:
    return _kind(element) == "mi" and element.get("mathvariant") == "italic"


def _stretches(element: Element) -> bool:
    is_fence = element.get("form") in ("prefix", "postfix") and element.get("stretchy") == "true"
    return is_fence and "minsize" not in element.attrib


def _token(token: Element) -> str:
    kind = _kind(token)
    text = (token.text or "").translate(_INVISIBLE).strip(" ")
    if not text:
        return ""
    if kind == "mo" and not any(map(str.isalpha, text)):
        return _operator(token, text)
    if kind in ("mtext", "mn") or len(text) > 1:
        string = f'upright("{_escaped(text)}")'
        is_a_name = kind == "mo" or (kind == "mi" and text.isalpha())
        return f"op({string})" if is_a_name else string
    if token.get("mathvariant") == "normal":
        return f'class("normal", upright({_escaped(text)}))'
    return _escaped(text)


def _operator(token: Element, text: str) -> str:
    if any(map(unicodedata.combining, text)):
        return f'class("relation", "{_escaped(text)}")'
    sign = _escaped(text)
    if "minsize" in token.attrib:
        return f"stretch({sign}, size: #{float(token.attrib['minsize'].removesuffix('%')):f}%)"
    if token.get("stretchy") == "true" and token.get("form") == "infix":
        return f"mid({sign})"
    return sign


def _escaped(text: str) -> str:
    return "".join(f"\\u{{{ord(letter):x}}}" for letter in text)


def _with_scripts(element: Element) -> str:
    kind = _kind(element)
    base, *scripts = element
    written = _argument(base)
    mark = scripts[0].text or ""
    if kind == "msup" and len(mark) == 1 and mark in _PRIMES:
        return f"attach({written}, tr: primes(#{_PRIMES.index(mark) + 1}))"
    if kind == "munder" and mark in _UNDER:
        return f"{_UNDER[mark]}({written})"
    if kind == "mover" and mark in _OVER:
        return f"{_OVER[mark]}({written})"
    if kind == "mover" and len(mark) == 1 and scripts[0].get("accent") == "true":
        return f'accent({written}, "{_escaped(mark)}")'
    places = {"msub": "b", "munder": "b", "msup": "t", "mover": "t"}.get(kind, "bt")
    settings = []
    for place, script in zip(places, scripts, strict=True):
        settings.append(f"{place}: {_argument(script)}")
    position = "scripts" if kind.startswith("msu") else "limits"
    return f"attach({position}({written}), {', '.join(settings)})"


def _table(table: Element) -> str:
    sides = {cell.get("columnalign", "center") for row in table for cell in row}
    rows = [[_argument(cell) for cell in row] for row in table]
    is_aligned = any("padding" in cell.get("style", "") for row in table for cell in row)
    if is_aligned:
        # As in TeX's `aligned`, the columns lean right and left in turn, and keep their size.
        lines = ["&".join(f"display({cell})" for cell in row) for row in rows]
        return f"vec(delim: #none, gap: #0.6em, {', '.join(lines)})"
    side = sides.pop() if sides in ({"left"}, {"right"}) else "center"
    cells = "; ".join(", ".join(row) for row in rows)
    return f"mat(delim: #none, align: #{side}, column-gap: #1em, {cells})"
