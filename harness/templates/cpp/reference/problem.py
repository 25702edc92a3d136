"""The problem, as harness sees it. Paths start at the problem's folder."""

from harness import Checker, Limits, Problem, Program, Spec

SPEC = Spec("reference/input.spec")
PROBLEM = Problem(
    name="Two That Add Up",
    uuid="00000000-0000-0000-0000-000000000000",
    limits=Limits(seconds=1, memory_mib=256),
    spec=SPEC,
    checker=Checker("reference/checker.cpp"),
    reference=Program("reference/solutions/accepted/model.cpp"),
    brute=Program("reference/brute.cpp"),
)
