"""Reducing pandoc's tree to text, mathematics and the statement's own pictures."""

import re
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from harness.formats.statements import find, pandoc
from harness.formats.statements.pandoc import Element, PandocError
from harness.formats.statements.pictures import PICTURE_ENDINGS, Picture, read_picture
from harness.formats.statements.placement import MARKS
from harness.formats.statements.words import Words
from harness.model.statement import Document

# The label of a figure that has no number.
UNNUMBERED = "harness-unnumbered"
_MAX_DEPTH = 200
# How deep the blocks lie that are inside nothing else.
_TOP = 1
_LENGTH = re.compile(r"(\d*\.?\d+)?\s*(%|cm|mm|in|pt|px|em|\\(?:text|line|column)width)?")
_CODE_LANGUAGE = re.compile(r"[a-z][a-z0-9]*")
# A block is otherwise no wider than what it holds.
_CENTRED = "#block(width: 100%)[#set align(center)"
_COMMENT = re.compile(r"(?<!\\)%.*\Z")


class DocumentCleaner:
    """Drops every attribute, since pandoc would pass it on to the page or to Typst as it is."""

    def __init__(self, document: Document, root: Path, words: Words) -> None:
        self._document = document
        self._root = root
        self._words = words
        self._counts: Counter[str] = Counter()
        # By label: the number of a figure or a table, and the elements that refer to it.
        self._numbers: dict[str, int] = {}
        self._references: list[tuple[str, Element]] = []
        self.pictures: dict[str, Picture] = {}
        self.formulas: list[Element] = []

    def cleaned(self, blocks: list[Element]) -> list[Element]:
        result: list[Element] = self._clean(blocks, 0)
        for label, reference in self._references:
            if label not in self._numbers:
                cause = "only figures and tables with a caption have numbers here"
                raise PandocError(f"the reference to {label} has no number: {cause}")
            reference.update(pandoc.word(str(self._numbers[label])))
        self._references.clear()
        return result

    def _clean(self, value: Any, depth: int) -> Any:
        if depth > _MAX_DEPTH:
            raise RecursionError
        if isinstance(value, dict):
            return self._element(value, depth)
        if not isinstance(value, list):
            return value
        if len(value) == 3 and isinstance(value[0], str) and isinstance(value[1], list):
            return ["", [name for name in value[1] if name == "center"], []]
        return [self._clean(item, depth + 1) for item in value]

    def _element(self, element: Element, depth: int) -> Element:
        kind, content = element["t"], element.get("c")
        if content is None:
            return element
        if kind in ("RawInline", "RawBlock"):
            return {"t": kind, "c": ["latex", ""]}
        if kind == "Math":
            return self._formula(element)
        if kind == "Cite":
            raise PandocError("a statement has no bibliography: write out what \\cite refers to")
        if kind == "CodeBlock":
            (_, classes, _), code = content
            # Typst would end the name at the plus, and show the rest as code.
            names = [name.lower().replace("c++", "cpp") for name in classes[:1]]
            language = list(filter(_CODE_LANGUAGE.fullmatch, names))
            return {"t": kind, "c": [["", language, []], code]}
        number = self._number(element)
        cleaned = self._clean(content, depth + 1)
        if kind == "Image":
            (_, _, settings), _, (name, _) = content
            target = [self._picture(name), ""]
            return {"t": kind, "c": [["", [], _size(settings)], cleaned[1], target]}
        if kind == "Link" and not re.match("https?://|mailto:", content[2][0]):
            return self._reference(dict(content[0][2]), cleaned[1])
        if number:
            cleaned[1][1][0]["c"].insert(0, pandoc.word(f"{self._words[kind.lower()]} {number}: "))
        if kind == "Div" and "center" in content[0][1]:
            cleaned[1] = [_typst(_CENTRED), *cleaned[1], _typst("]")]
        if kind == "Header":
            _require_mark_at_top(pandoc.plain_text(cleaned[2]), depth)
            # The first level is the title's.
            cleaned[0] = max(content[0], 2) if self._document.is_markdown else content[0] + 1
        return {"t": kind, "c": cleaned}

    def _formula(self, formula: Element) -> Element:
        source = formula["c"][1]
        if self._document.is_markdown and _COMMENT.search(source):
            raise PandocError(f"in the formula ${source}$, % hides the rest: write \\%")
        self.formulas.append(formula)
        return formula

    def _reference(self, settings: dict[str, str], inlines: list[Element]) -> Element:
        element = pandoc.span(inlines)
        if "reference" in settings:
            self._references.append((settings["reference"], element))
        return element

    def _number(self, element: Element) -> int | None:
        """LaTeX numbers each caption, and the text may refer to it by that number."""
        kind, content = element["t"], element["c"]
        if kind == "Div" and [block["t"] for block in content[1]] == ["Table"]:
            # The label of a table is on the element around it.
            content[1][0]["c"][0][0] = content[0][0]
        if kind not in ("Figure", "Table") or self._document.is_markdown:
            return None
        label, caption = content[0][0], content[1][1]
        if label == UNNUMBERED or not caption or caption[0]["t"] not in ("Plain", "Para"):
            return None
        for inner in content[2] if kind == "Figure" else ():
            if inner["t"] == "Figure":
                inner["c"][0][0] = UNNUMBERED
        self._counts[kind] += 1
        self._numbers[label] = self._counts[kind]
        return self._counts[kind]

    def _picture(self, name: str) -> str:
        path = find.used_file(self._document, self._root, unquote(name), PICTURE_ENDINGS)
        picture = read_picture(path)
        self.pictures[picture.own_name] = picture
        return picture.own_name


def _typst(code: str) -> Element:
    return {"t": "RawBlock", "c": ["typst", code]}


def _require_mark_at_top(title: str, depth: int) -> None:
    if title in MARKS and depth > _TOP:
        raise PandocError(f"{MARKS[title].value} must stand outside every list and environment")


def _size(settings: list[list[str]]) -> list[list[str]]:
    kept = []
    for key, value in settings:
        length = _LENGTH.fullmatch(value.strip())
        if key in ("width", "height") and length:
            number, unit = float(length[1] or 1), length[2] or "px"
            kept.append(
                [key, f"{100 * number:g}%" if unit.startswith("\\") else f"{number:g}{unit}"]
            )
    return kept
