"""A booklet's cover and page of rules, from the keys that CLICS and BAPCtools give a contest."""

import re
from contextlib import suppress
from datetime import date
from pathlib import Path

from harness.data.files import shown
from harness.formats.contest import CONTEST_FILE, Contest
from harness.formats.icpc.settings import Settings
from harness.formats.statements import find
from harness.formats.statements.body import read_body
from harness.formats.statements.filling import split_title
from harness.formats.statements.pandoc import PandocError
from harness.formats.statements.pictures import Picture, read_picture
from harness.formats.statements.sheet import Cover, Sheet
from harness.formats.statements.words import words_or_english
from harness.model.statement import Document, Genre, Title

_USUAL_LOGOS = ("logo.pdf", "logo.svg", "logo.png", "logo.jpg")
# The day is the one that is written, whatever the time and the zone after it.
_DAY = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)(?:[Tt ]|\Z)")


def read_cover(contest: Contest, genre: Genre, language: str) -> Cover:
    settings = Settings(contest.root / CONTEST_FILE, contest.settings)
    return Cover(
        _text(settings, "title") or _text(settings, "formal_name") or contest.name,
        _text(settings, "subtitle"),
        _text(settings, "author"),
        _day(settings),
        _logo(settings),
        _rules(settings, language) if genre is Genre.STATEMENT else None,
    )


def _text(settings: Settings, key: str) -> str | None:
    value = settings.values.get(key)
    if isinstance(value, list | dict | bool | float):
        raise settings.error(f"{key} must be one text: put it in quotes")
    return None if value is None else str(value).strip() or None


def _day(settings: Settings) -> date | None:
    value = settings.values.get("start_time") or settings.values.get("start-time")
    if value is None:
        return None
    written = _DAY.match(str(value).strip())
    if written:
        with suppress(ValueError):
            return date(*map(int, written.groups()))
    raise settings.error(f"start_time must be like 2030-01-31T10:00:00+01:00, not {value}")


def _logo(settings: Settings) -> Picture | None:
    name = settings.values.get("logo")
    if isinstance(name, list) and name and isinstance(name[0], dict):
        # CLICS lists files. One with no name is only known to the contest system.
        name = name[0].get("filename")
    if name is None:
        present = (usual for usual in _USUAL_LOGOS if settings.path.with_name(usual).is_file())
        name = next(present, None)
    if name is None:
        return None
    try:
        return read_picture(_file(settings, "logo", name))
    except PandocError as error:
        raise settings.error(f"as the logo, {error}") from None


def _rules(settings: Settings, language: str) -> Sheet | None:
    name = settings.values.get("rules")
    if name is None:
        return None
    if not (isinstance(name, str) and name.lower().endswith((".md", ".tex"))):
        raise settings.error("rules must name a Markdown or a LaTeX file, as in `rules: rules.md`")
    path = _file(settings, "rules", name)
    translated = path.with_suffix(f".{language}{path.suffix}")
    document = Document(language, translated if translated.is_file() else path)
    root, words = settings.path.parent, words_or_english(language)
    own, text = split_title(find.text_of(document, root), document)
    title = own or Title(words["rules"])
    body = read_body(title, text, document, root, words)
    return Sheet(title.plain, None, language, None, body, (), document.path)


def _file(settings: Settings, key: str, name: object) -> Path:
    if not isinstance(name, str) or not name.strip():
        raise settings.error(f"{key} must be the name of a file, not {name!r}")
    root = settings.path.parent
    path = (root / name).resolve()
    if not path.is_relative_to(root):
        raise settings.error(f"{key} names {name}, which must lie in the contest's folder or below")
    if not path.is_file():
        raise settings.error(f"{key} names {name}, but there is no file {shown(path)}")
    return path
