"""The rules of the input."""

from harness import Reader

MOST_DAYS = 200
MOST_PROFIT = 1000


def parse(data: bytes) -> list[int]:
    """The profit of each day. Raises a ValueError unless the input is exact to the byte."""
    reader = Reader(data)
    days = reader.integer(1, MOST_DAYS, "n")
    reader.newline()
    profits = reader.integers(days, -MOST_PROFIT, MOST_PROFIT, "a profit")
    reader.newline()
    reader.end()
    return profits
