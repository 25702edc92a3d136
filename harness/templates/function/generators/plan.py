"""The test set, its groups, and what `harness check` holds them to."""

from harness import Family, Group, Plan
from reference.problem import SPEC

SAMPLE = Family("sample", "The example in the statement.", lambda rng, index: "6\n4 1 3 3 5 8\n", 1)

PLAN = Plan(
    families=[SAMPLE, *SPEC.families(12)],
    groups=[
        Group("distinct", points=40, accepts=SPEC.where("distinct(h)")),
        Group("all", points=60),
    ],
    promises={"plateaus.cpp": 40},
)
