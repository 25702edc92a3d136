"""Sending the shrinker a few simpler inputs at a time, since there may be very many."""

from collections.abc import Iterable
from itertools import islice


def page(
    inputs: Iterable[tuple[int, bytes]], most_inputs: int, most_bytes: int
) -> list[tuple[int, bytes]]:
    """Take inputs, each with its position, until they are enough or have passed the size."""
    taken = []
    size = 0
    for position, data in islice(inputs, most_inputs):
        taken.append((position, data))
        size += len(data)
        if size > most_bytes:
            break
    return taken
