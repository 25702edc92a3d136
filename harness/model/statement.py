"""What a problem says to its readers, and who is to be thanked for it."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

DEFAULT_LANGUAGE = "en"
# As the ICPC format spells them.
LICENSES = ("unknown", "public domain", "cc0", "cc by", "cc by-sa", "educational", "permission")


class Credits(NamedTuple):
    author: str | None = None
    source: str | None = None
    license: str | None = None
    uuid: str | None = None


class Document(NamedTuple):
    """A statement or an editorial in one language."""

    language: str
    # A Markdown or a LaTeX file, or a folder of Polygon's sections.
    path: Path
    title: str | None = None

    @property
    def is_markdown(self) -> bool:
        return self.path.suffix.lower() == ".md"


class Span(NamedTuple):
    """A part of a phrase: "text", "math" in LaTeX, or "code"."""

    kind: str
    text: str


Phrase = tuple[Span, ...]


class Constraints(NamedTuple):
    """What a spec has to say in a statement."""

    rules: tuple[Phrase, ...] = ()
    # By placeholder, such as "n.high".
    bounds: Mapping[str, str] = {}
