"""All that goes onto the pages of a problem, and of a contest."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from harness.data.files import shown
from harness.errors import UsageError
from harness.formats.statements import pandoc
from harness.formats.statements.body import Body
from harness.formats.statements.pandoc import Element
from harness.formats.statements.pictures import Picture
from harness.formats.statements.placement import Mark
from harness.formats.statements.words import Words, words_or_english
from harness.model.limits import Limits
from harness.model.statement import Genre


class Turn(NamedTuple):
    """Some lines of a conversation."""

    by_solution: bool
    text: str


class Sample(NamedTuple):
    input: str = ""
    output: str = ""
    # In place of those, for an interactive problem.
    conversation: Sequence[Turn] = ()


class Section(NamedTuple):
    """Some paragraphs, and the samples that follow them, each with its number."""

    blocks: list[Element]
    samples: Sequence[tuple[int, Sample]]


class Sheet(NamedTuple):
    """A statement, an editorial or a contest's rules. Only a statement has limits and samples."""

    title: str
    # Its letter in a contest.
    label: str | None
    language: str
    limits: Limits | None
    body: Body
    samples: Sequence[Sample]
    # For messages.
    path: Path
    genre: Genre = Genre.STATEMENT

    @property
    def words(self) -> Words:
        return words_or_english(self.language)

    @property
    def prefix(self) -> str:
        """What comes before the title in a heading."""
        return f"{self.words['problem']} {self.label}: " if self.label else ""

    @property
    def sections(self) -> list[Section]:
        waiting = list(enumerate(self.samples, 1))
        sections = []
        for blocks, mark in self.body.parts:
            count = 1 if mark is Mark.NEXT else len(waiting)
            sections.append(Section(blocks, waiting[:count]))
            del waiting[:count]
        return sections

    def written(self, blocks: list[Element], language: str) -> str:
        """Write some of its blocks in HTML or Typst. pandoc remarks on what it cannot write."""
        if not blocks:
            return ""
        text, remarks = pandoc.write(blocks, self.body.version, f"--to={language}")
        if remarks:
            raise UsageError(f"{shown(self.path)}: {remarks[0]}")
        return text.rstrip("\n")

    @property
    def limits_line(self) -> str | None:
        if self.limits is None:
            return None
        words = self.words
        time = f"{words['time']}: {self.limits.seconds:g} s"
        return f"{time}  ·  {words['memory']}: {self.limits.memory_mib} MiB"


class Cover(NamedTuple):
    title: str
    subtitle: str | None = None
    author: str | None = None
    day: date | None = None
    logo: Picture | None = None
    rules: Sheet | None = None


class Booklet(NamedTuple):
    # One problem alone has none.
    cover: Cover | None
    sheets: Sequence[Sheet]

    @property
    def genre(self) -> Genre:
        return self.sheets[0].genre

    @property
    def notice(self) -> str | None:
        """What warns on every page that it is not for contestants."""
        return self.sheets[0].words["editorial"] if self.genre is Genre.EDITORIAL else None

    @property
    def title(self) -> str:
        """What a viewer calls the whole."""
        name = self.cover.title if self.cover else self.sheets[0].title
        return f"{name}: {self.notice}" if self.notice else name

    @property
    def date_line(self) -> str | None:
        day = self.cover.day if self.cover else None
        return self.sheets[0].words["date"].format(day) if day else None

    @property
    def all_sheets(self) -> list[Sheet]:
        rules = [self.cover.rules] if self.cover and self.cover.rules else []
        return [*rules, *self.sheets]
