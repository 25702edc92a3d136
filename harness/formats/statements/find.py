"""Where a problem keeps its statements and editorials, and reading their text."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from harness.data.blob import MIB
from harness.data.files import shown, visible
from harness.data.text import decode
from harness.errors import UsageError
from harness.formats.statements.marks import is_a_built_editorial
from harness.model.statement import DEFAULT_LANGUAGE, Document, Genre

MAX_STATEMENT_MIB = 1
_MAX_INPUT_DEPTH = 8
_LANGUAGE = r"(?:\.(?P<language>[a-z]{2,3}(?:[-_][a-z]{2,4})?))?"
_NAMES = {
    Genre.STATEMENT: re.compile(rf"(?i)(?:statement|problem){_LANGUAGE}\.(?:md|tex)"),
    Genre.EDITORIAL: re.compile(rf"(?i)(?:solution|editorial){_LANGUAGE}\.(?:md|tex)"),
}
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
# Each with its heading. A document is there if its first section is.
_POLYGON_SECTIONS = {
    Genre.STATEMENT: {
        "legend.tex": "",
        "input.tex": r"\InputFile",
        "output.tex": r"\OutputFile",
        "interaction.tex": r"\Interaction",
        "scoring.tex": r"\Scoring",
        "notes.tex": r"\Note",
    },
    Genre.EDITORIAL: {"tutorial.tex": ""},
}


def statements(root: Path, warn: Callable[[str], object]) -> list[Document]:
    return documents(root, Genre.STATEMENT, warn)


def editorials(root: Path, warn: Callable[[str], object]) -> list[Document]:
    return documents(root, Genre.EDITORIAL, warn)


def documents(root: Path, genre: Genre, warn: Callable[[str], object]) -> list[Document]:
    """Return one for each language, English first."""
    found = _in_files(root, genre, warn) or _in_polygon_sections(root, genre)
    return sorted(found, key=lambda document: document.language != DEFAULT_LANGUAGE)


def ready_pdf(root: Path) -> Path | None:
    """Return the statement that a package has as a PDF, in English if there is a choice."""
    for pattern in ("problem.pdf", "*statement/problem.en.pdf", "*statement/problem*.pdf"):
        for path in sorted(root.glob(pattern)):
            if not is_a_built_editorial(path):
                return path
    return None


def _in_files(root: Path, genre: Genre, warn: Callable[[str], object]) -> list[Document]:
    paths = [path for folder in _FOLDERS for path in visible(root / folder) if path.is_file()]
    by_language: dict[str, Document] = {}
    # statement.tex comes first, as an export has always taken that one.
    for path in sorted(paths, key=lambda path: (path.suffix != ".tex", len(path.name))):
        match = _NAMES[genre].fullmatch(path.name)
        if match is None:
            continue
        code, _, region = (match["language"] or DEFAULT_LANGUAGE).replace("_", "-").partition("-")
        language = f"{code.lower()}-{region.upper()}".removesuffix("-")
        first = by_language.setdefault(language, Document(language, path, genre=genre))
        if first.path != path:
            warn(f"{shown(path)} is ignored, since {first.path.name} is in the same language")
    return list(by_language.values())


def _in_polygon_sections(root: Path, genre: Genre) -> list[Document]:
    first, *_ = _POLYGON_SECTIONS[genre]
    found = []
    for folder in visible(root / "statement-sections") or visible(root / "statements"):
        if not (folder / first).is_file():
            continue
        # Polygon writes the file of a tutorial that nobody has filled in.
        if genre is Genre.STATEMENT or _read(folder / first).strip():
            language = _POLYGON_LANGUAGES.get(folder.name, folder.name)
            found.append(Document(language, folder, _polygon_title(folder), genre))
    return found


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
    headings = _POLYGON_SECTIONS[document.genre]
    sections = ((document.path / name, head) for name, head in headings.items())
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
            if document.genre is Genre.STATEMENT and _is_an_editorial(path):
                cause = "which is an editorial, and contestants would read it"
                raise UsageError(f"{shown(document.path)} uses {name}, {cause}")
            return path
    raise UsageError(f"{shown(document.path)} uses {name}, which must lie in its folder or below")


def _is_an_editorial(path: Path) -> bool:
    if path.suffix.lower() == ".pdf":
        return is_a_built_editorial(path)
    is_a_tutorial = path.name in _POLYGON_SECTIONS[Genre.EDITORIAL]
    return is_a_tutorial or bool(_NAMES[Genre.EDITORIAL].fullmatch(path.name))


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
