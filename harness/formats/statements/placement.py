"""Where the samples go among a statement's paragraphs."""

import re
from enum import Enum
from typing import NamedTuple

from harness.formats.statements import pandoc
from harness.formats.statements.pandoc import Element
from harness.formats.statements.words import Words


class Mark(Enum):
    """The commands of the ICPC format. Until the tree is split, each is a heading."""

    NEXT = "nextsample"
    REMAINING = "remainingsamples"

    @property
    def heading(self) -> str:
        return f"HARNESS{self.value}"


class Part(NamedTuple):
    blocks: list[Element]
    # Which samples follow them.
    mark: Mark


MARKS = {mark.heading: mark for mark in Mark}
_SAMPLE = r"(?:sample|example)s?"
_ABOUT_THE_SAMPLES = re.compile(
    rf"notes?|explanations?(?: \d+)?|(?:note|explanation)s? (?:of|for|on|to) .*{_SAMPLE}.*"
    rf"|{_SAMPLE}(?: (?:and|(?:explanation|note|test|case|input|output|interaction)s?|#?\d+))*"
)


def split(blocks: list[Element], words: Words) -> list[Part]:
    """Split at each mark. With none, the samples go before the section that is about them."""
    titles = [_title(block) for block in blocks]
    if MARKS.keys().isdisjoint(titles):
        place = _place_of_the_notes([title.casefold().rstrip(":.") for title in titles], words)
        return [Part(blocks[:place], Mark.REMAINING), Part(blocks[place:], Mark.REMAINING)]
    parts = []
    start = 0
    for place, title in enumerate(titles):
        if title in MARKS:
            parts.append(Part(blocks[start:place], MARKS[title]))
            start = place + 1
    return [*parts, Part(blocks[start:], Mark.REMAINING)]


def _title(block: Element) -> str:
    return pandoc.plain_text(block["c"][2]) if block["t"] == "Header" else ""


def _place_of_the_notes(titles: list[str], words: Words) -> int:
    """An example that comes before the input is described is part of the story."""
    described = words["input"].casefold()
    start = titles.index(described) if described in titles else 0
    for place in range(start, len(titles)):
        if titles[place] == words["note"].casefold() or _ABOUT_THE_SAMPLES.fullmatch(titles[place]):
            return place
    return len(titles)
