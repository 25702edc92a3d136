"""What a search has tried, and what it could not."""

from collections import Counter
from dataclasses import dataclass, field

from harness.data.text import counted
from harness.errors import HarnessError
from harness.workflows.search.source import Input, Source


@dataclass
class Coverage:
    # How many draws were made, how many of those were run, and how many of those were fresh.
    drawn: int = 0
    tried: int = 0
    fresh: int = 0
    # How many of the draws were neighbours of earlier inputs, and had no place in a source's order.
    neighbours: int = 0
    families: set[str] = field(default_factory=set)
    # The sizes of the largest input, and of the largest whose output could be checked.
    most_bytes: int = 0
    most_checked_bytes: int = 0
    # How many inputs the brute force gave up on, and why it first did.
    unanswered: int = 0
    first_defeat: str = ""
    obstacles: Counter[str] = field(default_factory=Counter)
    # For each source: how many of its inputs the validators were asked about, and have refused.
    asked: Counter[Source] = field(default_factory=Counter)
    refused: Counter[Source] = field(default_factory=Counter)
    # How the problem's own tools have failed, where that does not end the search.
    errors: list[HarnessError] = field(default_factory=list)

    def add(self, tried: Input, is_checked: bool) -> None:
        self.tried += 1
        if not tried.is_stored:
            self.fresh += 1
        if tried.family:
            self.families.add(tried.family)
        size = len(tried.case.input)
        self.most_bytes = max(self.most_bytes, size)
        if is_checked:
            self.most_checked_bytes = max(self.most_checked_bytes, size)

    def caveats(self) -> list[str]:
        notes = []
        for obstacle, times in self.obstacles.most_common(3):
            notes.append(f"{counted(times, 'input')} could not be made: {obstacle}")
        if self.unanswered:
            inputs = counted(self.unanswered, "such input")
            notes.append(f"{self.first_defeat}. So only crashes and limits counted on {inputs}")
        return notes
