"""A booklet as a PDF, by Typst. Every text of the user's reaches it as data, or through pandoc."""

import json
import re
import shutil
import tempfile
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness.data.files import shown
from harness.data.text import first_few
from harness.errors import UsageError
from harness.formats.statements import pandoc
from harness.formats.statements.body import Picture
from harness.formats.statements.sheet import Booklet, Sheet

_TEMPLATE = Path(__file__).with_name("booklet.typ")
# What pandoc's output expects to be defined.
_PRELUDE = "#let horizontalrule = line(length: 100%, stroke: 0.5pt)\n"


def as_pdf(booklet: Booklet, warn: Callable[[str], object]) -> bytes:
    with tempfile.TemporaryDirectory(prefix="harness-statement-") as name:
        folder = Path(name)
        sheets = [
            _place(sheet, folder, f"sheet-{number}", warn)
            for number, sheet in enumerate(booklet.sheets)
        ]
        data = {"title": booklet.title, "sheets": sheets}
        (folder / "booklet.json").write_text(json.dumps(data))
        if booklet.title:
            _require_letters(booklet.title, "the contest's name")
        source = Path(shutil.copyfile(_TEMPLATE, folder / _TEMPLATE.name))
        try:
            return _compile(source, root=folder)
        except RuntimeError as error:
            where = first_few([shown(sheet.path) for sheet in booklet.sheets])
            raise UsageError(f"{where}: Typst cannot set it: {error}") from None


def picture_as_svg(picture: Picture) -> bytes:
    """Draw a picture that is a PDF, for a page."""
    with tempfile.TemporaryDirectory(prefix="harness-statement-") as name:
        Path(name, "picture.pdf").write_bytes(picture.content)
        source = Path(name, "picture.typ")
        source.write_text(
            '#set page(width: auto, height: auto, margin: 0pt)\n#image("picture.pdf")'
        )
        try:
            return _compile(source, root=name, format="svg")
        except RuntimeError as error:
            raise UsageError(f"cannot read the picture {picture.name}: {error}") from None


def _compile(source: Path | bytes, **options: Any) -> bytes:
    import typst

    # With no date in it, the same statement gives the same bytes.
    output = typst.compile(source, timestamp=0, **options)
    return bytes(output)


def _place(sheet: Sheet, folder: Path, name: str, warn: Callable[[str], object]) -> dict[str, Any]:
    """Write a sheet's files into the folder, and return what the template is to know of it."""
    body = sheet.body
    for own, picture in body.pictures.items():
        (folder / own).write_bytes(picture.content)
    texts = []
    for part, blocks in (("before", body.before), ("after", body.after)):
        text, remarks = pandoc.write(blocks, body.version, "--to=typst") if blocks else ("", [])
        for remark in remarks:
            warn(f"{shown(sheet.path)}: {remark}")
        (folder / f"{name}-{part}.typ").write_text(_PRELUDE + text, "utf-8")
        texts.append(text)
    data = {
        "name": name,
        "label": sheet.label,
        "title": sheet.title,
        "heading": sheet.heading,
        "limits": sheet.limits_line,
        "language": sheet.language[:2].lower(),
        "words": sheet.words,
        "samples": [sample._asdict() for sample in sheet.samples],
    }
    _require_letters("".join(texts) + json.dumps(data, ensure_ascii=False), shown(sheet.path))
    return data


def _require_letters(text: str, where: str) -> None:
    """Typst leaves out a letter that no font has, and only says so for an archival PDF."""
    letters = " ".join(
        sorted({letter for letter in text if not letter.isascii() and letter.isprintable()})
    )
    if not letters:
        return
    try:
        _compile(b"#sys.inputs.letters", sys_inputs={"letters": letters}, pdf_standards="a-2b")
    except RuntimeError as error:
        missing = re.search(r'the text `"\s*(.+?)"` could not be displayed', str(error))
        if missing:
            letter = missing[1][0]
            name = f"{letter} (U+{ord(letter):04X} {unicodedata.name(letter, '')})"
            cure = "install one, such as Noto, or write HTML"
            raise UsageError(f"{where}: no font here has the letter {name}: {cure}") from None
