"""Choosing the values that decide how large an input is."""

from math import isqrt

from harness.spec.draw.recipe import Split
from harness.spec.traits import values
from harness.spec.traits.trait import Size
from harness.spec.traits.values import Context, Picker

# The greatest size, where lists and repetitions nest one, two, or three and more deep.
_CAPS = {
    Size.TINY: (4, 3, 3),
    Size.SMALL: (9, 7, 5),
    Size.MEDIUM: (40, 16, 9),
    Size.MIDDLING: (2000, 100, 25),
    Size.PACKED: (12, 9, 6),
}
_PACKED = 500
_FEW_TESTS = 10
_STYLES = (
    *(values.uniform, values.uniform, values.uniform, values.near_greatest, values.near_greatest),
    *(values.magnitudes, values.powers, values.constants, values.echoes),
)


def size_picker(context: Context, size: Size, depth: int) -> Picker:
    rng = context.rng
    if size in (Size.LEAST, Size.MOST):
        return (values.least if size is Size.LEAST else values.greatest)(context)
    if size is Size.LARGE:
        styles = (*[values.greatest] * 9, *_STYLES, values.near_zero, _square_root)
        return rng.choice(styles)(context)
    cap = _CAPS[size][min(depth, 3) - 1]

    def top(low: int, high: int) -> int:
        return min(high, max(cap, low + cap // 2))

    style = values.uniform if size is Size.TINY else rng.choice(_STYLES)
    if style is values.near_greatest:
        return lambda low, high: top(low, high) - rng.between(0, 2)
    pick = style(context._replace(high=top(context.low, context.high)))
    return lambda low, high: min(pick(low, top(low, high)), top(low, high))


def packed(low: int, high: int) -> int:
    """Choose a number of tests or queries that leaves each some room under a limit on a sum."""
    return max(low, high // 2 if high < 2 * _PACKED else _PACKED)


def tests_picker(context: Context, split: Split) -> Picker:
    """Choose the number of tests in a large input, whose sizes have a limit on their sum."""
    if split is Split.UNEVEN:
        return lambda low, high: context.rng.between(low + 1, low + _FEW_TESTS)
    return (values.least if split is Split.ONE else values.greatest)(context)


def _square_root(context: Context) -> Picker:
    """Under a limit on `h * w` this gives a square, and under one on `m` a dense graph."""
    return lambda low, high: isqrt(max(high, 0) * context.rng.between(1, 2))
