"""Ways to make a number follow from the one that it is paired with, as y does from x."""

from collections.abc import Callable

# It gets a place from 0 to a width, and a height. It returns a place from 0 to that height.
Curve = Callable[[int, int, int], int]


def parabola(x: int, width: int, height: int) -> int:
    """As points, these are all on their hull. As lines `a b`, each is the lowest somewhere."""
    return (2 * x - width) ** 2 * height // width**2


def arch(x: int, width: int, height: int) -> int:
    """The same for the upper hull, and for the highest line."""
    return height - parabola(x, width, height)


def diagonal(x: int, width: int, height: int) -> int:
    """As points, these are all on one line. As lines `a b`, they all meet in one point."""
    if height < width:
        # No whole slope fits, so the points only lie beside the line.
        return x * height // width
    return x * (height // width)


def along(curve: Curve, xs: list[int], low: int, high: int) -> list[int]:
    """Return a y for each x, with the curve stretched from `low` to `high`."""
    left = min(xs)
    width = max(max(xs) - left, 1)
    return [low + curve(x - left, width, high - low) for x in xs]
