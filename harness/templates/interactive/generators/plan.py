"""The test set."""

from harness import Family, Plan
from reference.problem import SPEC

SAMPLE = Family("sample", "The example in the statement.", lambda rng, index: "10 7\n", 1)

PLAN = Plan(families=[SAMPLE, *SPEC.families(12)])
