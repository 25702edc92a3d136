"""The test set, and what `harness check` holds it to."""

from harness import Plan, Rng, family
from reference.validator import MOST


@family(count=1)
def sample(rng: Rng, index: int) -> str:
    """The example in the statement."""
    return "10 7\n"


@family(count=3)
def at_an_end(rng: Rng, index: int) -> str:
    """The number is the least or the greatest that it can be."""
    return ("1 1\n", f"{MOST} 1\n", f"{MOST} {MOST}\n")[index % 3]


@family(count=4)
def anywhere(rng: Rng, index: int) -> str:
    """The range is as large as it can be, so hardly a guess can be wasted."""
    return f"{MOST} {rng.between(1, MOST)}\n"


PLAN = Plan(
    families=[sample, at_an_end, anywhere],
    malformed={"a number out of range": b"5 6\n", "no number": b"5\n"},
    numbered=False,
)
