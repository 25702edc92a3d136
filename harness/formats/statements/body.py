"""A statement's source as a tree that holds nothing but text, mathematics and its own pictures."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from harness.data.files import shown
from harness.data.text import first_few
from harness.errors import UsageError
from harness.formats.statements import pandoc
from harness.formats.statements.cleaning import UNNUMBERED, DocumentCleaner
from harness.formats.statements.formulas import set_formulas
from harness.formats.statements.pandoc import Element, PandocError
from harness.formats.statements.pictures import Picture
from harness.formats.statements.placement import Mark, Part, split
from harness.formats.statements.words import Words
from harness.model.statement import Document, Title

# What the classes of the ICPC format, of BAPCtools and of Polygon define. It is all one line, so
# that the lines of the source keep their numbers.
_MACROS = (
    r"\newcommand{\illustration}[3]{\begin{figure}\includegraphics[width=#1\textwidth]{#2}"
    r"\caption{#3}\label{<illustration>}\end{figure}}"
    r"\newenvironment{Input}{\section*{<input>}}{}\newenvironment{Output}{\section*{<output>}}{}"
    r"\newenvironment{Interaction}{\section*{<interaction>}}{}"
    r"\newcommand{\InputFile}{\section*{<input>}}\newcommand{\OutputFile}{\section*{<output>}}"
    r"\newcommand{\Scoring}{\section*{<scoring>}}\newcommand{\Note}{\section*{<note>}}"
    r"\newcommand{\nextsample}{\section*{<nextsample>}}"
    r"\newcommand{\remainingsamples}{\section*{<remainingsamples>}}\newcommand{\problemname}[1]{}"
    # Editorials: the statistics on the slides of BAPCtools, and the frame of Polygon's tutorial.
    r"\newcommand{\solvestats}{}\newcommand{\pause}{}\newenvironment{tutorial}[1]{}{}"
    # pandoc would drop the text inside these, or the sign.
    r"\newcommand{\t}[1]{\texttt{#1}}\newcommand{\fbox}[1]{#1}\newcommand{\centerline}[1]{#1}"
    r"\newcommand{\scalebox}[2]{#2}\newcommand{\resizebox}[3]{#3}\newcommand{\textellipsis}{…}"
    r"\newcommand{\texttrademark}{™}\newcommand{\textbar}{|}\newcommand{\textunderscore}{\_}"
    r"\newcommand{\textendash}{--}\newcommand{\textemdash}{---}\newcommand{\textquotesingle}{'}"
)
_RESPELLINGS = {
    # pandoc takes no empty line at the start of a caption.
    r"(\\illustration\{[^}]*\}\{[^}]*\}\{)(\s*)": r"\2\1",
    # It would drop the caption of this figure, and the label of this item.
    r"\\begin\{wrapfigure\}(?:\[[^]]*\])?\{\w\}(?:\[[^]]*\])?\{[^}]*\}": r"\\begin{figure}",
    r"\\end\{wrapfigure\}": r"\\end{figure}",
    r"\\item *\[([^]]*)\]": r"\\item[]\\textbf{\1} ",
    r"\\(begin|end)\{description\}": r"\\\1{itemize}",
    # Slides become running text, under one title, with all their steps shown at once.
    r"\\frametitle\{\\problemtitle\}": "",
    r"\\begin\{frame\}(?:\[[^]]*\])?(?:\{\\problemtitle\})?|\\end\{frame\}": r"\\par ",
    r"\\begin\{block\}(?:<[^>]*>)?(\s*)\{": r"\1\\subsection*{",
    r"\\end\{block\}": r"\\par ",
    r"\\(?:only|uncover|visible|onslide)<[-+.,\d ]*>": "",
}
# Commands that only move things about, so that nothing is lost without them.
_LAYOUT = re.compile(
    r"\\(?:[hv](?:space|skip|fill?)|(?:big|med|small)(?:skip|break)|(?:no)?indent|center(?:ing)?|par"
    r"|(?:new|clear)page|(?:no)?(?:page|line)break|(?:set|addto)length|ragged(?:right|left)"
    r"|small|(?:footnote|script|normal)size|tiny|[lL]arge|LARGE|[hH]uge|label|[hc]line|protect"
    r"|(?:begin|end)\{(?:center|minipage|(?:sub)?figure|table|flush\w+|samepage)\*?\}"
    r"|[be]group|(?:begin|end)group|relax|allowbreak|sloppy|enlargethispage|itemsep|parskip"
    r"|captionsetup|arraystretch|tabcolsep|leavevmode|strut|null|FloatBarrier|needspace"
    r"|(?:text|line|column)width)"
)
_SKIPPED = re.compile(r"Skipped '(\\(?:(?:begin|end)\{\w+\*?\}|\w+))")
# In Markdown: code, an escape, a formula that pandoc sees, or one with spaces inside its dollars.
_PADDED_FORMULA = re.compile(
    r"(?ms)^(?:    |\t)[^\n]*|(?P<fence>`+|^~~~+).+?(?P=fence)|\\.|\$\$.+?\$\$"
    r"|\$(?=\S)(?:\\.|[^$\\])+(?<=\S)\$(?!\d)"
    r"|(?<![A-Za-z0-9])\$ *(?P<padded>[^$\s][^$\n]*?) *\$(?![A-Za-z0-9])"
)


class Body(NamedTuple):
    # One block, which holds a line.
    title: Element
    parts: list[Part]
    # By the name that the tree gives each.
    pictures: dict[str, Picture]
    version: object


def read_body(title: Title, text: str, document: Document, root: Path, words: Words) -> Body:
    cleaner = DocumentCleaner(document, root, words)
    try:
        tree = json.loads(_parse(text, document, words))
        blocks = cleaner.cleaned(tree["blocks"])
        line = [pandoc.word(title.plain)]
        if title.source and title.source != title.plain:
            source = f"# {title.source}" if document.is_markdown else rf"\section{{{title.source}}}"
            heading, *_ = cleaner.cleaned(json.loads(_parse(source, document, words))["blocks"])
            line = heading["c"][2]
        version = tree["pandoc-api-version"]
        set_formulas(cleaner.formulas, version)
    except RecursionError:
        raise UsageError(f"{shown(document.path)}: it is nested too deep") from None
    except PandocError as error:
        raise UsageError(f"{shown(document.path)}: {error}") from None
    return Body({"t": "Plain", "c": line}, split(blocks, words), cleaner.pictures, version)


def _parse(text: str, document: Document, words: Words) -> str:
    if document.is_markdown:
        for mark in Mark:
            text = re.sub(rf"\{{\{{\s*{mark.value}\s*\}}\}}", f"\n\n# {mark.heading}\n\n", text)
        text = _PADDED_FORMULA.sub(_without_padding, text)
        output, _ = pandoc.convert(text, f"--from={pandoc.MARKDOWN}", "--to=json")
        return output
    names = words | {mark.value: mark.heading for mark in Mark} | {"illustration": UNNUMBERED}
    macros = re.sub(r"<(\w+)>", lambda word: names[word[1]], _MACROS)
    text = re.sub(r"\\Interaction\b", lambda _: rf"\section*{{{words['interaction']}}}", text)
    for pattern, replacement in _RESPELLINGS.items():
        text = re.sub(pattern, replacement, text)
    output, remarks = pandoc.convert(macros + text, "--from=latex", "--to=json", "--verbose")
    _require_nothing_skipped(remarks)
    return output


def _without_padding(match: re.Match[str]) -> str:
    """MathJax takes `$ a * b * c $` for a formula. To pandoc it is text, whose stars emphasise."""
    return f"${match['padded']}$" if match["padded"] else match[0]


def _require_nothing_skipped(remarks: list[str]) -> None:
    lost = []
    for remark in remarks:
        if remark.startswith("Could not load include file"):
            raise PandocError(f"{remark}: put its text in place of the command")
        skipped = _SKIPPED.match(remark)
        if skipped and not (_LAYOUT.fullmatch(skipped[1]) or skipped[1].startswith(r"\end{")):
            lost.append(skipped[1])
    if lost:
        commands = first_few(list(dict.fromkeys(lost)))
        cure = "define it with \\newcommand, or draw it to a PDF and include that"
        raise PandocError(f"pandoc does not know {commands}, and would leave it out: {cure}")
