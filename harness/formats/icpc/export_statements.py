"""A problem's statements and editorials, as the files of a package."""

import os
import posixpath
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from harness.data.blob import Blob
from harness.data.files import shown
from harness.errors import UsageError
from harness.formats.statements import find, pandoc
from harness.formats.statements.filling import latex_title
from harness.formats.statements.pictures import PICTURE_ENDINGS
from harness.formats.statements.placement import Mark
from harness.model.statement import Document, Title

_USED_BY_LATEX = re.compile(
    r"\\(?:includegraphics\*?(?:\[[^]]*\])?|illustration\{[^}]*\})\{([^}]+)\}"
)
# In place, or by a label that is defined on a line of its own.
_USED_BY_MARKDOWN = re.compile(
    r"(?m)(?:!\[(?:[^][]|\[[^]]*\])*\]\(|^\[[^]]+\]: +(?!https?:)(?=.*\.(?:png|jpe?g|svg|pdf)\b))"
    r"(<[^>]+>|[^)\s]+)"
)
# What pandoc's LaTeX expects of a preamble, which a package does not have.
_DEFINITIONS = "\\providecommand{\\tightlist}{}\n\\providecommand{\\pandocbounded}[1]{#1}\n"


class FilledDocument(NamedTuple):
    document: Document
    title: Title
    text: str


def document_files(
    filled: FilledDocument, root: Path, stem: str, needs_latex: bool
) -> dict[str, Blob]:
    """Return a document as STEM.LANGUAGE.tex or .md, with the pictures that it uses."""
    document, title, text = filled
    files = _pictures(document, text, root)
    name = f"{stem}.{document.language}"
    if document.is_markdown and not needs_latex:
        return files | {f"{name}.md": text.lstrip("\n").encode()}
    if document.is_markdown:
        text = _DEFINITIONS + _as_latex(document, text)
    heading = f"\\problemname{{{latex_title(title, document)}}}\n\n" if stem == "problem" else ""
    return files | {f"{name}.tex": (heading + text).encode()}


def _pictures(document: Document, text: str, root: Path) -> dict[str, Blob]:
    if document.is_markdown:
        names = [unquote(name.strip("<>")) for name in _USED_BY_MARKDOWN.findall(text)]
    else:
        names = _USED_BY_LATEX.findall(re.sub(r"(?<!\\)%.*", "", text))
    files: dict[str, Blob] = {}
    for name in names:
        if ".." in Path(name).parts or os.path.isabs(name):
            raise UsageError(f"{document.path} uses {name}, which must lie in its folder or below")
        path = find.used_file(document, root, name, PICTURE_ENDINGS)
        ending = "" if name.endswith(path.suffix) else path.suffix
        files[posixpath.normpath(name + ending)] = path.read_bytes()
    return files


def _as_latex(document: Document, text: str) -> str:
    if not pandoc.is_installed():
        raise UsageError(f"this format needs {shown(document.path)} in LaTeX: {pandoc.INSTALL}")
    shift = 0 if re.search(r"(?m)^# ", text) else -1
    options = f"--shift-heading-level-by={shift}", "--syntax-highlighting=none", "--columns=9999"
    reader = f"--from={pandoc.MARKDOWN}-auto_identifiers-implicit_figures"
    latex, _ = pandoc.convert(text, reader, "--to=latex", *options)
    latex = re.sub(r"\\((?:sub)*section)\{", r"\\\1*{", latex)
    for mark in Mark:
        command = rf"\providecommand{{\{mark.value}}}{{}}\{mark.value}{{}}"
        latex = latex.replace(rf"\{{\{{{mark.value}\}}\}}", command)
    # The class of a package has neither longtable nor booktabs.
    latex = re.sub(r"\\begin\{longtable\}\[\]", r"\\begin{tabular}", latex)
    latex = re.sub(r"\\bottomrule\\noalign\{\}\n\\endlastfoot\n|\\endhead\n", "", latex)
    latex = re.sub(r"\\(?:top|mid)rule\\noalign\{\}", r"\\hline", latex)
    return latex.replace(r"\end{longtable}", "\\hline\n\\end{tabular}")
