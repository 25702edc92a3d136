"""The ways in which an attack comes by its inputs, each with its share of the time."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from harness.workflows.audit.dissent import Dissent
from harness.workflows.search.source import Draw, Input, Source
from harness.workflows.search.sources.edits import Edits
from harness.workflows.search.sources.spec import SpecFamilies

# The validators are asked about so many of the first inputs, if those are small or large.
_FIRST_ASKED, _FIRST_ASKED_IF_LARGE = 30, 2
# The slower of the two ways to work keeps this part of the time, since it may become the quicker.
_SLOWER_WAY = 0.15
# Small inputs go first for so long, since a failure on one is easier to read.
_HEAD_START_SECONDS = 0.4
# A front has run dry after this many draws in a row that gave nothing new.
_BARREN = 600


@dataclass
class Pace:
    seconds: float = 0
    draws: int = 0

    @property
    def seconds_a_draw(self) -> float:
        return self.seconds / max(self.draws, 1)


@dataclass(eq=False)
class Front:
    """A validator may take far longer than the solutions, or save them from running for ever.

    So a front measures which is quicker: to ask about every input, or only about a failure.
    """

    # It gives the draws of one turn, and has none left or none yet if that is empty.
    draws: Callable[[], Iterator[Draw]]
    weight: float
    is_large: bool = False
    asking: Pace = field(default_factory=Pace)
    trusting: Pace = field(default_factory=Pace)
    asked: int = 0
    refused: int = 0
    barren: int = 0

    @property
    def valid_part(self) -> float:
        return 1 - self.refused / max(self.asked, 1)

    @property
    def is_dry(self) -> bool:
        return self.barren >= _BARREN

    @property
    def time_used(self) -> float:
        """Its time as a part of its share. The front that has used least goes next."""
        seconds = self.asking.seconds + self.trusting.seconds
        # One that is mostly refused gets less, but not much less: its few inputs may be the best.
        share = self.weight * math.sqrt((self.asked - self.refused + 1) / (self.asked + 1))
        return seconds / share + (_HEAD_START_SECONDS if self.is_large else 0)

    @property
    def is_quicker_on_trust(self) -> bool:
        """Whether its next inputs should go to the solutions without the validators."""
        first = _FIRST_ASKED_IF_LARGE if self.is_large else _FIRST_ASKED
        if self.asked < first or self.refused == self.asked:
            return False
        if self.trusting.seconds_a_draw < self.asking.seconds_a_draw:
            return self.asking.seconds > _SLOWER_WAY * self.trusting.seconds
        return self.trusting.seconds < _SLOWER_WAY * self.asking.seconds


def fronts_of(sources: Sequence[Source], dissent: Dissent) -> list[Front]:
    slow_and_small = partial(dissent.straining, large=False)
    slow_and_large = partial(dissent.straining, large=True)
    fronts = []
    for source in sources:
        if isinstance(source, SpecFamilies):
            fronts.append(Front(_going_on(source.small()), 2.5))
            fronts.append(Front(_going_on(source.tiny()), 2.5))
            fronts.append(Front(_going_on(source.large()), 4, is_large=True))
            fronts.append(Front(partial(_near, source, dissent.best), 1.5))
            fronts.append(Front(partial(_near, source, slow_and_small), 1))
        elif isinstance(source, Edits):
            fronts.append(Front(source.draw, 1.5))
            fronts.append(Front(source.large, 2.5, is_large=True))
            fronts.append(Front(partial(_near, source, dissent.best), 1))
            fronts.append(Front(partial(_near, source, slow_and_small), 2))
            fronts.append(Front(partial(_near, source, slow_and_large), 1, is_large=True))
        else:
            fronts.append(Front(_going_on(source.draw()), 2))
    return fronts


def _going_on(draws: Iterator[Draw]) -> Callable[[], Iterator[Draw]]:
    return lambda: draws


def _near(source: Source, best: Callable[[], Sequence[Input]]) -> Iterator[Draw]:
    while (inputs := best()) and (draws := list(source.neighbours(inputs))):
        yield from draws
