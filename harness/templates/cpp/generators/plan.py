"""The test set, and what `harness check` holds it to."""

from harness import Family, Plan

GEN = "generators/gen.cpp"

PLAN = Plan(
    families=[
        Family("sample", "The example in the statement.", lambda rng, index: "4 9\n2 7 4 1\n", 1),
        Family.command("small", "A few small numbers.", f"{GEN} 5 9 any {{seed}}", count=6),
        Family.command(
            "ends", "The pair is the first and the last.", f"{GEN} 6 999 ends {{seed}}", count=2
        ),
        Family.command("pair", "There are only two numbers.", f"{GEN} 2 99 ends {{seed}}"),
        Family.command("half", "One number is half of t.", f"{GEN} 4 999 half {{seed}}", count=2),
        Family.command(
            "large",
            "As many numbers as can be.",
            f"{GEN} 50000 1000000000 ends {{seed}}",
            heavy=True,
        ),
    ],
    bounds={
        "two numbers": lambda data: data.startswith(b"2 "),
        "the most numbers": lambda data: data.startswith(b"50000 "),
    },
    malformed={
        "one number": b"1 2\n1\n",
        "a number too large": b"2 2\n1 1000000001\n",
        "a trailing space": b"2 2\n1 1 \n",
    },
    numbered=False,
)
