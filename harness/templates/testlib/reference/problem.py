"""The problem, as harness sees it. Paths start at the problem's folder."""

from harness import Checker, Limits, Problem, Program

PROBLEM = Problem(
    name="Farthest Apart",
    uuid="00000000-0000-0000-0000-000000000000",
    limits=Limits(seconds=1, memory_mib=256),
    validator=Program("reference/validator.cpp", style="testlib"),
    checker=Checker("reference/checker.cpp", style="testlib"),
    reference=Program("reference/solutions/accepted/model.cpp"),
)
