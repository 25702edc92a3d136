"""Sending the shrinker a few simpler inputs at a time, since there may be very many."""

from collections.abc import Iterable
from itertools import islice
from typing import Any, TypeVar

Simpler = TypeVar("Simpler", bound=tuple[Any, ...])


def page(inputs: Iterable[Simpler], most_inputs: int, most_bytes: int) -> list[Simpler]:
    """Take inputs, each a position and then a text, until they are enough or too large."""
    taken = []
    size = 0
    for simpler in islice(inputs, most_inputs):
        taken.append(simpler)
        size += len(simpler[1])
        if size > most_bytes:
            break
    return taken
