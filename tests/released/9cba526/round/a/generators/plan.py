"""The test set. A family gets its own random numbers and an index, and returns an input."""

from harness import Plan, Rng, family
from reference.problem import SPEC


@family(count=1)
def sample(rng: Rng, index: int) -> str:
    """The example in the statement."""
    return "6\n3 -5 4 -1 2 -6\n"


@family(count=2)
def only_losses(rng: Rng, index: int) -> str:
    """Every day is a loss, and a streak must still hold at least one day."""
    days = rng.between(2, 9)
    return SPEC.write(n=days, profits=[rng.between(-1000, -1) for _ in range(days)])


PLAN = Plan(families=[sample, only_losses, *SPEC.families(12)])
