"""The rules of the input."""

from harness import Reader

MOST_NUMBERS = 2_000
MOST_VALUE = 1000


def parse(data: bytes) -> list[int]:
    """The numbers. Raises a ValueError unless the input is exact to the byte."""
    reader = Reader(data)
    count = reader.integer(1, MOST_NUMBERS, "n")
    reader.newline()
    numbers = reader.integers(count, 1, MOST_VALUE, "a number")
    reader.newline()
    reader.end()
    return numbers
