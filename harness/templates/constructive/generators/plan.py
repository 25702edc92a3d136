"""The test set."""

from harness import Family, Plan
from reference.problem import SPEC

EXAMPLE = "3\n10 3\n8 7\n100 4\n"
SAMPLE = Family("sample", "The example in the statement.", lambda rng, index: EXAMPLE, 1)

PLAN = Plan(families=[SAMPLE, *SPEC.families(24)])
