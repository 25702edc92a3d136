"""The test set, its groups, and what `harness check` holds them to."""

from collections import Counter

from harness import Group, Plan, Rng, family
from reference.validator import MOST_NUMBERS, MOST_VALUE, parse

SMALL = 100


def as_input(numbers: list[int]) -> str:
    return f"{len(numbers)}\n{' '.join(map(str, numbers))}\n"


@family(count=1)
def sample(rng: Rng, index: int) -> str:
    """The example in the statement."""
    return as_input([4, 7, 4, 1, 7])


@family(count=4)
def few(rng: Rng, index: int) -> str:
    """A few numbers, of which many are equal."""
    return as_input([rng.between(1, 3) for _ in range((1, 9, 40, SMALL)[index % 4])])


@family(count=2)
def twins(rng: Rng, index: int) -> str:
    """No number occurs more than twice."""
    return as_input(rng.sample([*range(1, MOST_VALUE + 1)] * 2, MOST_VALUE))


@family(count=2, heavy=True)
def many(rng: Rng, index: int) -> str:
    """There are too many pairs to try them all."""
    return as_input([rng.between(1, MOST_VALUE if index else 1) for _ in range(MOST_NUMBERS)])


PLAN = Plan(
    families=[sample, few, twins, many],
    # A group takes every case that it accepts, whichever family made it.
    groups=[
        Group("small", points=30, accepts=lambda data: len(parse(data)) <= SMALL),
        Group("twins", points=20, accepts=lambda data: max(Counter(parse(data)).values()) <= 2),
        Group("all", points=50),
    ],
    # A score in all, or a score or a verdict for each group.
    promises={
        "repeats.py": 20,
    },
    malformed={"no numbers": b"0\n\n", "a number too few": b"2\n5\n", "a zero": b"1\n0\n"},
    numbered=False,
)
