"""The problem, as harness sees it. Paths start at the problem's folder."""

from harness import Limits, Problem, Program, Spec

SPEC = Spec("reference/input.spec")
PROBLEM = Problem(
    name="Equal Pairs",
    uuid="5095fd35-a43b-4a62-a5f3-1f2945d0b51f",
    # Every language gets the same limits, as it does in a package.
    limits=Limits(seconds=1, memory_mib=256, allowance=False),
    spec=SPEC,
    reference=Program("reference/solutions/accepted/counting.py"),
)
