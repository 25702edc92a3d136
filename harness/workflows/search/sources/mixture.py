"""Several sources that take turns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice

from harness.workflows.search.source import Draw, Input, Source


class Mixture(Source):
    """Each source has the number of draws that it gets in a turn. An input knows its own source."""

    def __init__(self, shares: Mapping[Source, int]) -> None:
        self._shares = shares

    def draw(self) -> Iterator[Draw]:
        streams = [(source.draw(), share) for source, share in self._shares.items()]
        while turn := [draw for stream, share in streams for draw in islice(stream, share)]:
            yield from turn

    def neighbours(self, best: Sequence[Input]) -> Iterable[Draw]:
        return chain.from_iterable(source.neighbours(best) for source in self._shares)
