"""All that goes onto the pages of one problem."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from harness.formats.statements.body import Body
from harness.formats.statements.words import Words, words_or_english
from harness.model.limits import Limits


class Turn(NamedTuple):
    """Some lines of a conversation."""

    by_solution: bool
    text: str


class Sample(NamedTuple):
    input: str = ""
    output: str = ""
    # In place of those, for an interactive problem.
    conversation: Sequence[Turn] = ()


class Sheet(NamedTuple):
    title: str
    # Its letter in a contest.
    label: str | None
    language: str
    limits: Limits
    body: Body
    samples: Sequence[Sample]
    # For messages.
    path: Path

    @property
    def words(self) -> Words:
        return words_or_english(self.language)

    @property
    def heading(self) -> str:
        return f"{self.words['problem']} {self.label}: {self.title}" if self.label else self.title

    @property
    def limits_line(self) -> str:
        words = self.words
        time = f"{words['time']}: {self.limits.seconds:g} s"
        return f"{time}  ·  {words['memory']}: {self.limits.memory_mib} MiB"


class Booklet(NamedTuple):
    # A contest's name. One problem alone has no cover.
    title: str | None
    sheets: Sequence[Sheet]
