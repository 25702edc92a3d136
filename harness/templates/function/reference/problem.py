"""The problem, as harness sees it. Paths start at the problem's folder."""

from harness import Limits, Problem, Program, Spec

SPEC = Spec("reference/input.spec")
PROBLEM = Problem(
    name="Longest Climb",
    uuid="00000000-0000-0000-0000-000000000000",
    # Every language gets the same limits, as it does in a package.
    limits=Limits(seconds=1, memory_mib=256, allowance=False),
    # Each solution is built with the grader of its language. So is the reference.
    graders="reference/graders",
    spec=SPEC,
    reference=Program("reference/solutions/accepted/one_pass.cpp"),
)
