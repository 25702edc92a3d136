"""The test set, and what `harness check` holds it to."""

from typing import Any

from generators.families import as_input, mixed, only_losses, sample
from harness import Plan
from reference.validator import MOST_DAYS, MOST_PROFIT


def inputs() -> Any:
    # It is slow to import, and only searches need it.
    from hypothesis import strategies as st

    profits = st.integers(-MOST_PROFIT, MOST_PROFIT)
    return st.lists(profits, min_size=1, max_size=MOST_DAYS).map(as_input)


PLAN = Plan(
    families=[sample, mixed, only_losses],
    malformed={
        "no days": b"0\n\n",
        "too many days": as_input([1] * (MOST_DAYS + 1)).encode(),
        "a profit too few": b"2\n5\n",
        "a profit too large": as_input([MOST_PROFIT + 1]).encode(),
        "a trailing space": b"1\n5 \n",
    },
    strategy=inputs,
    numbered=False,
)
