"""Where a problem keeps its statements and editorials, and reading their text."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from harness.data.blob import MIB
from harness.data.files import shown, visible
from harness.data.text import decode
from harness.errors import UsageError
from harness.model.statement import DEFAULT_LANGUAGE, Document

MAX_STATEMENT_MIB = 1
_MAX_INPUT_DEPTH = 8
_LANGUAGE = r"(?:\.(?P<language>[a-z]{2,3}(?:[-_][a-z]{2,4})?))?"
_STATEMENTS = re.compile(rf"(?:statement|problem){_LANGUAGE}\.(?:md|tex)", re.IGNORECASE)
_EDITORIALS = re.compile(rf"(?:solution|editorial){_LANGUAGE}\.(?:md|tex)", re.IGNORECASE)
_FOLDERS = ("reference", "statement", "problem_statement", "solution")
_INPUT = re.compile(r"(?<!\\)%.*|\\(?:input|include)\s*\{([^{}]+)\}")
_POLYGON_LANGUAGES = {
    "english": "en",
    "russian": "ru",
    "chinese": "zh",
    "german": "de",
    "french": "fr",
    "spanish": "es",
    "portuguese": "pt",
    "korean": "ko",
    "japanese": "ja",
    "ukrainian": "uk",
}
_POLYGON_SECTIONS = {
    "legend": "",
    "input": r"\InputFile",
    "output": r"\OutputFile",
    "interaction": r"\Interaction",
    "scoring": r"\Scoring",
    "notes": r"\Note",
}


def statements(root: Path, warn: Callable[[str], object]) -> list[Document]:
    """Return one statement for each language, English first."""
    polygon = [
        Document(_POLYGON_LANGUAGES.get(folder.name, folder.name), folder, _polygon_title(folder))
        for folder in visible(root / "statement-sections") or visible(root / "statements")
        if (folder / "legend.tex").is_file()
    ]
    found = _documents(root, _STATEMENTS, warn) or polygon
    return sorted(found, key=lambda document: document.language != DEFAULT_LANGUAGE)


def ready_pdf(root: Path) -> Path | None:
    """Return the statement that a package has as a PDF, in English if there is a choice."""
    for pattern in ("problem.pdf", "*statement/problem.en.pdf", "*statement/problem*.pdf"):
        paths = sorted(root.glob(pattern))
        if paths:
            return paths[0]
    return None


def editorials(root: Path, warn: Callable[[str], object]) -> list[Document]:
    return _documents(root, _EDITORIALS, warn)


def _documents(root: Path, name: re.Pattern[str], warn: Callable[[str], object]) -> list[Document]:
    paths = [path for folder in _FOLDERS for path in visible(root / folder) if path.is_file()]
    by_language: dict[str, Document] = {}
    # statement.tex comes first, as an export has always taken that one.
    for path in sorted(paths, key=lambda path: (path.suffix != ".tex", len(path.name))):
        match = name.fullmatch(path.name)
        if match is None:
            continue
        code, _, region = (match["language"] or DEFAULT_LANGUAGE).replace("_", "-").partition("-")
        language = f"{code.lower()}-{region.upper()}".removesuffix("-")
        first = by_language.setdefault(language, Document(language, path))
        if first.path != path:
            warn(f"{shown(path)} is ignored, since {first.path.name} is in the same language")
    return list(by_language.values())


def _polygon_title(folder: Path) -> str | None:
    path = folder / "name.tex"
    return _read(path).strip() if path.is_file() else None


def folder_of(document: Document) -> Path:
    return document.path if document.path.is_dir() else document.path.parent


def text_of(document: Document, root: Path) -> str:
    """Return a document's source, with the files that it has LaTeX read put in their places."""
    if document.is_markdown:
        return _read(document.path)
    if not document.path.is_dir():
        return _with_inputs(_read(document.path), document, root)
    sections = ((document.path / f"{name}.tex", head) for name, head in _POLYGON_SECTIONS.items())
    present = ((head, _read(path)) for path, head in sections if path.is_file())
    texts = (f"{head}\n\n{text}" for head, text in present if text.strip())
    return _as_plain_latex(_with_inputs("\n\n".join(texts), document, root))


def _as_plain_latex(text: str) -> str:
    """Polygon's style has a short command for code, and its fonts make quotes of << and >>."""
    text = text.replace(r"\t{", r"\texttt{")
    return re.sub(r"<<(\S(?:.*?\S)?)>>", r"``\1''", text)


def used_file(document: Document, root: Path, name: str, endings: tuple[str, ...]) -> Path:
    """Find a file that a document names. It must lie in the problem's folder."""
    folder = folder_of(document)
    for ending in endings:
        path = Path(os.path.realpath(folder / f"{name}{ending}"))
        if path.is_relative_to(root.resolve()) and os.path.isfile(path):
            return path
    raise UsageError(f"{shown(document.path)} uses {name}, which must lie in its folder or below")


def _with_inputs(text: str, document: Document, root: Path) -> str:
    def included(match: re.Match[str]) -> str:
        return _read(used_file(document, root, match[1], ("", ".tex"))) if match[1] else match[0]

    for _ in range(_MAX_INPUT_DEPTH):
        longer = _INPUT.sub(included, text)
        if longer == text:
            return text
        text = longer
        if len(text) > MAX_STATEMENT_MIB * MIB:
            raise _too_large(document.path)
    raise UsageError(f"{shown(document.path)}: \\input may nest only {_MAX_INPUT_DEPTH} deep")


def _read(path: Path) -> str:
    if path.stat().st_size > MAX_STATEMENT_MIB * MIB:
        raise _too_large(path)
    return "".join(f"{line}\n" for line in decode(path.read_bytes()).splitlines())


def _too_large(path: Path) -> UsageError:
    return UsageError(f"{shown(path)} is over the limit of {MAX_STATEMENT_MIB} MiB for a statement")
