"""What can be told of a small input from its text alone. Mistakes hang on such things.

Its head is its first line, which mostly holds the sizes and the parameters.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

_INTEGER = re.compile(rb"-?\d{1,19}")
_HEAD_VALUES = 6
# A difference, or a count of letters, that is greater than this is no longer special.
_NEAR, _FEW_LETTERS = 2, 4


def features_of(data: bytes, answer: bytes) -> set[str]:
    first_line, _, rest = data.partition(b"\n")
    # A word counts by its length.
    head = [_value(token) for token in first_line.split()[:_HEAD_VALUES]]
    features = {f"size: 2^{len(data).bit_length()}"}
    features.update(_of_head(head))
    features.update(_of_body(rest.split() or first_line.split()))
    for token in filter(_INTEGER.fullmatch, answer.split()[:1]):
        for place, value in enumerate(head):
            difference = min(max(int(token) - value, -_NEAR), _NEAR)
            features.add(f"answer: head {place} {difference:+}")
    return features


def _value(token: bytes) -> int:
    return int(token) if _INTEGER.fullmatch(token) else len(token)


def _of_head(head: Sequence[int]) -> Iterator[str]:
    for place, value in enumerate(head):
        yield f"head {place}: {_magnitude(value)}"
        yield f"head {place}: {'odd' if value % 2 else 'even'}"
    for (place, value), (other_place, other) in combinations(enumerate(head), 2):
        sign = "=" if value == other else "<" if value < other else ">"
        yield f"head {place} {sign} head {other_place}"


def _of_body(tokens: Sequence[bytes]) -> Iterator[str]:
    if tokens:
        yield f"different: {4 * len(set(tokens)) // len(tokens)} in 4"
    numbers = [int(token) for token in tokens if _INTEGER.fullmatch(token)]
    if not numbers:
        yield f"letters: {min(len(set(b''.join(tokens))), _FEW_LETTERS)}"
        return
    greatest = max(numbers)
    yield f"least: {_magnitude(min(numbers))}"
    yield f"greatest: {_magnitude(greatest)}"
    yield f"greatest is first: {numbers[0] == greatest}, last: {numbers[-1] == greatest}"


def _magnitude(number: int) -> str:
    if -1 <= number <= _NEAR:
        return str(number)
    return f"{'-' if number < 0 else ''}1000^{len(str(abs(number))) // 3}"
