"""The parts of a list that an edit is tried on."""

from collections.abc import Iterator

from harness.data.orders import halvings

# Past this, a list is only changed in pieces.
MAX_ROWS = 64
# Each edit of a long list takes a while, and so it gets fewer.
LONG = 1000
MAX_PIECES_IF_LONG = 4


def pieces(length: int) -> Iterator[range]:
    """Yield the whole of a list, its halves, and so on for as long as they are few."""
    most = MAX_ROWS if length <= LONG else MAX_PIECES_IF_LONG
    for size in halvings(length):
        if length // size > most:
            return
        for start in range(0, length, size):
            yield range(start, min(start + size, length))
