"""The test set, its groups, and what `harness check` holds them to."""

from harness import Family, Group, Plan
from reference.problem import SPEC

SAMPLE = Family("sample", "The example in the statement.", lambda rng, index: "5\n4 7 4 1 7\n", 1)

PLAN = Plan(
    families=[SAMPLE, *SPEC.families(12)],
    # A group takes every case that it accepts, and gets more at its own bounds.
    groups=[
        Group("small", points=30, accepts=SPEC.where("n <= 100")),
        Group("twins", points=20, accepts=SPEC.where("max(counts(a)) <= 2")),
        Group("all", points=50),
    ],
    # A score in all, or a score or a verdict for each group.
    promises={
        "every_pair.py": {"small": "AC", "twins": "AC", "all": "TLE"},
        "repeats.py": 20,
    },
)
