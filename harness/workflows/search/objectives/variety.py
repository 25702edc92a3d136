"""Inputs that between them show the most of what the reference does."""

from collections.abc import Iterable, Sequence

from harness.data.blob import Blob
from harness.data.orders import in_turns
from harness.workflows.search.answers import AnswerKinds, RareAnswers
from harness.workflows.search.objective import Objective
from harness.workflows.search.source import Input

# Each input with the number of different tokens in its answer, by what it shows.
_Sorts = dict[str, list[tuple[int, Blob]]]


class Variety(Objective[None]):
    """It is never met, and only sorts the inputs. `constants` are those of the reference."""

    def __init__(self, constants: Iterable[int]) -> None:
        self._constants = {b"%d" % number for number in constants}
        self._kinds = AnswerKinds()
        self._rare = RareAnswers()
        self._by_answer: _Sorts = {}
        # The edits that lost the kind of answer which their original had.
        self._near_misses: _Sorts = {}
        self._by_constant: _Sorts = {}

    async def attempt(self, tried: Input) -> None:
        pass

    async def is_met(self, tried: Input, outcome: None) -> bool:
        data, answer = tried.case.input, tried.case.answer or b""
        self._rare.add(tried, answer)
        entry = len(set(bytes(answer).split())), data
        kinds = self._kinds.of(answer)
        for kind in kinds:
            self._by_answer.setdefault(kind, []).append(entry)
        if tried.edited_from:
            for kind in self._kinds.of(tried.edited_from.answer or b""):
                if kind not in kinds:
                    self._near_misses.setdefault(kind, []).append(entry)
        for constant in sorted(self._constants.intersection(bytes(data).split())):
            self._by_constant.setdefault(constant.decode(), []).append(entry)
        return False

    def best(self) -> Sequence[Input]:
        return self._rare.inputs()

    def ranked(self) -> list[Blob]:
        """Return every input. However few are taken from the front, they are of many sorts."""
        by_answer = _rarest_first(self._by_answer)
        near_misses = _rarest_first(self._near_misses)
        by_constant = _rarest_first(self._by_constant)
        shares = [by_answer[::2], near_misses[::2], by_answer[1::2], near_misses[1::2], by_constant]
        return _once_in_turns(shares)


def _rarest_first(sorts: _Sorts) -> list[Blob]:
    """Within a sort, the richest take turns with those that came first, and are of any size."""
    lists = []
    for entries in sorted(sorts.values(), key=len):
        # A varied answer shows that the input holds many tests or queries.
        richest_first = sorted(entries, key=lambda entry: (-entry[0], -len(entry[1])))
        orders = [[data for _, data in order] for order in (richest_first, entries)]
        lists.append(_once_in_turns(orders))
    return _once_in_turns(lists)


def _once_in_turns(lists: Iterable[list[Blob]]) -> list[Blob]:
    """Take one from each list, then another from each, and so on, but none twice."""
    taken = {id(data): data for data in in_turns(lists)}
    return list(taken.values())
