"""The rules of the input."""

import re

MOST_DAYS = 200
MOST_PROFIT = 1000

_INTEGER = rb"(?:0|-?[1-9][0-9]{0,8})"


class InvalidInputError(ValueError):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


def parse(data: bytes) -> list[int]:
    """The profit of each day. Raises a ValueError unless the input is exact to the byte."""
    first, _, rest = data.partition(b"\n")
    if not re.fullmatch(_INTEGER, first) or not 1 <= int(first) <= MOST_DAYS:
        raise InvalidInputError(1, f"expected the number of days, 1 to {MOST_DAYS}, and then LF")
    if not re.fullmatch(rb"%b(?: %b)*\n" % (_INTEGER, _INTEGER), rest):
        raise InvalidInputError(2, "expected one last line of integers, with single spaces and LF")
    profits = list(map(int, rest.split()))
    if len(profits) != int(first):
        raise InvalidInputError(2, f"expected {int(first)} profits, but found {len(profits)}")
    if max(map(abs, profits)) > MOST_PROFIT:
        raise InvalidInputError(2, f"a profit must be from -{MOST_PROFIT} to {MOST_PROFIT}")
    return profits
