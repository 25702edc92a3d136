"""The rules of the hidden input, which only the interactor reads."""

from harness import Reader

MOST = 1_000_000


def validate(data: bytes) -> None:
    """Raises a ValueError unless the input is n and the chosen number, exact to the byte."""
    reader = Reader(data)
    most = reader.integer(1, MOST, "n")
    reader.space()
    reader.integer(1, most, "the chosen number")
    reader.newline()
    reader.end()
