"""Inputs that between them show the most of what the reference does."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product

from harness.data.blob import Blob
from harness.workflows.search.answers import AnswerKinds, RareAnswers
from harness.workflows.search.features import features_of
from harness.workflows.search.objective import Objective
from harness.workflows.search.source import Input

# A kind of answer, and a feature of an input that gives it.
_Pair = tuple[str, str]

_KINDS_OF_AN_ANSWER = 6
# Weights are integers, so that every machine chooses the same.
_FULL_WEIGHT = 1 << 40
# Each chosen input that shows a pair makes it worth this many times less.
_FADING = 3


class Variety(Objective[None]):
    """It is never met, and only sorts the inputs. `constants` are those of the reference."""

    def __init__(self, constants: Iterable[int]) -> None:
        self._constants = {b"%d" % number for number in constants}
        self._kinds = AnswerKinds()
        self._rare = RareAnswers()
        self._shown: list[tuple[Blob, set[_Pair]]] = []

    async def attempt(self, tried: Input) -> None:
        pass

    def is_a_candidate(self, outcome: None) -> bool:
        """The inputs that are chosen get their answers anew."""
        return False

    async def is_met(self, tried: Input, outcome: None) -> bool:
        data, answer = bytes(tried.case.input), bytes(tried.case.answer or b"")
        self._rare.add(tried, answer)
        kinds = self._kinds.of(answer)
        features = features_of(data, answer)
        for constant in self._constants.intersection(data.split()):
            features.add(f"has {constant.decode()}")
        if tried.edited_from:
            earlier = self._kinds.of(tried.edited_from.answer or b"")
            features.update(f"an edit from {kind}" for kind in earlier if kind not in kinds)
        self._shown.append((data, set(product(kinds[:_KINDS_OF_AN_ANSWER], features))))
        return False

    def best(self) -> Sequence[Input]:
        return self._rare.inputs()

    def chosen(self, count: int) -> list[Blob]:
        """Choose one by one the input that shows the most that is new. What is rare counts more."""
        times = Counter(pair for _, pairs in self._shown for pair in pairs)
        weights = {pair: _FULL_WEIGHT // (1 + times[pair].bit_length()) for pair in times}
        left = list(self._shown)
        inputs = []
        for _ in range(min(count, len(left))):
            worths = [sum(map(weights.__getitem__, pairs)) for _, pairs in left]
            data, pairs = left.pop(worths.index(max(worths)))
            inputs.append(data)
            for pair in pairs:
                weights[pair] //= _FADING
        return inputs
