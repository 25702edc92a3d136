"""What a problem says to its readers, and who is to be thanked for it."""

import re
from collections.abc import Mapping
from enum import Enum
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


class Genre(Enum):
    STATEMENT = "statement"
    EDITORIAL = "editorial"


class Document(NamedTuple):
    """A statement, an editorial or a contest's rules, in one language."""

    language: str
    # A Markdown or a LaTeX file, or a folder of Polygon's sections.
    path: Path
    # In LaTeX, if it lies apart from the text.
    title: str | None = None
    # Whatever contestants may read is a statement.
    genre: Genre = Genre.STATEMENT

    @property
    def is_markdown(self) -> bool:
        return self.path.suffix.lower() == ".md"


class Title(NamedTuple):
    plain: str
    # As the document spells it, in its own Markdown or LaTeX, if it does.
    source: str | None = None


# The kind of a span of a spec's own source, for which there were no words.
UNSAID = "unsaid"


class Span(NamedTuple):
    """A part of a phrase: "text", "math" in LaTeX, "code", or UNSAID, which is set as code."""

    kind: str
    text: str


Phrase = tuple[Span, ...]


def phrase_of(sentence: str) -> Phrase:
    """Read a sentence that has mathematics between dollars. A price such as $5 stays text."""
    parts = re.split(r"\$(?=\S)([^$]+)(?<=\S)\$(?!\d)", sentence)
    spans = [Span("math" if place % 2 else "text", part) for place, part in enumerate(parts)]
    return tuple(span for span in spans if span.text)


class Constraints(NamedTuple):
    """What a spec has to say in a statement."""

    rules: tuple[Phrase, ...] = ()
    # By placeholder, such as "n.high".
    bounds: Mapping[str, str] = {}
