"""Sorting answers into kinds, so that the inputs which give a rare one can be told."""

import re
from collections import Counter, deque

from harness.data.blob import Blob
from harness.data.orders import in_turns
from harness.workflows.search.source import Input

# A longer input is slow to edit, and one edit says little about it.
MAX_EDITED_BYTES = 4096
_READ_BYTES = 1 << 14
_INTEGER = re.compile(rb"(-?)(\d+)(?:\.0*)?")
_REAL = re.compile(rb"(-?)(\d*)\.\d+")
# The first so many short words are kinds of their own. Later ones are likely to be data.
_VOCABULARY, _LONGEST_WORD = 12, 12
_RAREST_KINDS = 10
# Of each kind, the first inputs are kept for good, and the latest until others come.
_FIRST, _LATEST = 2, 4


class AnswerKinds:
    """The kinds in an answer are such as "Yes", "-1", "0" and "a number of 9 or 10 digits"."""

    def __init__(self) -> None:
        self._words: set[bytes] = set()

    def of(self, answer: Blob) -> list[str]:
        tokens = answer[:_READ_BYTES].split()
        kinds = [self._kind(token) for token in dict.fromkeys(tokens)]
        if len(tokens) != 1:
            kinds.append(f"tokens: 2^{len(tokens).bit_length()}")
        return list(dict.fromkeys(kinds))

    def _kind(self, token: bytes) -> str:
        integer = _INTEGER.fullmatch(token)
        number = integer or _REAL.fullmatch(token)
        if number:
            sign, digits = number[1].decode(), number[2].decode()
            if integer and digits in ("0", "1", "2"):
                return sign + digits
            return f"{sign}{'integer' if integer else 'real'}: 100^{len(digits) // 2}"
        if len(token) <= _LONGEST_WORD and len(self._words) < _VOCABULARY:
            self._words.add(token)
        return repr(token) if token in self._words else f"letters: 2^{len(token).bit_length()}"


class RareAnswers:
    """How often each kind of answer has come, and some inputs that gave it."""

    def __init__(self) -> None:
        self._kinds = AnswerKinds()
        self._counts: Counter[str] = Counter()
        self._first: dict[str, list[Input]] = {}
        self._latest: dict[str, deque[Input]] = {}

    def add(self, tried: Input, answer: Blob) -> None:
        if len(tried.case.input) > MAX_EDITED_BYTES:
            return
        for kind in self._kinds.of(answer):
            self._counts[kind] += 1
            first = self._first.setdefault(kind, [])
            latest = self._latest.setdefault(kind, deque(maxlen=_LATEST))
            (first if len(first) < _FIRST else latest).append(tried)

    def inputs(self) -> list[Input]:
        """Return those of the rarest kinds. The kinds take turns, and the commonest gets none."""
        by_rarity = sorted(self._counts, key=self._counts.__getitem__)
        rare = by_rarity[:-1] or by_rarity
        sorts = []
        for kind in rare[:_RAREST_KINDS]:
            sorts.append([*reversed(self._latest[kind]), *self._first[kind]])
        return in_turns(sorts)
