"""Edits of the stored cases that know no layout. Only a validator makes them safe."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import count, islice

from harness.authoring.rng import Rng
from harness.data.blob import MIB
from harness.model.case import Case
from harness.tools.toolset import Toolset
from harness.workflows.search.answers import MAX_EDITED_BYTES
from harness.workflows.search.oracle import LARGE, load_by_size
from harness.workflows.search.source import Draw, Input, Shrinking, Source
from harness.workflows.search.sources.changes import edited
from harness.workflows.search.sources.text import by_text

_NEIGHBOURS = 20
# Its tokens take some twenty times as much memory.
_MOST_BYTES = 8 * MIB
_PURPOSE = "An edit of one of the cases."


class Edits(Source):
    """The `cases` go from the smallest up."""

    def __init__(self, toolset: Toolset, cases: Sequence[Case], seed: int) -> None:
        self._toolset = toolset
        self._seed = seed
        self._turns = count()
        stored = [Input(case, self, edited_from=case) for case in cases]
        small = [one for one in stored if len(one.case.input) <= MAX_EDITED_BYTES]
        self._small = small or stored[:1]
        self._large = stored[len(self._small) :]

    def draw(self) -> Iterator[Draw]:
        return self._edits_of(self._small)

    def large(self) -> Iterator[Draw]:
        """A large case may have a structure that no spec has caught, and most edits keep that."""
        return self._edits_of(self._large)

    def neighbours(self, best: Sequence[Input]) -> Iterable[Draw]:
        return islice(self._edits_of(best), _NEIGHBOURS)

    async def simpler(self, failing: Input) -> Shrinking:
        return Shrinking([by_text(self._toolset, None)])

    def _edits_of(self, originals: Sequence[Input]) -> Iterator[Draw]:
        originals = [one for one in originals if len(one.case.input) <= _MOST_BYTES]
        while originals:
            yield partial(self._edit, originals, next(self._turns))

    async def _edit(self, originals: Sequence[Input], turn: int) -> Input:
        rng = Rng(self._seed, "edits of tokens", turn)
        original = rng.choice(originals)
        data = edited(bytes(self._toolset.runner.store.tidied(original.case.input)), rng)
        case = Case("an edited case", data, purpose=_PURPOSE, heavy=len(data) > MAX_EDITED_BYTES)
        load = LARGE if case.heavy else load_by_size(data)
        return Input(case, self, "edits of tokens", load=load, edited_from=original.edited_from)
