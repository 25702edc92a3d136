"""A booklet as a PDF, by Typst. Every text of the user's reaches it as data, or through pandoc."""

import json
import re
import tempfile
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness.data.files import shown
from harness.data.text import first_few
from harness.errors import UsageError
from harness.formats.statements.marks import marked_as_editorial
from harness.formats.statements.pictures import Picture
from harness.formats.statements.sheet import Booklet, Sheet
from harness.formats.statements.template import OUR_TEMPLATE, typeset
from harness.model.statement import Genre

# What pandoc's output expects to be defined.
_PRELUDE = "#let horizontalrule = line(length: 100%, stroke: 0.5pt)\n"


def as_pdf(
    booklet: Booklet, template: Path = OUR_TEMPLATE, warn: Callable[[str], object] = id
) -> bytes:
    with tempfile.TemporaryDirectory(prefix="harness-statement-") as name:
        folder = Path(name).resolve()
        data = {
            "title": booklet.title,
            "notice": booklet.notice,
            "cover": _place_cover(booklet, folder),
            "sheets": [
                _place(sheet, folder, f"sheet-{number}")
                for number, sheet in enumerate(booklet.sheets)
            ],
        }
        (folder / "booklet.json").write_text(json.dumps(data))
        try:
            pdf = typeset(template, folder, warn)
        except RuntimeError as error:
            _require_readable_pictures(booklet)
            sources = [sheet.path for sheet in booklet.all_sheets]
            sources = sources if template == OUR_TEMPLATE else [template, *sources]
            where = first_few([shown(path) for path in sources])
            raise UsageError(f"{where}: Typst cannot set it: {error}") from None
    return marked_as_editorial(pdf) if booklet.genre is Genre.EDITORIAL else pdf


def _require_readable_pictures(booklet: Booklet) -> None:
    """Typst does not say which picture it could not read."""
    if booklet.cover and booklet.cover.logo:
        picture_as_svg(booklet.cover.logo)
    for sheet in booklet.all_sheets:
        for picture in sheet.body.pictures.values():
            try:
                picture_as_svg(picture)
            except UsageError as error:
                raise UsageError(f"{shown(sheet.path)}: {error}") from None


def picture_as_svg(picture: Picture) -> bytes:
    with tempfile.TemporaryDirectory(prefix="harness-statement-") as name:
        Path(name, picture.own_name).write_bytes(picture.content)
        source = Path(name, "picture.typ")
        page = "#set page(width: auto, height: auto, margin: 0pt)"
        source.write_text(f'{page}\n#image("{picture.own_name}")', "utf-8")
        try:
            return _compile(source, root=name, format="svg")
        except RuntimeError as error:
            raise UsageError(f"cannot read the picture {picture.name}: {error}") from None


def _compile(source: Path | bytes, **options: Any) -> bytes:
    import typst

    return bytes(typst.compile(source, **options))


def _place_cover(booklet: Booklet, folder: Path) -> dict[str, Any] | None:
    cover = booklet.cover
    if cover is None:
        return None
    lines = {
        "title": cover.title,
        "subtitle": cover.subtitle,
        "author": cover.author,
        "date": booklet.date_line,
    }
    _require_letters(json.dumps(lines, ensure_ascii=False), "the contest's cover")
    if cover.logo:
        (folder / cover.logo.own_name).write_bytes(cover.logo.content)
    return {
        **lines,
        "logo": cover.logo.own_name if cover.logo else None,
        "rules": _place(cover.rules, folder, "rules") if cover.rules else None,
    }


def _place(sheet: Sheet, folder: Path, name: str) -> dict[str, Any]:
    """Write a sheet's files into the folder, and return what the template is to know of it."""
    body = sheet.body
    for own, picture in body.pictures.items():
        (folder / own).write_bytes(picture.content)
    sections = []
    for place, section in enumerate(sheet.sections):
        file = f"{name}-{place}.typ"
        (folder / file).write_text(_PRELUDE + sheet.written(section.blocks, "typst"), "utf-8")
        samples = [(number, sample._asdict()) for number, sample in section.samples]
        sections.append({"file": file, "samples": samples})
    data = {
        "label": sheet.label,
        "prefix": sheet.prefix,
        "title": sheet.title,
        # Behind the empty brackets, "1." or "-" begins no list.
        "title_markup": "#[];" + sheet.written([body.title], "typst"),
        "limits": sheet.limits_line,
        "seconds": sheet.limits.seconds if sheet.limits else None,
        "memory_mib": sheet.limits.memory_mib if sheet.limits else None,
        "language": sheet.language[:2].lower(),
        "words": sheet.words,
        "sections": sections,
    }
    everything = [data, body.title, [part.blocks for part in body.parts]]
    _require_letters(json.dumps(everything, ensure_ascii=False), shown(sheet.path))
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
