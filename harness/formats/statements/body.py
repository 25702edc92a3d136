"""A statement's source as a tree that holds nothing but text, mathematics and its own pictures."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from harness.data.blob import MIB
from harness.data.digests import digest
from harness.data.text import first_few
from harness.formats.statements import find, pandoc
from harness.formats.statements.pandoc import Element, PandocError
from harness.formats.statements.words import Words
from harness.model.statement import Document

MAX_PICTURE_MIB = 16
PICTURE_ENDINGS = ("", ".pdf", ".png", ".jpg", ".jpeg", ".svg")
_PICTURE_KINDS = (*PICTURE_ENDINGS[1:], ".gif", ".webp")
_MAX_DEPTH = 200
# What the classes of the ICPC format, of BAPCtools and of Polygon define. It is all one line, so
# that the lines of the source keep their numbers.
_MACROS = (
    r"\newcommand{\illustration}[3]{\begin{figure}\includegraphics[width=#1\textwidth]{#2}"
    r"\caption{#3}\end{figure}}"
    r"\newenvironment{Input}{\section*{<input>}}{}\newenvironment{Output}{\section*{<output>}}{}"
    r"\newenvironment{Interaction}{\section*{<interaction>}}{}"
    r"\newcommand{\InputFile}{\section*{<input>}}\newcommand{\OutputFile}{\section*{<output>}}"
    r"\newcommand{\Scoring}{\section*{<scoring>}}\newcommand{\Note}{\section*{<note>}}"
    r"\newcommand{\nextsample}{}\newcommand{\remainingsamples}{}\newcommand{\problemname}[1]{}"
)
_SAMPLE_MARKS = re.compile(r"\{\{(?:nextsample|remainingsamples)\}\}")
# Commands that only move things about, so that nothing is lost without them.
_LAYOUT = re.compile(
    r"\\(?:[hv](?:space|skip|fill)|(?:big|med|small)skip|noindent|centering|par\b|(?:new|clear)page"
    r"|(?:no)?pagebreak|linebreak|setlength|raggedright|small|footnotesize|tiny|[lL]arge|normalsize"
    r"|(?:begin|end)\{(?:center|minipage|wrapfigure|figure|table|flush\w+)|label|hline|protect|[be]group)"
)
_AFTER_THE_SAMPLES = re.compile(r"(?i)notes?$|explanation|sample|example")
_LENGTH = re.compile(r"(\d*\.?\d+)?\s*(%|cm|mm|in|pt|px|em|\\(?:text|line|column)width)?")


class Picture(NamedTuple):
    """Its content is read at once, since a package from a zip is gone when the pages are set."""

    name: str
    content: bytes


class Body(NamedTuple):
    # The samples go between these.
    before: list[Element]
    after: list[Element]
    # By the name that the tree gives each.
    pictures: dict[str, Picture]
    version: object
    warnings: list[str]


def read_body(text: str, document: Document, root: Path, words: Words) -> Body:
    text = _SAMPLE_MARKS.sub("", text)
    if document.is_markdown:
        output, remarks = pandoc.convert(text, f"--from={pandoc.MARKDOWN}", "--to=json")
    else:
        macros = re.sub(r"<(\w+)>", lambda word: words[word[1]], _MACROS)
        text = re.sub(r"\\Interaction\b", lambda _: rf"\section*{{{words['interaction']}}}", text)
        output, remarks = pandoc.convert(macros + text, "--from=latex", "--to=json", "--verbose")
    cleaner = _Cleaner(document, root)
    try:
        tree = json.loads(output)
        blocks = cleaner.clean(tree["blocks"], 0)
    except RecursionError:
        raise PandocError("it is nested too deep") from None
    notes = (place for place, block in enumerate(blocks) if _follows_the_samples(block, words))
    split = next(notes, len(blocks))
    version = tree["pandoc-api-version"]
    return Body(blocks[:split], blocks[split:], cleaner.pictures, version, _losses(remarks))


def _losses(remarks: list[str]) -> list[str]:
    skipped = (
        re.match(r"Skipped '(\\(?:(?:begin|end)\{\w+\*?\}|\w+))", remark) for remark in remarks
    )
    commands = {match[1]: None for match in skipped if match and not _LAYOUT.match(match[1])}
    lost = [command for command in commands if not command.startswith(r"\end")]
    return [f"pandoc does not know {first_few(lost)}, and has left that out"] if lost else []


def _follows_the_samples(block: Element, words: Words) -> bool:
    if block["t"] != "Header":
        return False
    title = " ".join(inline["c"] for inline in block["c"][2] if inline["t"] == "Str")
    return title == words["note"] or _AFTER_THE_SAMPLES.match(title) is not None


class _Cleaner:
    """Drops every attribute, since pandoc would pass it on to the page or to Typst as it is."""

    def __init__(self, document: Document, root: Path) -> None:
        self._document = document
        self._root = root
        self.pictures: dict[str, Picture] = {}

    def clean(self, value: Any, depth: int) -> Any:
        if depth > _MAX_DEPTH:
            raise RecursionError
        if isinstance(value, dict):
            return self._element(value, depth)
        if not isinstance(value, list):
            return value
        if len(value) == 3 and isinstance(value[0], str) and isinstance(value[1], list):
            return ["", [name for name in value[1] if name == "center"], []]
        return [self.clean(item, depth + 1) for item in value]

    def _element(self, element: Element, depth: int) -> Element:
        kind, content = element.get("t"), element.get("c")
        if content is None:
            return element
        if kind in ("RawInline", "RawBlock"):
            return {"t": kind, "c": ["latex", ""]}
        cleaned = self.clean(content, depth + 1)
        if kind == "Image":
            (_, _, settings), _, (name, _) = content
            return {
                "t": kind,
                "c": [["", [], _size(settings)], cleaned[1], [self._picture(name), ""]],
            }
        if kind == "Link" and not re.match("https?://|mailto:", content[2][0]):
            return {"t": "Span", "c": cleaned[:2]}
        if kind == "Cite":
            return {"t": "Span", "c": [["", [], []], []]}
        if kind == "Div" and "center" in content[0][1]:
            cleaned[1].insert(0, {"t": "RawBlock", "c": ["typst", "#set align(center)"]})
        if kind == "Header":
            # The first level is the title's.
            cleaned[0] = max(content[0], 2) if self._document.is_markdown else content[0] + 1
        return {"t": kind, "c": cleaned}

    def _picture(self, name: str) -> str:
        path = find.used_file(self._document, self._root, unquote(name), PICTURE_ENDINGS)
        if path.suffix.lower() not in _PICTURE_KINDS:
            raise PandocError(f"the picture {name} must be one of {', '.join(_PICTURE_KINDS)}")
        if path.stat().st_size > MAX_PICTURE_MIB * MIB:
            raise PandocError(f"the picture {name} is over the limit of {MAX_PICTURE_MIB} MiB")
        picture = Picture(path.name, path.read_bytes())
        own = f"picture-{digest(picture.content)}{path.suffix.lower()}"
        self.pictures[own] = picture
        return own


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
