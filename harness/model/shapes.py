"""Shapes of input, as a search for a slow one knows them. Only a spec's host can make them."""

from typing import NamedTuple

# Some of a spec's names, each with the words for its trait, such as ("a", "descending").
Shape = tuple[tuple[str, str], ...]
# Every size is the greatest, and the values of every list are random.
UNIFORM: Shape = ()


def combined(shape: Shape, change: Shape) -> Shape:
    return tuple(sorted((dict(shape) | dict(change)).items()))


class ShapeSpace(NamedTuple):
    # The shapes to try and to combine, the likeliest to hurt first.
    shapes: tuple[Shape, ...]
    # The part of the greatest size at which an input is quick to make.
    cheap_scale: float
    # Whether one of the greatest size takes so long that a search can afford only a few.
    is_slow_to_make: bool


class Outline(NamedTuple):
    """What an input is like."""

    words: str
    # The name that says most about its size, and that name's value.
    size_name: str | None = None
    size: int = 0
