"""A statement's formulas. Each is read into MathML, from which both the page and the PDF come."""

import re
from collections.abc import Sequence
from xml.etree import ElementTree

from harness.formats.statements import mathml, pandoc, tex
from harness.formats.statements.pandoc import Element, PandocError

_SHOWN_LETTERS = 80
_UNREAD = re.compile(r"unexpected (?:control sequence )?(\S+)")


def set_formulas(formulas: Sequence[Element], version: object) -> None:
    """Turn each Math element into its HTML and its Typst, of which a writer takes its own."""
    if not formulas:
        return
    paragraphs = []
    for formula in formulas:
        style, source = formula["c"]
        respelled = {"t": "Math", "c": [style, tex.respelled(source)]}
        paragraphs.append({"t": "Para", "c": [respelled]})
    html, remarks = pandoc.write(paragraphs, version, "--to=html", "--mathml")
    written = re.findall(r"(?s)<p>(.*?)</p>", html)
    for formula, markup in zip(formulas, written, strict=True):
        try:
            typst = _as_typst(markup, remarks)
        except PandocError as error:
            source = " ".join(formula["c"][1].split())[:_SHOWN_LETTERS]
            raise PandocError(f"in the formula ${source}$, {error}") from None
        both = [pandoc.raw("html", markup), pandoc.raw("typst", typst)]
        formula.update(pandoc.span(both))


def _as_typst(markup: str, remarks: list[str]) -> str:
    if not markup.startswith("<math"):
        # The first remark is about the first formula that failed.
        unread = _UNREAD.search(" ".join(remarks))
        what = unread[1] if unread and unread[1] not in ("eof", "end") else "how it ends"
        raise PandocError(f"pandoc cannot read {what}: spell it in another way")
    try:
        return mathml.as_typst(ElementTree.fromstring(markup))
    except ElementTree.ParseError:
        raise PandocError("there is a control character: remove it") from None
