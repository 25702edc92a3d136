"""The test set. `vary` runs a command with every combination of some values."""

from harness import Family, Plan

GEN = "generators/gen.cpp"

PLAN = Plan(
    families=[
        Family("sample", "The example in the statement.", lambda rng, index: "4\n3 9 -2 5\n", 1),
        Family.command(
            "random",
            "The numbers are random.",
            f"{GEN} {{n}} {{most}} random {{seed}}",
            vary={"n": [2, 10, 100_000], "most": [5, 10**9]},
        ),
        Family.command(
            "equal", "The numbers are all equal.", f"{GEN} {{n}} 7 equal", vary={"n": [2, 9]}
        ),
        Family.command("extremes", "Each number is at a bound.", f"{GEN} 20 {10**9} ends"),
    ],
    malformed={"too few numbers": b"2\n1\n", "a number too large": b"2\n1 1000000001\n"},
)
