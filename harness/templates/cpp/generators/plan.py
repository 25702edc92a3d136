"""The test set: what the spec makes, and the traps that only this problem has."""

from harness import Family, Plan
from reference.problem import SPEC

GEN = "generators/gen.cpp"

PLAN = Plan(
    families=[
        Family("sample", "The example in the statement.", lambda rng, index: "4 9\n2 7 4 1\n", 1),
        Family.command(
            "ends", "The pair is the first and the last.", f"{GEN} 6 999 ends {{seed}}", count=2
        ),
        Family.command("half", "One number is half of t.", f"{GEN} 4 999 half {{seed}}", count=2),
        *SPEC.families(20),
    ]
)
